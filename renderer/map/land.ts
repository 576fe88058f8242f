import Feature from 'ol/Feature.js';
import Polygon from 'ol/geom/Polygon.js';
import type { Outline } from './land.worker.ts';

async function readLand(): Promise<Feature[]> {
  const worker = new Worker(new URL('./land.worker.ts', import.meta.url), { type: 'module' });
  const outlines = await new Promise<Outline[]>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Outline[]>) => resolve(data);
    worker.onerror = () => reject(new Error('The outline of the land could not be read: reload the window.'));
  }).finally(() => worker.terminate());
  return outlines.map(({ points, ends }) => new Feature(new Polygon(points, 'XY', ends)));
}

let land: Promise<Feature[]> | undefined;

export function loadLand(): Promise<Feature[]> {
  return (land ??= readLand());
}
