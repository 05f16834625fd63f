import assert from "node:assert/strict";
import { test } from "node:test";
import { arrayType, listType, structType } from "../src/codec/composites.js";
import { boolType, intType } from "../src/codec/scalars.js";
import { Sampler, unknownFields } from "../src/game/sampler.js";
import { Game } from "../src/index.js";
import { message, newEntity, welcome } from "./messages.js";

const type = structType([
  { name: "buttons", type: arrayType(2, boolType()) },
  { name: "picks", type: listType(2, intType(0, 9)) },
]);

test("a tap is sent once, member by member, and releasing a held field adds no step", () => {
  const sampler = new Sampler(type, { buttons: [true, false] });
  assert.deepEqual(sampler.take(), { buttons: [true, false], picks: [] });
  sampler.set({ buttons: [true, true], picks: [0, 3] });
  sampler.set({});
  assert.deepEqual(sampler.take(), { buttons: [false, true], picks: [0, 3] });
  assert.deepEqual(sampler.take(), type.blank);
});

for (const input of [undefined, () => ({})]) {
  test(`a tap between two frames reaches the step, ${input ? "beside" : "without"} an input function`, () => {
    const game = new Game();
    const stepped = [];
    game.predict({ input, step: (_, __, { n }) => stepped.push(n) });
    game.setInput({});
    game.receive(welcome(), 0);
    game.receive(controlling(), 0);
    game.update(0);
    game.setInput({ n: 5 });
    game.setInput({});
    game.update(70);
    assert.deepEqual(stepped, [0, 5, 0]);
  });
}

function controlling() {
  const head = message(2).varUint(1, 1).varUint(1, 0).varUint(1, 0).bit(true).varUint(7, 1).bit(false);
  return newEntity(head, 1).uint(2, 0).finish();
}

test("an unknown input field warns once, also if it was set before the game", (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const game = new Game();
  game.setInput({ n: 1, m: 1 });
  game.receive(welcome(), 0);
  assert.equal(warn.mock.callCount(), 1);
  assert.match(warn.mock.calls[0].arguments[0], /no field "m".*fields: n/);
  game.setInput({ m: 2 });
  game.receive(welcome(), 0);
  game.setInput({ n: 2 });
  assert.equal(warn.mock.callCount(), 1);
});

test("unknown fields are found inside structs and lists", () => {
  const nested = structType([{ name: "hands", type: listType(2, type) }]);
  const found = unknownFields(nested, { hands: [null, { picks: [1], button: true }] });
  assert.deepEqual([...found], [{ path: "hands.button", known: "buttons, picks" }]);
});
