// Server messages written by hand from docs/protocol.md, for what a real server would never send.

import { BitWriter } from "../src/codec/bits.js";

const head = (writer, code, { lerp = false, owner = false } = {}) =>
  writer.uint(4, code).bit(lerp).bit(false).bit(owner);

export function writeFields(writer, fields) {
  const entries = Array.isArray(fields) ? fields : Object.entries(fields);
  writer.varUint(4, entries.length);
  for (const [name, writeType] of entries) writeType(writer.string(name));
  return writer;
}

export const types = {
  code: (code, flags) => (w) => head(w, code, flags),
  hinted: (key, bits, value, type) => (w) =>
    type(w.uint(4, 15).varUint(4, key).varUint(7, bits).float64(value)),
  int: (lo, hi) => (w) => head(w, 1).varInt(7, lo).varInt(7, hi),
  float: (min, max, flags) => (w) => head(w, 3, flags).bit(true).float64(min).float64(max),
  step: (num, den) => (w) => head(w, 4).varInt(7, -9).varInt(7, 9).float64(num).float64(den),
  angle: (bits) => (w) => head(w, 6).uint(6, bits),
  string: (size) => (w) => head(w, 8).varUint(7, size),
  struct: (fields) => (w) => writeFields(head(w, 9), fields),
  array: (size, element) => (w) => element(head(w, 10).varUint(7, size)),
  list: (size, element) => (w) => element(head(w, 11).varUint(7, size)),
};

export const message = (type) => new BitWriter().uint(8, type);

/** A game with no map, an event `said` and a command `ask`. */
export function welcome({
  version = 1,
  epoch = 7,
  rate = 30,
  tick = 0,
  kinds = [{ n: types.int(0, 9) }],
  mapBytes = 0,
} = {}) {
  const writer = message(1).uint(8, version).uint(32, epoch).varUint(7, tick).varUint(7, rate).string("me");
  for (const fields of [{ n: types.int(0, 9) }, {}, {}]) writeFields(writer, fields);
  writer.varUint(4, kinds.length);
  for (const fields of kinds) writeFields(writer.string("thing"), fields);
  writeFields(writer.varUint(4, 1).string("said"), { text: types.string(8) });
  writeFields(writeFields(writer.varUint(4, 1).string("ask"), {}), {});
  return writer.varUint(7, mapBytes).finish();
}

/** The start of a snapshot, up to the walk of the known entities. */
export const snapshot = (ticks = 1) => message(2).varUint(1, ticks).varUint(1, 0).varUint(1, 0).uint(2, 0);

/** Adds an entity with no owner, up to its delta. */
export const newEntity = (writer, id, kind = 0) =>
  writer.bit(true).varUint(7, id).varUint(0, kind).bit(false);

export const recap = (stream, confirmed) =>
  message(8).uint(32, stream).varUint(7, confirmed).varUint(4, 0).finish();

export const said = (tick, text) => message(3).varUint(7, tick).varUint(4, 0).bit(true).string(text).finish();
