import { connect } from "../src/index.js";
import { fakeClock } from "./fake-clock.js";

export const HOME = "ws://home.test/ws";
export const OWNER = "ws://owner.test/ws";
export const ANN = { id: "p1", name: "Ann", ready: false, connected: true, spectator: false };
export const BOB = { ...ANN, id: "p2", name: "Bob" };

/** A scripted lobby behind a fake WebSocket. Tests replace entries of `answers`. */
export function fakeLobby(t) {
  const clock = fakeClock(t);
  const stored = new Map();
  let tokens = 0;
  const lobby = {
    clock,
    stored,
    sockets: [],
    down: new Set(),
    state: {
      roomId: "ROOM0001",
      hostId: "p1",
      playerId: "p1",
      kind: "duel",
      phase: "waiting",
      players: [ANN],
    },
    get last() {
      return lobby.sockets.at(-1);
    },
    seat(socket, { id }) {
      socket.say("seat", { token: `token${++tokens}`, resumeSeconds: 20 });
      socket.say("room_state", lobby.state);
      socket.say("ok", undefined, id);
    },
    refuse: (code) => (socket, request) =>
      socket.say("error", { code, message: `refused: ${code}` }, request.id),
    redirect: (url) => (socket, request) => socket.say("redirect", { url, token: "ticket" }, request.id),
    connect: (options) => connect(HOME, { WebSocket: FakeSocket, storage, browserKey: "", ...options }),
    async play(phase = "playing") {
      lobby.state.phase = phase;
      const client = await lobby.connect();
      const room = await client.quickMatch();
      const log = [];
      client.on("connection", (state, reason) => log.push(`${state} ${reason}`.trim()));
      room.on("left", (reason) => log.push(`left ${reason}`));
      return { client, room, log };
    },
  };
  lobby.answers = {
    create_room: lobby.seat,
    join_room: lobby.seat,
    quick_match: lobby.seat,
    resume: lobby.seat,
    ping: (socket) => socket.say("pong"),
    leave_room(socket, { id }) {
      socket.say("left", { reason: "left" });
      socket.say("ok", undefined, id);
    },
  };
  const storage = {
    getItem: (key) => stored.get(key) ?? null,
    setItem: (key, value) => stored.set(key, value),
    removeItem: (key) => stored.delete(key),
  };

  lobby.storage = storage;

  class FakeSocket {
    sent = [];
    binary = [];
    silent = false;
    openedAt = clock.now;

    constructor(url, protocols) {
      Object.assign(this, { url, protocols });
      lobby.sockets.push(this);
      if (lobby.down.has(url)) clock.soon(() => this.onerror({}));
      else if (lobby.closeWith) this.drop(lobby.closeWith);
      else if (!lobby.mute) this.say("hello", { kinds: [{ name: "duel", maxPlayers: 2 }] });
    }

    send(payload) {
      if (payload instanceof Uint8Array) {
        this.binary.push(payload);
        return;
      }
      const request = JSON.parse(payload);
      this.sent.push(request);
      const answer = lobby.answers[request.type] ?? (() => this.say("ok", undefined, request.id));
      if (!this.silent) answer(this, request);
    }

    close(_code, reason) {
      this.closedWith = reason;
    }

    say(type, data, id) {
      this.deliver(JSON.stringify({ type, id, data }));
    }

    deliver(data) {
      clock.soon(() => this.onmessage({ data }));
    }

    drop(reason = "", code = reason ? 1000 : 1006) {
      clock.soon(() => this.onclose({ code, reason }));
    }

    requests() {
      return this.sent
        .filter(({ type }) => type !== "ping")
        .map(({ type, data }) => (data ? [type, data] : [type]));
    }
  }
  return lobby;
}
