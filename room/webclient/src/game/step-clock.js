import { clamp } from "../codec/scalars.js";

/** @import { Snapshot } from "../codec/snapshot.js" */

const LONGEST_FRAME_SECONDS = 0.25;
const WINDOW_SECONDS = 0.5;
const LARGEST_DRIFT_SLIP = 2;
const TRIM_PER_SLIP = 0.002;
const TRIM_WHILE_QUEUED = 0.001;
const MAX_TRIM = 0.02;
const SLOWDOWN_WHILE_QUEUED = 0.03;

/** Decides when to make an input: at the server's pace, and slower while inputs queue there. Times are in ticks. */
export class StepClock {
  /** How far the present is past the latest step. It starts with one step due. */
  phase = 1.5;

  #rate;
  #speed = 1;
  #trim = 0;
  /** @type {number | null} */
  #lastFrame = null;
  /** @type {{start: number, acknowledged: number, lowestDepth: number} | null} */
  #window = null;

  /** @param {number} rate ticks per second */
  constructor(rate) {
    this.#rate = rate;
  }

  /**
   * @param {number} now never less than before
   * @returns {number} the steps that are due
   */
  advance(now) {
    let elapsed = now - (this.#lastFrame ?? now);
    this.#lastFrame = now;
    if (elapsed > Math.max(LONGEST_FRAME_SECONDS * this.#rate, 2)) elapsed = 1; // a hidden tab sends no burst
    this.phase += elapsed * this.#speed;
    const steps = Math.floor(this.phase);
    this.phase -= steps;
    return steps;
  }

  /** @param {Snapshot} snapshot */
  steer({ tick, acknowledged, depth }) {
    const window = this.#window;
    if (window) {
      window.acknowledged += acknowledged;
      window.lowestDepth = Math.min(window.lowestDepth, depth);
      if (tick - window.start < WINDOW_SECONDS * this.#rate) return;
      this.#adjust(window.acknowledged - (tick - window.start), window.lowestDepth > 0);
    } else if (acknowledged === 0) {
      return;
    }
    this.#window = { start: tick, acknowledged: 0, lowestDepth: Infinity };
  }

  /**
   * @param {number} slip inputs applied beyond one a tick
   * @param {boolean} queued whether the server's queue never ran empty
   */
  #adjust(slip, queued) {
    if (Math.abs(slip) <= LARGEST_DRIFT_SLIP) this.#trim -= TRIM_PER_SLIP * slip;
    if (queued) this.#trim -= TRIM_WHILE_QUEUED;
    this.#trim = clamp(this.#trim, -MAX_TRIM, MAX_TRIM);
    this.#speed = 1 + this.#trim - (queued ? SLOWDOWN_WHILE_QUEUED : 0);
  }
}
