// Plays the yard at 200 ms, with up to 50 ms more each way. Each check takes a function that gives the rules to
// predict with, so that it serves a step in JavaScript and one in WebAssembly alike.

import assert from "node:assert/strict";
import { seededRandom } from "./random.js";
import { BAD_LINK, differences, simulate } from "./simulation.js";
import { CRATE } from "./yard.js";

export async function joinYard(sim, rules, name, { fps = 120, kind = "yard" } = {}) {
  const player = await sim.join({
    ...BAD_LINK,
    fps,
    predict: false,
    request: { kind, playerName: name },
  });
  const { game } = player;
  const input = () => {
    const tapped = player.tap;
    player.tap = null;
    return tapped ?? player.input;
  };
  game.predict({ input, ...(await rules()) });
  Object.assign(player, { corrections: [], heard: { placed: 0, struck: 0 } });
  game.on("correction", (correction) => player.corrections.push(correction));
  for (const event of ["placed", "struck"]) game.onEvent(event, () => player.heard[event]++);
  assert.ok(game.drawnWorld);
  return player;
}

export const cellsOf = (map) =>
  Array.from({ length: map.width * map.height }, (_, i) =>
    map.at(i % map.width, Math.floor(i / map.width)),
  ).join("");

function clockwise(state) {
  const [x, y] = [Math.floor(state.x) % 8, Math.floor(state.y)];
  if (y === 9 && x < 7) return { dx: 1 };
  if (x === 7 && y < 12) return { dy: 1 };
  return y === 12 && x > 1 ? { dx: -1 } : { dy: -1 };
}

export async function checkExactPlay(t, rules, ticks) {
  const sim = simulate(t);
  const players = [];
  for (const name of ["crates", "barrels", "bombs", "walker", "walker", "glider", "glider"]) {
    players.push(await joinYard(sim, rules, name, { fps: 40 }));
  }
  const [crates, barrels, bombs, ...runners] = players;
  const random = seededRandom(1);
  const closeBehind = [0, 0];
  await sim.run(ticks, (tick) => {
    const dx = Math.floor(tick / 70) % 2 === 0 ? 1 : -1;
    crates.input = { dx, hurry: true };
    barrels.input = { dx, hurry: true };
    bombs.input = { dx, bomb: random() < 0.25 };
    for (const [i, runner] of runners.entries()) {
      runner.input = { ...clockwise(runner.game.me.state), hurry: i % 2 === 0, glide: i >= 2 };
    }
    for (const pair of [0, 1]) {
      const { game } = runners[2 * pair];
      const leader = game.entity(runners[2 * pair + 1].game.me.id).state;
      if (Math.hypot(leader.x - game.me.state.x, leader.y - game.me.state.y) < 2.3) closeBehind[pair]++;
    }
  });
  for (const player of players) assert.deepEqual(player.corrections, []);
  const done = [crates.game.me.state.pushes, barrels.game.me.state.pushes, bombs.game.me.state.bombs];
  assert.ok(Math.min(...done) > ticks / 40, `only ${done} pushes, pushes and bombs`);
  assert.ok(
    Math.min(...closeBehind) > ticks / 2,
    `followers were close behind for only ${closeBehind} ticks`,
  );
  bombs.input = {};
  await sim.run(30);
  const placed = bombs.game.me.state.bombs;
  assert.deepEqual([bombs.heard.placed, crates.heard.placed], [placed, placed]);
}

export async function checkRefusals(t, rules) {
  const sim = simulate(t);
  const player = await joinYard(sim, rules, "kicker");
  const { game } = player;
  const missing = (field) => ({ field, predicted: true, actual: false });
  // What a page that listens would have drawn.
  const [copy, drawnCopy] = [game.world.clone(), game.world.clone()];
  const onto = (map) => (cells) => cells.map(({ x, y, cell }) => map.set(x, y, cell));
  game.on("cells", onto(copy));
  game.on("drawnCells", onto(drawnCopy));
  let sprites = 0;
  game.on("enter", () => sprites++);
  game.on("exit", () => sprites--);

  for (const [tap, want] of [
    [
      { bomb: true },
      [{ field: "bombs", predicted: 1, actual: 0 }, missing("spawn bomb"), missing("event placed")],
    ],
    [{ shoot: true }, [missing("spawn bolt")]],
    [{ take: true }, [missing("change bolt")]],
    [{ build: true, dx: 1 }, [{ field: "cell 7,7", predicted: 1, actual: 0 }]],
  ]) {
    const looks = [];
    player.onFrame = (entities) => {
      assert.deepEqual([copy, drawnCopy, game.drawnWorld].map(cellsOf), Array(3).fill(cellsOf(game.world)));
      looks.push({ sent: player.tap === null, look: `${entities.length} ${sprites} ${cellsOf(game.world)}` });
    };
    await sim.run(1);
    const before = looks.splice(0).at(-1).look;
    player.tap = { ...tap, refused: true };
    await sim.run(20);
    assert.notEqual(looks.find(({ sent }) => sent).look, before, "it shows in the frame that sends it");
    assert.equal(looks.at(-1).look, before);
    const corrections = player.corrections.splice(0);
    assert.deepEqual(
      corrections.map(({ differences, input }) => [differences, input.refused]),
      [[want, true]],
    );
  }
  assert.equal(game.stats.corrections, 4);
}

export async function checkProjectiles(t, rules) {
  for (const [name, tap] of [
    ["range", { shoot: true }],
    ["kicker", { kick: true }],
  ]) {
    const sim = simulate(t);
    const player = await joinYard(sim, rules, name);
    const { game } = player;
    const heard = [];
    for (const event of ["enter", "exit"]) game.on(event, (entity) => heard.push([event, entity]));
    const [flying, places, ids] = [new Set(), [], new Set()];
    player.onFrame = (entities) => {
      const bolts = entities.filter(({ kind, state }) => kind === "bolt" && state.dx > 0);
      for (const bolt of bolts) {
        assert.equal(game.entity(bolt.id), bolt);
        flying.add(bolt);
        ids.add(bolt.id);
        places.push(bolt.state.x);
      }
    };
    player.tap = tap;
    await sim.run(100);
    const [bolt] = flying;
    assert.deepEqual([flying.size, ids.size], [1, tap.shoot ? 2 : 1]);
    assert.deepEqual(heard, [...(tap.shoot ? [["enter", bolt]] : []), ["exit", bolt]]);
    assert.deepEqual(
      differences(places).filter((moved) => Math.abs(moved - 0.0625) > 0.004),
      [],
    );
    assert.ok(places.at(-1) > 19);
    assert.notEqual(game.world.at(20, 7), CRATE);
    assert.deepEqual([player.heard.struck, player.corrections], [1, []]);
  }
}
