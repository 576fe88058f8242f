// Asks the system to wake the sending thread on time.
import { createRequire } from 'node:module';
import type * as Koffi from 'koffi';

/** Returns what undoes it, or null where there is nothing to ask or the answer is no. */
function askForFineTimers(): (() => void) | null {
  if (process.platform !== 'win32') return null;
  try {
    const timers = (createRequire(import.meta.url)('koffi') as typeof Koffi).load('winmm.dll');
    const end = timers.func('unsigned int __stdcall timeEndPeriod(unsigned int)');
    timers.func('unsigned int __stdcall timeBeginPeriod(unsigned int)')(1);
    return () => void end(1);
  } catch {
    return null;
  }
}

/** Windows ticks every 15.6 ms unless a program asks for better, which costs power. Without it the sleeper spins longer. */
export async function withFineTimers<Result>(work: () => Promise<Result>): Promise<Result> {
  const undo = askForFineTimers();
  try {
    return await work();
  } finally {
    undo?.();
  }
}
