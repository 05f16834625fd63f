/** @import { BitReader } from "../codec/bits.js" */

/**
 * Counts a game's events. After a resume the server repeats those that were not confirmed,
 * and this lets each through once. It outlives welcomes.
 */
export class EventTally {
  /** Events that the server could not keep until a resume. */
  lost = 0;

  /** As of the last event or recap: a link can break between a welcome and its recap. */
  #lasting = { stream: 0, count: 0 };
  #current = this.#lasting;
  #repeats = 0;
  #confirmed = 0;
  #receiptTick = 0;

  /** @param {{epoch: number, tick: number}} welcome */
  start({ epoch, tick }) {
    this.#current = { stream: epoch, count: 0 };
    [this.#repeats, this.#confirmed, this.#receiptTick] = [0, 0, tick];
  }

  /** @param {BitReader} reader */
  readRecap(reader) {
    const [stream, confirmed, dropped] = [reader.uint(32), reader.varUint(7), reader.varUint(4)];
    reader.end();
    const had = Math.max(confirmed, this.#lasting.stream === stream ? this.#lasting.count : 0);
    const first = confirmed + dropped;
    const count = Math.max(had, first);
    this.lost += count - had;
    this.#current = { stream, count };
    [this.#lasting, this.#repeats, this.#confirmed] = [this.#current, count - first, confirmed];
  }

  /** @returns {boolean} whether the event that has just come is new */
  countEvent() {
    if (this.#repeats > 0) {
      this.#repeats--;
      return false;
    }
    this.#current.count++;
    this.#lasting = this.#current;
    return true;
  }

  /**
   * @param {number} tick of the snapshot that has just come
   * @param {number} tickRate
   * @returns {number | null} the count to confirm now, at most twice a second
   */
  receipt(tick, tickRate) {
    const { count } = this.#current;
    if (count <= this.#confirmed || 2 * (tick - this.#receiptTick) < tickRate) return null;
    [this.#confirmed, this.#receiptTick] = [count, tick];
    return count;
  }
}
