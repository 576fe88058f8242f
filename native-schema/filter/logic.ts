// Joins tests. All that a PDU's type decides is settled once for each type, so a scan can tell what it need not read.
import type { PduTest } from './fields.ts';

export const NEVER: PduTest = () => false;
export const ALWAYS: PduTest = () => true;

/** Builds a test for each PDU type when the type is first met. Remnants have type 0. */
export function byType(testFor: (type: number) => PduTest): PduTest {
  const tests = new Array<PduTest | undefined>(256).fill(undefined);
  const forType = (type: number): PduTest => (tests[type] ??= testFor(type));
  const test: PduTest = (cursor, known) => forType(cursor.type)(cursor, known);
  return Object.assign(test, { forType });
}

export const narrowed = (test: PduTest, type: number): PduTest => test.forType?.(type) ?? test;

/** Gives `decisive` as soon as one of the tests does, and otherwise the opposite. */
function firstTo(decisive: boolean, all: readonly PduTest[]): PduTest {
  const [settled, idle] = decisive ? [ALWAYS, NEVER] : [NEVER, ALWAYS];
  if (all.includes(settled)) return settled;
  const tests = all.filter((test) => test !== idle);
  if (tests.length <= 1) return tests.at(0) ?? idle;
  return (cursor, known) => {
    for (let index = 0; index < tests.length; index++) if (tests[index](cursor, known) === decisive) return decisive;
    return !decisive;
  };
}

export const anyOf = (tests: readonly PduTest[]): PduTest => firstTo(true, tests);
export const allOf = (tests: readonly PduTest[]): PduTest => firstTo(false, tests);

export function not(test: PduTest): PduTest {
  if (test === ALWAYS || test === NEVER) return test === ALWAYS ? NEVER : ALWAYS;
  return (cursor, known) => !test(cursor, known);
}
