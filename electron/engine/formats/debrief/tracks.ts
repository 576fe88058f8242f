import { Damage } from '../../../../native-schema/dis/appearance.ts';
import { toGeodetic, type Geodetic } from '../../../../native-schema/dis/coordinates.ts';
import { createMotion, extrapolateLocation } from '../../../../native-schema/dis/dead-reckoning.ts';
import { readMotion } from '../../../../native-schema/dis/entity-motion.ts';
import { SECOND, type TimeRange } from '../../../../native-schema/recording/time.ts';
import { WorldFollower } from '../../analysis/world/world-at.ts';
import type { Recording } from '../../store/recording.ts';
import { damageIn, entitiesAlive, identityOf, isPlaced, type Identity } from '../writing/entity-reports.ts';

export interface Track extends Identity {
  places: (Geodetic & { time: number })[];
  /** As it was last seen. */
  isDestroyed: boolean;
}

export interface Tracks {
  /** The part of the range that they cover, which always includes its end. */
  range: TimeRange;
  tracks: Track[];
}

/** A crowded plot gets shorter trails, so that the page stays small and legible. */
const POINTS_PER_PLOT = 16_000;
const FEWEST_STEPS = 6;
const MOST_STEPS = 180;
const LONGEST_STEP = 10 * SECOND;

/** Where everything was, dead-reckoned at even steps. */
export function sampleTracks(recording: Recording, { from, until }: TimeRange, entities: number): Tracks {
  const steps = Math.round(Math.max(FEWEST_STEPS, Math.min(MOST_STEPS, POINTS_PER_PLOT / entities)));
  const start = Math.max(from, until - steps * LONGEST_STEP);
  const follower = new WorldFollower(recording);
  const motion = createMotion();
  const tracks = new Map<string, Track>();
  for (let step = 0; step <= steps; step++) {
    const time = until - ((until - start) * (steps - step)) / steps;
    const world = step < steps ? follower.moveTo(time) : follower.moveBefore(time);
    for (const slot of entitiesAlive(world, time)) {
      readMotion(world.view, world.offsetOf(slot), motion);
      const place = toGeodetic(extrapolateLocation(motion, (time - world.timeOf(slot)) / SECOND));
      if (!isPlaced(place)) continue;
      const key = world.keyOf(slot);
      const track = tracks.get(key) ?? { ...identityOf(world, slot), places: [], isDestroyed: false };
      tracks.set(key, track);
      track.places.push({ ...place, time });
      track.isDestroyed = damageIn(world, slot) === Damage.destroyed;
    }
  }
  return { range: { from: start, until }, tracks: [...tracks.values()] };
}
