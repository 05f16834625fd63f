import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { GridMap, nearestFree, slide, walk } from "../src/index.js";
import { direction, hashOf, xorshift } from "./vector-tools.js";

// Written by `go test ./gridmap -update`. hashOfMovers is the twin of that in gridmap/movers_vectors_test.go.
const blocks = JSON.parse(readFileSync(new URL("vectors/movers.json", import.meta.url), "utf8"));
const DT = 1 / 30;

function solidsOf(squares) {
  return {
    solids: (left, top, right, bottom, groups) =>
      squares
        .filter((square) => groups === 0 || groups & square.groups)
        .map(({ x, y, size }) => [x - size / 2, y - size / 2, x + size / 2, y + size / 2])
        .filter((edges) => edges[0] < right && edges[2] > left && edges[1] < bottom && edges[3] > top),
  };
}

function hashOfMovers(map, block) {
  const random = xorshift(Math.imul(block + 1, 2654435761));
  const { unit, below, pick } = random;
  const place = (cells) => below(cells) + pick(0.5, unit());
  const square = () => ({
    x: place(map.width),
    y: place(map.height),
    size: pick(1, 0.8, 2.5),
    groups: pick(1, 2),
  });
  const numbers = [];
  for (let round = 0; round < 20; round++) {
    const solids = solidsOf(Array.from({ length: 4 }, square));
    const mover = {
      size: pick(1, 0.8, 0.1 + unit()),
      speed: pick(5, 4.3, 90),
      step: pick(0, 1 / 1024),
      assist: pick(0, 0.5, unit()),
    };
    const walker = { speed: pick(4, 3.75, unit() * 60), diagonal: below(2) === 0, turnTime: pick(0, 0.1) };
    mover.blockedBy = below(3);
    walker.blockedBy = mover.blockedBy;
    let [x, y] = [place(map.width), place(map.height)];
    numbers.push(...nearestFree(map, solids, mover, x, y));
    const w = { x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5, faceX: 0, faceY: 1, moving: false };
    Object.assign(w, { heldX: 0, heldY: 0, nextX: 0, nextY: 0, turnWait: 0 });
    let [dx, dy] = [0, 0];
    for (let i = 0; i < 50; i++) {
      if (below(4) === 0) [dx, dy] = direction(random, mover.speed * DT * 256);
      [x, y] = slide(map, solids, mover, x, y, dx, dy, DT);
      const bumped = walk(map, solids, walker, w, dx, dy, DT);
      numbers.push(x, y, w.x, w.y, w.faceX, w.faceY, Number(w.moving), Number(bumped));
      numbers.push(w.heldX, w.heldY, w.nextX, w.nextY, w.turnWait);
    }
  }
  return hashOf(numbers);
}

test("movers and walkers give the bits that Go gives", () => {
  assert.equal(blocks.length, 40);
  for (const [block, { map, hash }] of blocks.entries()) {
    assert.equal(hashOfMovers(GridMap.decode(Buffer.from(map, "base64")), block), hash, `block ${block}`);
  }
});

test("a map with terrain that is cut short is refused", () => {
  const bytes = Buffer.from(blocks[0].map, "base64");
  for (let length = 0; length < bytes.length; length++) {
    assert.throws(() => GridMap.decode(bytes.subarray(0, length)), /truncated/);
  }
});

test("bad options are named", () => {
  const map = new GridMap(3, 3);
  assert.throws(() => slide(map, null, { size: 0, speed: 1 }, 1, 1, 0, 0, DT), /size/);
  assert.throws(() => slide(map, null, { size: 1, speed: 1, assist: -1 }, 1, 1, 0, 0, DT), /assist/);
  assert.throws(() => slide(map, null, { size: 1, speed: 1, step: -1 }, 1, 1, 0, 0, DT), /step/);
  assert.throws(() => walk(map, null, { speed: -1 }, {}, 0, 0, DT), /speed/);
});
