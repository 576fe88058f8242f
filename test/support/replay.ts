// Recordings to replay, and a player that runs on injected time.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ExactMode } from '../../electron/engine/replay/playing/exact.ts';
import { Outlet } from '../../electron/engine/replay/playing/outlet.ts';
import { Player } from '../../electron/engine/replay/playing/player.ts';
import { RecordingReader } from '../../electron/engine/replay/feed/recording-reader.ts';
import { Remapping } from '../../electron/engine/replay/playing/remapping.ts';
import { ReviewMode } from '../../electron/engine/replay/review/review.ts';
import { Router } from '../../electron/engine/replay/playing/router.ts';
import { startingClock } from '../../electron/engine/replay/planning/starting-clock.ts';
import { Outbox } from '../../electron/engine/net/sending/outbox.ts';
import { Recording } from '../../electron/engine/store/recording.ts';
import { writeRecording } from '../../electron/engine/store/write-recording.ts';
import { readTransmitOptions } from '../../native-schema/api/transmit.ts';
import { encodePdu } from '../../native-schema/dis/codec/encode.ts';
import { FAMILIES } from '../../native-schema/dis/pdu-types.ts';
import { NO_ANNOTATIONS } from '../../native-schema/recording/annotations.ts';
import { SECOND } from '../../native-schema/recording/time.ts';
import { batchOf } from './batches.ts';
import { scratch } from './cli.ts';
import { Viewer } from './viewer.ts';

export const RECORDED_AT = Date.UTC(2026, 4, 1, 9);
/** Ten seconds before an hour, so that most tests cross the wrap of the timestamp. */
export const REPLAYED_AT = Date.UTC(2027, 0, 2, 9, 59, 50);
export const GROUND = 6_378_137;

export const xyz = ([x, y, z]) => ({ x, y, z });

export function entity(id, { position = [GROUND, 0, 0], velocity = [0, 0, 0], header = {}, ...fields } = {}) {
  const motion = { location: xyz(position), linearVelocity: xyz(velocity), deadReckoning: { algorithm: 2 } };
  return encodePdu('EntityState', { entityId: id, entityType: '1.2.225', ...motion, ...fields }, header);
}

/** `make(second)` at each step from `from` up to and including `until`, as `[second, bytes]`. */
export const every = (step, from, until, make) =>
  Array.from({ length: Math.floor((until - from) / step) + 1 }, (_, n) => [from + n * step, make(from + n * step)]);

/** 250 m/s in a straight line, reported every five seconds. */
export const trackAt = (second) => [GROUND, 250 * second, 0];
export const straightTrack = (until, id = '1:1:1') =>
  every(5, 0, until, (second) => entity(id, { position: trackAt(second), velocity: [0, 250, 0] }));

const toBatch = (traffic) =>
  batchOf(
    traffic
      .toSorted(([a], [b]) => a - b)
      .map(([second, bytes, flow]) => ({ bytes, flow, time: Math.round(second * SECOND) })),
  );

/** Traffic is `[second, bytes, flow?]`, in any order. */
export const sourceOf = (traffic, startingState = []) => ({
  origin: BigInt(RECORDED_AT) * 1_000_000n,
  startingState: toBatch(startingState),
  batches: [toBatch(traffic)],
  fraction: () => 0,
  annotations: () => NO_ANNOTATIONS,
});

export async function recordingOf(traffic, startingState = []) {
  const path = join(scratch(), 'replayed.hotwash');
  await writeRecording(sourceOf(traffic, startingState), { path });
  return path;
}

/** The real player, reader and modes, with a viewer in place of the network. A cue takes `feedDelay` seconds. */
export function simulate(path, options = {}, feedDelay = 0.02) {
  const settings = readTransmitOptions({ to: '127.0.0.1:1', atEnd: 'hold', ...options });
  const recording = new Recording(path, { cacheBytes: 2 ** 26 });
  onTestFinished(() => recording.close());
  const reader = new RecordingReader(recording, settings.timeouts, 'end of recording');
  const viewer = new Viewer();
  const cues = [];
  let now = 0;
  let landsAt = 0;
  let exhausted = false;
  const feed = {
    cue(cue) {
      cues.push(cue);
      landsAt = now + feedDelay * SECOND;
      exhausted = false;
    },
    takeLanding: () => (now >= landsAt ? reader.land(cues.at(-1)) : null),
    takeParcel() {
      const parcel = exhausted ? null : reader.next();
      exhausted ||= parcel.through === Infinity;
      return parcel;
    },
  };
  const outbox = new Outbox(({ bytes, bounds, count }) => {
    for (let index = 0; index < count; index++)
      viewer.receive(bytes.subarray(bounds[index], bounds[index + 1]), now / SECOND);
  });
  const router = new Router({ destinations: [{}], families: FAMILIES.map(() => ({ destination: 0, dscp: 0 })) });
  const outlet = new Outlet(outbox, router, new Remapping(settings));
  const clock = startingClock(settings, reader.bounds());
  const moment = { now: 0, time: clock.time, speed: 0 };
  const epochs = { clock: REPLAYED_AT, recording: RECORDED_AT };
  const mode = settings.mode === 'exact' ? new ExactMode(outlet) : new ReviewMode(moment, outlet, epochs, settings);
  const player = new Player(() => now, moment, feed, mode, { ...settings, clock });

  return {
    player,
    viewer,
    mode,
    cues,
    /** Both in seconds. */
    get now() {
      return now / SECOND;
    },
    get time() {
      return player.clockState().time / SECOND;
    },
    seek: (second) => player.command({ kind: 'seek', time: second * SECOND }),
    stall: (seconds) => (now += seconds * SECOND),
    /** Lets time pass as the sending thread would, or until the replay ends. */
    pass(seconds, afterEachRun = () => undefined) {
      for (const end = now + seconds * SECOND; now < end && player.phase !== 'ended';) {
        const deadline = player.run();
        outbox.flush();
        afterEachRun();
        now = Math.min(end, now + 0.004 * SECOND, Math.max(now + 1000, Math.ceil(deadline)));
      }
    },
  };
}

/** A plain UDP socket that keeps what it gets, with the time in seconds. */
export async function udpReceiver({ group = undefined, address = group ?? '127.0.0.1', port = 0 } = {}) {
  const socket = createSocket({ type: 'udp4', reuseAddr: true, recvBufferSize: 2 ** 22 });
  const viewer = new Viewer();
  const arrivals = [];
  socket.on('message', (bytes, from) => {
    arrivals.push({ bytes, from, at: performance.now() / 1000 });
    viewer.receive(bytes, arrivals.at(-1).at);
  });
  await once(socket.bind(port, address), 'listening');
  if (group) socket.addMembership(group, '127.0.0.1');
  onTestFinished(() => void socket.close());
  return { socket, viewer, arrivals, address, port: socket.address().port, to: `${address}:${socket.address().port}` };
}
