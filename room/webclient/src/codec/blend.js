import { clamp, TAU } from "./scalars.js";

/** @import { Type } from "./scalars.js" */

/** One interpolated number, anywhere inside a state. */
export class LerpField {
  /** A larger change in one step is a jump. */
  teleport;
  angle;

  #parents;
  #key;
  #lowest;
  #highest;

  /**
   * @param {(string | number)[]} path
   * @param {Type} type
   */
  constructor(path, { angle, teleport = Infinity, snap }) {
    this.teleport = teleport;
    this.#parents = path.slice(0, -1);
    this.#key = path[path.length - 1];
    this.angle = angle;
    this.#lowest = angle ? -Infinity : snap(-Number.MAX_VALUE);
    this.#highest = angle ? Infinity : snap(Number.MAX_VALUE);
  }

  /** @param {number} value a value of this field, or a difference of two; angles wrap into (-π, π] */
  wrap(value) {
    return this.angle ? value - TAU * Math.ceil((value - Math.PI) / TAU) : value;
  }

  /**
   * @param {any} from
   * @param {any} to
   * @param {number} fraction
   * @returns {number} the field's value that far between two states, the short way round
   */
  mix(from, to, fraction) {
    const start = this.#holder(from)[this.#key];
    return this.wrap(start + this.wrap(this.#holder(to)[this.#key] - start) * fraction);
  }

  /**
   * @param {any} from
   * @param {any} to
   */
  between(from, to) {
    return this.wrap(this.#holder(to)[this.#key] - this.#holder(from)[this.#key]);
  }

  /**
   * @param {any} from
   * @param {any} to
   */
  jumped(from, to) {
    return Math.abs(this.between(from, to)) > this.teleport;
  }

  /**
   * @param {any} state
   * @param {number} amount by which to move the field, within its limits
   */
  add(state, amount) {
    this.set(state, clamp(this.#holder(state)[this.#key] + amount, this.#lowest, this.#highest));
  }

  /**
   * @param {any} state
   * @returns {number}
   */
  get(state) {
    return this.#holder(state)[this.#key];
  }

  /**
   * @param {any} state
   * @param {number} value
   */
  set(state, value) {
    this.#holder(state)[this.#key] = this.wrap(value);
  }

  /** @param {any} state */
  #holder(state) {
    for (const key of this.#parents) state = state[key];
    return state;
  }
}

/**
 * @param {Type} type
 * @param {(string | number)[]} [path]
 * @returns {LerpField[]}
 */
export function lerpFields(type, path = []) {
  const { fields, element } = type;
  if (fields) return fields.flatMap((field) => lerpFields(field.type, [...path, field.name]));
  if (element) return /** @type {any[]} */ (type.blank).flatMap((_, i) => lerpFields(element, [...path, i]));
  return type.lerp ? [new LerpField(path, type)] : [];
}

/**
 * Copies a value deeply, reusing the objects of `target` so that drawing makes no garbage.
 * @param {Type} type
 * @param {any} target
 * @param {any} source
 * @returns {any} the copy
 */
export function copyInto(type, target, source) {
  const { fields, element } = type;
  if (fields) {
    target ??= {};
    for (const { name, type } of fields) target[name] = copyInto(type, target[name], source[name]);
  } else if (element) {
    target ??= [];
    target.length = source.length;
    for (let i = 0; i < source.length; i++) target[i] = copyInto(element, target[i], source[i]);
  } else {
    return source;
  }
  return target;
}
