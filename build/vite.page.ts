import { resolve } from 'node:path';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';

const root = resolve(import.meta.dirname, '..');

export default defineConfig({
  root: resolve(root, 'renderer'),
  logLevel: 'warn',
  plugins: [svelte({ configFile: false })],
  build: {
    outDir: resolve(root, 'dist/page'),
    emptyOutDir: true,
    target: 'es2024',
    // The page comes from this machine, so its size costs little, and the content policy forbids inlined fonts.
    chunkSizeWarningLimit: 4000,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    rolldownOptions: { checks: { bundlerTimings: false } },
    license: { fileName: 'licenses.md' },
  },
});
