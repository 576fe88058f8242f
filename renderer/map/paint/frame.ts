import type { Screen } from '../projection.ts';
import type { Scene } from '../scene.ts';
import type { Brush } from './brush.ts';

/** What every part of the painting of one frame needs. */
export interface Frame {
  readonly context: CanvasRenderingContext2D;
  readonly brush: Brush;
  readonly screen: Screen;
  readonly scene: Scene;
}

export const FULL_TURN = 2 * Math.PI;
export const FILTERED_OUT_ALPHA = 0.25;

export function strokeCircle({ context }: Frame, x: number, y: number, radius: number): void {
  context.beginPath();
  context.arc(x, y, radius, 0, FULL_TURN);
  context.stroke();
}

export function strokeLine({ context }: Frame, fromX: number, fromY: number, toX: number, toY: number): void {
  context.beginPath();
  context.moveTo(fromX, fromY);
  context.lineTo(toX, toY);
  context.stroke();
}

export function setPen(
  { context, brush }: Frame,
  colour: string,
  width: number,
  alpha = 1,
  dashes: number[] = [],
): void {
  context.strokeStyle = context.fillStyle = colour;
  context.lineWidth = width * brush.unit;
  context.globalAlpha = alpha;
  context.setLineDash(dashes.map((length) => length * brush.unit));
}
