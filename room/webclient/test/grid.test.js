import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { GridMap, move } from "../src/grid/grid.js";
import { raycast } from "../src/grid/ray.js";
import { direction, hashOf, xorshift } from "./vector-tools.js";

// Written by `go test ./gridmap -update`. The generator below is the twin of gridmap/vectors_test.go.
const vectors = JSON.parse(readFileSync(new URL("vectors/grid.json", import.meta.url), "utf8"));
const bytes = (base64) => new Uint8Array(Buffer.from(base64, "base64"));

function terrain({ below, pick }) {
  const map = new GridMap(4 + below(40), 4 + below(40));
  map.define(4, 1);
  map.define(5, 2);
  for (let n = Math.floor((map.width * map.height) / 4); n > 0; n--) {
    map.set(below(map.width), below(map.height), pick(1, 1, 4, 5));
  }
  return map;
}

function hashOfRays() {
  const random = xorshift(2654435761);
  const { unit, below, pick } = random;
  const map = terrain(random);
  const place = (cells) => below(cells + 1) + pick(0, 0.5, unit());
  const ends = Array.from({ length: 20_000 }, () => {
    const ray = [place(map.width), place(map.height), ...direction(random, 40)];
    const { x, y, distance, stopped } = raycast(map, ...ray, pick(Infinity, NaN, 1, unit() * 9), below(4));
    return [x, y, distance, Number(stopped)];
  });
  return hashOf(ends.flat());
}

function hashOfMoves(block) {
  const random = xorshift(Math.imul(block + 1, 2654435761));
  const { unit, pick } = random;
  const map = terrain(random);
  const places = [];
  for (let walk = 0; walk < 20; walk++) {
    const body = {
      size: pick(0.8, 0.8, 0.5, 1, 0, unit() * 3),
      speed: pick(5, 5, 4.3, unit() * 40, 5000),
      step: pick(undefined, 0, 1 / 256, 1 / 1024, 0.01),
    };
    const dt = 1 / pick(20, 30, 30, 60);
    let [x, y] = [(unit() - 0.0625) * 1.125 * map.width, unit() * map.height];
    for (let i = 0; i < 50; i++) {
      [x, y] = move(map, body, x, y, ...direction(random, body.speed * dt * 256), dt);
      places.push(x, y);
    }
  }
  return hashOf(places);
}

test("20,000 generated rays give the same bits as in Go", () => {
  assert.equal(hashOfRays(), vectors.rays);
});

test("100,000 generated moves give the same bits as in Go", () => {
  const hashes = Array.from({ length: 100 }, (_, block) => hashOfMoves(block));
  assert.deepEqual(hashes, vectors.moves.split(" "));
});

test("a map from Go has the same cells and flags", () => {
  const map = GridMap.decode(bytes(vectors.map));
  assert.deepEqual([map.width, map.height], [5, 3]);
  const flags = bytes(vectors.flags);
  for (const [i, cell] of bytes(vectors.cells).entries()) {
    const [x, y] = [i % 5, Math.floor(i / 5)];
    assert.deepEqual(
      [map.at(x, y), map.flags(x, y), map.blocked(x, y), map.blocksSight(x + 0.9, y + 0.9)],
      [cell, flags[i], (flags[i] & 1) !== 0, (flags[i] & 2) !== 0],
    );
  }
});

test("outside the map is wall, and cannot be set", () => {
  const map = new GridMap(2, 2);
  for (const x of [-1, -0.5, 2, NaN, Infinity]) {
    map.set(x, 0, 3);
    assert.deepEqual([map.at(x, 0), map.blocked(x, 0), map.blocksSight(0, x)], [1, true, true]);
  }
  assert.deepEqual([map.at(0, 0), map.at(0, 1)], [0, 0]);
});

test("a change to a clone leaves the original alone", () => {
  const map = GridMap.decode(bytes(vectors.map));
  const copy = map.clone();
  assert.equal(copy.blocked(3, 0), true);
  copy.set(0, 0, 0);
  copy.define(4, 0);
  assert.deepEqual([copy.blocked(0, 0), copy.blocked(3, 0)], [false, false]);
  assert.deepEqual([map.blocked(0, 0), map.blocked(3, 0)], [true, true]);
});

test("a truncated, damaged or oversized map is refused", () => {
  const good = bytes(vectors.map);
  const refused = (data, message) => assert.throws(() => GridMap.decode(Uint8Array.from(data)), message);
  for (let n = 0; n < good.length; n++) refused(good.subarray(0, n), /truncated or damaged/);
  refused([...good, 0], /truncated or damaged/);
  refused([1, 1, 1, 0, 8], /truncated or damaged/);
  refused([3, 1, 1, 0, 0], /version 3/);
  refused([1, 0x81, 0x20, 0x80, 0x20, 0, 0], /4097x4096 is out of range/);
});
