import { setImmediate } from 'node:timers/promises';
import type { ClockState, TransmitSettings, TransmitStatus } from '../../../../native-schema/api/transmit.ts';
import { MILLISECOND, SECOND } from '../../../../native-schema/recording/time.ts';
import { formatEndpoint } from '../../net/addresses.ts';
import type { Sender } from '../../net/sending/sender.ts';
import { monotonicNow } from '../clock.ts';
import { ExactMode } from '../playing/exact.ts';
import type { Feed } from '../feed/feed.ts';
import { Outlet } from '../playing/outlet.ts';
import type { SendPlan } from '../planning/plan.ts';
import { Player } from '../playing/player.ts';
import { describeRefusal } from './refusals.ts';
import { Remapping } from '../playing/remapping.ts';
import { ReviewMode } from '../review/review.ts';
import type { Router } from '../playing/router.ts';
import { blockFor, Sleeper } from './sleeper.ts';

/** How often the event loop turns to take commands, and a late feed is asked again. */
const TICK = 4 * MILLISECOND;
const REPORT_EVERY = 100 * MILLISECOND;

export interface SenderSetup {
  settings: TransmitSettings;
  plan: SendPlan;
  clock: ClockState;
  /** Of the recording, in milliseconds since 1970 UTC. */
  origin: number;
}

export interface SenderReport {
  figures: Omit<TransmitStatus, 'mode' | 'filter' | 'flows' | 'commandsToSend' | 'notices' | 'conflict' | 'failure'>;
  /** The exercise IDs that it has sent under. */
  exercises: number[];
  problem: string | null;
  /** How many commands it has taken in. */
  commandsTaken: number;
}

/** The one place that sleeps and sends. It takes over its thread. */
export class SendingLoop {
  readonly #player: Player;
  readonly #sender: Sender;
  readonly #router: Router;
  readonly #outlet: Outlet;
  readonly #mode: ExactMode | ReviewMode;
  #begun = false;
  #abandoned = false;
  #commandsTaken = 0;
  #reportDue = 0;
  #rate = { since: monotonicNow(), datagrams: 0, perSecond: 0 };

  constructor({ settings, clock, origin }: SenderSetup, router: Router, sender: Sender, feed: Feed) {
    const moment = { now: 0, time: clock.time, speed: 0 };
    const epochs = { clock: Date.now() - performance.now(), recording: origin };
    this.#sender = sender;
    this.#router = router;
    this.#outlet = new Outlet(sender.outbox, router, new Remapping(settings));
    this.#mode =
      settings.mode === 'exact' ? new ExactMode(this.#outlet) : new ReviewMode(moment, this.#outlet, epochs, settings);
    this.#player = new Player(monotonicNow, moment, feed, this.#mode, { ...settings, clock });
  }

  /** The player, for a command that the next report is to reflect at once. */
  commanded(): Player {
    this.#commandsTaken++;
    this.#reportDue = 0;
    return this.#player;
  }

  /** Nothing is sent until this is called. */
  begin(): void {
    this.#begun = true;
    this.#reportDue = 0;
  }

  stop(): void {
    if (this.#begun) this.#player.stop();
    else this.abandon();
  }

  /** Ends without another datagram. */
  abandon(): void {
    this.#abandoned = true;
  }

  /** Resolves when it has ended and closed its socket. */
  async run(onReport: (report: SenderReport) => void): Promise<SenderReport> {
    const player = this.#player;
    const sender = this.#sender;
    const sleeper = new Sleeper(monotonicNow, blockFor, process.platform === 'linux' ? 'fine' : 'coarse');
    try {
      for (let turnDue = 0; player.phase !== 'ended' && !this.#abandoned && !this.#allRefused();) {
        let deadline = this.#begun ? 0 : Infinity;
        if (this.#begun && !sender.socket.congested) deadline = player.run();
        sender.outbox.flush();
        const now = monotonicNow();
        // Straight after sending is when there is most time to spare.
        if (now >= turnDue || sender.socket.congested) {
          if (now >= this.#reportDue) onReport(this.#regularReport(now));
          const taken = this.#commandsTaken;
          await setImmediate();
          turnDue = now + TICK;
          if (taken !== this.#commandsTaken) continue;
        }
        sleeper.sleep(deadline, TICK);
      }
    } finally {
      await sender.socket.close();
    }
    if (this.#allRefused()) throw new Error(this.#problem() ?? '');
    return this.#report();
  }

  /** A refusal after something has gone out may be a link that is coming back, so only this ends the replay. */
  #allRefused(): boolean {
    const { datagrams, lastRefusal } = this.#sender;
    return datagrams === 0 && lastRefusal !== null && lastRefusal.code !== 'EMSGSIZE';
  }

  #problem(): string | null {
    const { lastRefusal } = this.#sender;
    if (lastRefusal) return describeRefusal(lastRefusal.code, formatEndpoint(lastRefusal.target));
    if (this.#router.unplanned === 0) return null;
    return 'Some traffic was captured at a destination that was not listed at the start, and was not sent: start again to include it.';
  }

  #regularReport(now: number): SenderReport {
    const { since, datagrams } = this.#rate;
    if (now - since >= SECOND) {
      const perSecond = ((this.#sender.datagrams - datagrams) * SECOND) / (now - since);
      this.#rate = { since: now, datagrams: this.#sender.datagrams, perSecond };
    }
    this.#reportDue = now + REPORT_EVERY;
    return this.#report();
  }

  #report(): SenderReport {
    const { datagrams, bytes, unsent } = this.#sender;
    const figures: SenderReport['figures'] = {
      phase: this.#begun ? this.#player.phase : 'listening',
      clock: this.#player.clockState(),
      datagrams,
      bytes,
      datagramsPerSecond: this.#rate.perSecond,
      unsent: unsent + this.#router.unplanned,
      entities: this.#mode.picture?.entities ?? 0,
      commandsHeld: this.#mode.commandsHeld,
      lateness: this.#player.lateness(),
    };
    return {
      figures,
      exercises: this.#outlet.exercisesSent(),
      problem: this.#problem(),
      commandsTaken: this.#commandsTaken,
    };
  }
}
