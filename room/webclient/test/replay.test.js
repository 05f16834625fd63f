import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { Game, Replay } from "../src/index.js";
import { newEntity, snapshot, types, welcome } from "./messages.js";

const read = (name) => readFileSync(new URL(`../../../netcode/replay/testdata/${name}`, import.meta.url));
const fixture = new Uint8Array(read("v1.replay"));
/** Each tick of the fixture, from the recorded game's own variables. A tick is 100 ms. */
const ticks = read("v1.jsonl").toString().trim().split("\n").map(JSON.parse);
const [TICK, KEYFRAME] = [2, 3];

/** The fixture's records, each with the offset of its end. */
const records = [];
for (let at = 12; at < fixture.length; at = records.at(-1).end) {
  const long = fixture[at + 1] > 127;
  const start = at + (long ? 3 : 2);
  const length = long ? fixture[at + 1] - 128 + 128 * fixture[at + 2] : fixture[at + 1];
  records.push({
    type: fixture[at],
    payload: [...fixture.subarray(start, start + length)],
    end: start + length + 4,
  });
}

/** Makes a file whose checksums are right, whatever its records hold. */
function assemble(list) {
  const parts = list.map(({ type, payload }) => {
    const length =
      payload.length > 127 ? [(payload.length % 128) + 128, payload.length >> 7] : [payload.length];
    const record = Buffer.from([type, ...length, ...payload, 0, 0, 0, 0]);
    record.writeUInt32LE(crc32(record.subarray(0, -4)), record.length - 4);
    return record;
  });
  return Buffer.concat([fixture.subarray(0, 12), ...parts]);
}

/** Opens a file, and returns it with a function that says what the frame at a time shows. */
async function open(bytes = fixture) {
  const replay = new Replay(bytes);
  const noises = [];
  replay.onEvent("noise", ({ n }) => noises.push(n));
  await null;
  const frame = (now) => {
    const entities = replay
      .entities(now)
      .map(({ id, kind, owner, state }) => [id, [kind, owner, { ...state }]]);
    const door = replay.world.at(9, 7);
    const { drawnTick: tick, state } = replay;
    return { tick, entities: Object.fromEntries(entities), score: state.n, door, noises: noises.splice(0) };
  };
  return { replay, frame };
}

const lastTick = (replay) => 1 + Math.round(replay.duration * 10);

test("the version 1 fixture draws as the server had it at every tick", async () => {
  const { replay, frame } = await open();
  assert.ok(replay instanceof Game && replay.spectator && replay.me === null && replay.damage === null);
  assert.deepEqual(replay.info, {
    room: "CU7QBM3R",
    kind: "arena",
    start: "2000-01-01T00:00:00.1125Z",
    tickRate: 10,
    properties: { map: "maze" },
    players: [
      { id: "p1", name: "Ann", joined: 1, left: 0 },
      { id: "p2", name: "Zoë <b>", joined: 23, left: 85 },
    ],
    end: "game_over",
  });
  for (const [i, want] of ticks.entries()) {
    assert.deepEqual(frame(5000 + 100 * i), want);
    const owners = Object.values(want.entities).flatMap(([, owner]) => owner || []);
    assert.deepEqual(replay.members, owners.map(replay.member, replay));
  }
  assert.equal(frame(99_000).tick, 111);
  assert.deepEqual([replay.time, replay.duration, replay.paused], [11, 11, false]);
  await assert.rejects(replay.command("heal"), { code: "not_playing" });
});

test("a seek reaches every tick, with that tick's events alone, and play goes on from there", async () => {
  const { replay, frame } = await open();
  let now = 0;
  frame(now);
  for (let i = 0; i < 110; i++) {
    const index = (i * 47) % 110;
    replay.seek(index / 10);
    assert.deepEqual(frame(now), ticks[index]);
    now += 100;
    assert.deepEqual(frame(now), ticks[index + 1]);
  }
  replay.seek(Infinity);
  assert.deepEqual(frame(now), ticks[110]);
  replay.seek(-3);
  assert.deepEqual(frame(now), ticks[0]);
  assert.throws(() => replay.seek(Number.NaN), RangeError);
});

test("between ticks it interpolates, however the moment was reached, but not over a teleport", async () => {
  const { replay, frame } = await open();
  const x = (shown, id) => shown.entities[id][2].x;
  const halfway = (x(ticks[10], 1) + x(ticks[11], 1)) / 2;
  for (let now = 0; now < 1050; now += 7) frame(now);
  assert.ok(Math.abs(x(frame(1050), 1) - halfway) < 1e-5 && halfway !== x(ticks[10], 1));
  replay.seek(1.05);
  assert.ok(Math.abs(x(frame(1050), 1) - halfway) < 1e-5);
  replay.seek(2.85);
  assert.equal(x(frame(1050), 2), x(ticks[28], 2));
});

