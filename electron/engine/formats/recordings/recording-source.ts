import type { Annotations, Loss } from '../../../../native-schema/recording/annotations.ts';
import type { Batch } from '../../../../native-schema/recording/batch.ts';
import type { TimeRange } from '../../../../native-schema/recording/time.ts';
import { readAnnotations } from '../../store/annotations.ts';
import type { Recording } from '../../store/recording.ts';
import type { Source } from '../source.ts';
import { annotationsWithin } from '../slicing/time-range.ts';

async function stateBefore(recording: Recording, time: number): Promise<Batch> {
  if (time <= 0) return recording.startingState();
  const { worldBefore } = await import('../../analysis/world/world-at.ts');
  return worldBefore(recording, time).stateAt(time);
}

function damageAsLosses(recording: Recording): Loss[] {
  return [...recording.damage.values()]
    .filter(({ datagrams }) => datagrams > 0)
    .map(({ firstTime, lastTime, datagrams }) => ({ time: firstTime, until: lastTime, cause: 'damage', datagrams }));
}

/** A range of a recording, reached by seeking. Of one that is still growing, it gives what is there now. */
export async function recordingSource(recording: Recording, range: TimeRange): Promise<Source> {
  const extent = recording.extent();
  const span = Math.min(range.until, extent.lastTime) - range.from;
  let reached = range.from;

  function* batches(): Generator<Batch> {
    for (const batch of recording.batches({ ...range, until: Math.min(range.until, extent.lastTime + 1) })) {
      reached = batch.times[batch.count - 1];
      yield batch;
    }
  }
  function annotations(): Annotations {
    const all = readAnnotations(recording.database);
    const runs = all.runs.map((run) => ({ ...run, stopped: run.stopped ?? Math.max(run.started, extent.lastTime) }));
    const losses = [...all.losses, ...damageAsLosses(recording)].sort((a, b) => a.time - b.time);
    return annotationsWithin({ ...all, runs, losses }, range);
  }
  return {
    origin: recording.origin,
    startingState: await stateBefore(recording, range.from),
    batches: batches(),
    metadata: recording.metadata as Record<string, string>,
    fraction: () => (span > 0 ? (reached - range.from) / span : 1),
    annotations,
  };
}
