import { getPriority, setPriority } from 'node:os';
import { workerData, type MessagePort } from 'node:worker_threads';
import type { ClockState, TransmitSettings } from '../../../native-schema/api/transmit.ts';
import { MILLISECOND } from '../../../native-schema/recording/time.ts';
import { messageOf } from '../errors.ts';
import { openRecording } from '../store/open.ts';
import type { DamagedChunk, Recording } from '../store/recording.ts';
import type { Progress } from '../task.ts';
import { serveParent } from '../threads/parent.ts';
import { serveFeed } from './feed/port.ts';
import { RecordingReader } from './feed/recording-reader.ts';
import { startingClock } from './planning/starting-clock.ts';
import { surveyRecording, type Survey } from './planning/survey.ts';

/** The chunks between a checkpoint and the playhead, for scrubbing, reverse and short loops. */
const CACHE_BYTES = 24 * 2 ** 20;
/** Enough for the sender to get a core at once, but not to starve the feed on a busy machine. */
const NICENESS = 5;

export interface FeedData {
  path: string;
  settings: TransmitSettings;
  port: MessagePort;
}

export interface FeedParent {
  onProgress(progress: Progress): void;
  onDamage(chunk: DamagedChunk): void;
  onFailure(message: string): void;
}

export interface Opened extends Survey {
  clock: ClockState;
  /** Milliseconds since 1970 UTC. */
  origin: number;
}

/** Only on Linux is a priority the thread's own. */
function yieldToSender(): void {
  if (process.platform === 'linux') setPriority(Math.max(getPriority(), NICENESS));
}

const { path, settings, port } = workerData as FeedData;
let recording: Recording | undefined;

const functions = {
  async open(): Promise<Opened> {
    const onDamage = (chunk: DamagedChunk): void => void parent.onDamage.asEvent(chunk);
    const task = { onProgress: (progress: Progress) => void parent.onProgress.asEvent(progress) };
    recording = await openRecording(path, { cacheBytes: CACHE_BYTES, onDamage, ...task });
    const endsAt = settings.atEnd === 'stop' ? 'last datagram' : 'end of recording';
    const reader = new RecordingReader(recording, settings.timeouts, endsAt);
    const clock = startingClock(settings, reader.bounds());
    const survey = await surveyRecording(recording, reader, settings, clock.range, task);
    yieldToSender();
    serveFeed(port, reader).catch((error: unknown) => parent.onFailure.asEvent(messageOf(error)));
    return { ...survey, clock, origin: Number(recording.origin) / MILLISECOND };
  },
  close(): void {
    port.close();
    recording?.close();
  },
};

export type FeedThread = typeof functions;
const parent = serveParent<FeedParent>(functions);
