import { equal } from "../codec/composites.js";

/** @import { Type } from "../codec/scalars.js" */

/** Turns an input that changes at any time into one for each step. */
export class Sampler {
  /** The input of the last step. */
  sent;

  #type;
  #held;
  /** Fields that were set since the last step, and were blank in it. */
  #tapped;

  /**
   * @param {Type} type
   * @param {any} held
   */
  constructor(type, held) {
    this.#type = type;
    this.#held = type.snap(held);
    this.sent = this.#tapped = type.blank;
  }

  /** @param {any} input */
  set(input) {
    this.#held = this.#type.snap(input);
    this.#tapped = merge(
      this.#type,
      [this.#held, this.#tapped, this.sent],
      (isBlank, [held, tapped, sent]) => (isBlank(sent) && !isBlank(held) ? held : tapped),
    );
  }

  /** @returns {any} this step's input */
  take() {
    this.sent = merge(this.#type, [this.#held, this.#tapped], (isBlank, [held, tapped]) =>
      isBlank(held) ? tapped : held,
    );
    this.#tapped = this.#type.blank;
    return this.sent;
  }
}

/**
 * Makes one value of several, by choosing for each member of a struct or an array. A list counts as one.
 * @param {Type} type
 * @param {any[]} values
 * @param {(isBlank: (value: any) => boolean, values: any[]) => any} choose
 * @returns {any}
 */
function merge(type, values, choose) {
  const { fields, element, blank } = type;
  const at = (/** @type {string | number} */ key) => values.map((value) => value[key]);
  if (fields)
    return Object.fromEntries(fields.map(({ name, type }) => [name, merge(type, at(name), choose)]));
  if (element && blank.length > 0) return Array.from(blank, (_, i) => merge(element, at(i), choose));
  return choose((value) => equal(type, value, blank), values);
}

/**
 * The fields of a value that its type lacks, each with the names that would do in its place.
 * @param {Type} type
 * @param {any} value
 * @param {string} [prefix]
 * @returns {Generator<{path: string, known: string}>}
 */
export function* unknownFields({ fields, element }, value, prefix = "") {
  if (element && Array.isArray(value)) {
    for (const item of value) yield* unknownFields(element, item, prefix);
  }
  if (!fields || typeof value !== "object") return;
  for (const name in value) {
    const field = fields.find((one) => one.name === name);
    if (field) yield* unknownFields(field.type, value[name], `${prefix}${name}.`);
    else yield { path: prefix + name, known: fields.map((one) => one.name).join(", ") };
  }
}
