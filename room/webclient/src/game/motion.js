import { copyInto } from "../codec/blend.js";

/** @import { EntityKind } from "../codec/welcome.js" */

const SMALLEST_ERROR = 1e-6;

/** A predicted entity's last step, from which it is drawn. Its states are shared, and never changed. */
export class Motion {
  kind;
  previous;
  current;
  /** What is still to be eased out, for each lerp field. */
  errors;
  /** Where each lerp field was when the running correction began. @type {number[]} */
  #before = [];

  /**
   * @param {EntityKind} kind
   * @param {any} state
   */
  constructor(kind, state) {
    this.kind = kind;
    this.previous = state;
    this.current = state;
    this.errors = kind.lerps.map(() => 0);
  }

  /** Whether the step changed a lerp field. */
  get moving() {
    return this.kind.lerps.some((field) => field.get(this.previous) !== field.get(this.current));
  }

  /** @param {any} [state] becomes the state, with no step under way */
  rest(state = this.current) {
    this.previous = state;
    this.current = state;
  }

  /** Draws a step that went further than its teleport option as a jump. */
  endStep() {
    if (this.kind.lerps.some((field) => field.jumped(this.previous, this.current))) this.rest();
  }

  /**
   * This and `endCorrection` go around a replay, and ease out the jump that it makes, unless it is too far to glide.
   * @param {number} phase
   */
  beginCorrection(phase) {
    this.#before = this.kind.lerps.map((field) => field.mix(this.previous, this.current, phase));
  }

  /** @param {number} phase */
  endCorrection(phase) {
    const { lerps } = this.kind;
    for (const [i, field] of lerps.entries()) {
      const jump = field.wrap(this.#before[i] - field.mix(this.previous, this.current, phase));
      this.errors[i] = field.wrap(this.errors[i] + jump);
    }
    if (lerps.some((field, i) => Math.abs(this.errors[i]) > field.teleport)) this.errors.fill(0);
  }

  /** @param {number} kept the share of each error that remains */
  ease(kept) {
    for (const [i, error] of this.errors.entries()) {
      this.errors[i] = Math.abs(error * kept) < SMALLEST_ERROR ? 0 : error * kept;
    }
  }

  /**
   * @param {any} state receives the entity as it is to be drawn
   * @param {number} phase
   */
  draw(state, phase) {
    copyInto(this.kind.type, state, this.current);
    for (const [i, field] of this.kind.lerps.entries()) {
      field.set(state, field.mix(this.previous, this.current, phase) + this.errors[i]);
    }
  }
}
