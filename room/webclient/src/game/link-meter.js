const PING_INTERVAL_MS = 1000;
const RATE_WINDOW_MS = 1000;

/** Measures the round trip and the payload in each direction. */
export class LinkMeter {
  roundTripMs = 0;
  bytesInPerSecond = 0;
  bytesOutPerSecond = 0;
  /** Counted by the caller, since the start of the window. */
  bytesIn = 0;
  bytesOut = 0;

  #windowStart;
  #pingId = 0;
  #pingedAt = -Infinity;
  #awaitingPong = false;
  #measured = false;

  /** @param {number} now */
  constructor(now) {
    this.#windowStart = now;
  }

  /** @param {number} now */
  advance(now) {
    const elapsed = now - this.#windowStart;
    if (elapsed < RATE_WINDOW_MS) return;
    this.bytesInPerSecond = (this.bytesIn * 1000) / elapsed;
    this.bytesOutPerSecond = (this.bytesOut * 1000) / elapsed;
    this.bytesIn = this.bytesOut = 0;
    this.#windowStart = now;
  }

  /**
   * @param {number} now
   * @returns {number | null} the id of a ping to send now, if one is due
   */
  ping(now) {
    if (this.#awaitingPong || now - this.#pingedAt < PING_INTERVAL_MS) return null;
    this.#awaitingPong = true;
    this.#pingedAt = now;
    this.#pingId = (this.#pingId + 1) % 256;
    return this.#pingId;
  }

  /**
   * @param {number} id
   * @param {number} now
   */
  pong(id, now) {
    if (!this.#awaitingPong || id !== this.#pingId) return;
    this.roundTripMs += (now - this.#pingedAt - this.roundTripMs) / (this.#measured ? 4 : 1);
    this.#awaitingPong = false;
    this.#measured = true;
  }
}
