// The types that hold other values. A delta is a bit for each member, and its delta if it is set.

/** @import { BitReader, BitWriter } from "./bits.js" */
/** @import { Field, Type } from "./scalars.js" */

/**
 * @param {Field[]} fields
 * @returns {Type} whose `read` keeps any other fields of the previous value, so that an entity can be read in two parts
 */
export function structType(fields) {
  const snap = (/** @type {any} */ value) => {
    /** @type {Record<string, any>} */
    const snapped = {};
    for (const { name, type } of fields) snapped[name] = type.snap(value?.[name]);
    return snapped;
  };
  return {
    fields,
    blank: Object.fromEntries(fields.map(({ name, type }) => [name, type.blank])),
    weight: fields.reduce((sum, { type }) => sum + type.weight, 0),
    snap,
    read(reader, previous) {
      let next = previous;
      for (const { name, type } of fields) {
        if (!reader.bit()) continue;
        if (next === previous) next = { ...previous };
        next[name] = type.read(reader, previous[name]);
      }
      return next;
    },
    write(writer, previous, next) {
      for (const { name, type } of fields) writeMember(writer, type, previous[name], next[name]);
    },
  };
}

/** @type {(size: number, element: Type) => Type} */
export function arrayType(size, element) {
  return {
    element,
    blank: new Array(size).fill(element.blank),
    weight: size * element.weight,
    snap: (value) => Array.from({ length: size }, (_, i) => element.snap(value?.[i])),
    read: (reader, previous) => readElements(reader, element, previous, size),
    write: (writer, previous, next) => writeElements(writer, element, previous, next),
  };
}

/** @type {(size: number, element: Type) => Type} */
export function listType(size, element) {
  return {
    element,
    blank: [],
    weight: 1 + size * element.weight,
    snap: (value) =>
      Array.from({ length: Math.min(value?.length ?? 0, size) }, (_, i) => element.snap(value[i])),
    read: (reader, previous) =>
      readElements(reader, element, previous, reader.varUint(4, size, "list length")),
    write: (writer, previous, next) => writeElements(writer.varUint(4, next.length), element, previous, next),
  };
}

/**
 * @param {Type} type
 * @param {any} a
 * @param {any} b
 * @param {boolean} [skipCosmetic]
 * @returns {boolean}
 */
export function equal(type, a, b, skipCosmetic = false) {
  if (a === b || (skipCosmetic && type.cosmetic)) return true;
  const { fields, element } = type;
  if (fields) return fields.every((field) => equal(field.type, a[field.name], b[field.name], skipCosmetic));
  if (!element || a.length !== b.length) return false;
  return /** @type {any[]} */ (a).every((value, i) => equal(element, value, b[i], skipCosmetic));
}

/**
 * The fields at which two values differ, except those that are cosmetic.
 * @param {Type} type
 * @param {any} predicted
 * @param {any} actual
 * @param {string} [field] the path to them
 * @returns {{field: string, predicted: any, actual: any}[]}
 */
export function differencesOf(type, predicted, actual, field = "") {
  const { fields, element } = type;
  if (equal(type, predicted, actual, true)) return [];
  if (fields) {
    const prefix = field && `${field}.`;
    return fields.flatMap(({ name, type }) =>
      differencesOf(type, predicted[name], actual[name], prefix + name),
    );
  }
  if (element && predicted.length === actual.length) {
    const elements = /** @type {any[]} */ (predicted);
    return elements.flatMap((value, i) => differencesOf(element, value, actual[i], `${field}[${i}]`));
  }
  return [{ field, predicted: type.snap(predicted), actual: type.snap(actual) }];
}

/** @type {(reader: BitReader, element: Type, previous: any[], length: number) => any[]} */
function readElements(reader, element, previous, length) {
  return Array.from({ length }, (_, i) => {
    const before = previous[i] ?? element.blank;
    return reader.bit() ? element.read(reader, before) : before;
  });
}

/** @type {(writer: BitWriter, element: Type, previous: any[], next: any[]) => void} */
function writeElements(writer, element, previous, next) {
  for (const [i, value] of next.entries()) writeMember(writer, element, previous[i] ?? element.blank, value);
}

/** @type {(writer: BitWriter, type: Type, previous: any, next: any) => void} */
function writeMember(writer, type, previous, next) {
  const changed = !equal(type, previous, next);
  writer.bit(changed);
  if (changed) type.write(writer, previous, next);
}
