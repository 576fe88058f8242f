import { MILLISECOND, SECOND } from '../../../../native-schema/recording/time.ts';
import type { Now } from '../clock.ts';

/** One tick of the coarsest timer, Windows' default. Anything longer is a busy machine, which spinning makes worse. */
const LONGEST_SPIN = 16 * MILLISECOND;
/** How long a measured oversleep takes to be forgotten by half. */
const HALF_LIFE = 10 * SECOND;

const NEVER_NOTIFIED = new Int32Array(new SharedArrayBuffer(4));

export function blockFor(nanoseconds: number): void {
  Atomics.wait(NEVER_NOTIFIED, 0, 0, nanoseconds / MILLISECOND);
}

/** Waits for absolute deadlines. Where timers are coarse, it wakes early by the oversleep it has seen and spins the rest. */
export class Sleeper {
  readonly #now: Now;
  readonly #block: (nanoseconds: number) => void;
  readonly #coarse: boolean;
  #oversleep = 0;
  #measuredAt = 0;

  constructor(now: Now, block: (nanoseconds: number) => void, timers: 'fine' | 'coarse') {
    this.#now = now;
    this.#block = block;
    this.#coarse = timers === 'coarse';
  }

  /** Returns at `deadline`, or after about `longest` if that comes first. */
  sleep(deadline: number, longest: number): void {
    const start = this.#now();
    const margin = this.#coarse ? this.#oversleep * 0.5 ** ((start - this.#measuredAt) / HALF_LIFE) : 0;
    const asked = Math.min(deadline - margin - start, longest);
    if (asked > 0) this.#block(asked);
    if (!this.#coarse) return;
    const woke = this.#now();
    if (asked > 0 && woke - start - asked > margin) {
      this.#oversleep = Math.min(LONGEST_SPIN, woke - start - asked);
      this.#measuredAt = woke;
    }
    if (deadline - woke > margin) return;
    const until = Math.min(deadline, woke + longest);
    while (this.#now() < until);
  }
}
