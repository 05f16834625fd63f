import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Lane } from "../src/connection/lane.js";
import * as wire from "../src/connection/lane-wire.js";
import { StallWatch } from "../src/connection/stall-watch.js";
import { fakeClock } from "./fake-clock.js";
import { seededRandom } from "./random.js";

const vectors = JSON.parse(readFileSync(new URL("vectors/lane.json", import.meta.url), "utf8"));
const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
const OFFER = fromHex(vectors.offer.hex);

test("the lane's messages are those that Go wrote", () => {
  for (const { hex, messages, ...numbers } of vectors.datagrams) {
    const datagram = { ...numbers, messages: messages.map(({ text, hex }) => text ?? fromHex(hex)) };
    assert.deepEqual(wire.decodeDatagram(fromHex(hex)), datagram);
    assert.deepEqual(wire.encodeDatagram(datagram), fromHex(hex));
  }
  for (const hex of vectors.malformed) assert.throws(() => wire.decodeDatagram(fromHex(hex)), hex);
  assert.deepEqual(wire.encodeSkip(vectors.skip.next), fromHex(vectors.skip.hex));
  assert.equal(wire.decodeSkip(fromHex(vectors.skip.hex)), vectors.skip.next);
  assert.deepEqual(wire.decodeOffer(OFFER), vectors.offer.value);
});

/** Joins two Lanes, which are alike once each has an offer. `network.delays()` says when a datagram's copies arrive. */
async function joined(t) {
  const clock = fakeClock(t);
  const network = { clock, sessions: [], delays: () => [50], onSocket: 0 };
  globalThis.WebTransport = class {
    ready = Promise.resolve();
    closed = new Promise(() => {});
    constructor(url, options) {
      const peer = network.sessions.length ^ 1;
      network.sessions.push(Object.assign(this, { url, options }));
      const write = (bytes) => {
        for (const delay of network.delays()) setTimeout(() => network.sessions[peer].arrive(bytes), delay);
      };
      const start = (controller) => Object.assign(this, { controller });
      this.datagrams = { readable: new ReadableStream({ start }), writable: new WritableStream({ write }) };
    }
    arrive(bytes) {
      if (!this.ended) this.controller.enqueue(bytes);
    }
    close() {
      if (!this.ended) this.controller.close();
      this.ended = true;
    }
  };
  t.after(() => delete globalThis.WebTransport);
  const ends = [0, 1].map((i) => {
    const end = { sent: [], got: [], sentAt: [], slowest: 0 };
    end.lane = new Lane("wss://[::1]:8443/ws", {
      send(message) {
        network.onSocket++;
        setTimeout(() => ends[i ^ 1].lane.receive(message), 50);
      },
      deliver(message) {
        end.slowest = Math.max(end.slowest, clock.now - ends[i ^ 1].sentAt[end.got.length]);
        end.got.push(message);
      },
      fail: () => Object.assign(end, { failed: true }),
    });
    end.lane.receive(OFFER);
    return end;
  });
  network.play = async (ticks, make = (number) => Uint8Array.of(1, number)) => {
    for (let i = 0; i < ticks; i++) {
      for (const end of ends) {
        end.sent.push(make(end.sent.length));
        end.sentAt.push(clock.now);
        end.lane.send(end.sent.at(-1));
      }
      await clock.advance(30);
    }
  };
  network.check = async () => {
    await clock.advance(1000);
    assert.deepEqual(ends[0].got, ends[1].sent);
    assert.deepEqual(ends[1].got, ends[0].sent);
  };
  await network.play(15);
  assert.ok(ends.every(({ lane }) => lane.open));
  return { network, ends };
}

test("a lane goes to the WebSocket's host, with the ticket and the certificate's hash", async (t) => {
  const { network } = await joined(t);
  const [{ url, options }] = network.sessions;
  assert.equal(url, "https://[::1]:4433/?ticket=TICKET");
  const hash = { algorithm: "sha-256", value: new Uint8Array(32).fill(0xfb) };
  assert.deepEqual(options.serverCertificateHashes, [hash]);
});

