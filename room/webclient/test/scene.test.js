import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Game } from "../src/game/game.js";
import { MapEdits } from "../src/game/map-edits.js";
import { GridMap } from "../src/grid/grid.js";
import { MapLog } from "../src/grid/map-log.js";
import { message, newEntity, snapshot, types, welcome } from "./messages.js";
import { BAD_LINK, simulate, TICK_MS } from "./simulation.js";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

const withNewEntity = (writer) => newEntity(writer, 1).bit(false).bit(false).finish();
const [GONE, REPLACED] = [1, 2];
const only = (change) => snapshot(0).bit(false).uint(2, change);

for (const [what, message] of Object.entries({
  change: only(REPLACED).bit(false).bit(false).finish(),
  replace: withNewEntity(only(GONE)),
})) {
  test(`snapshots that ${what} an entity and never advance the tick take no memory`, () => {
    const game = new Game();
    game.receive(welcome(), 0);
    game.receive(snapshot(1).bit(false).finish(), 0);
    game.receive(withNewEntity(snapshot(1)), 0);
    const heapAfter = (count) => {
      for (let i = 0; i < count; i++) game.receive(message, 0);
      collect();
      return process.memoryUsage().heapUsed;
    };
    const count = what === "change" ? 50_000 : 5_000;
    const before = heapAfter(1000);
    const grown = heapAfter(count) - before;
    assert.ok(grown < 500_000, `the heap grew by ${grown} bytes`);
    assert.equal(game.entities(1000).length, 1);
  });
}

/** Plays 60 entities that each last one tick, and counts what the game hears. */
function flashes(frameMs) {
  const game = new Game();
  const heard = { enter: 0, exit: 0 };
  for (const name of ["enter", "exit"]) game.on(name, () => heard[name]++);
  game.receive(welcome(), 0);
  let frame = 0;
  for (let tick = 1; tick <= 240; tick++) {
    const writer = snapshot();
    if (tick > 31 && tick <= 91) writer.bit(false).uint(2, GONE);
    if (tick > 30 && tick <= 90) newEntity(writer, tick).bit(false);
    game.receive(writer.bit(false).finish(), tick * TICK_MS);
    for (; frame < (tick + 1) * TICK_MS; frame += frameMs) game.update(frame);
  }
  return heard;
}

test("an entity that lasts one tick enters and exits at any frame rate, but not after a pause", () => {
  for (const frameMs of [7, 16.7, 34, 50, 200]) assert.deepEqual(flashes(frameMs), { enter: 60, exit: 60 });
  assert.deepEqual(flashes(3500), { enter: 0, exit: 0 });
});

test("when control moves, both entities are drawn once in every frame, with no exit or enter", async (t) => {
  const sim = simulate(t);
  const players = [await sim.join(BAD_LINK), await sim.join(BAD_LINK)];
  const { game } = players[0];
  const first = game.me;
  await sim.settle(game.command("park", { id: 900, x: 9.5, y: 1.5 }));
  const heard = [];
  for (const player of players) {
    const ids = (entities) => entities.map(({ id }) => id).sort();
    const want = ids([first, players[1].game.me, { id: 900 }]);
    player.onFrame = (entities) => assert.deepEqual(ids(entities), want);
    for (const name of ["enter", "exit"]) player.game.on(name, ({ id }) => heard.push([name, id]));
  }
  const { owner } = first;
  await sim.settle(game.command("control", { id: 900 }));
  assert.deepEqual([game.me.id, game.me.owner, game.me.state.x], [900, owner, 9.5]);
  assert.deepEqual([first.mine, first.owner, first.state.steps], [false, "", 0]);
  await sim.settle(game.command("control", { id: first.id }));
  assert.equal(game.me, first);
  assert.deepEqual(heard, []);
});

/** Sends a change to each of so many entities of 4,096 numbers in every tick, with no frames. */
function flood(rate, count, ticks) {
  const game = new Game();
  game.receive(welcome({ rate, kinds: [{ list: types.list(4095, types.int(0, 9)) }] }), 0);
  const first = snapshot();
  const next = snapshot();
  for (let id = 1; id <= count; id++) {
    newEntity(first, id).bit(false);
    next.bit(true).bit(true).varUint(4, 0);
  }
  game.receive(first.bit(false).finish(), 0);
  const change = next.bit(false).finish();
  for (let i = 0; i < ticks; i++) game.receive(change, 0);
}

test("large changes without end shorten the history, and past the limit are an error", () => {
  flood(30, 256, 100);
  assert.throws(() => flood(1000, 256, 100), { code: "bad_message", message: /at most 16777216 numbers/ });
});

test("a message may change only so many cells", () => {
  const game = new Game();
  game.receive(Uint8Array.of(...welcome({ mapBytes: 6 }), 1, 2, 1, 0, 0, 1), 0); // 2 x 1
  const cells = message(4)
    .varUint(7, 1)
    .varUint(4, 2 ** 20 + 1);
  assert.throws(() => game.receive(cells.finish(), 0), /number of changed cells/);
});

/** The edits of a map of 2 x 1 cells, and a batch that is a quarter of what may wait. */
function smallMapEdits() {
  const world = GridMap.decode(Uint8Array.of(1, 2, 1, 0, 8));
  const edits = new MapEdits({ world, mapLog: { change() {} } }, { emit() {} });
  const quarter = { cells: Array(2 ** 20).fill({ x: 0, y: 0, cell: 1 }), tick: 1 };
  return { world, edits, quarter };
}

test("too many cells that wait for a snapshot are an error", () => {
  const { world, edits, quarter } = smallMapEdits();
  edits.run(() => world.set(1, 0, 1), 1);
  for (let i = 0; i < 4; i++) edits.accept(quarter);
  assert.throws(() => edits.accept(quarter), {
    code: "bad_message",
    message: /at most 4194304 changed cells/,
  });
});

test("too many cells that wait to be drawn are drawn early", () => {
  const { edits, quarter } = smallMapEdits();
  const { drawnWorld } = edits;
  for (const want of [0, 0, 0, 0, 1]) {
    edits.accept(quarter);
    assert.equal(drawnWorld.at(0, 0), want);
  }
});

test("the map's log stays small under endless edits, and still brings a late copy up to date", () => {
  const blank = () => GridMap.decode(Uint8Array.of(1, 128, 4, 128, 4, 0, 248, 255, 127)); // 512 x 512
  const [world, copy, log] = [blank(), blank(), new MapLog(new Uint8Array())];
  collect();
  const before = process.memoryUsage().heapUsed;
  for (let y = 0; y < 500; y++) {
    const row = Array.from({ length: 512 }, (_, x) => ({ x, y, cell: (x + y) % 3 }));
    log.change(world, row);
    for (const { x, cell } of row) world.set(x, y, cell);
  }
  collect();
  assert.ok(process.memoryUsage().heapUsed - before < 2_000_000);
  for (const { x, y, cell } of log.changesSince(0)) copy.set(x, y, cell);
  for (let i = 0; i < 512 * 512; i++) assert.equal(copy.at(i % 512, i >> 9), world.at(i % 512, i >> 9));
  assert.deepEqual(log.changesSince(log.revision - 1), [{ x: 511, y: 499, cell: 2 }]);
});
