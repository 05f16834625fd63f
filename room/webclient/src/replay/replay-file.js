import { MAX_TICK } from "../codec/welcome.js";
import { GridtickError } from "../errors.js";

// The format is specified in docs/replays.md.
const MAGIC = [0x89, 0x47, 0x54, 0x52, 0x0d, 0x0a, 0x1a, 0x0a];
const VERSION = 1;
const HEADER_SIZE = 12;
const CHECKSUM_SIZE = 4;
const MAX_PAYLOAD = 64 * 2 ** 20;
const MAX_JSON = 2 ** 20;
const MAX_NUMBER_SIZE = 7;
const [INFO, TICK, KEYFRAME, JOIN, LEAVE, END] = [1, 2, 3, 4, 5, 6];

/**
 * @typedef {object} ReplayPlayer
 * @property {string} id what `Entity.owner` holds
 * @property {string} name typed by a user: show it as text, never as HTML
 * @property {true} [bot] set if the server played it
 * @property {number} joined the first tick with the player
 * @property {number} left the first tick without, or 0 if the player stayed to the end
 */

/**
 * @typedef {object} ReplayInfo
 * @property {string} room
 * @property {string} kind
 * @property {string} start when the recording began, for `new Date`
 * @property {number} tickRate
 * @property {Record<string, string>} properties the room's
 * @property {ReplayPlayer[]} players everyone who played, in join order
 * @property {string} end why the recording ended, or "" if the file stops before saying so
 */

/** A replay's bytes, checked and indexed. It ends at the last good tick. */
export class ReplayFile {
  /** @type {ReplayInfo} */
  info = { room: "", kind: "", start: "", tickRate: 0, properties: {}, players: [], end: "" };
  firstTick = 0;
  lastTick = 0;
  /** Why the file ends early. @type {GridtickError | null} */
  damage = null;

  #bytes;
  #view;
  /** Where the record of each tick starts. @type {number[]} */
  #ticks = [];
  /** @type {{tick: number, offset: number}[]} */
  #keyframes = [];
  /** @type {Map<string, ReplayPlayer>} */
  #present = new Map();

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    if (MAGIC.some((byte, i) => i < bytes.length && bytes[i] !== byte))
      throw new GridtickError("not_a_replay", "the file is not a gridtick replay");
    const version = bytes.length < HEADER_SIZE ? VERSION : this.#view.getUint32(MAGIC.length, true);
    if (version !== VERSION) {
      const message = `the replay has format version ${version}, and this page reads version ${VERSION}`;
      throw new GridtickError("replay_version", message);
    }
    let offset = HEADER_SIZE;
    try {
      while (offset > 0) offset = this.#add(offset);
    } catch (error) {
      this.damage = damaged(`at byte ${Math.min(offset, bytes.length)}`, error);
    }
    if (this.#ticks.length === 0) throw this.damage ?? damaged("before its first tick", new Error("it ends"));
    for (const player of this.info.players) {
      player.joined = Math.max(player.joined, this.firstTick);
      if (player.left > this.lastTick) player.left = 0;
    }
    this.info.players = this.info.players.filter(
      (p) => p.joined <= this.lastTick && (!p.left || p.left > p.joined),
    );
  }

