// Whole numbers below 2^31 as ASCII, for writers that cannot afford a string for each.

const ZERO = '0'.charCodeAt(0);

export const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

export function countDigits(value: number): number {
  let width = 1;
  while (value >= POWERS_OF_TEN[width]) width++;
  return width;
}

/** With zeros in front to make up `width`. Returns where they end. */
export function writeDigits(bytes: Uint8Array, start: number, value: number, width: number): number {
  for (let at = start + width - 1, rest = value | 0; at >= start; at--) {
    const tens = (rest / 10) | 0;
    bytes[at] = ZERO + rest - 10 * tens;
    rest = tens;
  }
  return start + width;
}