test("a lost datagram costs one tick, and nothing on the WebSocket", async (t) => {
  const { network, ends } = await joined(t);
  network.onSocket = 0;
  network.delays = () => [];
  await network.play(1);
  network.delays = () => [50];
  await network.play(35);
  await network.check();
  assert.equal(ends[0].slowest, 80);
  assert.equal(network.onSocket, 0);
  assert.equal(Math.round(100 * ends[0].lane.loss), 2);
});

for (const seed of [1, 2, 3, 4]) {
  test(`messages arrive once and in order through loss, duplication and reordering, seed ${seed}`, async (t) => {
    const { network } = await joined(t);
    const random = seededRandom(seed);
    const copies = () => [0, 0, 1, 1, 2][Math.floor(5 * random())];
    network.delays = () => Array.from({ length: copies() }, () => 50 + 100 * seed * random());
    await network.play(150, (number) => {
      const size = [2, 2, 30, 600, 1119, 1120][Math.floor(6 * random())];
      return random() < 0.1 ? `é${number}`.padEnd(size) : new Uint8Array(size).fill(number % 32);
    });
    await network.check();
  });
}

test("a lane that goes silent holds nothing up for half a second, and is closed", async (t) => {
  const { network, ends } = await joined(t);
  network.delays = () => [];
  await network.play(200);
  await network.check();
  assert.ok(ends[0].slowest < 400, `a message took ${ends[0].slowest} ms`);
  assert.ok(network.sessions.every(({ ended }) => ended));
});

test("a malformed datagram ends only the lane, and a wrong skip the connection", async (t) => {
  const { network, ends } = await joined(t);
  network.sessions[0].arrive(fromHex(vectors.malformed.at(-1)));
  await network.play(30);
  await network.check();
  assert.deepEqual([ends[0].lane.open, ends[0].failed], [false, undefined]);
  ends[0].lane.receive(wire.encodeSkip(1000));
  assert.ok(ends[0].failed);
});

test("a browser asks only if it has WebTransport, and less and less often while that fails", async (t) => {
  const clock = fakeClock(t);
  const askedAt = [];
  const send = () => {
    askedAt.push(clock.now / 1000);
    setTimeout(() => lane.receive(OFFER), 0);
  };
  const lane = new Lane("ws://game.test/", { send, deliver() {} });
  lane.receive(Uint8Array.of(wire.AVAILABLE, 1));
  assert.equal(lane.available, typeof WebTransport === "function");
  globalThis.WebTransport = class {
    closed = Promise.reject(new Error("blocked"));
    ready = this.closed;
    close() {}
  };
  t.after(() => delete globalThis.WebTransport);
  for (let second = 0; second < 80; second++) {
    lane.receive(Uint8Array.of(wire.AVAILABLE, 1));
    await clock.advance(1000);
  }
  assert.deepEqual(askedAt, [1, 11, 31, 71]);
});

test("a stall either way asks for a lane, and a long frame or a steady link does not", (t) => {
  const clock = fakeClock(t);
  const asks = (trouble) => {
    const listeners = {};
    const game = {
      tickRate: 25,
      stats: { pendingInputs: 3 },
      on: (name, f) => Object.assign(listeners, { [name]: f }),
    };
    const lane = { available: true, asked: false, ask: () => Object.assign(lane, { asked: true }) };
    const watch = new StallWatch(() => lane, game);
    let tick = 0;
    for (let i = 0; i < 100; i++) {
      const during = i >= 50 && i < 54 ? trouble : "";
      clock.now += 40;
      if (during !== "frames") {
        game.stats.pendingInputs++;
        watch.frame();
      }
      while (tick <= i && during !== "snapshots" && during !== "frames") {
        if (during !== "inputs" && game.stats.pendingInputs > 0) game.stats.pendingInputs--;
        listeners.snapshot(++tick);
      }
    }
    return lane.asked;
  };
  assert.deepEqual(["", "frames", "snapshots", "inputs"].map(asks), [false, false, true, true]);
});
