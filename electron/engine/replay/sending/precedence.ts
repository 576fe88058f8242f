// Asks the system to wake the sending thread on time.
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { constants, getPriority, setPriority } from 'node:os';
import type * as Koffi from 'koffi';

/** Enough for the sender to get a core at once, but not to starve its suppliers on a busy machine. */
const NICENESS = 5;

/** For a thread that works ahead of the sender. Only on Linux is a priority the thread's own. */
export function yieldToSender(): void {
  if (process.platform === 'linux') setPriority(Math.max(getPriority(), NICENESS));
}

/**
 * Has the threads in which Node compiles and collects give way too. That cannot be undone, so it is for a process that
 * does nothing but replay. Call it before the replay's own threads start.
 */
export function demoteBackgroundThreads(): void {
  if (process.platform !== 'linux') return;
  const niceness = Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL);
  try {
    for (const thread of readdirSync('/proc/self/task').map(Number)) {
      if (thread !== process.pid) setPriority(thread, niceness);
    }
  } catch {
    // A sandbox may forbid it, which costs only punctuality.
  }
}

/** Windows ticks every 15.6 ms unless a program asks for better. If it does not agree, the sleeper spins for longer. */
export function askForFineTimers(): Disposable | null {
  if (process.platform !== 'win32') return null;
  try {
    const timers = (createRequire(import.meta.url)('koffi') as typeof Koffi).load('winmm.dll');
    const end = timers.func('unsigned int __stdcall timeEndPeriod(unsigned int)');
    timers.func('unsigned int __stdcall timeBeginPeriod(unsigned int)')(1);
    // The window outlives a replay, and fine timers cost power.
    return { [Symbol.dispose]: () => void end(1) };
  } catch {
    return null;
  }
}
