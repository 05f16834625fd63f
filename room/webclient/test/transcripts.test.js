// Plays the transcripts that the Go client is held to as well. Their README explains the steps.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { connect } from "../src/index.js";
import { fakeClock } from "./fake-clock.js";

function readTranscripts() {
  const folder = new URL("transcripts/", import.meta.url);
  const transcripts = new Map();
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".txt"))) {
    let steps;
    for (const line of readFileSync(new URL(file, folder), "utf8").split(/\r?\n/)) {
      if (line.startsWith("= ")) {
        steps = [];
        transcripts.set(line.slice(2), steps);
      } else if (line && !line.startsWith("#")) {
        steps.push(line);
      }
    }
  }
  return transcripts;
}

/** Splits off the first word. */
function cut(text) {
  const [word, ...rest] = text.split(" ");
  return [word, rest.join(" ")];
}

const parse = (json) => (json ? JSON.parse(json) : undefined);

/** The client's surroundings, with a method for each kind of step. */
class Stage {
  #clock;
  #client;
  #call;
  #socket;
  #lastId;
  #down = new Set();
  #sockets = [];
  #dialled = [];
  #told = [];

  constructor(t) {
    this.#clock = fakeClock(t);
  }

  async play(name) {
    assert.ok(transcripts.has(name), `no transcript is called ${name}`);
    for (const step of transcripts.get(name)) {
      const [verb, rest] = cut(step);
      try {
        await this[verb](rest);
      } catch (error) {
        throw new Error(`${name}: ${step}: ${error.message}`, { cause: error });
      }
      await this.#clock.advance(0);
    }
  }

  expectNothingMore() {
    const sent = this.#sockets.flatMap((socket) => socket.sent);
    assert.deepEqual([this.#told, sent, this.#dialled.map(({ url }) => url)], [[], [], []]);
  }

  after(name) {
    return this.play(name);
  }

  do(rest) {
    const [method, json] = cut(rest);
    const call = { result: "pending" };
    this.#call = call;
    this.#start(method, parse(json)).then(
      (value) => Object.assign(call, { result: "ok", value }),
      (error) => Object.assign(call, { result: error.code }),
    );
  }

  result(code) {
    assert.equal(this.#call.result, code);
  }

  told(text) {
    assert.equal(this.#told.shift(), text);
  }

  has(rest) {
    const [name, json] = cut(rest);
    if (name !== "page") {
      assert.deepEqual(this.#client[name], parse(json));
      return;
    }
    const page = this.#call.value;
    const rooms = page.rooms.map(({ id, players, playing }) => ({ id, players, playing }));
    assert.deepEqual({ ...page, rooms }, parse(json));
  }

  async dials(rest) {
    const [node, token] = cut(rest);
    for (let waited = 0; waited < 3000 && this.#dialled.length === 0; waited += 50) {
      await this.#clock.advance(50);
    }
    this.#socket = this.#dialled.shift();
    assert.equal(this.#socket?.url, `ws://${node}/`);
    assert.deepEqual(this.#socket.protocols.slice(1), token ? [`gridtick.seat.${token}`] : []);
  }

  sends(rest) {
    const [type, json] = cut(rest);
    const message = this.#socket.sent.shift();
    assert.equal(message?.type, type);
    for (const [field, value] of Object.entries(parse(json) ?? {}))
      assert.deepEqual(message.data[field], value);
    this.#lastId = message.id;
  }

  gets(rest, id) {
    const [type, json] = cut(rest);
    this.raw(JSON.stringify({ type, id, data: parse(json) }));
  }

  answer(rest) {
    this.gets(rest, this.#lastId);
  }

  raw(data) {
    this.#socket.onmessage({ data });
  }

  close(rest) {
    const [code, reason] = cut(rest);
    this.#socket.onclose({ code: Number(code), reason });
  }

  silent() {
    this.#socket.silent = true;
  }

  down(node) {
    this.#down.add(`ws://${node}/`);
  }

  up(node) {
    this.#down.delete(`ws://${node}/`);
  }

  wait(seconds) {
    return this.#clock.advance(Number(seconds) * 1000);
  }

  #start(method, argument) {
    if (method === "connect") return this.#connect(argument);
    const receiver = method in this.#client ? this.#client : this.#client.room;
    return receiver[method](argument);
  }

  async #connect(options) {
    const open = (url, protocols) => this.#open(url, protocols);
    function WebSocket(url, protocols) {
      return open(url, protocols);
    }
    const tell = (...words) => this.#told.push(words.join(" ").trim());
    this.#client = await connect("ws://home/", { WebSocket, ...options });
    this.#client.on("connection", tell);
    this.#client.on("draining", () => tell("draining"));
    this.#client.on("room", (room) => {
      tell("room", room.id);
      room.on("moved", () => tell("moved", room.id));
      room.on("left", (reason) => tell("left", reason));
    });
  }

  #open(url, protocols) {
    const socket = { url, protocols, sent: [], close() {} };
    socket.send = (text) => {
      const message = JSON.parse(text);
      if (message.type !== "ping") socket.sent.push(message);
      else if (!socket.silent) this.#clock.soon(() => socket.onmessage({ data: '{"type":"pong"}' }));
    };
    this.#sockets.push(socket);
    if (this.#down.has(url)) this.#clock.soon(() => socket.onerror({}));
    else this.#dialled.push(socket);
    return socket;
  }
}

const transcripts = readTranscripts();
assert.ok(transcripts.size > 0, "no transcripts were found");

for (const name of transcripts.keys()) {
  test(name, async (t) => {
    const stage = new Stage(t);
    await stage.play(name);
    stage.expectNothingMore();
  });
}
