import { GridtickError } from "../errors.js";
import { GridMap } from "../grid/grid.js";
import { MapLog } from "../grid/map-log.js";
import { malformed } from "./bits.js";
import { lerpFields } from "./blend.js";
import { structType } from "./composites.js";
import { readSchema } from "./schema.js";

/** @import { BitReader } from "./bits.js" */
/** @import { Type } from "./scalars.js" */

const VERSION = 1;
const MAX_NAMED_SCHEMAS = 256;
const MAX_TOTAL_WEIGHT = 65536;
export const MAX_TICK = 2 ** 44 - 1;

/**
 * @typedef {object} EntityKind
 * @property {string} name
 * @property {Type} type
 * @property {Type} publicPart
 * @property {Type} privatePart
 * @property {import("./blend.js").LerpField[]} lerps
 * @property {import("./scalars.js").Field} [solid] the field with that option
 * @property {(state: any) => {x: number, y: number}} [position]
 */

/** @typedef {ReturnType<typeof readWelcome>} Welcome */

/** @param {BitReader} reader just past the message's type */
export function readWelcome(reader) {
  const version = reader.uint(8);
  if (version !== VERSION) {
    throw new GridtickError(
      "protocol_error",
      `the server speaks version ${version} of the protocol, not ${VERSION}`,
    );
  }
  let weight = 0;
  const schema = () => {
    const type = readSchema(reader);
    weight += type.weight;
    if (weight > MAX_TOTAL_WEIGHT) throw malformed("the schemas are too large");
    return type;
  };
  /** @type {<T>(read: (name: string) => T) => T[]} */
  const named = (read) =>
    Array.from({ length: reader.varUint(4, MAX_NAMED_SCHEMAS, "count") }, () => read(reader.string()));

  // The properties are in wire order.
  const welcome = {
    epoch: reader.uint(32),
    tick: reader.varUint(7, MAX_TICK, "tick"),
    tickRate: reader.varUint(7, 1000, "tick rate"),
    playerId: reader.string(),
    input: schema(),
    state: schema(),
    constants: readFull(reader, schema()),
    kinds: named((name) => entityKind(name, schema())),
    events: named((name) => ({ name, type: schema() })),
    commands: named((name) => ({ name, request: schema(), reply: schema() })),
    world: readMap(reader),
    mapLog: new MapLog(reader.bytes),
  };
  reader.end();
  if (welcome.tickRate === 0) throw malformed("the tick rate is 0");
  return welcome;
}

/**
 * @param {BitReader} reader
 * @param {Type} type
 * @returns {any} a value that shares nothing, so that game code may keep or change it
 */
export function readFull(reader, type) {
  return type.snap(type.read(reader, type.blank));
}

/** @param {BitReader} reader */
export function readMap(reader) {
  const bytes = reader.blob();
  try {
    return bytes.length > 0 ? GridMap.decode(bytes) : null;
  } catch (error) {
    throw malformed(/** @type {Error} */ (error).message);
  }
}

/** @type {(name: string, type: Type) => EntityKind} */
function entityKind(name, type) {
  const part = (/** @type {boolean} */ owner) =>
    structType((type.fields ?? []).filter((field) => field.type.owner === owner));
  const solid = type.fields?.find((field) => field.type.solid);
  return {
    name,
    type,
    publicPart: part(false),
    privatePart: part(true),
    lerps: lerpFields(type),
    solid,
    position: positionOf(type),
  };
}

/**
 * Finds the numbers named x and y: the struct's own, or those of the first struct in it that has both.
 * @param {Type} type
 * @returns {EntityKind["position"]}
 */
function positionOf({ fields, blank }) {
  if (!fields) return undefined;
  if (typeof blank.x === "number" && typeof blank.y === "number") return (state) => state;
  for (const { name, type } of fields) {
    const inner = positionOf(type);
    if (inner) return (state) => inner(state[name]);
  }
  return undefined;
}
