import * as v from 'valibot';
import { count, Exercise, IdText, request, Time } from './spec.ts';

export const LONGEST_NOTE = 10_000;
export const LONGEST_NAME = 64;

const BookmarkId = count(Number.MAX_SAFE_INTEGER);

const NoteChangeSchema = v.variant('kind', [
  v.object({
    kind: v.literal('putBookmark'),
    /** Null adds one. */
    id: v.nullable(BookmarkId),
    time: Time,
    until: v.nullable(Time),
    note: v.pipe(v.string(), v.maxLength(LONGEST_NOTE)),
  }),
  v.object({ kind: v.literal('deleteBookmark'), id: BookmarkId }),
  v.object({
    kind: v.literal('nameEntity'),
    exercise: Exercise,
    entity: IdText,
    /** Empty goes back to the marking. */
    name: v.pipe(v.string(), v.trim(), v.maxLength(LONGEST_NAME)),
  }),
  v.object({
    kind: v.literal('creditKill'),
    exercise: Exercise,
    target: IdText,
    time: Time,
    shooter: v.nullable(IdText),
  }),
  v.object({ kind: v.literal('restoreKill'), exercise: Exercise, target: IdText, time: Time }),
]);
export type NoteChange = v.InferOutput<typeof NoteChangeSchema>;

export const NOTE_REQUESTS = {
  /** Returns the change that undoes it. */
  changeNote: request('session', { change: NoteChangeSchema }).returns<NoteChange>(),
};
