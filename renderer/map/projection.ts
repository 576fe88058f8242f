// Web Mercator, in which the map repeats eastwards and westwards.
import { fromEPSG4326, HALF_SIZE } from 'ol/proj/epsg3857.js';

export const WORLD_WIDTH = 2 * HALF_SIZE;

/** Turns pairs of longitude and latitude into map coordinates, in place. */
export function project(pairs: Float64Array): Float64Array {
  const numbers = pairs as unknown as number[];
  fromEPSG4326(numbers, numbers);
  return pairs;
}

/** The copy of `x` that is nearest to `near`. */
export function nearestCopy(x: number, near: number, period = WORLD_WIDTH): number {
  return x - period * Math.round((x - near) / period);
}

/** From map coordinates to the CSS pixels of one view. */
export class Screen {
  readonly width: number;
  readonly height: number;
  readonly #centreX: number;
  readonly #centreY: number;
  readonly #resolution: number;

  constructor([width, height]: readonly number[], centre: readonly number[], resolution: number) {
    this.width = width;
    this.height = height;
    [this.#centreX, this.#centreY] = centre;
    this.#resolution = resolution;
  }

  /** On the copy of the world that is in view. */
  x(mapX: number): number {
    const east = mapX - this.#centreX;
    return (Math.abs(east) < HALF_SIZE ? east : nearestCopy(east, 0)) / this.#resolution + this.width / 2;
  }

  /** Keeps both ends of a line on the same copy of the world. */
  xBeside(mapX: number, otherEnd: number): number {
    return this.x(otherEnd) + nearestCopy(mapX - otherEnd, 0) / this.#resolution;
  }

  /** The x and y of one end, and then of the other. */
  line(from: readonly number[], to: readonly number[]): [number, number, number, number] {
    return [this.x(from[0]), this.y(from[1]), this.xBeside(to[0], from[0]), this.y(to[1])];
  }

  y(mapY: number): number {
    return (this.#centreY - mapY) / this.#resolution + this.height / 2;
  }

  holds(x: number, y: number, margin = 0): boolean {
    return x >= -margin && y >= -margin && x <= this.width + margin && y <= this.height + margin;
  }
}
