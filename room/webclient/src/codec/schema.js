import { malformed } from "./bits.js";
import { arrayType, listType, structType } from "./composites.js";
import * as scalars from "./scalars.js";

/** @import { BitReader } from "./bits.js" */
/** @import { Field, Type } from "./scalars.js" */

const MAX_DEPTH = 8;
const MAX_WEIGHT = 4096;
const MAX_CODE = 2 ** 48;
const HINT = 15;
const HINT_NAMES = ["teleport", "solid"];
const FIELD_NAME = /^[A-Za-z]\w{0,63}$/;

/**
 * Reads the description of a struct.
 * @param {BitReader} reader
 * @param {number} [depth] of its fields
 * @param {boolean} [inList]
 * @returns {Type}
 */
export function readSchema(reader, depth = 1, inList = false) {
  /** @type {Field[]} */
  const fields = [];
  const names = new Set();
  let weight = 0;
  for (let left = reader.varUint(4, MAX_WEIGHT, "field count"); left > 0; left--) {
    const name = reader.string();
    check(FIELD_NAME.test(name) && !names.has(name), "a field's name");
    names.add(name);
    const type = readType(reader, depth, inList);
    weight += type.weight;
    check(weight <= MAX_WEIGHT, "size");
    fields.push({ name, type });
  }
  return structType(fields);
}

/** @type {(reader: BitReader, depth: number, inList: boolean) => Type} */
function readType(reader, depth, inList) {
  check(depth <= MAX_DEPTH, "depth");
  let code = reader.uint(4);
  const hints = { teleport: Infinity };
  while (code === HINT) {
    Object.assign(hints, readHint(reader));
    code = reader.uint(4);
  }
  const flags = { lerp: reader.bit(), cosmetic: reader.bit(), owner: reader.bit() };
  check(!flags.lerp || (code >= 3 && code <= 6 && !inList), "a lerp flag");
  check(!flags.owner || depth === 1, "an owner flag");
  return { ...readParameters(reader, code, depth, inList), ...flags, ...hints };
}

/**
 * @param {BitReader} reader
 * @returns {{teleport?: number, solid?: number}} any other hint is from a newer server, and is skipped
 */
function readHint(reader) {
  const [key, length] = [reader.varUint(4), reader.varUint(7)];
  if (key >= HINT_NAMES.length) {
    reader.uint(length);
    return {};
  }
  const distance = reader.float64();
  check(length === 64 && distance > 0, "a teleport distance or a solid's size");
  return { [HINT_NAMES[key]]: distance };
}

/** @type {(reader: BitReader, code: number, depth: number, inList: boolean) => Type} */
function readParameters(reader, code, depth, inList) {
  switch (code) {
    case 0:
      return scalars.boolType();
    case 1:
      return scalars.intType(...readCodes(reader));
    case 2:
      return scalars.longType(reader.bit());
    case 3:
      return scalars.floatType(reader.bit(), ...readBounds(reader));
    case 4: {
      const [lo, hi] = readCodes(reader);
      const [num, den] = [reader.float64(), reader.float64()];
      check(num / den > 0 && Number.isFinite((MAX_CODE * num) / den), "a step");
      return scalars.stepType(lo, hi, num, den);
    }
    case 5: {
      const [lo, hi] = readCodes(reader);
      check(lo <= 0 && hi >= 0 && hi - lo < 2 ** 32, "a range");
      return scalars.rangeType(lo, hi, ...readBounds(reader));
    }
    case 6: {
      const bits = reader.uint(6);
      check(bits >= 2 && bits <= 32, "an angle");
      return scalars.angleType(bits);
    }
    case 7:
      return scalars.refType();
    case 8:
      return scalars.stringType(readSize(reader, 8 * MAX_WEIGHT));
    case 9: {
      const struct = readSchema(reader, depth + 1, inList);
      check(struct.weight > 0, "an empty struct");
      return struct;
    }
    case 10:
      return arrayType(readSize(reader, MAX_WEIGHT), readType(reader, depth + 1, inList));
    case 11:
      return listType(readSize(reader, MAX_WEIGHT), readType(reader, depth + 1, true));
    default:
      throw malformed(`unknown type ${code}`);
  }
}

/** @type {(reader: BitReader) => [number, number]} */
function readCodes(reader) {
  const [lo, hi] = [reader.varInt(7), reader.varInt(7)];
  check(-MAX_CODE <= lo && lo <= hi && hi <= MAX_CODE, "an integer range");
  return [lo, hi];
}

/** @type {(reader: BitReader) => [number, number]} */
function readBounds(reader) {
  const [min, max] = [reader.float64(), reader.float64()];
  check(min <= max && Number.isFinite(min) && Number.isFinite(max), "a minimum or maximum");
  return [min, max];
}

/** @type {(reader: BitReader, max: number) => number} */
function readSize(reader, max) {
  const size = reader.varUint(7, max, "size");
  check(size > 0, "size");
  return size;
}

/** @type {(valid: boolean, what: string) => void} */
function check(valid, what) {
  if (!valid) throw malformed(`a schema breaks the rules for ${what}`);
}