test("pause holds the moment, speed scales it, and a hidden tab skips little", async () => {
  const { replay, frame } = await open();
  frame(0);
  replay.speed = 8;
  assert.equal(frame(250).tick, 21);
  replay.paused = true;
  assert.deepEqual(frame(9000).entities, ticks[20].entities);
  Object.assign(replay, { paused: false, speed: 0.5 });
  assert.equal(frame(9200).tick, 22);
  replay.speed = 4;
  assert.equal(frame(600_000).tick, 32);
  assert.equal(frame(0).tick, 32);
  for (const speed of [0, -1, 65, Number.NaN])
    assert.throws(() => Object.assign(replay, { speed }), RangeError);
});

test("a listener may seek and draw", async () => {
  const { replay, frame } = await open();
  frame(0);
  const stop = replay.on("snapshot", () => {
    stop();
    replay.entities(200);
    replay.seek(9);
  });
  frame(200);
  await null;
  assert.deepEqual([frame(200).entities, replay.damage], [ticks[90].entities, null]);
});

test("a file cut or spoilt at any byte plays up to there", () => {
  for (let at = 0; at < fixture.length; at++) {
    const whole = records.filter(({ type, end }) => type === TICK && end <= at).length;
    const spoilt = fixture.with(at, fixture[at] ^ (1 << (at % 8)));
    for (const bytes of at < 12 ? [fixture.subarray(0, at)] : [fixture.subarray(0, at), spoilt]) {
      if (whole === 0) {
        assert.throws(() => new Replay(bytes), { code: "replay_damaged" });
        continue;
      }
      const replay = new Replay(bytes);
      if (at % 16 === 0) replay.seek(Infinity);
      assert.deepEqual([lastTick(replay), replay.damage.code], [whole, "replay_damaged"], `at byte ${at}`);
      assert.equal(replay.drawnTick, at % 16 === 0 ? whole : 1);
    }
  }
});

test("a foreign file and a newer version get clear errors", async () => {
  assert.throws(() => new Replay(Buffer.from("<html>")), { code: "not_a_replay" });
  assert.throws(() => new Replay(fixture.with(8, 2)), { code: "replay_version", message: /version 2/ });
  await assert.rejects(Replay.load("not a URL"), { code: "replay_unavailable" });
});

test("unknown records are skipped", async () => {
  const mixed = records.flatMap((record, i) => [{ type: 7 + i, payload: [1, 2, 3].slice(i % 4) }, record]);
  const { replay, frame } = await open(assemble(mixed));
  replay.seek(7);
  assert.deepEqual([frame(0), replay.damage], [ticks[70], null]);
});

test("a wrong message under a right checksum ends the replay at the tick before", async () => {
  for (const [type, tick, payload] of [
    [TICK, 40, [2, 2, 0xff]],
    [TICK, 40, []],
    [TICK, 40, [100, 2]],
    [KEYFRAME, 101, [1, 1]],
  ]) {
    const spoil = (r) =>
      r.type === type && r.payload[0] === tick ? { type, payload: [tick, ...payload] } : r;
    const { replay, frame } = await open(assemble(records.map(spoil)));
    replay.seek(tick / 10 + 0.2);
    assert.deepEqual(frame(0), ticks[tick - 2]);
    assert.deepEqual([lastTick(replay), replay.damage.code], [tick - 1, "replay_damaged"]);
  }
});

test("no change to a record throws anything but a GridtickError", () => {
  for (const [i, { type, payload }] of records.entries()) {
    for (let at = i % 3; at < payload.length; at += 3) {
      const bytes = assemble(
        records.slice(0, i + 3).with(i, { type, payload: payload.with(at, (at * 89 + i) % 256) }),
      );
      try {
        const replay = new Replay(bytes);
        replay.seek(Infinity);
        assert.equal(replay.drawnTick, replay.tick);
      } catch (error) {
        assert.equal(error.code, "replay_damaged", error.stack);
      }
    }
  }
});

test("a replay of large changes without end stops at the client's limit, and says so", () => {
  const sized = (bytes) => [
    ...(bytes.length > 127 ? [(bytes.length % 128) + 128] : []),
    bytes.length >> (bytes.length > 127 ? 7 : 0),
    ...bytes,
  ];
  const [first, next] = [snapshot(), snapshot()];
  for (let id = 1; id <= 256; id++) {
    newEntity(first, id).bit(false);
    next.bit(true).bit(true).varUint(4, 0);
  }
  const start = welcome({ rate: 1000, kinds: [{ list: types.list(4095, types.int(0, 9)) }] });
  const change = sized(next.bit(false).finish());
  const replay = new Replay(
    assemble([
      { type: 1, payload: [...Buffer.from('{"tickRate":1000}')] },
      { type: TICK, payload: [1, ...sized(start), ...sized(first.bit(false).finish())] },
      ...Array.from({ length: 100 }, (_, i) => ({ type: TICK, payload: [i + 2, ...change] })),
    ]),
  );
  replay.seek(1);
  assert.match(replay.damage.message, /at most 16777216 numbers/);
});

test("a download without end stops at 1 GiB", async (t) => {
  const chunk = new Uint8Array(2 ** 24);
  const endless = new ReadableStream({ pull: (stream) => stream.enqueue(chunk) });
  t.mock.method(globalThis, "fetch", async () => new Response(endless));
  await assert.rejects(Replay.load("endless.replay"), { code: "replay_unavailable", message: /1 GiB/ });
});
