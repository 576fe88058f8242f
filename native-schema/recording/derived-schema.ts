// The tables that analysis derives from the datagrams, and can rebuild. docs/analysis.md explains them.
import { HEALTH_SCHEMA } from './health-schema.ts';

export const DERIVED_SCHEMA = `
CREATE TABLE analysis (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  datagrams INTEGER NOT NULL,
  finished INTEGER NOT NULL,
  notices TEXT NOT NULL
) STRICT;

CREATE TABLE analysis_resume (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  data BLOB NOT NULL
) STRICT;

CREATE TABLE traffic (
  level INTEGER NOT NULL,
  block INTEGER NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (level, block)
) STRICT;

CREATE TABLE counts (
  level INTEGER NOT NULL,
  first_datagram INTEGER NOT NULL,
  next_datagram INTEGER NOT NULL,
  first_time INTEGER NOT NULL,
  last_time INTEGER NOT NULL,
  senders TEXT NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (level, first_datagram)
) STRICT;

CREATE TABLE checkpoints (
  next_datagram INTEGER PRIMARY KEY,
  time INTEGER NOT NULL,
  codec TEXT NOT NULL,
  size INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  data BLOB NOT NULL
) STRICT;
CREATE INDEX checkpoints_by_time ON checkpoints (time);

CREATE TABLE entities (
  exercise INTEGER NOT NULL,
  id TEXT NOT NULL,
  marking TEXT NOT NULL,
  force INTEGER NOT NULL,
  side TEXT NOT NULL,
  type TEXT NOT NULL,
  first_seen INTEGER NOT NULL,
  last_seen INTEGER NOT NULL,
  destroyed INTEGER,
  deactivated INTEGER,
  PRIMARY KEY (exercise, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE incidents (
  id INTEGER PRIMARY KEY,
  time INTEGER NOT NULL,
  until INTEGER,
  kind TEXT NOT NULL,
  exercise INTEGER NOT NULL,
  shooter TEXT,
  shooter_marking TEXT,
  shooter_side TEXT,
  target TEXT,
  target_marking TEXT,
  target_side TEXT,
  munition TEXT,
  range REAL,
  result INTEGER,
  hit INTEGER,
  shot INTEGER,
  radio INTEGER,
  frequency INTEGER,
  encoding INTEGER,
  text TEXT,
  latitude REAL,
  longitude REAL,
  datagram INTEGER,
  pdu_offset INTEGER,
  detonation_datagram INTEGER,
  detonation_offset INTEGER,
  launch_latitude REAL,
  launch_longitude REAL
) STRICT;
CREATE INDEX incidents_by_time ON incidents (time);
CREATE INDEX kills_by_time ON incidents (time) WHERE kind IN ('kill', 'fratricide');
CREATE INDEX calls_by_time ON incidents (time, until, frequency, kind) WHERE kind = 'radio';

CREATE VIEW reviewed_incidents AS
SELECT
  i.id, i.time, i.until,
  CASE
    WHEN credit.target IS NULL THEN i.kind
    WHEN credited.side = i.target_side AND credited.side != 'other' AND credited.id != i.target THEN 'fratricide'
    ELSE 'kill'
  END AS kind,
  i.kind AS recorded_kind,
  i.exercise,
  iif(credit.target IS NULL, i.shooter, credit.shooter) AS shooter,
  iif(credit.target IS NULL, i.shooter_marking, credited.marking) AS shooter_marking,
  iif(credit.target IS NULL, i.shooter_side, credited.side) AS shooter_side,
  i.target, i.target_marking, i.target_side,
  iif(credit.target IS NULL OR credit.shooter IS i.shooter, i.munition, NULL) AS munition,
  iif(credit.target IS NULL OR credit.shooter IS i.shooter, i.range, NULL) AS range,
  iif(credit.target IS NULL OR credit.shooter IS i.shooter, i.shot, NULL) AS shot,
  credit.target IS NOT NULL AS corrected,
  i.result, i.hit, i.radio, i.frequency, i.encoding, i.text, i.latitude, i.longitude,
  i.datagram, i.pdu_offset, i.detonation_datagram, i.detonation_offset
FROM incidents i
LEFT JOIN kill_credits credit ON i.kind IN ('kill', 'fratricide')
  AND credit.exercise = i.exercise AND credit.target = i.target AND credit.time = i.time
LEFT JOIN entities credited ON credited.exercise = i.exercise AND credited.id = credit.shooter;
${HEALTH_SCHEMA}`;