  /** @param {number} tick */
  messagesOf(tick) {
    return readMessages(this.#record(this.#ticks[tick - this.firstTick]).payload).messages;
  }

  /**
   * @param {number} tick
   * @returns {{tick: number, messages: Iterable<Uint8Array>}} the last keyframe before the tick, or else the first tick
   */
  entryBefore(tick) {
    const keyframe = this.#keyframes.filter((candidate) => candidate.tick < tick).pop();
    return readMessages(this.#record(keyframe?.offset ?? this.#ticks[0]).payload);
  }

  /**
   * Ends the file early, for messages that turn out to be wrong.
   * @param {number} tick the first that is lost
   * @param {unknown} error
   */
  cut(tick, error) {
    this.damage = damaged(`at tick ${tick}`, error);
    if (tick <= this.firstTick) throw this.damage;
    this.lastTick = tick - 1;
  }

  /** @param {number} offset */
  #record(offset) {
    const [length, start] = readNumber(this.#bytes, offset + 1);
    if (length > MAX_PAYLOAD) throw new Error("a record is too long");
    const end = start + length;
    if (end + CHECKSUM_SIZE > this.#bytes.length) throw new Error("it is cut short");
    return { type: this.#bytes[offset], payload: this.#bytes.subarray(start, end), end };
  }

  /**
   * @param {number} offset of a record
   * @returns {number} that of the next, or 0 after the last
   */
  #add(offset) {
    const { type, payload, end } = this.#record(offset);
    if (crc32(this.#bytes.subarray(offset, end)) !== this.#view.getUint32(end, true))
      throw new Error("a checksum is wrong");
    if (type >= INFO && type <= END) expect((type === INFO) === (this.info.tickRate === 0));
    if (type === INFO) this.#describe(readObject(payload));
    else if (type === TICK || type === KEYFRAME) this.#addTick(type, checkMessages(payload), offset);
    else if (type === JOIN || type === LEAVE) this.#addPlayer(type, readObject(payload));
    else if (type === END) this.info.end = text(readObject(payload).reason);
    return type === END ? 0 : end + CHECKSUM_SIZE;
  }

  /** @param {any} described */
  #describe({ room, kind, start, tickRate, properties }) {
    expect(Number.isInteger(tickRate) && tickRate >= 1 && tickRate <= 1000);
    properties = Object.fromEntries(Object.entries(properties ?? {}).map(([name, v]) => [name, text(v)]));
    Object.assign(this.info, {
      room: text(room),
      kind: text(kind),
      start: text(start),
      tickRate,
      properties,
    });
  }

  /** @type {(type: number, tick: number, offset: number) => void} */
  #addTick(type, tick, offset) {
    expect(tick >= 1 && tick <= MAX_TICK);
    if (type === KEYFRAME) {
      expect(tick === this.lastTick);
      this.#keyframes.push({ tick, offset });
      return;
    }
    this.firstTick ||= tick;
    expect(tick === this.firstTick + this.#ticks.length);
    this.lastTick = tick;
    this.#ticks.push(offset);
  }

  /** @type {(type: number, player: any) => void} */
  #addPlayer(type, { id, name, bot }) {
    /** @type {ReplayPlayer} */
    const player = { id: text(id), name: text(name), joined: this.lastTick + 1, left: 0 };
    if (bot === true) player.bot = true;
    const before = this.#present.get(player.id);
    if (before) before.left = player.joined;
    this.#present.delete(player.id);
    if (type === LEAVE) return;
    this.#present.set(player.id, player);
    this.info.players.push(player);
  }
}

/** @type {(where: string, error: unknown) => GridtickError} */
function damaged(where, error) {
  const { message } = /** @type {Error} */ (error);
  return new GridtickError("replay_damaged", `the replay is damaged ${where}: ${message}`);
}

/** @param {boolean} condition */
function expect(condition) {
  if (!condition) throw new Error("a record is malformed or out of order");
}

/** @param {any} value @returns {string} */
function text(value) {
  expect(typeof (value ?? "") === "string");
  return value ?? "";
}

/** @param {Uint8Array} payload */
function readObject(payload) {
  expect(payload.length <= MAX_JSON && payload[0] === "{".charCodeAt(0));
  return JSON.parse(new TextDecoder().decode(payload));
}

/** @param {Uint8Array} payload */
function readMessages(payload) {
  const [tick, first] = readNumber(payload, 0);
  return { tick, messages: messagesFrom(payload, first) };
}

/**
 * @param {Uint8Array} payload
 * @returns {number} their tick
 */
function checkMessages(payload) {
  const { tick, messages } = readMessages(payload);
  for (const message of messages) expect(message.length > 0);
  return tick;
}

/**
 * Gives one at a time: a list of a record's messages could take fifty times the record's memory.
 * @param {Uint8Array} payload
 * @param {number} offset
 */
function* messagesFrom(payload, offset) {
  while (offset < payload.length) {
    const [length, start] = readNumber(payload, offset);
    offset = start + length;
    expect(offset <= payload.length);
    yield payload.subarray(start, offset);
  }
}

/** @type {(bytes: Uint8Array, offset: number) => [value: number, end: number]} */
function readNumber(bytes, offset) {
  let value = 0;
  for (let i = 0; i < MAX_NUMBER_SIZE; i++) {
    if (offset + i >= bytes.length) throw new Error("it is cut short");
    value += (bytes[offset + i] & 0x7f) * 2 ** (7 * i);
    if (bytes[offset + i] < 0x80) return [value, offset + i + 1];
  }
  throw new Error("a number is too long");
}

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  let crc = ~0;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}
