import type { Batch } from '../../../native-schema/recording/batch.ts';
import { release } from '../../../native-schema/release.ts';
import { unpackBatch, type PackedBatch } from '../store/packing.ts';
import { serveJobs } from '../threads/jobs.ts';

/** Null for what is missing or damaged. */
function unpack(packed: PackedBatch | null): Batch | null {
  if (!packed) return null;
  try {
    return unpackBatch(packed);
  } catch {
    return null;
  } finally {
    release(packed.data);
  }
}

serveJobs(unpack);
