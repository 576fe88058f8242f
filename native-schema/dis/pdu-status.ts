import type { PduSpan } from './codec/primitives.ts';
import { PDU_STATUS } from './field-offsets.ts';

/** Before this version the byte was padding. */
const FIRST_VERSION_WITH_STATUS = 7;

/** `expendable` is a Fire's. */
export const StatusBit = { transferred: 1 << 0, coupled: 1 << 3, expendable: 1 << 4 } as const;

export function hasStatusBit({ bytes, offset }: PduSpan, bit: number): boolean {
  return bytes[offset] >= FIRST_VERSION_WITH_STATUS && (bytes[offset + PDU_STATUS] & bit) !== 0;
}
