import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { loadStep } from "../src/index.js";
import { seededRandom } from "./random.js";
import { BAD_LINK, simulate } from "./simulation.js";
import { checkExactPlay, checkProjectiles, checkRefusals } from "./yard-checks.js";

const folder = mkdtempSync(join(tmpdir(), "gridtick-wasm-"));
for (const name of ["step", "idle", "yard/step"]) {
  execFileSync("go", ["run", "./wasmbuild/cmd/wasmbuild", `testdata/${name}`, join(folder, name)], {
    cwd: new URL("..", import.meta.url),
  });
}
await import(pathToFileURL(join(folder, "step", "wasm_exec.js")));

const server = createServer((request, response) =>
  readFile(join(folder, request.url)).then(
    (content) => response.end(content),
    () => response.writeHead(404).end(),
  ),
).listen(0, "127.0.0.1");
await once(server, "listening");
const url = `http://127.0.0.1:${server.address().port}`;
after(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

const againstColumn = (x) => x - 103 / 256;

async function predictInGo(player) {
  player.game.predict({ input: () => player.input, step: await loadStep(`${url}/step`) });
}

test("two Go steps loaded at once predict 2,000 ticks on a bad link with no correction", async (t) => {
  const sim = simulate(t);
  const players = [await sim.join({ ...BAD_LINK, predict: false }), await sim.join({ predict: false })];
  await Promise.all(players.map(predictInGo));
  const random = seededRandom(1);
  await sim.run(2000, (tick) => {
    if (tick % 10 === 0)
      for (const player of players) player.input = { dx: 2 * random() - 0.9, dy: 2 * random() - 1 };
  });
  for (const { game } of players) assert.equal(game.stats.corrections, 0);
  const { me, tick, stats } = players[0].game;
  assert.ok(me.state.x > 3 && me.state.steps > 2000);
  assert.equal(me.state.clock, tick + stats.pendingInputs, "the step is told the tick");
});

test("changed cells and a replaced map reach the Go step, also from before it was loaded", async (t) => {
  const sim = simulate(t);
  const player = await sim.join({ latency: 75, predict: false });
  const walksTo = async (x, after) => {
    player.input = {};
    await sim.run(15);
    await sim.settle(after());
    player.input = { dx: 1 };
    await sim.run(60);
    assert.deepEqual([player.game.me.state.x, player.game.stats.corrections], [againstColumn(x), 0]);
  };
  const set = (x, cell) => player.game.command("setCell", { x, y: 1, cell });
  await sim.settle(Promise.all([set(4, 1), set(7, 1), set(9, 4), set(11, 1)]));
  await predictInGo(player);
  await walksTo(4, () => set(20, 1));
  await walksTo(7, () => set(4, 0));
  await walksTo(9, () => Promise.all([set(7, 0), player.game.command("harden", { cell: 4 })]));
  await walksTo(11, () => set(9, 0));
});

test("a panic in the Go step is an error in the page, and later steps still run", async (t) => {
  const sim = simulate(t);
  const player = await sim.join({ predict: false });
  const step = await loadStep(`${url}/step/`);
  const errors = [];
  player.game.predict({
    input: () => player.input,
    step(context, state, input) {
      if (errors.length === 0 && !context.replay) {
        assert.throws(
          () => step(context, state, { shoot: 1 }),
          (error) => errors.push(error.message) > 0,
        );
      }
      step(context, state, input);
    },
  });
  player.input = { dx: 1 };
  await sim.run(30);
  assert.deepEqual(errors, ["gridtick: WebAssembly step: the step panicked: no shooting"]);
  assert.ok(player.game.me.state.x > 5 && player.game.stats.corrections === 0);
});

test("a missing file and a program with no step are explained", async () => {
  await assert.rejects(loadStep(`${url}/none`), { code: "step_unavailable", message: /status 404/ });
  await assert.rejects(loadStep(`${url}/idle`), {
    code: "step_unavailable",
    message: /without calling wasmstep.Export/,
  });
});

test("a step that fills a list and a string past what is sent is not corrected, in Go or JavaScript", async (t) => {
  const sim = simulate(t);
  const players = [await sim.join({ ...BAD_LINK, predict: false }), await sim.join(BAD_LINK)];
  await predictInGo(players[0]);
  for (const player of players) player.input = { keep: true };
  await sim.run(30);
  for (const { game } of players) {
    const { bag, diary } = game.me.state;
    assert.deepEqual([bag.length, diary, game.stats.corrections], [2, "kkkk", 0]);
    const { points } = await sim.settle(game.command("kept"));
    assert.ok(points > 20, `the server kept ${points} items`);
  }
});

const yardInGo = async () => ({ step: await loadStep(`${url}/yard/step`) });

test("a Go step that bombs, pushes and follows is never corrected", (t) => checkExactPlay(t, yardInGo, 1000));
test("a Go step's refused action costs one correction and leaves no trace", (t) =>
  checkRefusals(t, yardInGo));
test("a Go step's projectile flies at once and is taken over unseen", (t) => checkProjectiles(t, yardInGo));
