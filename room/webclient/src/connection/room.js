import { Emitter, reportUncaught } from "../emitter.js";
import { GridtickError } from "../errors.js";
import { Game } from "../game/game.js";
import { StallWatch } from "./stall-watch.js";

/** @import { GameEvents } from "../game/game.js" */

const MAX_EARLY_CHAT = 64;

/**
 * @typedef {object} Member
 * @property {string} id
 * @property {string} name typed by a user: show it as text, never as HTML
 * @property {boolean} ready
 * @property {boolean} connected false while the seat waits for its owner to resume
 * @property {boolean} spectator
 * @property {true} [bot] set if the server plays it
 */

/**
 * @typedef {object} RoomEvents
 * @property {() => void} change the members, host, phase or properties changed
 * @property {() => void} moved the server moved this client to another room, which this object describes from now on
 * @property {(member: Member) => void} memberJoined
 * @property {(member: Member, reason: string) => void} memberLeft
 * @property {(message: {playerId: string, name: string, text: string}) => void} chat the last 64 wait for the first listener
 * @property {(result: any) => void} end the game ended; the room goes back to waiting, for a rematch
 * @property {(reason: string) => void} left this client is out of the room: `left`, `kicked`, `shutdown`, `connection_lost`, ...
 */

/**
 * How a Client and its Room reach each other. The Room fills in the two receivers.
 * @typedef {object} RoomPort
 * @property {import("./session.js").Session} session
 * @property {(error: GridtickError) => void} fail ends the connection
 * @property {(type: string, data: any) => void} [text]
 * @property {(bytes: Uint8Array) => void} [binary]
 */

/**
 * A seat in a room, and the {@link Game} played there. The same object lasts through resumes,
 * rematches and transfers, with its listeners and its predictor. Get one from a Client.
 */
export class Room extends Game {
  /** What others pass to `join`. */
  id = "";
  kind = "";
  /** @type {"waiting" | "playing" | "left"} */
  phase = "waiting";
  /** This client's own member id. */
  playerId = "";
  hostId = "";
  private = false;
  maxPlayers = 0;
  /** @type {Record<string, string>} */
  properties = {};
  /** Players and spectators in join order. @type {Member[]} */
  members = [];
  /** The result of the last game that ended here. @type {any} */
  result = null;

  #session;
  #lastChat = 0;
  #lastEnded = 0;
  /** Lines that came before anyone could listen; null once they are delivered. @type {object[] | null} */
  #earlyChat = [];
  #events = new Emitter();
  #stalls = new StallWatch(() => this.#session.lane, this);

  /** @param {RoomPort} port */
  constructor(port) {
    super((bytes) => port.session.send(bytes));
    this.#session = port.session;
    port.text = (type, data) => this.#receiveText(type, data);
    port.binary = (bytes) => {
      try {
        this.receive(bytes, performance.now());
      } catch (error) {
        // Every later delta would build on a malformed message. Anything else came from the game's step.
        if (error instanceof GridtickError) port.fail(error);
        else reportUncaught(error);
      }
    };
  }

  /** @override */
  get stats() {
    const { open = false, loss = 0 } = this.#session.lane ?? {};
    return { ...super.stats, lane: open, lossPercent: 100 * loss };
  }

  /**
   * @param {number} [now]
   * @override
   */
  update(now) {
    super.update(now);
    this.#stalls.frame();
  }

  get isHost() {
    return this.hostId === this.playerId;
  }

  /** @override */
  get spectator() {
    return this.member(this.playerId)?.spectator ?? false;
  }

  /** Events of this room that a resume could not bring, because more had waited than the server keeps. */
  get lostEvents() {
    return this.stats.lostEvents;
  }

  /** @param {string} id */
  member(id) {
    return this.members.find((member) => member.id === id);
  }

