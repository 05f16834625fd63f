// The lane's own messages, as "The datagram lane" in docs/protocol.md gives them. Go's are in transport/lane/wire.go.

export const [AVAILABLE, ASK, OFFER, SKIP, DATAGRAM] = [32, 33, 34, 35, 36];
const LAST_OWN_MESSAGE = 47;
const MAX_DATAGRAM = 1150;
const MAX_NUMBER_SIZE = 7;
/** What the longest header leaves of a datagram. */
export const MAX_PAYLOAD = MAX_DATAGRAM - 1 - 4 * MAX_NUMBER_SIZE;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** @typedef {string | Uint8Array} Message */

/**
 * @typedef {object} Datagram
 * @property {number} serial counts the sender's datagrams, from 1
 * @property {number} heard the highest serial that the sender has received
 * @property {number} had how many messages the sender has received, by either way
 * @property {number} first the number of the first message
 * @property {Message[]} messages
 */

/** @typedef {{url?: string, port?: number, ticket: string, hashes?: string[]}} Offer */

/** @type {(message: Message) => boolean} */
export const isOwn = (message) =>
  typeof message !== "string" && message[0] >= AVAILABLE && message[0] <= LAST_OWN_MESSAGE;

/** @type {(message: Message) => Uint8Array} */
const bytesOf = (message) => (typeof message === "string" ? encoder.encode(message) : message);

/** The most that a message takes of a datagram. @type {(message: Message) => number} */
export const packedSize = (message) => 2 + bytesOf(message).length;

/** @param {Datagram} datagram */
export function encodeDatagram({ serial, heard, had, first, messages }) {
  const bytes = [DATAGRAM, ...[serial, heard, had, first].flatMap(encodeNumber)];
  for (const message of messages) {
    const data = bytesOf(message);
    const textBit = typeof message === "string" ? 1 : 0;
    bytes.push(...encodeNumber(2 * data.length + textBit), ...data);
  }
  return Uint8Array.from(bytes);
}

/**
 * @param {Uint8Array} bytes
 * @returns {Datagram}
 * @throws if it is malformed
 */
export function decodeDatagram(bytes) {
  if (bytes[0] !== DATAGRAM || bytes.length > MAX_DATAGRAM) throw new RangeError("not a lane's datagram");
  const reader = new Reader(bytes);
  const serial = reader.number();
  const heard = reader.number();
  const had = reader.number();
  const first = reader.number();
  const messages = [];
  while (!reader.done) {
    const header = reader.number();
    const data = reader.bytes(Math.floor(header / 2));
    const message = header % 2 === 1 ? decoder.decode(data) : data;
    if (isOwn(message)) throw new RangeError("a datagram holds one of the lane's own messages");
    messages.push(message);
  }
  return { serial, heard, had, first, messages };
}

/** @param {number} next */
export const encodeSkip = (next) => Uint8Array.of(SKIP, ...encodeNumber(next));

/**
 * @param {Uint8Array} bytes
 * @returns {number} NaN if it is malformed
 */
export function decodeSkip(bytes) {
  try {
    const reader = new Reader(bytes);
    const next = reader.number();
    return reader.done ? next : NaN;
  } catch {
    return NaN;
  }
}

/** @type {(bytes: Uint8Array) => Offer} */
export const decodeOffer = (bytes) => JSON.parse(decoder.decode(bytes.subarray(1)));

/** Seven bits a byte, the lowest first. The top bit says that more follow. @param {number} number */
function encodeNumber(number) {
  const bytes = [];
  while (number >= 128) {
    bytes.push(128 + (number % 128));
    number = Math.floor(number / 128);
  }
  return [...bytes, number];
}

/** Reads what follows a message's type. */
class Reader {
  #data;
  #at = 1;

  /** @param {Uint8Array} data */
  constructor(data) {
    this.#data = data;
  }

  get done() {
    return this.#at === this.#data.length;
  }

  number() {
    let number = 0;
    for (let i = 0; i < MAX_NUMBER_SIZE; i++) {
      const [byte] = this.bytes(1);
      number += (byte % 128) * 128 ** i;
      if (byte < 128) return number;
    }
    throw new RangeError("a number is too long");
  }

  /** @param {number} size */
  bytes(size) {
    if (this.#at + size > this.#data.length) throw new RangeError("it ends early");
    this.#at += size;
    return this.#data.subarray(this.#at - size, this.#at);
  }
}
