import type { MessagePort } from 'node:worker_threads';
import type { ClockCommand, TransmitStatus } from '../../../native-schema/api/transmit.ts';
import type { Flow } from '../../../native-schema/recording/batch.ts';
import { PduFilter } from '../analysis/filtering/pdu-filter.ts';
import { messageOf } from '../errors.ts';
import { startThread, type Remote, type Thread } from '../threads/thread.ts';
import { LiveGuard } from './guard.ts';
import { isShared } from './planning/plan.ts';
import type { SenderParent, SenderThread } from './sender.thread.ts';
import type { SenderReport, SenderSetup } from './sending/sending-loop.ts';
import type { Survey } from './planning/survey.ts';

export type StatusHandler = (status: TransmitStatus) => unknown;

type Facts = Pick<TransmitStatus, 'mode' | 'filter' | 'flows' | 'commandsToSend'>;

const MOST_NOTICES = 20;

/** Oversees the threads of one replay: the sender, and the guard that may call it off. */
export class Transmission {
  readonly #thread: Thread<SenderThread>;
  readonly #onStatus: StatusHandler;
  readonly #notices = new Set<string>();
  readonly #stopping = new AbortController();
  readonly #firstStatus = Promise.withResolvers<unknown>();
  #facts: Facts | undefined;
  #guard: LiveGuard | undefined;
  #report: SenderReport | undefined;
  #commandsGiven = 0;
  #sending = false;
  #conflict: TransmitStatus['conflict'] = null;
  #failure: string | null = null;

  /** `feed` is the port that traffic will come over. The thread starts now, while the caller gets its setup ready. */
  constructor(feed: MessagePort, onStatus: StatusHandler) {
    this.#onStatus = onStatus;
    const functions: SenderParent = { onReport: (report) => this.#take(report) };
    this.#thread = startThread('replay/sender', { data: feed, ports: [feed], functions });
  }

  /** Opens the socket. What it returns runs the replay to its end, and never rejects. */
  async open(
    setup: SenderSetup,
    survey: Pick<Survey, 'commands' | 'exercises'>,
  ): Promise<() => Promise<TransmitStatus>> {
    const { settings, plan } = setup;
    const sourcePort = await this.#thread.call.open(setup);
    const flows = plan.routes.destinations.map(({ address, port }, index): Flow => {
      return { source: plan.sources[index], sourcePort, destination: address, destinationPort: port };
    });
    const facts = { mode: settings.mode, filter: settings.filter, flows, commandsToSend: survey.commands };
    this.#facts = facts;
    for (const notice of plan.notices) this.note(notice);

    return async () => {
      const exercises = settings.exercise === undefined ? survey.exercises : [settings.exercise];
      this.#begin(setup, sourcePort, exercises).catch((error: unknown) => this.fail(error));
      try {
        this.#report = await this.#thread.call.run();
      } catch (error) {
        this.#failure ??= messageOf(error);
      }
      await this.close();
      const last = this.#status(facts, this.#report ?? idleReport(setup));
      return { ...last, phase: 'ended', clock: { ...last.clock, playing: false }, datagramsPerSecond: 0 };
    };
  }

  command(command: ClockCommand): void {
    this.#commandsGiven++;
    this.#tell((sender) => sender.command(command));
  }

  step(direction: 1 | -1): void {
    this.#commandsGiven++;
    this.#tell((sender) => sender.step(direction));
  }

  setFilter(text: string): void {
    new PduFilter(text);
    if (this.#facts) this.#facts.filter = text;
    this.#commandsGiven++;
    this.#tell((sender) => sender.setFilter(text));
  }

  stop(): void {
    this.#tell((sender) => sender.stop());
    this.#stopping.abort();
  }

  /** Ends in good order, and says why. */
  fail(error: unknown): void {
    if (!this.#stopping.signal.aborted) this.#failure = messageOf(error);
    this.stop();
  }

  note(notice: string): void {
    if (this.#notices.size < MOST_NOTICES) this.#notices.add(notice);
  }

  async close(): Promise<void> {
    this.#stopping.abort();
    await Promise.all([this.#thread.stop(), this.#guard?.close()]);
  }

  async #begin({ settings, plan }: SenderSetup, port: number, exercises: number[]): Promise<void> {
    const destinations = plan.routes.destinations.filter(isShared);
    const { signal } = this.#stopping;
    if (destinations.length > 0 && !settings.allowLive) {
      // Before the start it hears everybody out, so that the ID it offers is really free.
      const onChange = (): void => {
        if (this.#sending) this.#yieldToLive();
      };
      this.#guard = new LiveGuard(onChange, (error) => this.fail(error));
      this.#guard.claim(exercises);
    }
    await Promise.all([
      this.#guard?.listen({ destinations, sources: plan.sources, port }, signal),
      this.#firstStatus.promise,
    ]);
    if (signal.aborted || this.#yieldToLive()) return;
    this.#sending = true;
    this.#tell((sender) => sender.begin());
  }

  /** It deactivates nothing, since the same IDs now belong to living entities. */
  #yieldToLive(): boolean {
    this.#conflict ??= this.#guard?.conflict ?? null;
    if (this.#conflict) this.#tell((sender) => sender.abandon());
    return this.#conflict !== null;
  }

  #tell(call: (sender: Remote<SenderThread>) => Promise<void>): void {
    // It fails only once the thread has ended, which `run` reports.
    call(this.#thread.call).catch(() => undefined);
  }

  #take(report: SenderReport): void {
    this.#report = report;
    this.#guard?.claim(report.exercises);
    // One that was on its way when a command was given would snap the playhead back.
    if (this.#facts && report.commandsTaken === this.#commandsGiven) {
      this.#firstStatus.resolve(this.#onStatus(this.#status(this.#facts, report)));
    }
  }

  #status(facts: Facts, report: SenderReport): TransmitStatus {
    if (report.problem) this.note(report.problem);
    return {
      ...facts,
      ...report.figures,
      notices: [...this.#notices],
      conflict: this.#conflict,
      failure: this.#failure,
    };
  }
}

function idleReport({ clock }: SenderSetup): SenderReport {
  const counts = { datagrams: 0, bytes: 0, datagramsPerSecond: 0, unsent: 0, entities: 0, commandsHeld: 0 };
  const figures = { phase: 'listening' as const, clock, lateness: { p99: 0, worst: 0 }, ...counts };
  return { figures, exercises: [], problem: null, commandsTaken: 0 };
}
