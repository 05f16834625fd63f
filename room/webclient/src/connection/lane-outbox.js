import { encodeSkip, MAX_PAYLOAD, packedSize } from "./lane-wire.js";

/** @import { Message } from "./lane-wire.js" */

// transport/lane/outbox.go explains these, and has the same steps under the same names.
const LEAST_COPIES = 3;
const MAX_DATAGRAMS_AT_ONCE = 4;
const MAX_WAITING_BYTES = 32 * 1024;

/**
 * Numbers the messages that are sent, and keeps those on the lane until they are acknowledged.
 * The socket never waits for the lane: before a message goes there, so do all earlier ones that the server may lack.
 */
export class Outbox {
  /** Messages so far, and so the number of the next. */
  count = 0;
  /** @type {{message: Message, number: number, size: number, copies: number, sentAt: number}[]} */
  waiting = [];

  #socketNext = 0;
  #sendOnSocket;

  /** @param {(message: Message) => void} sendOnSocket */
  constructor(sendOnSocket) {
    this.#sendOnSocket = sendOnSocket;
  }

  /** Whether a message has yet to be sent for the first time. */
  get hasNews() {
    return this.waiting.at(-1)?.copies === 0;
  }

  /** When the oldest waiting message was first sent. */
  get waitedSince() {
    return this.waiting[0]?.sentAt ?? Infinity;
  }

  /** @param {Message} message stays off the lane */
  sendOnSocket(message) {
    this.giveUp();
    this.#write(this.count, message);
    this.count++;
  }

  /** @param {Message} message for the next datagrams */
  add(message) {
    const waitingBytes = this.waiting.reduce((sum, { size }) => sum + size, 0);
    if (waitingBytes > MAX_WAITING_BYTES) this.giveUp();
    this.waiting.push({
      message,
      number: this.count,
      size: packedSize(message),
      copies: 0,
      sentAt: Infinity,
    });
    this.count++;
  }

  /** Sends the waiting messages on the socket too, unless they have been already. */
  copyToSocket() {
    for (const { number, message } of this.waiting) {
      if (number >= this.#socketNext) this.#write(number, message);
    }
  }

  /** Leaves the waiting messages to the socket alone. */
  giveUp() {
    this.copyToSocket();
    this.waiting.length = 0;
  }

  /** @param {number} had messages numbered below it are forgotten */
  acknowledge(had) {
    this.waiting = this.waiting.filter(({ number }) => number >= had);
  }

  /**
   * Puts waiting messages in at least one datagram, the newest first.
   * @param {number} now
   */
  pack(now) {
    const packed = [];
    let left = this.waiting.length;
    while (packed.length === 0 || (left > 0 && this.waiting[left - 1].copies < LEAST_COPIES)) {
      if (packed.length === MAX_DATAGRAMS_AT_ONCE) {
        this.giveUp();
        break;
      }
      const messages = this.#fill(left, packed.length === 0, now);
      left -= messages.length;
      packed.push({ first: this.count - this.waiting.length + left, messages });
    }
    return packed;
  }

  /**
   * Takes the messages just before `waiting[end]` that fit a datagram.
   * @param {number} end
   * @param {boolean} isFirst
   * @param {number} now
   */
  #fill(end, isFirst, now) {
    const messages = [];
    let room = MAX_PAYLOAD;
    for (let i = end - 1; i >= 0; i--) {
      const entry = this.waiting[i];
      room -= entry.size;
      if (room < 0 || (!isFirst && entry.copies >= LEAST_COPIES)) break;
      if (entry.copies === 0) entry.sentAt = now;
      entry.copies++;
      messages.push(entry.message);
    }
    return messages.reverse();
  }

  /**
   * @param {number} number
   * @param {Message} message
   */
  #write(number, message) {
    if (number !== this.#socketNext) this.#sendOnSocket(encodeSkip(number));
    this.#socketNext = number + 1;
    this.#sendOnSocket(message);
  }
}
