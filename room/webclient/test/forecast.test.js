import assert from "node:assert/strict";
import { test } from "node:test";
import { seededRandom } from "./random.js";
import { simulate, TICK_MS } from "./simulation.js";
import { CRATE, step, steps } from "./yard.js";
import { cellsOf, checkExactPlay, checkProjectiles, checkRefusals, joinYard } from "./yard-checks.js";

const rules = () => ({ step, steps });

test("10,000 ticks of bombing, pushing and following are never corrected", (t) =>
  checkExactPlay(t, rules, 10_000));
test("a refused action costs one correction and leaves no trace", (t) => checkRefusals(t, rules));
test("a projectile flies at once and is taken over unseen", (t) => checkProjectiles(t, rules));

test("an onlooker sees a crate go with what broke it", (t) => checkOnlooker(t, "yard", 0));

test("so it does when the crate breaks between two snapshots", async (t) => {
  for (const wait of [0, 1, 2]) await checkOnlooker(t, "slow-yard", wait);
});

async function checkOnlooker(t, kind, wait) {
  const sim = simulate(t);
  const shooter = await joinYard(sim, rules, "kicker", { kind });
  const onlooker = await joinYard(sim, rules, "crates", { kind });
  await sim.run(wait);
  const { game } = onlooker;
  let early = 0;
  onlooker.onFrame = (entities) => {
    const standing = game.drawnWorld.at(20, 7) === CRATE;
    const flying = entities.some(({ kind }) => kind === "bolt");
    assert.equal(standing, flying);
    if (standing && game.world.at(20, 7) !== CRATE) early++;
  };
  shooter.tap = { kick: true };
  await sim.run(100);
  assert.ok(early > 0 && game.drawnWorld.at(20, 7) !== CRATE);
}

test("a spawn at rest stays, as one object, until the others see it go", async (t) => {
  const sim = simulate(t);
  const countsDown = () => ({ step, steps: { bomb: (_, bomb) => bomb.fuse-- } });
  const player = await joinYard(sim, countsDown, "bombs");
  const { game } = player;
  const [fuses, heard] = [[], []];
  let lastHeld = 0;
  player.onFrame = (entities) =>
    fuses.push(...entities.filter(({ kind }) => kind === "bomb").map(({ state }) => state.fuse));
  game.on("enter", () => heard.push("enter"));
  game.on("exit", () => {
    heard.push("exit");
    lastHeld = game.drawnTick;
  });
  const watcher = await joinYard(sim, rules, "crates");
  let goneForOthers = 0;
  watcher.game.on("exit", () => {
    goneForOthers = watcher.game.drawnTick;
  });
  heard.length = 0;
  player.tap = { bomb: true };
  await sim.run(80);
  assert.deepEqual(heard, ["enter", "exit"]);
  assert.equal(Math.floor(lastHeld), Math.floor(goneForOthers));
  assert.deepEqual(
    fuses,
    [...fuses].sort((a, b) => b - a),
  );
});

test("contested moves end with every client equal to the server", async (t) => {
  const sim = simulate(t);
  const players = [];
  for (let i = 0; i < 4; i++) players.push(await joinYard(sim, rules, "pit", { fps: 40 }));
  const random = seededRandom(5);
  const below = (n) => Math.floor(random() * n);
  const rarely = () => below(12) === 0;
  await sim.run(2000, (tick) => {
    const actions = { hurry: rarely(), bomb: rarely(), shoot: tick > 1700 && rarely(), take: rarely() };
    players[below(4)].input = { dx: below(3) - 1, dy: below(3) - 1, ...actions, refused: rarely() };
  });
  for (const player of players) player.input = {};
  await sim.run(120);
  // One who joins afterwards and predicts nothing has just what the server has.
  const fresh = await sim.join({ predict: false, request: { kind: "yard", playerName: "crates" } });
  const view = ({ game, now }) => ({
    maps: [cellsOf(game.world), cellsOf(game.drawnWorld)],
    entities: new Map(game.entities(now).map(({ id, state }) => [id, state])),
  });
  for (const player of players) assert.deepEqual(view(player), view(fresh));
  assert.ok(players.every(({ corrections }) => corrections.length > 10));
});

test("a step that names an unknown kind is told so", async (t) => {
  const sim = simulate(t);
  let checked = false;
  const tries = (c) => {
    assert.throws(() => c.spawn("bmob", {}), /no kind named bmob/);
    assert.throws(() => c.emit("plaecd"), /no event named plaecd/);
    checked = true;
  };
  await joinYard(sim, () => ({ step: tries }), "bombs");
  await sim.run(2);
  assert.ok(checked);
});

test("too many spawns in one step are refused and reported", async (t) => {
  const sim = simulate(t);
  const results = [];
  const floods = (c, _, { shoot }) => {
    if (!shoot || c.replay) return;
    const reported = t.mock.method(globalThis, "queueMicrotask", () => {});
    const ids = Array.from({ length: 70 }, () => c.spawn("bolt", {}));
    results.push(ids.filter(Boolean).length, ...reported.mock.calls.map((call) => call.arguments[0]));
    reported.mock.restore();
  };
  const player = await joinYard(sim, () => ({ step: floods }), "range");
  player.tap = { shoot: true };
  await sim.run(3);
  assert.deepEqual([results[0], results.length], [64, 2]);
  assert.throws(results[1], /too many spawns/);
});

test("the snapshots that come after a long stall cost few replays, though a spawn is predicted", async (t) => {
  const sim = simulate(t);
  let replayed = 0;
  const counts = (c, state, input) => {
    if (c.replay) replayed++;
    step(c, state, input);
  };
  const player = await joinYard(sim, () => ({ step: counts, steps }), "range");
  const stalledTicks = 120;
  player.down.stalledUntil = player.now + stalledTicks * TICK_MS;
  await sim.run(stalledTicks - 10);
  player.tap = { shoot: true };
  replayed = 0;
  await sim.run(20);
  assert.ok(replayed < 20 * stalledTicks, `${replayed} steps were replayed`);
  await sim.run(100);
  assert.deepEqual([player.heard.struck, player.corrections], [1, []]);
  assert.ok(player.game.entities(player.now).every(({ kind, state }) => kind !== "bolt" || state.dx === 0));
});
