import type { Batch } from '../../../../native-schema/recording/batch.ts';
import type { Picture } from '../review/picture.ts';

/** Where a replay stands. The player keeps one up to date, and its mode reads it. */
export interface Moment {
  /** On the injected clock. */
  now: number;
  /** The recording time that has been reached. */
  time: number;
  /** 0 while paused. */
  speed: number;
}

/** What becomes of recorded traffic on its way out. */
export interface Mode {
  /** What receivers are being shown, if the mode looks after that. */
  readonly picture: Picture | null;
  readonly commandsHeld: number;
  /** Sends the datagrams from index `from` up to `until`. Each batch is given in order, from its first datagram. */
  send(batch: Batch, from: number, until: number): void;
}
