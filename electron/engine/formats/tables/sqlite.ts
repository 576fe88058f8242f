// Plain tables, for people who would rather query than decode. docs/exporting.md lists them.
import Sqlite, { type Database, type Statement } from 'better-sqlite3';
import { decodeAs } from '../../../../native-schema/dis/codec/decode.ts';
import { toGeodetic } from '../../../../native-schema/dis/coordinates.ts';
import { PduCursor } from '../../../../native-schema/dis/framing.ts';
import { formatId } from '../../../../native-schema/dis/ids.ts';
import type { PduFields } from '../../../../native-schema/dis/layouts/table.ts';
import { FAMILIES, familyOf, PduType, pduTypeName } from '../../../../native-schema/dis/pdu-types.ts';
import { vector } from '../../../../native-schema/dis/rotation.ts';
import type { Batch } from '../../../../native-schema/recording/batch.ts';
import { formatUtc, SECOND } from '../../../../native-schema/recording/time.ts';
import { EXERCISE } from '../../analysis/offsets.ts';
import type { Task } from '../../task.ts';
import { VERSION } from '../../version.ts';
import { EntityReports, type Identity } from '../writing/entity-reports.ts';
import { writeOutput, type Output } from '../output-file.ts';
import { readSource, type Source } from '../source.ts';
import { subjectId } from './subject.ts';

const DECODED = 'pdu INTEGER PRIMARY KEY REFERENCES pdus, time REAL, exercise INTEGER';
const PLACE = 'latitude REAL, longitude REAL, altitude REAL';
const SHOT = `${DECODED}, shooter TEXT, target TEXT, event TEXT, munition TEXT, munition_type TEXT, ${PLACE}`;

const TABLES = {
  about: 'key TEXT PRIMARY KEY, value TEXT',
  pdu_types: 'type INTEGER PRIMARY KEY, name TEXT, family TEXT',
  pdus: `id INTEGER PRIMARY KEY, datagram INTEGER, time REAL, source TEXT, source_port INTEGER, destination TEXT,
    destination_port INTEGER, exercise INTEGER, type INTEGER REFERENCES pdu_types, entity TEXT, data BLOB`,
  entity_states: `${DECODED}, entity TEXT, marking TEXT, side TEXT, entity_type TEXT, ${PLACE},
    heading REAL, pitch REAL, roll REAL, speed REAL, damage INTEGER`,
  fires: `${SHOT}, range REAL`,
  detonations: `${SHOT}, result INTEGER`,
};

type Table = keyof typeof TABLES;

function shotColumns(shot: PduFields<'Fire'> | PduFields<'Detonation'>): unknown[] {
  const { firingEntityId, targetEntityId, eventId, munitionId, descriptor, location } = shot;
  const { latitude, longitude, altitude } = toGeodetic(vector(+location.x, +location.y, +location.z));
  return [firingEntityId, targetEntityId, eventId, munitionId, descriptor.munitionType, latitude, longitude, altitude];
}

class TableWriter {
  rows = 0;
  #datagrams = 0;
  readonly #insert: Record<Table, Statement>;
  readonly #reports: EntityReports<Identity>;

  constructor(database: Database, source: Source) {
    const inserts = Object.entries(TABLES).map(([table, columns]) => {
      database.exec(`CREATE TABLE ${table} (${columns})`);
      return [table, database.prepare(`INSERT INTO ${table} VALUES (${columns.replace(/[^,]+/g, '?')})`)];
    });
    this.#insert = Object.fromEntries(inserts) as Record<Table, Statement>;
    this.#reports = new EntityReports(source.startingState, (identity) => identity);
    this.#insert.about.run('origin', formatUtc(source.origin, 0, 9));
    this.#insert.about.run('written_by', `Hotwash ${VERSION}`);
    for (let type = 0; type < 256; type++) {
      this.#insert.pdu_types.run(type, pduTypeName(type), FAMILIES[familyOf(type)].key);
    }
  }

  add(batch: Batch): void {
    for (const cursor = new PduCursor(batch); cursor.next();) {
      const { flow, isPdu } = cursor;
      const time = cursor.time / SECOND;
      const exercise = cursor.bytes[cursor.offset + EXERCISE];
      const subject = subjectId(cursor);
      this.#insert.pdus.run(
        ++this.rows,
        this.#datagrams + cursor.datagram + 1,
        time,
        flow.source,
        flow.sourcePort || null,
        flow.destination,
        flow.destinationPort || null,
        isPdu ? exercise : null,
        isPdu ? cursor.type : null,
        subject < 0 ? null : formatId(subject),
        cursor.pdu,
      );
      this.#addDecoded(cursor, time, exercise);
    }
    this.#datagrams += batch.count;
  }

  #addDecoded(cursor: PduCursor, time: number, exercise: number): void {
    const slot = this.#reports.apply(cursor);
    if (slot >= 0) {
      const { id, marking, side, type } = this.#reports.read(slot);
      const { latitude, longitude, altitude, heading, pitch, roll, speed } = this.#reports.pose;
      // prettier-ignore
      this.#insert.entity_states.run(
        this.rows, time, exercise, id, marking, side, type,
        latitude, longitude, altitude, heading, pitch, roll, speed, this.#reports.damage,
      );
    }
    const fire = cursor.type === PduType.Fire && decodeAs('Fire', cursor);
    if (fire) this.#insert.fires.run(this.rows, time, exercise, shotColumns(fire), +fire.range);
    const detonation = cursor.type === PduType.Detonation && decodeAs('Detonation', cursor);
    if (detonation) {
      this.#insert.detonations.run(this.rows, time, exercise, shotColumns(detonation), detonation.detonationResult);
    }
  }
}

/** Returns the number of rows in `pdus`. */
export function writeSqlite(source: Source, output: Output, task: Task): Promise<number> {
  return writeOutput(output, async (temporaryPath) => {
    const database = new Sqlite(temporaryPath);
    try {
      // A failure discards the whole file, so there is nothing for a journal to protect.
      database.exec('PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF; BEGIN');
      const writer = new TableWriter(database, source);
      for await (const batch of readSource(source, task)) writer.add(batch);
      database.exec('COMMIT');
      return writer.rows;
    } finally {
      database.close();
    }
  });
}
