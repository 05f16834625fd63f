import { Outbox } from "./lane-outbox.js";
import { PATIENCE_MS, Path } from "./lane-path.js";
import { ASK, AVAILABLE, decodeSkip, isOwn, MAX_PAYLOAD, OFFER, packedSize, SKIP } from "./lane-wire.js";

/** @import { Datagram, Message } from "./lane-wire.js" */

// Package transport/lane is the Go twin of this file, and explains these.
const REPEAT_AFTER_MS = 50;
const MAX_EARLY = 256;
const ASK_INTERVAL_MS = 1000;
const FIRST_RETRY_MS = 10_000;
const SLOWEST_RETRY_MS = 300_000;

/**
 * @typedef {object} LaneEnds
 * @property {(message: Message) => void} send on the WebSocket
 * @property {(message: Message) => void} deliver gets each of the server's messages, once and in order
 * @property {() => void} fail the server has broken the protocol
 */

/**
 * All of a WebSocket's messages pass through here. While the server has given it a lane, they travel as datagrams, each
 * of which repeats what is not yet acknowledged. Until then they are only counted.
 */
export class Lane {
  /** Whether the server has lanes, and this browser can use them. */
  available = false;

  #url;
  #ends;
  #outbox;
  /** @type {Path | null} */
  #path = null;
  #closed = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #repeatTimer;

  /** Messages delivered, and so the number of the next. */
  #had = 0;
  #socketNext = 0;
  /** From the lane, by number. @type {Map<number, Message>} */
  #early = new Map();

  #always = false;
  #wanted = false;
  #nextAsk = -Infinity;
  #retryMs = FIRST_RETRY_MS;

  /**
   * @param {string} url of the WebSocket
   * @param {LaneEnds} ends
   */
  constructor(url, ends) {
    this.#url = url;
    this.#ends = ends;
    this.#outbox = new Outbox(ends.send);
  }

  /** Whether messages travel as datagrams. */
  get open() {
    return this.#path?.trusted(performance.now()) ?? false;
  }

  /** The share of the server's latest datagrams that did not arrive. */
  get loss() {
    return this.open ? (this.#path?.loss ?? 0) : 0;
  }

  /** Says that the link has stalled, so a lane would help. */
  ask() {
    if (!this.#path) this.#wanted = true;
  }

  /** @param {Message} message */
  send(message) {
    if (!this.#path?.attached || packedSize(message) > MAX_PAYLOAD) {
      this.#outbox.sendOnSocket(message);
      return;
    }
    this.#outbox.add(message);
    if (typeof message === "string") this.#outbox.copyToSocket();
    queueMicrotask(() => this.#flush()); // so that the inputs of one frame share a datagram
  }

  /** @param {Message} message from the WebSocket */
  receive(message) {
    if (isOwn(message)) this.#receiveOwn(/** @type {Uint8Array} */ (message));
    else this.#receiveNumbered(message);
    this.#askIfDue();
  }

  /** Gives the WebSocket whatever the server may still lack. */
  close() {
    this.#closed = true;
    this.#closePath();
  }

  /** @param {Message} message */
  #receiveNumbered(message) {
    if (this.#socketNext === this.#had) this.#early.set(this.#had, message);
    this.#socketNext++;
    this.#deliverInTurn();
  }

  #deliverInTurn() {
    while (!this.#closed && this.#early.has(this.#had)) {
      const message = /** @type {Message} */ (this.#early.get(this.#had));
      this.#early.delete(this.#had);
      this.#had++;
      this.#ends.deliver(message);
    }
  }

  /** @param {Uint8Array} bytes */
  #receiveOwn(bytes) {
    const [type, always] = bytes;
    if (type === AVAILABLE) {
      this.available = typeof WebTransport === "function";
      this.#always = always === 1;
    } else if (type === OFFER) {
      this.#openPath(bytes);
    } else if (type === SKIP) {
      const next = decodeSkip(bytes);
      if (next >= this.#socketNext && next <= this.#had) this.#socketNext = next;
      else this.#ends.fail();
    }
  }

  /** @param {Datagram} datagram */
  #receiveDatagram({ had, first, messages }) {
    if (had > this.#outbox.count) throw new RangeError("the server has had a message that was never sent");
    this.#outbox.acknowledge(had);
    for (const [i, message] of messages.entries()) {
      const number = first + i;
      if (number >= this.#had && number < this.#had + MAX_EARLY) this.#early.set(number, message);
    }
    this.#deliverInTurn();
    this.#flush(); // a hidden tab has no frames and slow timers, but must still acknowledge
  }

  #askIfDue() {
    const wanted = this.available && (this.#wanted || this.#always);
    if (!wanted || this.#closed || this.#path || performance.now() < this.#nextAsk) return;
    this.#wanted = false;
    this.#nextAsk = performance.now() + ASK_INTERVAL_MS;
    this.#ends.send(Uint8Array.of(ASK));
  }

  /** @param {Uint8Array} offer */
  async #openPath(offer) {
    this.#closePath();
    const path = new Path();
    this.#path = path;
    this.#wanted = false;
    try {
      await path.run(offer, this.#url, (datagram) => this.#receiveDatagram(datagram));
    } catch {
      // Whatever went wrong, play goes on over the WebSocket.
    }
    if (path === this.#path) this.#losePath();
  }

  #flush() {
    const path = this.#path;
    if (!path?.attached) return;
    const outbox = this.#outbox;
    const now = performance.now();
    if (path.dead(now)) {
      this.#losePath();
      return;
    }
    if (!path.trusted(now) || now - outbox.waitedSince >= PATIENCE_MS) outbox.copyToSocket();
    const mustRepeat = () => outbox.waiting.length > 0 || path.owesAnswer;
    if (outbox.hasNews || (mustRepeat() && now - path.sentAt >= REPEAT_AFTER_MS)) {
      for (const content of outbox.pack(now)) path.send({ had: this.#had, ...content }, now);
    }
    clearTimeout(this.#repeatTimer);
    if (!mustRepeat()) return;
    this.#repeatTimer = setTimeout(() => this.#flush(), Math.ceil(path.sentAt + REPEAT_AFTER_MS - now));
  }

  #closePath() {
    clearTimeout(this.#repeatTimer);
    this.#outbox.giveUp();
    this.#path?.close();
    this.#path = null;
  }

  #losePath() {
    this.#closePath();
    this.#nextAsk = performance.now() + this.#retryMs;
    this.#retryMs = Math.min(2 * this.#retryMs, SLOWEST_RETRY_MS);
  }
}
