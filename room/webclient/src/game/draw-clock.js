import { clamp } from "../codec/scalars.js";

const SMOOTHING = 0.05;
const OUTLIER_SECONDS = 0.2;
const NEW_LATENCY_AFTER_SECONDS = 0.5;
const BASE_DELAY = 1.25;
const MAX_JITTER_DELAY_SECONDS = 0.4;
const JUMP_SECONDS = 0.25;
const SHORT_HISTORY_SECONDS = 0.25;
const MAX_SPEED_CHANGE = 0.05;

/**
 * Decides which moment of the server's past to draw: as recent as the link's jitter allows,
 * at an even pace, and never beyond the data. Times are in ticks.
 */
export class DrawClock {
  /** The moment being drawn. It never goes back. */
  drawn;

  #rate;
  #latest;
  /** The mean of arrival time minus tick. */
  #offset;
  #jitter = 0;
  /** The most ticks that the send rate leaves out between two snapshots. */
  #extraTicks;
  /** @type {number | null} */
  #outliersSince = null;
  /** @type {number | null} */
  #smooth = null;

  /**
   * @param {number} rate ticks per second
   * @param {number} tick of the first snapshot
   * @param {number} now
   * @param {number} extraTicks
   */
  constructor(rate, tick, now, extraTicks = 0) {
    this.#extraTicks = extraTicks;
    this.#rate = rate;
    this.drawn = tick;
    this.#latest = tick;
    this.#offset = now - tick;
  }

  /** Ticks per second. */
  get rate() {
    return this.#rate;
  }

  /** The earliest moment that is kept. */
  get oldest() {
    return this.#latest - Math.max(this.#rate, 2) - this.#extraTicks;
  }

  /**
   * Takes a change of send rate. Drawing waits once for a lower one, since slewing would stutter for seconds.
   * @param {number} extra
   */
  setExtraTicks(extra) {
    if (this.#smooth !== null) this.#smooth -= Math.max(extra - this.#extraTicks, 0);
    this.#extraTicks = extra;
  }

  /** Skips ahead, so that less of the past need be kept. */
  shortenHistory() {
    this.drawn = Math.max(this.drawn, this.#latest - Math.max(SHORT_HISTORY_SECONDS * this.#rate, 2));
  }

  get delay() {
    return BASE_DELAY + this.#extraTicks + Math.min(3 * this.#jitter, MAX_JITTER_DELAY_SECONDS * this.#rate);
  }

  /**
   * @param {number} tick of a snapshot that has just arrived
   * @param {number} now
   */
  observe(tick, now) {
    this.#latest = tick;
    // With no frames, as in a hidden tab, only the last second is kept.
    this.drawn = Math.max(this.drawn, this.oldest);
    const late = now - tick - this.#offset;
    if (Math.abs(late) <= OUTLIER_SECONDS * this.#rate) {
      this.#outliersSince = null;
      this.#offset += SMOOTHING * late;
      this.#jitter += SMOOTHING * (Math.abs(late) - this.#jitter);
      return;
    }
    this.#outliersSince ??= now;
    if (now - this.#outliersSince >= NEW_LATENCY_AFTER_SECONDS * this.#rate) {
      // Not a stall, which ends in a burst, but a link that has changed.
      this.#outliersSince = null;
      this.#offset += late;
    }
  }

  /**
   * @param {number} now
   * @param {number} elapsed since the previous frame
   */
  advance(now, elapsed) {
    const target = now - this.#offset - this.delay;
    let clock = this.#smooth === null ? target : this.#smooth + elapsed;
    if (Math.abs(target - clock) > JUMP_SECONDS * this.#rate) clock = target;
    clock +=
      clamp(SMOOTHING * (target - clock), -MAX_SPEED_CHANGE, MAX_SPEED_CHANGE) *
      Math.min(elapsed, 1 / SMOOTHING);
    this.#smooth = clock;
    this.drawn = Math.max(this.drawn, Math.min(clock, this.#latest));
  }
}
