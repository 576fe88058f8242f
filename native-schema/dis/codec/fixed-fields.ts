// The fields that lie at the same place in every PDU of a type, so that hot paths need no walk to reach them.
import { HEADER_LENGTH, type PduCursor } from '../framing.ts';
import type { Members } from '../layouts/notation.ts';
import { layoutOf } from '../layouts/table.ts';
import { PduType } from '../pdu-types.ts';
import { fieldOffset, fixedSize } from './offsets.ts';
import { readNumber } from './primitives.ts';
import { listFields, type Field } from './steps.ts';

export interface FixedField {
  readonly field: Field;
  /** From the start of the PDU. */
  readonly offset: number;
  readonly size: number;
}

function collect(members: Members, parent: string, start: number): FixedField[] {
  const found: FixedField[] = [];
  let offset = start;
  for (const [name, member] of Object.entries(members)) {
    const size = fixedSize(member);
    if (member.kind === 'record') found.push(...collect(member.members, `${parent}${name}.`, offset));
    if (Number.isNaN(size)) break;
    if (member.kind === 'leaf')
      found.push({ field: listFields({ [name]: member }, parent.slice(0, -1))[0], offset, size });
    offset += size;
  }
  return found;
}

const fixedFields: (readonly FixedField[] | undefined)[] = [];

/** In wire order. Fields inside choices and lists are left out. */
export function fixedFieldsOf(type: number): readonly FixedField[] {
  return (fixedFields[type] ??= collect(layoutOf(type) ?? {}, '', HEADER_LENGTH));
}

/** Where a type has the ID of what it is about: the entity, the shooter, the radio's carrier, the object. */
export interface Subject {
  readonly offset: number;
  readonly size: number;
  readonly primitive: Field['primitive'];
}

const NO_SUBJECT: Subject = { offset: Infinity, size: 0, primitive: 'id' };
const subjects = new Array<Subject | undefined>(256).fill(undefined);

function findSubject(type: number): Subject {
  // An Attribute PDU's first record set starts with the ID of what it extends.
  if (type === PduType.Attribute)
    return { ...findSubject(PduType.EntityState), offset: fieldOffset('Attribute', 'recordSets') };
  const first = fixedFieldsOf(type).find(({ field }) => field.mark === 'entityId' || field.mark === 'objectId');
  return first ? { offset: first.offset, size: first.size, primitive: first.field.primitive } : NO_SUBJECT;
}

/** Null if the type has no layout, or the PDU is cut off before it. */
export function subjectOf({ type, length }: PduCursor): Subject | null {
  const subject = (subjects[type] ??= findSubject(type));
  return subject.offset + subject.size <= length ? subject : null;
}

/** The ID of what a PDU is about, or -1. */
export function subjectId(cursor: PduCursor): number {
  const subject = subjectOf(cursor);
  return subject ? readNumber(cursor.view, cursor.offset + subject.offset, subject.primitive) : -1;
}
