import { Emitter } from "../emitter.js";
import { GridtickError } from "../errors.js";
import { Room } from "./room.js";
import { Session } from "./session.js";

/** @import { RoomPort } from "./room.js" */

/**
 * @typedef {object} ConnectOptions
 * @property {string | (() => string | Promise<string>)} [token] for the server's auth hook; a function is asked again at each reconnection
 * @property {import("./socket.js").WebSocketConstructor} [WebSocket] default: the global one, which Node has from version 22
 * @property {import("./seat-store.js").SeatStorage | null} [storage] carries the seat over a reload; default: sessionStorage; null for none
 * @property {number} [retrySeconds] how long to keep reconnecting, and at least as long as a seat is held; default 60
 */

/** @typedef {"connected" | "reconnecting" | "closed"} ConnectionState */

/**
 * A kind of game that the server offers.
 * @typedef {object} Kind
 * @property {string} name
 * @property {number} maxPlayers
 * @property {Record<string, string[]>} choices the values that each room property may take
 */

/**
 * @typedef {object} RoomListing
 * @property {string} roomId
 * @property {string} hostName
 * @property {number} playerCount
 * @property {number} maxPlayers
 * @property {string} kind
 * @property {"waiting" | "playing"} phase
 * @property {Record<string, string>} properties
 * @property {boolean} joinable
 */

/**
 * @typedef {object} MatchOptions
 * @property {string} [name] the player's name; default: the server picks one
 * @property {string} [kind] default: the server's first
 * @property {Record<string, string>} [properties] such as the mode or the map
 */

/**
 * @typedef {object} ClientEvents
 * @property {(state: ConnectionState, reason: string) => void} connection the state changed
 * @property {(rooms: RoomListing[], total: number) => void} rooms a list arrived, as one does every 2 s outside a room
 * @property {(error: GridtickError) => void} error the server refused something that was not a request, or sent something malformed
 */

/**
 * Connects to a lobby. After a page reload it also resumes the seat: see {@link Client.room}.
 * @param {string | URL} url absolute, or relative to the page
 * @param {ConnectOptions} [options]
 * @returns {Promise<Client>} rejects with the code `unreachable` or the server's reason, such as `unauthorized`
 */
export function connect(url, options = {}) {
  return Client.connect(url, options);
}

/**
 * A connection to a lobby, in at most one room at a time. It reconnects and resumes by itself.
 * Every request rejects with a {@link GridtickError}.
 */
export class Client {
  /** The kinds of game on the server. @type {Kind[]} */
  kinds = [];
  /** The latest room list: at most 100, joinable ones first. @type {RoomListing[]} */
  rooms = [];
  /** The room this client is in. It is set from the start if a reload resumed a seat. @type {Room | null} */
  room = null;

  #events = new Emitter();
  #session;
  /** @type {RoomPort | null} */
  #port = null;
  /** @type {Room | null} */
  #restored = null;
  #entering = false;

  /**
   * @private
   * @param {string | URL} url
   * @param {ConnectOptions} options
   */
  constructor(url, options) {
    this.#session = new Session(url, options, {
      text: (type, data) => this.#receive(type, data),
      binary: (bytes) => this.#port?.binary?.(bytes),
      state: (state, reason) => {
        if (state === "reconnecting") this.#port?.text?.("interrupted", { reason });
        this.#events.emit("connection", state, reason);
      },
    });
  }

  /**
   * The same as {@link connect}.
   * @param {string | URL} url
   * @param {ConnectOptions} options
   */
  static async connect(url, options) {
    const client = new Client(url, options);
    await client.#session.open();
    client.#restored = client.room;
    return client;
  }

  /** @returns {ConnectionState} "closed" is final */
  get connection() {
    return this.#session.state;
  }

  /**
   * @template {keyof ClientEvents} Name
   * @param {Name} name
   * @param {ClientEvents[Name]} listener
   * @returns {() => void} removes the listener
   */
  on(name, listener) {
    return this.#events.on(name, listener);
  }

  /** Fetches the public rooms. */
  async list() {
    await this.#session.request("room_list");
    return this.rooms;
  }

  /**
   * Makes a room, with this player as its host. A private room is not listed.
   * @param {MatchOptions & {private?: boolean}} [options]
   */
  create({ name, kind, properties, private: hidden } = {}) {
    return this.#enter("create_room", { playerName: name, kind, properties, private: hidden }, () => false);
  }

  /**
   * @param {string} roomId
   * @param {{name?: string}} [options]
   */
  join(roomId, { name } = {}) {
    return this.#enter(
      "join_room",
      { roomId, playerName: name },
      (room) => hasId(room, roomId) && !room.spectator,
    );
  }

  /**
   * Watches a room without taking a player's place.
   * @param {string} roomId
   * @param {{name?: string}} [options]
   */
  spectate(roomId, { name } = {}) {
    const request = { roomId, playerName: name, spectator: true };
    return this.#enter("join_room", request, (room) => hasId(room, roomId) && room.spectator);
  }

  /**
   * Joins a room that has these properties and a free place, or makes one.
   * @param {MatchOptions} [options]
   */
  quickMatch({ name, kind, properties } = {}) {
    const fits = (/** @type {Room} */ room) =>
      !room.spectator &&
      (!kind || room.kind === kind) &&
      Object.entries(properties ?? {}).every(([key, value]) => room.properties[key] === value);
    return this.#enter("quick_match", { playerName: name, kind, properties }, fits);
  }

  /** Leaves the room and ends the connection for good. */
  close() {
    this.#session.close("left");
  }

  /**
   * A reloaded page repeats its first request. If the resumed room answers it, that room
   * is the result; if not, the user wants to be elsewhere.
   * @param {string} type
   * @param {object} data
   * @param {(room: Room) => boolean} fits
   * @returns {Promise<Room>}
   */
  async #enter(type, data, fits) {
    // A redirect leaves a gap in which the server could not refuse a second request.
    if (this.#entering) throw new GridtickError("already_in_room", "already entering a room");
    const restored = this.#restored === this.room ? this.room : null;
    this.#restored = null;
    if (restored && fits(restored)) return restored;
    this.#entering = true;
    try {
      if (restored) await restored.leave();
      await this.#session.request(type, data);
    } finally {
      this.#entering = false;
    }
    if (!this.room) throw new GridtickError("not_in_room", "the room closed while it was being entered");
    return this.room;
  }

  /**
   * @param {string} type
   * @param {any} data
   */
  #receive(type, data) {
    if (type === "room_state" && !this.room) {
      this.#port = {
        session: this.#session,
        fail: (error) => {
          this.#events.emit("error", error);
          this.#session.close(error.code);
        },
      };
      this.room = new Room(this.#port);
    }
    const port = this.#port;
    if (type === "hello") {
      this.kinds = (data.kinds ?? []).map((/** @type {Kind} */ kind) => ({
        ...kind,
        choices: kind.choices ?? {},
      }));
    } else if (type === "room_list") {
      this.rooms = (data.rooms ?? []).map((/** @type {RoomListing} */ room) => ({
        ...room,
        properties: room.properties ?? {},
      }));
      this.#events.emit("rooms", this.rooms, data.total ?? this.rooms.length);
    } else if (type === "error") {
      this.#events.emit("error", new GridtickError(String(data.code), data.message));
    } else {
      if (type === "left") this.room = this.#port = null;
      port?.text?.(type, data);
    }
  }
}

/**
 * @param {Room} room
 * @param {string} typed
 */
function hasId(room, typed) {
  return room.id.toUpperCase() === typed.trim().toUpperCase();
}
