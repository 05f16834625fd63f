import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Game } from "../src/game/game.js";
import { newEntity, snapshot, welcome } from "./messages.js";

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
