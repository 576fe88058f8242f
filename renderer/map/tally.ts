import type { Scene } from './scene.ts';

export interface Tally {
  /** Entities and aggregates. */
  all: number;
  aggregates: number;
  /** On the map, and passed by the filter. */
  shown: number;
  filteredOut: number;
  awaited: number;
  /** Those whose position is not on Earth. */
  unplaced: number;
}

export function tallyOf(scene: Scene): Tally {
  const tally = {
    all: scene.count,
    aggregates: scene.picture.aggregates,
    shown: 0,
    filteredOut: 0,
    awaited: 0,
    unplaced: 0,
  };
  for (let index = 0; index < scene.count; index++) {
    if (scene.isAwaited(index)) tally.awaited++;
    if (scene.isFilteredOut(index)) tally.filteredOut++;
    else if (scene.isPlaced(index)) tally.shown++;
    else tally.unplaced++;
  }
  return tally;
}
