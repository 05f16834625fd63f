/** @import { Game } from "../game/game.js" */
/** @import { Lane } from "./lane.js" */

// room/client/stall.go is the Go twin of this file, and explains these.
const STALL_MS = 80;
const STALL_TICKS = 2.4;
const DOUBT_MS = 500;
const SMOOTHING = 20;

/** Asks for a lane when a game's snapshots or acknowledgements are held up, as after a lost TCP packet. */
export class StallWatch {
  #currentLane;
  #game;
  #hadLane = false;
  #frameAt = -Infinity;
  #doubtUntil = 0;
  /** The mean of a snapshot's arrival minus its tick's time. */
  #usualArrival = NaN;
  #pendingInputs = 0;
  /** Of the last snapshot that acknowledged an input. */
  #ackedTick = Infinity;

  /**
   * @param {() => Lane | undefined} currentLane
   * @param {Game} game
   */
  constructor(currentLane, game) {
    this.#currentLane = currentLane;
    this.#game = game;
    game.on("start", () => this.#start());
    game.on("snapshot", (tick) => this.#snapshot(tick));
  }

  frame() {
    if (!this.#currentLane()?.available) return;
    const now = performance.now();
    if (now - this.#frameAt > this.#stallMs) this.#doubtUntil = now + DOUBT_MS;
    this.#frameAt = now;
    this.#pendingInputs = this.#game.stats.pendingInputs;
  }

  get #stallMs() {
    return Math.max(STALL_MS, (STALL_TICKS * 1000) / this.#game.tickRate);
  }

  #start() {
    this.#frameAt = -Infinity;
    this.#usualArrival = NaN;
    this.#pendingInputs = 0;
    this.#ackedTick = Infinity;
    if (this.#hadLane) this.#currentLane()?.ask(); // after a resume or a move, the link is likely no better
  }

  /** @param {number} tick */
  #snapshot(tick) {
    const lane = this.#currentLane();
    if (!lane?.available) return;
    this.#hadLane = lane.open;
    const now = performance.now();
    const tickMs = 1000 / this.#game.tickRate;

    const arrival = now - tick * tickMs;
    if (Number.isNaN(this.#usualArrival)) this.#usualArrival = arrival;
    const late = arrival - this.#usualArrival;
    this.#usualArrival += late / SMOOTHING;

    const { pendingInputs } = this.#game.stats;
    if (pendingInputs < this.#pendingInputs) this.#ackedTick = tick;
    this.#pendingInputs = pendingInputs;
    const starved = (tick - this.#ackedTick) * tickMs;

    const steady = now >= this.#doubtUntil && now - this.#frameAt <= this.#stallMs;
    if (steady && Math.max(late, starved) > this.#stallMs) lane.ask();
  }
}
