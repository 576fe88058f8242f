// Records as other recorders write them. The text logs take times in seconds.
import { bytesOf, number } from './captures.ts';

const signed = (bytes) => `[${Int8Array.from(bytes).join(',')}]`;
const nanoseconds = (seconds) => number(Math.round(seconds * 1e9), 8);

export const plainLine = (seconds, bytes) => `${signed(nanoseconds(seconds))},${signed(bytes)}`;

export const base64Line = (seconds, bytes) => `${nanoseconds(seconds).toString('base64')},${bytes.toString('base64')}`;

/** KDIS pads only the bytes below ten. */
const KDIS_BYTES = Array.from({ length: 256 }, (_, byte) => `${byte < 10 ? '0' : ''}${byte.toString(16)} `);

export const kdisRecord = (seconds, bytes) => bytes.reduce((text, byte) => text + KDIS_BYTES[byte], `${seconds}\n`);

export const discoRecord = (milliseconds, bytes) => bytesOf(number(milliseconds, 8), number(bytes.length, 2), bytes);
