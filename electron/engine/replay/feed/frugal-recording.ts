import { release } from '../../../../native-schema/release.ts';
import { Recording, type ReadOptions } from '../../store/recording.ts';

type DecodedChunk = NonNullable<ReturnType<Recording['chunkHolding']>>;

/** The usual way from a checkpoint to the playhead, which scrubbing and reverse go over again and again. */
const CHUNKS_KEPT = 3;
/** SQLite's own cache need hold no more than the indexes. */
const PAGE_CACHE_KIB = 1024;

/**
 * Keeps the last few chunks, and frees each older one at once: left to the collector, they would double a replay's
 * memory. It is for a reader that has done with one batch before it asks for the next.
 */
export class FrugalRecording extends Recording {
  readonly #kept: DecodedChunk[] = [];

  constructor(path: string, options: Pick<ReadOptions, 'onDamage'> = {}) {
    super(path, options);
    this.database.pragma(`cache_size = -${PAGE_CACHE_KIB}`);
  }

  override chunkHolding(datagram: number): DecodedChunk | null {
    const kept = this.#kept.find(
      ({ chunk }) => datagram >= chunk.firstDatagram && datagram < chunk.firstDatagram + chunk.datagrams,
    );
    if (kept) return kept;
    const found = super.chunkHolding(datagram);
    if (found) this.#kept.push(found);
    for (const { batch } of this.#kept.splice(0, this.#kept.length - CHUNKS_KEPT)) release(batch.bytes);
    return found;
  }
}