  /**
   * @template {keyof (RoomEvents & GameEvents)} Name
   * @param {Name} name
   * @param {(RoomEvents & GameEvents)[Name]} listener
   * @returns {() => void} removes the listener
   * @override
   */
  on(name, listener) {
    if (name === "chat") {
      queueMicrotask(() => {
        const early = this.#earlyChat ?? [];
        this.#earlyChat = null;
        for (const line of early) this.#events.emit("chat", line);
      });
    }
    const removers = [this.#events.on(name, listener), super.on(/** @type {any} */ (name), listener)];
    return () => {
      for (const remove of removers) remove();
    };
  }

  /** @param {boolean} [ready] default: the opposite of now */
  ready(ready) {
    return this.#request("ready", { ready });
  }

  /** Makes a spectator a player, if a seat is free and the game is waiting or takes late joiners. */
  takeSeat() {
    return this.#request("take_seat");
  }

  /** Starts the game or a rematch. For the host, once every player is ready. */
  start() {
    return this.#request("start_game");
  }

  /** @param {string} playerId the member to remove; for the host */
  kick(playerId) {
    return this.#request("kick", { playerId });
  }

  /** @param {string} text */
  chat(text) {
    return this.#request("chat", { text });
  }

  /** @param {Record<string, string>} properties for the host, while the room is waiting */
  setProperties(properties) {
    return this.#request("set_properties", { properties });
  }

  /** Gives up the seat. It never fails, and the client can then enter another room. */
  async leave() {
    if (this.phase !== "left") await this.#session.leave();
  }

  /**
   * @param {string} type
   * @param {object} [data]
   */
  async #request(type, data) {
    // The connection may be in another room by now.
    if (this.phase === "left") throw new GridtickError("not_in_room");
    await this.#session.request(type, data);
  }

  /**
   * @param {string} type
   * @param {any} data
   */
  #receiveText(type, data) {
    switch (type) {
      case "room_state":
        return this.#setState(data);
      case "member":
        return this.#setMember(data);
      case "member_left":
        return this.#removeMember(data);
      case "chat":
        return this.#receiveChat(data);
      case "interrupted":
        return this.stop("connection_lost");
      case "game_ended":
        return this.#receiveEnd(data);
      case "left":
        return this.#exit(data.reason);
    }
  }

  /** @param {any} ended */
  #receiveEnd({ result, number }) {
    this.result = result ?? null;
    if (number <= this.#lastEnded) return; // a resume repeats the last one
    this.#lastEnded = number;
    this.phase = "waiting";
    this.stop("game_ended");
    this.#events.emit("end", this.result);
  }

  /** @param {string} reason */
  #exit(reason) {
    this.phase = "left";
    this.stop("not_in_room");
    this.#session.expectTraffic(false);
    this.#events.emit("left", reason);
  }

  /** @param {any} chat */
  #receiveChat({ playerId, name, text, number }) {
    if (number <= this.#lastChat) return; // a resume repeats lines
    this.#lastChat = number;
    const line = { playerId, name, text };
    if (this.#earlyChat) this.#earlyChat = [...this.#earlyChat, line].slice(-MAX_EARLY_CHAT);
    else this.#events.emit("chat", line);
  }

  /** @param {any} state */
  #setState(state) {
    const moved = this.id !== "" && (this.id !== state.roomId || this.playerId !== state.playerId);
    if (moved) this.stop("transferred");
    if (!this.id) this.#lastEnded = state.lastEnded ?? 0;
    this.id = state.roomId;
    this.kind = state.kind ?? "";
    this.phase = state.phase;
    this.playerId = state.playerId;
    this.hostId = state.hostId;
    this.private = Boolean(state.private);
    this.maxPlayers = state.maxPlayers;
    this.properties = state.properties ?? {};
    this.#session.expectTraffic(this.phase === "playing");
    if (moved) {
      // Nobody has joined or left: these are another room's members.
      this.members = (state.players ?? []).map(readMember);
      this.#events.emit("moved");
    }
    this.#setMembers(state.players ?? []);
  }

  /** @param {Member} member */
  #setMember(member) {
    const members = this.members.map((old) => (old.id === member.id ? member : old));
    if (!this.member(member.id)) members.push(member);
    this.#setMembers(members);
  }

  /** @param {{id: string, reason: string}} left */
  #removeMember({ id, reason }) {
    const members = this.members.filter((member) => member.id !== id);
    this.#setMembers(members, reason);
  }

  /**
   * @param {Member[]} members
   * @param {string} [reason] why those who are missing left; unknown if it happened while the link was down
   */
  #setMembers(members, reason = "left") {
    const before = new Map(this.members.map((member) => [member.id, member]));
    this.members = members.map(readMember);
    for (const member of this.members) {
      if (before.has(member.id)) before.delete(member.id);
      else this.#events.emit("memberJoined", member);
    }
    for (const member of before.values()) this.#events.emit("memberLeft", member, reason);
    this.#events.emit("change");
  }
}

/**
 * @param {Member} member
 * @returns {Member}
 */
function readMember(member) {
  return {
    id: member.id,
    name: member.name,
    ready: Boolean(member.ready),
    connected: Boolean(member.connected),
    spectator: Boolean(member.spectator),
    ...(member.bot && { bot: true }),
  };
}
