import { clamp } from "../codec/scalars.js";
import { GridtickError } from "../errors.js";
import { Game } from "../game/game.js";
import { ReplayFile } from "./replay-file.js";

const EVENT = 3;
const MAX_SPEED = 64;
const MAX_DOWNLOAD = 2 ** 30;
/** A longer gap between frames, as in a hidden tab, moves the replay no further. */
const MAX_FRAME_MS = 250;
/** Keeps rounding from putting the drawn moment just before a whole tick. */
const NUDGE_TICKS = 1e-6;

/**
 * A recorded game. It is a {@link Game} seen by a spectator, so a page draws it as it draws a Room:
 * each call of `entities` or `update` moves it on by the time that has passed. It needs no game code.
 */
export class Replay extends Game {
  /** While set, frames do not move it. Reaching the end does not set it. */
  paused = false;

  #file;
  #speed = 1;
  /** The moment shown, in ticks. */
  #position;
  /** @type {number | null} */
  #lastFrame = null;
  /** Set while listeners may be running, which must not move the replay under the loop that called them. */
  #showing = false;

  /**
   * Fetches a whole replay file, of at most 1 GiB.
   * @param {string | URL} url
   * @returns {Promise<Replay>} rejects as the constructor throws, or with the code `replay_unavailable`
   */
  static async load(url) {
    let bytes;
    try {
      const response = await fetch(url);
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      bytes = await download(response);
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      throw new GridtickError("replay_unavailable", `the replay could not be fetched: ${message}`);
    }
    return new Replay(bytes);
  }

  /**
   * A file that is cut short or corrupt plays up to there: see `damage`.
   * @param {Uint8Array | ArrayBuffer} bytes which it keeps
   * @throws {GridtickError} `not_a_replay`, `replay_version`, or `replay_damaged` if not one tick is good
   */
  constructor(bytes) {
    super();
    this.#file = new ReplayFile(bytes instanceof Uint8Array ? bytes : new Uint8Array(bytes));
    this.#position = this.#file.firstTick;
    this.#show(true);
  }

  /** @override */
  get spectator() {
    return true;
  }

  get info() {
    return this.#file.info;
  }

  /** Why the replay ends early, or null if the file is whole. */
  get damage() {
    return this.#file.damage;
  }

  /** The players at the moment shown, in join order. */
  get members() {
    const tick = this.#position;
    return this.info.players.filter(({ joined, left }) => joined <= tick && (!left || tick < left));
  }

  /**
   * @param {string} id
   * @returns the player with that id, even one who is not in the game at the moment shown
   */
  member(id) {
    return this.info.players.find((player) => player.id === id);
  }

  /** Seconds. */
  get duration() {
    return (this.#file.lastTick - this.#file.firstTick) / this.info.tickRate;
  }

  /** The moment shown, in seconds from 0 to `duration`. */
  get time() {
    return (this.#position - this.#file.firstTick) / this.info.tickRate;
  }

  /** Seconds of the game for each second of watching: above 0, and at most 64. */
  get speed() {
    return this.#speed;
  }

  set speed(speed) {
    if (!(speed > 0 && speed <= MAX_SPEED))
      throw new RangeError(`gridtick: a replay's speed must be above 0 and at most ${MAX_SPEED}`);
    this.#speed = speed;
  }

  /**
   * Jumps to a moment, or to the nearer end. As after a resume, `start` fires, and `world` and every entity
   * are new. The game's events on the way there are not delivered. From inside one of the replay's
   * listeners it takes effect in a microtask.
   * @param {number} seconds
   */
  seek(seconds) {
    if (Number.isNaN(Number(seconds))) throw new RangeError("gridtick: seek needs a number of seconds");
    if (this.#showing) {
      queueMicrotask(() => this.seek(seconds));
      return;
    }
    const { firstTick, lastTick } = this.#file;
    const position = clamp(firstTick + seconds * this.info.tickRate, firstTick, lastTick);
    const whole = Math.round(position);
    this.#position = Math.abs(position - whole) < NUDGE_TICKS ? whole : position;
    this.#show(true);
  }

  /**
   * Moves the replay on by the time since the previous frame.
   * @override
   * @param {number} [now]
   */
  update(now = performance.now()) {
    if (this.#showing) return;
    const before = this.#lastFrame ?? now;
    this.#lastFrame = Math.max(now, before);
    const elapsed = this.paused ? 0 : clamp(now - before, 0, MAX_FRAME_MS);
    this.#position += (elapsed * this.#speed * this.info.tickRate) / 1000;
    this.#show(false);
  }

  /**
   * A recording takes no commands.
   * @override
   * @returns {Promise<never>}
   */
  command() {
    return Promise.reject(new GridtickError("not_playing", "a replay takes no commands"));
  }

  /** @param {boolean} jump whether to start from a keyframe */
  #show(jump) {
    const file = this.#file;
    this.#showing = true;
    try {
      for (let shown = false; !shown; jump = true) {
        this.#position = Math.min(this.#position, file.lastTick);
        shown = this.#feed(Math.ceil(this.#position), jump);
      }
      // On this clock no snapshot is ever late, so the game draws exactly its delay behind the time given.
      super.update(this.#milliseconds(this.#position + NUDGE_TICKS) + this.stats.interpolationMs);
    } finally {
      this.#showing = false;
    }
  }

  /**
   * @param {number} target the tick to receive up to
   * @param {boolean} jump
   * @returns {boolean} false if the file had to be cut before it
   */
  #feed(target, jump) {
    const file = this.#file;
    let { tick } = this;
    try {
      if (jump) {
        const entry = file.entryBefore(target);
        tick = entry.tick;
        this.#play(tick, entry.messages, tick === target);
      }
      while (tick < target) {
        tick++;
        this.#play(tick, file.messagesOf(tick), !jump || tick === target);
      }
      return true;
    } catch (error) {
      if (!(error instanceof GridtickError)) throw error;
      file.cut(tick, error);
      return false;
    }
  }

  /** @type {(tick: number, messages: Iterable<Uint8Array>, withEvents: boolean) => void} */
  #play(tick, messages, withEvents) {
    for (const message of messages) {
      if (withEvents || message[0] !== EVENT) this.receive(message, this.#milliseconds(tick));
    }
    if (this.tick !== tick || this.tickRate !== this.info.tickRate)
      throw new GridtickError("replay_damaged", "the messages are not those of their tick");
  }

  /** @param {number} tick */
  #milliseconds(tick) {
    return ((tick - this.#file.firstTick) * 1000) / this.info.tickRate;
  }
}

/** @param {Response} response */
async function download(response) {
  const reader = response.body?.getReader();
  const chunks = [];
  let size = 0;
  while (reader) {
    const { value } = await reader.read();
    if (!value) break;
    size += value.length;
    if (size > MAX_DOWNLOAD) {
      await reader.cancel();
      throw new Error("it is over the limit of 1 GiB");
    }
    chunks.push(value);
  }
  const bytes = new Uint8Array(size);
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}
