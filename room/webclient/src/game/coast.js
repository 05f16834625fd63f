import { clamp } from "../codec/scalars.js";

/** @import { LerpField } from "../codec/blend.js" */

/**
 * A change to an entity, from the state `before`, which happened between the ticks `from` and `tick`.
 * @typedef {{before: any, state: any, from: number, tick: number}} Sample
 */

/**
 * Carries an entity on at its last speed while the server's budget puts off its news. When news comes,
 * the error is eased away over as long as the news took. Times are in ticks.
 */
export class Coast {
  on = false;
  /** The tick of the last news. */
  since = 0;

  #limit = 0;
  #easeFrom = 0;
  #easeUntil = 0;
  /** The error stays whole until the entity teleports. */
  #beforeJump = false;
  #drifts;

  /** @param {LerpField[]} lerps */
  constructor(lerps) {
    this.#drifts = lerps.map((field) => ({ field, speed: 0, error: 0 }));
  }

  /**
   * @param {Sample} sample the last news
   * @param {number} rate ticks per second
   */
  start(sample, rate) {
    this.on = true;
    this.since = sample.tick;
    this.#limit = Math.max(rate, 2 * (sample.tick - sample.from));
    for (const drift of this.#drifts) {
      // What has just turned seldom goes on turning.
      if (!drift.field.angle) drift.speed = speedOf(drift.field, sample);
    }
  }

  /**
   * Takes the first word of the entity for a while, without moving it on screen.
   * @param {Sample | null} news null if it turns out not to have changed
   * @param {number} since
   * @param {number} tick
   * @param {number} drawn
   */
  catchUp(news, since, tick, drawn) {
    for (const drift of this.#drifts) {
      const missed = news ? speedOf(drift.field, news) * Math.max(drawn - since, 0) : 0;
      drift.error = drift.field.wrap(this.#shift(drift, drawn) - missed);
      drift.speed = 0;
    }
    this.on = false;
    this.#beforeJump = news?.from === tick;
    this.#easeFrom = drawn;
    this.#easeUntil = this.#beforeJump ? tick : drawn + (tick - since);
  }

  /**
   * Moves an interpolated state, within each field's limits.
   * @param {any} state
   * @param {number} drawn
   */
  draw(state, drawn) {
    if (!this.on && drawn >= this.#easeUntil) return;
    for (const drift of this.#drifts) drift.field.add(state, this.#shift(drift, drawn));
  }

  /** @type {(drift: {speed: number, error: number}, drawn: number) => number} */
  #shift({ speed, error }, drawn) {
    const coasted = speed * clamp(drawn - this.since, 0, this.#limit);
    if (drawn >= this.#easeUntil) return coasted;
    if (this.#beforeJump) return coasted + error;
    return coasted + (error * (this.#easeUntil - drawn)) / (this.#easeUntil - this.#easeFrom);
  }
}

/** @type {(field: LerpField, sample: Sample) => number} */
function speedOf(field, { before, state, from, tick }) {
  return from === tick ? 0 : field.between(before, state) / (tick - from);
}
