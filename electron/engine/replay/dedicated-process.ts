// Settings for a whole Linux process. They cannot be undone, so they are for one that does nothing but replay.
import { readdirSync } from 'node:fs';
import { loadLibc } from '../net/libc.ts';
import { giveWay } from '../threads/priority.ts';

const M_MMAP_THRESHOLD = -3;
const LARGE_BLOCK_BYTES = 2 ** 18;

/** Node compiles and collects in threads of its own, which would hold up the sender. */
function demoteOtherThreads(): void {
  for (const thread of readdirSync('/proc/self/task').map(Number)) {
    if (thread !== process.pid) giveWay('background', thread);
  }
}

/** Left alone, the C library keeps freed blocks of up to 32 MB for each thread. */
function giveLargeBlocksBack(): void {
  loadLibc()?.library.func('int mallopt(int, int)')(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES);
}

/** Call it before the replay's own threads start. */
export function dedicateProcessToReplay(): void {
  if (process.platform !== 'linux') return;
  try {
    demoteOtherThreads();
    giveLargeBlocksBack();
  } catch {
    // A sandbox or another C library may refuse, which costs only punctuality or memory.
  }
}
