// Replays the vectors that Go's netcode package wrote.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BitReader, BitWriter } from "../src/codec/bits.js";
import { readSchema } from "../src/codec/schema.js";
import { emptySnapshot, readSnapshot } from "../src/codec/snapshot.js";
import { readWelcome } from "../src/codec/welcome.js";
import { Game, GridMap, GridtickError } from "../src/index.js";
import { seededRandom } from "./random.js";

const { values, sessions } = JSON.parse(readFileSync(new URL("vectors/wire.json", import.meta.url), "utf8"));
const [WELCOME, SNAPSHOT] = [1, 2];

const fromHex = (hex) => Uint8Array.from(Buffer.from(hex, "hex"));
const toHex = (bytes) => Buffer.from(bytes).toString("hex");

/** Turns the strings that stand for longs, NaN and infinities back into numbers. */
function revive({ fields, element, blank }, value) {
  if (fields) return Object.fromEntries(fields.map(({ name, type }) => [name, revive(type, value[name])]));
  if (element) return value.map((member) => revive(element, member));
  return blank.constructor(value);
}

test("values snap, encode and decode as in Go", () => {
  const type = readSchema(new BitReader(fromHex(values.fields)));
  let previous = type.blank;
  assert.ok(values.cases.length > 0);
  for (const { raw, snapped, delta } of values.cases) {
    const want = revive(type, snapped);
    assert.deepEqual(type.snap(revive(type, raw)), want);
    assert.deepEqual(type.read(new BitReader(fromHex(delta)), previous), want);
    const writer = new BitWriter();
    type.write(writer, previous, want);
    assert.equal(toHex(writer.finish()), delta);
    previous = want;
  }
});

/** A Game that notes what it does in each step, in the form of the vectors. */
function witness(predicts) {
  let noted = {};
  const game = new Game((bytes) => {
    noted.sent = [...(noted.sent ?? []), toHex(bytes)];
  });
  game.on("map", (cells, tick) => {
    if (cells.length > 0) noted.cells = { tick, changes: cells.map(Object.values) };
  });
  game.onEvent("bang", (value, tick) => {
    noted.event = { tick, name: "bang", value };
  });
  const note = (reply) => {
    noted.reply = reply;
  };
  if (predicts) {
    game.predict({
      step({ dt }, walker, { dx, dy, fire }) {
        walker.x += dx * 5 * dt;
        walker.y += dy * 5 * dt;
        walker.shots += fire;
        if (fire && dx === 0 && dy === -1) walker.y -= 2000;
      },
    });
  }
  async function run({ at, input, call, receive, update }) {
    noted = {};
    if (input) game.setInput(input);
    if (call) game.command("buy", call).then(note, (error) => note(error.message));
    if (receive) game.receive(fromHex(receive), at);
    if (update) game.update(at);
    await null;
    return noted;
  }
  return { game, run };
}

function assertDrawn(game, { at, expect }) {
  const close = (got, want) => assert.ok(Math.abs(got - want) <= 2e-6, `at ${at} ms: ${got}, want ${want}`);
  const entities = game.entities(at);
  assert.deepEqual(entities.map(({ id }) => `${id}`).sort(), Object.keys(expect.drawn).sort());
  close(game.drawnTick, expect.drawnTick);
  for (const { id, state } of entities) {
    close(state.x, expect.drawn[id].x);
    close(state.y, expect.drawn[id].y);
    close(state.facing, expect.drawn[id].facing);
  }
}

for (const { name, predicts, steps } of sessions) {
  const messages = steps.filter(({ receive }) => receive);

  test(`${name}: snapshots decode as in Go`, () => {
    let welcome;
    let snapshot;
    for (const { receive, expect } of messages) {
      const reader = new BitReader(fromHex(receive));
      const type = reader.uint(8);
      if (type === WELCOME) {
        welcome = readWelcome(reader);
        snapshot = emptySnapshot(welcome);
      }
      if (type !== SNAPSHOT) continue;
      snapshot = readSnapshot(reader, welcome, snapshot);
      const want = expect.snapshot;
      assert.equal(snapshot.controlledId, want.self);
      assert.deepEqual(
        snapshot.replicas.map(({ identity: { id, kind }, owner, state }) => ({
          id,
          kind: kind.name,
          owner,
          state,
        })),
        want.known.map((entity) => {
          const { type } = welcome.kinds.find((kind) => kind.name === entity.kind);
          return { ...entity, state: revive(type, entity.state) };
        }),
      );
    }
    assert.ok(snapshot.replicas.length > 0);
  });

  test(`${name}: the client sends, reports and draws as in Go`, async () => {
    const { game, run } = witness(predicts);
    await null;
    for (const step of steps) {
      const { welcome, map, snapshot, drawn, drawnTick: _, ...effects } = step.expect ?? {};
      const cells = effects.cells && {
        cells: { ...effects.cells, changes: effects.cells.changes.map(Object.values) },
      };
      assert.deepEqual(await run(step), { ...effects, ...cells }, `at ${step.at} ms`);
      if (welcome) assert.deepEqual([game.tickRate, game.constants], [welcome.tickRate, welcome.constants]);
      if (map) assert.equal(game.world.at(1, 0), GridMap.decode(fromHex(map)).at(1, 0));
      if (drawn) assertDrawn(game, step);
      if (!snapshot) continue;
      assert.deepEqual(
        [game.tick, game.state, game.stats.pendingInputs, game.stats.corrections],
        [snapshot.tick, snapshot.state, snapshot.pending, snapshot.corrections],
      );
      assert.equal(game.stats.lostEvents, snapshot.lostEvents);
    }
  });

  test(`${name}: every truncated message is refused and changes nothing`, async () => {
    const [whole, tested] = [witness(predicts), witness(predicts)];
    await null;
    for (const step of steps) {
      const bytes = fromHex(step.receive ?? "");
      for (let length = 0; length < bytes.length; length++) {
        assert.throws(() => tested.game.receive(bytes.subarray(0, length), step.at), GridtickError);
      }
      assert.deepEqual(await tested.run(step), await whole.run(step));
    }
    assert.deepEqual(tested.game.entities(1e6), whole.game.entities(1e6));
  });

  test(`${name}: a damaged message is refused with an error, or leaves every number finite`, () => {
    const random = seededRandom(5);
    const pick = (count) => Math.floor(random() * count);
    const finite = (value) =>
      typeof value === "object"
        ? Object.values(value).every(finite)
        : typeof value !== "number" || Number.isFinite(value);
    let refused = 0;
    for (let round = 0; round < 500; round++) {
      const { game } = witness(predicts);
      const victim = round % 2 === 0 ? 0 : pick(messages.length);
      try {
        for (const [i, { at, receive }] of messages.entries()) {
          const bytes = fromHex(receive);
          if (i === victim) bytes[pick(bytes.length)] ^= 1 + pick(255);
          game.receive(bytes, at);
          assert.ok(finite(game.entities(at)), `round ${round}`);
        }
      } catch (error) {
        if (!(error instanceof GridtickError)) throw error;
        refused++;
      }
    }
    assert.ok(refused > 100);
  });
}
