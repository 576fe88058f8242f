// Only Linux has a priority for each thread. Elsewhere, changing one would change them all.
import { getPriority, setPriority } from 'node:os';
import { loadLibc } from '../net/libc.ts';

/** The C library has no wrapper for sched_setattr. */
const SCHED_SETATTR = process.arch === 'arm64' ? 274 : 314;
/** Word offsets in `struct sched_attr`. */
const ATTRIBUTES = { size: 0, nice: 4, slice: 6, words: 12 } as const;
const SHORTEST_SLICE_NS = 100_000;

/** Datagrams can wait for the writer for seconds, but for capture only for milliseconds. All else can wait longer. */
const NICENESS = { writer: 5, background: 10 } as const;

export function yieldToCapture(role: keyof typeof NICENESS = 'background'): void {
  if (process.platform === 'linux') setPriority(Math.max(getPriority(), NICENESS[role]));
}

/**
 * For a thread that works briefly but must not be kept waiting. From Linux 6.12, one that asks for a short time slice
 * runs as soon as it wakes, which needs no privilege.
 */
export function takePrecedence(): void {
  const call = loadLibc()?.library.func('long syscall(long, long, void *, long)');
  const attributes = new Int32Array(ATTRIBUTES.words);
  attributes[ATTRIBUTES.size] = attributes.byteLength;
  attributes[ATTRIBUTES.slice] = SHORTEST_SLICE_NS;
  attributes[ATTRIBUTES.nice] = getPriority();
  call?.(SCHED_SETATTR, 0, attributes, 0);
}
