<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Snippet } from 'svelte';

  const { tone, children }: { tone: 'warning' | 'problem'; children: Snippet } = $props();
</script>

<div class="notice" data-tone={tone} role={tone === 'problem' ? 'alert' : 'status'}>
  <TriangleAlert />
  <div class="grow">{@render children()}</div>
</div>

<style>
  .notice {
    display: flex;
    gap: 0.5rem;
    padding: 0.5rem 0.625rem;
    border-radius: var(--radius);
    overflow-wrap: anywhere;
  }
  .notice > :global(svg) {
    margin-top: 0.0625rem;
  }
  [data-tone='warning'] {
    background: var(--warning-tint);
    color: var(--warning);
  }
  [data-tone='problem'] {
    background: var(--danger-tint);
    color: var(--danger);
  }
</style>
