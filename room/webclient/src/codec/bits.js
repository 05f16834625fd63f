// The bit stream of docs/protocol.md: least significant bit first. Numbers go up to 52 bits,
// so this uses arithmetic where other languages would shift.

import { GridtickError } from "../errors.js";

const MAX_VAR_BITS = 52;
const MAX_STRING_BYTES = 1024;

const scratch = new DataView(new ArrayBuffer(8));
export const utf8Encoder = new TextEncoder();
export const utf8Decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** @param {string} what is wrong with the message */
export function malformed(what) {
  return new GridtickError("bad_message", `malformed message from the server: ${what}`);
}

/** Every method throws {@link malformed} rather than read past the end or beyond a limit. */
export class BitReader {
  #bytes;
  #position = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  /** The whole message, not a copy. */
  get bytes() {
    return this.#bytes;
  }

  bit() {
    return this.uint(1) === 1;
  }

  /** @param {number} width */
  uint(width) {
    if (this.#position + width > this.#bytes.length * 8) throw malformed("it ends early");
    let value = 0;
    for (let done = 0, scale = 1; done < width; ) {
      const offset = this.#position & 7;
      const take = Math.min(8 - offset, width - done);
      value += ((this.#bytes[this.#position >>> 3] >> offset) & ((1 << take) - 1)) * scale;
      scale *= 1 << take;
      done += take;
      this.#position += take;
    }
    return value;
  }

  /**
   * @param {number} width of the smallest form
   * @param {number} [max]
   * @param {string} [what] names the number in the error
   */
  varUint(width, max = Infinity, what = "number") {
    while (this.bit()) {
      width += 3;
      if (width > MAX_VAR_BITS) throw malformed(`a ${what} is too long`);
    }
    const value = this.uint(width);
    if (value > max) throw malformed(`${what} ${value} is over the limit of ${max}`);
    return value;
  }

  /** @param {number} width of the smallest form */
  varInt(width) {
    const zigzag = this.varUint(width);
    return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
  }

  float32() {
    scratch.setUint32(0, this.uint(32), true);
    return scratch.getFloat32(0, true);
  }

  float64() {
    return this.#eightBytes().getFloat64(0, true);
  }

  uint64() {
    return this.#eightBytes().getBigUint64(0, true);
  }

  string(maxBytes = MAX_STRING_BYTES) {
    const bytes = new Uint8Array(this.varUint(4, maxBytes, "string length")).map(() => this.uint(8));
    try {
      return utf8Decoder.decode(bytes);
    } catch {
      throw malformed("a string is not UTF-8");
    }
  }

  /** @returns {Uint8Array} a view of the message, not a copy */
  blob() {
    const length = this.varUint(7);
    const start = Math.ceil(this.#position / 8);
    if (start + length > this.#bytes.length) throw malformed("it ends early");
    this.#position = (start + length) * 8;
    return this.#bytes.subarray(start, start + length);
  }

  end() {
    if (Math.ceil(this.#position / 8) < this.#bytes.length) throw malformed("bytes are left over");
  }

  #eightBytes() {
    scratch.setUint32(0, this.uint(32), true);
    scratch.setUint32(4, this.uint(32), true);
    return scratch;
  }
}

export class BitWriter {
  /** @type {number[]} */
  #bytes = [];
  /** Bits in use in the last byte; 0 when it is full. */
  #offset = 0;

  /** @param {boolean} set */
  bit(set) {
    return this.uint(1, Number(set));
  }

  /**
   * @param {number} width
   * @param {number} value
   */
  uint(width, value) {
    while (width > 0) {
      if (this.#offset === 0) this.#bytes.push(0);
      const take = Math.min(8 - this.#offset, width);
      this.#bytes[this.#bytes.length - 1] |= (value % (1 << take)) << this.#offset;
      value = Math.floor(value / (1 << take));
      width -= take;
      this.#offset = (this.#offset + take) & 7;
    }
    return this;
  }

  /**
   * @param {number} width of the smallest form
   * @param {number} value
   */
  varUint(width, value) {
    for (; value >= 2 ** width; width += 3) this.bit(true);
    return this.bit(false).uint(width, value);
  }

  /**
   * @param {number} width of the smallest form
   * @param {number} value
   */
  varInt(width, value) {
    return this.varUint(width, value >= 0 ? 2 * value : -2 * value - 1);
  }

  /** @param {number} value */
  float32(value) {
    scratch.setFloat32(0, value, true);
    return this.uint(32, scratch.getUint32(0, true));
  }

  /** @param {number} value */
  float64(value) {
    scratch.setFloat64(0, value, true);
    return this.#eightBytes();
  }

  /** @param {bigint} value */
  uint64(value) {
    scratch.setBigUint64(0, value, true);
    return this.#eightBytes();
  }

  /** @param {string} text */
  string(text) {
    const bytes = utf8Encoder.encode(text);
    this.varUint(4, bytes.length);
    for (const byte of bytes) this.uint(8, byte);
    return this;
  }

  finish() {
    return Uint8Array.from(this.#bytes);
  }

  #eightBytes() {
    return this.uint(32, scratch.getUint32(0, true)).uint(32, scratch.getUint32(4, true));
  }
}
