// The types that hold one value. Their arithmetic repeats Go's operation for operation:
// reordering it changes last bits, and every changed bit is a correction.

import { malformed, utf8Decoder, utf8Encoder } from "./bits.js";

/** @import { BitReader, BitWriter } from "./bits.js" */

/**
 * One type of a schema. Values are plain numbers, strings, objects and arrays. Those
 * returned by `read`, and `blank`, share their parts and must never be changed.
 * @typedef {object} Type
 * @property {any} blank
 * @property {number} weight bounds the memory that a value can take
 * @property {(value: any) => any} snap a new value, as it would be after crossing the wire
 * @property {(reader: BitReader, previous: any) => any} read
 * @property {(writer: BitWriter, previous: any, next: any) => unknown} write
 * @property {boolean} [lerp]
 * @property {number} [teleport] a larger change in one step is a jump
 * @property {number} [solid] the side of the square that the entity blocks while this field is set
 * @property {boolean} [cosmetic]
 * @property {boolean} [owner]
 * @property {boolean} [angle]
 * @property {Field[]} [fields] of a struct
 * @property {Type} [element] of an array or a list
 */

/** @typedef {{name: string, type: Type}} Field */

export const TAU = 2 * Math.PI;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const round = (/** @type {number} */ value) => Math.floor(value + 0.5);

/** Turns anything that is missing or not a number, and -0, into 0. */
const toNumber = (/** @type {unknown} */ value) => Number(value) || 0;

/**
 * @param {Type["snap"]} snap
 * @param {Type["read"]} read
 * @param {Type["write"]} write
 * @returns {Type}
 */
function scalar(snap, read, write) {
  return { blank: snap(undefined), weight: 1, snap, read, write };
}

/**
 * A number that travels as an integer code from lo to hi.
 * @param {number} lo
 * @param {number} hi
 * @param {number} deltaWidth the smallest width of a difference of codes; 0 sends the code itself
 * @param {(value: number) => number} toCode
 * @param {(code: number) => number} toValue
 */
function coded(lo, hi, deltaWidth, toCode, toValue) {
  const width = hi === lo ? 0 : (hi - lo).toString(2).length;
  return scalar(
    (value) => toValue(toCode(toNumber(value))) || 0,
    (reader, previous) => {
      const code = deltaWidth ? toCode(previous) + reader.varInt(deltaWidth) : lo + reader.uint(width);
      if (!(code >= lo && code <= hi)) throw malformed("a number is out of its range");
      return toValue(code) || 0;
    },
    (writer, previous, next) =>
      deltaWidth
        ? writer.varInt(deltaWidth, toCode(next) - toCode(previous))
        : writer.uint(width, toCode(next) - lo),
  );
}

export function boolType() {
  return scalar(
    Boolean,
    (_, previous) => !previous,
    () => {},
  );
}

/** @type {(lo: number, hi: number) => Type} */
export function intType(lo, hi) {
  return coded(lo, hi, hi - lo < 256 ? 0 : 4, (value) => clamp(Math.trunc(value), lo, hi), Number);
}

/** @type {(lo: number, hi: number, num: number, den: number) => Type} */
export function stepType(lo, hi, num, den) {
  return coded(
    lo,
    hi,
    7,
    (value) => clamp(round((value * den) / num), lo, hi),
    (code) => (code * num) / den,
  );
}

/** @type {(lo: number, hi: number, min: number, max: number) => Type} */
export function rangeType(lo, hi, min, max) {
  const zero = clamp(0, min, max);
  const toCode = (/** @type {number} */ value) => {
    value = clamp(value, min, max);
    if (value > zero) return round(((value - zero) / (max - zero)) * hi);
    return value < zero ? -round(((value - zero) / (min - zero)) * -lo) : 0;
  };
  const toValue = (/** @type {number} */ code) => {
    if (code === 0) return zero;
    if (code === hi) return max;
    if (code === lo) return min;
    return code > 0 ? zero + ((max - zero) * code) / hi : zero + ((min - zero) * code) / lo;
  };
  return coded(lo, hi, 0, toCode, toValue);
}

/** @type {(bits: number) => Type} */
export function angleType(bits) {
  const levels = 2 ** bits;
  const lo = 1 - levels / 2;
  const toCode = (/** @type {number} */ value) => {
    const code = round((clamp(value, -1e9, 1e9) / TAU) * levels);
    return code - levels * Math.floor((code - lo) / levels);
  };
  return { ...coded(lo, levels / 2, 0, toCode, (code) => (code * TAU) / levels), angle: true };
}

/** @type {(wide: boolean, min: number, max: number) => Type} */
export function floatType(wide, min, max) {
  const narrow = wide ? Number : Math.fround;
  const snap = (/** @type {unknown} */ value) => narrow(clamp(toNumber(value), min, max)) || 0;
  return scalar(
    snap,
    (reader) => {
      const value = wide ? reader.float64() : reader.float32();
      if (!Object.is(value, snap(value))) throw malformed("a number is out of its range");
      return value;
    },
    (writer, _, next) => (wide ? writer.float64(next) : writer.float32(next)),
  );
}

/** @type {(signed: boolean) => Type} */
export function longType(signed) {
  const wrap = (/** @type {bigint} */ value) =>
    signed ? BigInt.asIntN(64, value) : BigInt.asUintN(64, value);
  const fromNumber = (/** @type {number} */ value) =>
    BigInt(Math.trunc(clamp(value, signed ? -(2 ** 53) : 0, 2 ** 53)));
  return scalar(
    (value) => (typeof value === "bigint" ? wrap(value) : fromNumber(toNumber(value))),
    (reader) => wrap(reader.uint64()),
    (writer, _, next) => writer.uint64(next),
  );
}

export const MAX_ENTITY_ID = 2 ** 32 - 1;

export function refType() {
  return scalar(
    (value) => clamp(Math.trunc(toNumber(value)), 0, MAX_ENTITY_ID),
    (reader) => reader.varUint(7, MAX_ENTITY_ID, "entity id"),
    (writer, _, next) => writer.varUint(7, next),
  );
}

/** @type {(size: number) => Type} */
export function stringType(size) {
  const snap = (/** @type {unknown} */ value) => {
    const text = typeof value === "string" || typeof value === "number" ? String(value) : "";
    const bytes = new Uint8Array(Math.min(size, text.length * 3));
    // encodeInto stops at a character boundary.
    return utf8Decoder.decode(bytes.subarray(0, utf8Encoder.encodeInto(text, bytes).written));
  };
  const type = scalar(
    snap,
    (reader) => reader.string(size),
    (writer, _, next) => writer.string(next),
  );
  return { ...type, weight: 1 + Math.ceil(size / 8) };
}
