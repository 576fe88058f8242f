import type { Timeouts } from '../../native-schema/api/analysis.ts';
import { isOnEarth, secondsToReckon, Standing, STATE_LENGTH, type Picture } from '../../native-schema/api/picture.ts';
import { damageOf, sideIndexOf, SIDES } from '../../native-schema/dis/appearance.ts';
import { fieldOffset, headerOffset } from '../../native-schema/dis/codec/offsets.ts';
import { toGeodetic } from '../../native-schema/dis/coordinates.ts';
import {
  createMotion,
  createPose,
  extrapolate,
  extrapolateLocation,
  poseOf,
  type Pose,
} from '../../native-schema/dis/dead-reckoning.ts';
import { readMotion } from '../../native-schema/dis/entity-motion.ts';
import {
  ENTITY_TYPE_PARTS,
  formatId,
  parseId,
  readEntityType,
  readId,
  readMarking,
} from '../../native-schema/dis/ids.ts';
import { magnitude, vector } from '../../native-schema/dis/rotation.ts';
import { viewOf } from '../../native-schema/recording/batch.ts';
import { SECOND } from '../../native-schema/recording/time.ts';
import type { EntityKey } from '../state/view.svelte.ts';
import { project } from './projection.ts';
import { symbolCode } from './symbol-codes.ts';

const EXERCISE = headerOffset('exerciseId');
const ID = fieldOffset('EntityState', 'entityId');
const FORCE = fieldOffset('EntityState', 'forceId');
const TYPE = fieldOffset('EntityState', 'entityType');
const DOMAIN = TYPE + ENTITY_TYPE_PARTS.indexOf('domain');
const APPEARANCE = fieldOffset('EntityState', 'appearance');
const MARKING = fieldOffset('EntityState', 'marking');

const motion = createMotion();
const location = vector();
const place = createPose();
const point = new Float64Array(2);

export const keyText = ({ exercise, id }: EntityKey): string => `${exercise} ${id}`;

/** A picture from the engine, dead-reckoned to a time near its own. Entities are known by their index in it. */
export class Scene {
  readonly picture: Picture;
  readonly count: number;
  /** The map's x and y of each entity. NaN for one that is nowhere on Earth. */
  readonly points: Float64Array;
  time: number;
  readonly #view: DataView;
  readonly #timeouts: Timeouts;
  /** What every frame asks of each entity, close together: reading it from the PDUs would miss the cache each time. */
  readonly #traits: Record<'sides' | 'damages' | 'domains', Uint8Array>;
  /** The time that each point is for, and the most metres a second at which it can move. */
  readonly #reckonedAt: Float64Array;
  readonly #topSpeeds: Float32Array;
  /** Texts that every frame asks for, by index. */
  readonly #kept: Record<'symbols' | 'keys', Partial<Record<number, string>>> = { symbols: {}, keys: {} };
  readonly #found = new Map<string, number>();

  constructor(picture: Picture, timeouts: Timeouts) {
    this.picture = picture;
    this.count = picture.heard.length;
    this.points = new Float64Array(2 * this.count);
    this.#view = viewOf(picture.states);
    this.#timeouts = timeouts;
    this.time = picture.time;
    this.#reckonedAt = new Float64Array(this.count).fill(NaN);
    this.#topSpeeds = new Float32Array(this.count);
    const [sides, damages, domains] = [0, 1, 2].map(() => new Uint8Array(this.count));
    for (let index = 0; index < this.count; index++) {
      sides[index] = sideIndexOf(this.#byte(index, FORCE));
      damages[index] = damageOf(this.#view.getUint32(index * STATE_LENGTH + APPEARANCE), this.kindOf(index));
      domains[index] = this.#byte(index, DOMAIN);
    }
    this.#traits = { sides, damages, domains };
  }

  /** A point stays where it is while it is within `tolerance` metres. Seen from afar, that is most of a crowd. */
  moveTo(time: number, tolerance: number): this {
    this.time = time;
    for (let index = 0; index < this.count; index++) {
      const error = (Math.abs(time - this.#reckonedAt[index]) / SECOND) * this.#topSpeeds[index];
      if (!(error <= tolerance)) this.#reckon(index);
    }
    return this;
  }

  /** -1 if it is not in the picture. */
  indexOf(key: EntityKey | null): number {
    if (!key) return -1;
    let index = this.#found.get(keyText(key));
    if (index === undefined) {
      const id = parseId(key.id);
      index = this.count - 1;
      while (index >= 0 && (this.idOf(index) !== id || this.#byte(index, EXERCISE) !== key.exercise)) index--;
      this.#found.set(keyText(key), index);
    }
    return index;
  }

  isPlaced(index: number): boolean {
    return index >= 0 && !Number.isNaN(this.points[2 * index]);
  }

  isFilteredOut(index: number): boolean {
    return this.picture.standings[index] === Standing.filteredOut;
  }

  isAwaited(index: number): boolean {
    return this.picture.standings[index] === Standing.awaited;
  }

  pointOf(index: number): [number, number] {
    return [this.points[2 * index], this.points[2 * index + 1]];
  }

  idOf(index: number): number {
    return readId(this.#view, index * STATE_LENGTH + ID);
  }

  keyOf(index: number): EntityKey {
    return { exercise: this.#byte(index, EXERCISE), id: formatId(this.idOf(index)) };
  }

  keyTextOf(index: number): string {
    return (this.#kept.keys[index] ??= keyText(this.keyOf(index)));
  }

  markingOf(index: number): string {
    return readMarking(this.picture.states, index * STATE_LENGTH + MARKING);
  }

  /** An index into `SIDES`. */
  sideOf(index: number): number {
    return this.#traits.sides[index];
  }

  kindOf(index: number): number {
    return this.#byte(index, TYPE);
  }

  domainOf(index: number): number {
    return this.#traits.domains[index];
  }

  symbolOf(index: number): string {
    const { symbols } = this.#kept;
    symbols[index] ??= symbolCode(
      readEntityType(this.#view, index * STATE_LENGTH + TYPE),
      SIDES[this.sideOf(index)],
      this.damageOf(index),
    );
    return symbols[index];
  }

  damageOf(index: number): number {
    return this.#traits.damages[index];
  }

  poseOf(index: number): Pose {
    readMotion(this.#view, index * STATE_LENGTH, motion);
    return poseOf(extrapolate(motion, this.#secondsFor(index), motion));
  }

  #reckon(index: number): void {
    readMotion(this.#view, index * STATE_LENGTH, motion);
    toGeodetic(extrapolateLocation(motion, this.#secondsFor(index), location), place);
    point[0] = place.longitude;
    point[1] = place.latitude;
    if (isOnEarth(place.altitude)) project(point);
    else point.fill(NaN);
    this.points[2 * index] = point[0];
    this.points[2 * index + 1] = point[1];
    this.#reckonedAt[index] = this.time;
    this.#topSpeeds[index] =
      magnitude(motion.velocity) + (magnitude(motion.acceleration) * this.#timeouts.moving) / SECOND;
  }

  #byte(index: number, offset: number): number {
    return this.picture.states[index * STATE_LENGTH + offset];
  }

  #secondsFor(index: number): number {
    const heard = this.picture.heard[index];
    return heard > this.picture.time ? 0 : secondsToReckon(heard, this.time, this.#timeouts);
  }
}
