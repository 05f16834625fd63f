// Plays Games against the real Go server in simulated time. The network and the screens are simulated here.

import assert from "node:assert/strict";
import { Game } from "../src/index.js";
import { startGoServer, step } from "./go-server.js";
import { seededRandom } from "./random.js";

export const TICK_MS = 1000 / 30;

/** A round trip of 200 ms, and up to 50 ms more in each direction. */
export const BAD_LINK = { latency: 100, jitter: 50 };

/** One direction of a connection. As in TCP, no message overtakes another. */
class Link {
  stalledUntil = 0;
  #queue = [];

  constructor(latency, jitter, seed) {
    const random = seededRandom(seed);
    this.delay = () => latency + jitter * random();
  }

  send(now, message) {
    this.#queue.push({ at: Math.max(now + this.delay(), this.#queue.at(-1)?.at ?? 0), message });
  }

  get nextArrival() {
    return Math.max(this.#queue[0]?.at ?? Infinity, this.stalledUntil);
  }

  take() {
    return this.#queue.shift().message;
  }
}

class Player {
  /** What the keys say. */
  input = {};
  hidden = false;
  inputsMade = 0;
  /** Called after each frame with the entities. */
  onFrame = () => {};
  #nextFrame;

  constructor(now, seed, { latency = 0, jitter = 0, fps = 144, clockSpeed = 1, predict = true, request }) {
    this.now = this.#nextFrame = now;
    this.frameMs = 1000 / fps;
    this.clockSpeed = clockSpeed;
    this.up = new Link(latency, jitter, seed);
    this.down = new Link(latency, jitter, seed + 7919);
    this.game = new Game((data) => this.up.send(this.now, { text: false, data }));
    const input = () => {
      this.inputsMade++;
      return this.input;
    };
    this.game.predict({ input, step: predict ? step : undefined });
    this.up.send(now, { text: true, data: JSON.stringify({ type: "quick_match", data: request }) });
  }

  runUntil(end) {
    for (;;) {
      const next = Math.min(this.down.nextArrival, this.#nextFrame);
      if (next >= end) break;
      this.now = next;
      if (next === this.#nextFrame) this.#frame();
      else this.#receive(this.down.take());
    }
    this.now = end;
  }

  #frame() {
    this.#nextFrame += this.frameMs;
    if (!this.hidden) this.onFrame(this.game.entities(this.now * this.clockSpeed));
  }

  #receive({ text, data }) {
    const bytes = Buffer.from(data, "base64");
    if (text) assert.notEqual(JSON.parse(bytes).type, "error", `${bytes}`);
    else this.game.receive(bytes, this.now * this.clockSpeed);
  }
}

export function simulate(t) {
  const server = startGoServer(t, "TestLockStep");
  const players = [];
  let now = 0;

  async function tick() {
    now += TICK_MS;
    const arrived = [];
    for (const [client, player] of players.entries()) {
      player.runUntil(now);
      while (player.up.nextArrival <= now) {
        const { text, data } = player.up.take();
        arrived.push({ client, text, data: Buffer.from(data).toString("base64") });
      }
    }
    server.write(JSON.stringify(arrived));
    const line = await server.read();
    assert.match(line, /^\[/, "the server failed");
    for (const frame of JSON.parse(line)) players[frame.client].down.send(now, frame);
  }

  async function run(ticks, beforeEach = () => {}) {
    for (let i = 0; i < ticks; i++) {
      beforeEach(i);
      await tick();
    }
  }

  return {
    run,
    /** Adds a player, and gives its clocks two seconds to settle. */
    async join(options = {}) {
      const player = new Player(now, players.length + 1, options);
      players.push(player);
      await run(60);
      assert.ok(player.game.me, "the player is in the game");
      return player;
    },
    /** Runs until the promise settles, and a second longer, so that its effects are on every screen. */
    async settle(promise) {
      promise.catch(() => {});
      await run(45);
      return Promise.race([promise, Promise.reject(new Error("no answer after 45 ticks"))]);
    },
  };
}

/** Collects `read(entity)` for one entity on every frame from now on. */
export function trace(player, id, read = ({ state }) => state.x) {
  const values = [];
  player.onFrame = () => {
    const entity = player.game.entity(id);
    if (entity) values.push(read(entity));
  };
  return values;
}

export const differences = (values) => values.slice(1).map((value, i) => value - values[i]);
