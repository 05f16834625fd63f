import { Emitter } from "../emitter.js";
import { GridtickError } from "../errors.js";
import { connectAsGuest } from "./guest.js";
import { Room } from "./room.js";
import { browserKey } from "./seat-store.js";
import { Session } from "./session.js";

/** @import { RoomPort } from "./room.js" */

/**
 * @typedef {object} ConnectOptions
 * @property {string | (() => string | Promise<string>)} [token] for the server's auth hook; a function is asked again at each reconnection
 * @property {boolean | string} [guest] gets a guest token and keeps it, in `storage` or else in a page's localStorage. A string is where to ask, relative to the lobby's URL; true is "guest"
 * @property {import("./socket.js").WebSocketConstructor} [WebSocket] default: the global one, which Node has from version 22
 * @property {import("./seat-store.js").SeatStorage | null} [storage] carries the seat over a reload; default: a page's sessionStorage; null for none
 * @property {number} [retryForSeconds] how long to keep reconnecting; negative for never; default: 60, or the room's resume window if that is longer
 * @property {number} [retrySeconds] the same, but never shorter than the resume window
 * @property {string} [browserKey] a room keeps this key out after a kick; default: a random one in a page's localStorage, unless `storage` is null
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
 * @property {string} id
 * @property {string} hostName
 * @property {number} players people only
 * @property {number} [bots] in seats that people can take; left out if there are none
 * @property {number} maxPlayers
 * @property {string} kind
 * @property {boolean} playing
 * @property {Record<string, string>} properties
 * @property {boolean} joinable
 * @property {string} roomId the same as `id`
 * @property {number} playerCount the same as `players`
 * @property {"waiting" | "playing"} phase the same as `playing`, in words
 */

/**
 * Which public rooms to find. What is left out matches every room.
 * @typedef {object} Query
 * @property {string} [kind]
 * @property {Record<string, string>} [properties]
 * @property {number} [freeSeats] only rooms that this many players can join
 * @property {number} [limit] rooms on a page; default and at most 100
 * @property {string} [after] the `next` of the previous page
 */

/**
 * @typedef {object} Page
 * @property {RoomListing[]} rooms
 * @property {number} total how many rooms match, on all pages
 * @property {string} next the `after` of the next page; empty on the last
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
 * @property {(room: Room) => void} room the client entered a room
 * @property {() => void} outdated the client has reconnected, and the server runs another build than before
 * @property {() => void} draining the server has begun to shut down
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
  /** Why the last seat ended, also if a reload found it gone. Empty in a room, and before the first. */
  leftReason = "";
  /** Whether the server is shutting down: running games go on for a while, and no others start. */
  draining = false;
  /** Whether the server has changed to another build since the client connected. A page should then reload. */
  outdated = false;
  /** @type {string | undefined} The server's build at the first greeting. */
  #build;

  #events = new Emitter();
  #session;
  #options;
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
    this.#options = options;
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
   * @returns {Promise<Client>}
   */
  static async connect(url, options) {
    if (options.guest) {
      return connectAsGuest(url, options, (token) =>
        Client.connect(url, { ...options, guest: false, token }),
      );
    }
    const client = new Client(url, options);
    await client.#session.open();
    client.#restored = client.room;
    return client;
  }

  /** @returns {ConnectionState} "closed" is final */
  get connection() {
    return this.#session.state;
  }

  /** False while the client is reconnecting, and once it has closed. */
  get connected() {
    return this.connection === "connected";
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
   * Fetches one page of the public rooms that match.
   * @param {Query} [query]
   * @returns {Promise<Page>}
   */
  async find({ kind, properties, freeSeats, limit, after } = {}) {
    const page = await this.#session.request("room_list", {
      query: { kind, properties, freeSeats, limit, after },
    });
    if (page.total === undefined)
      throw new GridtickError("unknown_type", "this server is too old to filter rooms");
    return { rooms: (page.rooms ?? []).map(readListing), total: page.total, next: page.next ?? "" };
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
      await this.#session.request(type, { ...data, browserKey: this.#browserKey() || undefined });
    } finally {
      this.#entering = false;
    }
    if (!this.room) throw new GridtickError("not_in_room", "the room closed while it was being entered");
    return this.room;
  }

  #browserKey() {
    const { browserKey: given, storage } = this.#options;
    return given ?? (storage === null ? "" : browserKey());
  }

  /**
   * Only a reconnection counts: a cluster may redirect between builds, and no reload would end that.
   * @param {string} build
   */
  #noteBuild(build) {
    this.#build ??= build;
    if (this.outdated || this.connection !== "reconnecting" || build === this.#build) return;
    this.outdated = true;
    this.#events.emit("outdated");
  }

  /**
   * @param {string} type
   * @param {any} data
   */
  #receive(type, data) {
    switch (type) {
      case "hello":
        this.kinds = (data.kinds ?? []).map(readKind);
        this.draining = false;
        return this.#noteBuild(data.build ?? "");
      case "draining":
        this.draining = true;
        return this.#events.emit("draining");
      case "room_list":
        this.rooms = (data.rooms ?? []).map(readListing);
        return this.#events.emit("rooms", this.rooms, data.total ?? this.rooms.length);
      case "error":
        return this.#events.emit("error", new GridtickError(String(data.code), data.message));
      case "room_state":
        return this.#setRoom(data);
      case "left":
        return this.#exitRoom(data.reason);
      default:
        return this.#port?.text?.(type, data);
    }
  }

  /** @param {any} state */
  #setRoom(state) {
    if (this.#port) {
      this.#port.text?.("room_state", state);
      return;
    }
    this.#port = {
      session: this.#session,
      fail: (error) => {
        this.#events.emit("error", error);
        this.#session.close(error.code);
      },
    };
    this.room = new Room(this.#port);
    this.leftReason = "";
    this.#port.text?.("room_state", state);
    this.#events.emit("room", this.room);
  }

  /** @param {string} reason */
  #exitRoom(reason) {
    const port = this.#port;
    this.#port = null;
    this.room = null;
    this.leftReason = reason;
    port?.text?.("left", { reason });
  }
}

/**
 * @param {any} kind
 * @returns {Kind}
 */
function readKind(kind) {
  return { ...kind, choices: kind.choices ?? {} };
}

/**
 * @param {any} room
 * @returns {RoomListing}
 */
function readListing(room) {
  return {
    ...room,
    id: room.roomId,
    players: room.playerCount,
    playing: room.phase === "playing",
    properties: room.properties ?? {},
  };
}

/**
 * @param {Room} room
 * @param {string} typed
 */
function hasId(room, typed) {
  return room.id.toUpperCase() === typed.trim().toUpperCase();
}
