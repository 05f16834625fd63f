import { codeOf, GridtickError } from "../errors.js";
import { dial, socketUrl } from "./dial.js";
import { SeatStore } from "./seat-store.js";

/** @import { ConnectOptions, ConnectionState } from "./client.js" */
/** @import { Seat } from "./seat-store.js" */
/** @import { Socket } from "./socket.js" */

const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 3000;
const DEFAULT_RETRY_SECONDS = 60;
const MAX_REDIRECTS = 3;
const HANDSHAKE_MS = 15000;
/** Shorter, so that several attempts fit in the time for which a seat is held. */
const RESUME_HANDSHAKE_MS = 5000;

/** Close reasons after which coming back would only repeat the fault, or fight the seat's new owner. */
const FINAL_REASONS = new Set([
  "replaced",
  "kicked",
  "unauthorized",
  "shutdown",
  "rate_limited",
  "message_too_large",
  "invalid_text",
  "protocol_error",
  "bad_message",
]);
const SEAT_REFUSALS = new Set(["bad_token", "room_not_found", "node_lost"]);

/**
 * @typedef {object} SessionHandlers
 * @property {(type: string, data: any) => void} text also gets `hello`, and a `left` for every way to lose a seat
 * @property {(bytes: Uint8Array) => void} binary
 * @property {(state: ConnectionState, reason: string) => void} state
 */

/** A connection to a lobby that outlives its sockets: it follows redirects, reconnects and resumes. */
export class Session {
  /** @type {ConnectionState} */
  state = "reconnecting";

  #url;
  #options;
  #handlers;
  #store;
  /** @type {Socket | null} */
  #socket = null;
  #socketUrl = "";
  /** The socket on which the latest seat came. @type {Socket | null} */
  #seatedOn = null;
  /** @type {Socket | null} */
  #dialling = null;
  /** @type {Seat | null} */
  #seat = null;
  /** The user left while the link was down, so the seat is resumed only to be given up. */
  #abandoned = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retryTimer;

  /**
   * @param {string | URL} url
   * @param {ConnectOptions} options
   * @param {SessionHandlers} handlers
   */
  constructor(url, options, handlers) {
    this.#url = socketUrl(url);
    this.#options = options;
    this.#handlers = handlers;
    this.#store = new SeatStore(this.#url, options.storage);
  }

  /** Makes the first connection, and resumes the seat of the page before a reload. */
  async open() {
    this.#seat = this.#store.load();
    try {
      await this.#establish().catch((error) => {
        // A stored seat that leads nowhere must not keep the user out of the lobby.
        if (!this.#seat || !this.#socket || this.#socket.endReason) throw error;
        this.#loseSeat(codeOf(error));
      });
    } catch (error) {
      this.#socket?.close("closed");
      this.#store.close();
      throw error;
    }
    this.#setState("connected", "");
  }

  /**
   * @param {string} type
   * @param {object} [data]
   */
  async request(type, data) {
    // What a resume repeats can reach a listener just before the state changes.
    const resumed = this.#seatedOn?.endReason === "" && !this.#abandoned;
    if (this.state !== "connected" && !resumed)
      throw new GridtickError(this.state === "closed" ? "closed" : "connection_lost");
    await this.#follow(type, data);
  }

  /** @param {Uint8Array} bytes dropped while the link is down */
  send(bytes) {
    this.#socket?.send(bytes);
  }

  /** @param {boolean} inGame */
  expectTraffic(inGame) {
    this.#socket?.expectTraffic(inGame);
  }

  /** Gives up the seat, whatever the state of the link. */
  async leave() {
    try {
      await this.request("leave_room");
    } catch {
      if (!this.#seat) return;
      this.#abandoned = true;
      this.#store.save(null);
      this.#handlers.text("left", { reason: "left" });
    }
  }

  /** @param {string} reason */
  close(reason) {
    if (this.state === "closed") return;
    this.state = "closed";
    clearTimeout(this.#retryTimer);
    this.#dialling?.close(reason);
    this.#socket?.close(reason);
    this.#loseSeat(reason);
    this.#store.close();
    this.#handlers.state("closed", reason);
  }

  async #establish() {
    const seat = this.#seat;
    if (seat && seat.url !== this.#url) {
      await this.#moveTo(seat.url, seat.token).catch(() => this.#moveTo(this.#url));
    } else {
      await this.#moveTo(this.#url);
    }
    if (!seat) return;
    try {
      await this.#follow("resume", { token: seat.token });
    } catch (error) {
      if (!SEAT_REFUSALS.has(codeOf(error))) throw error;
      this.#loseSeat(codeOf(error));
    }
    if (this.#abandoned) await this.#follow("leave_room");
    if (this.#socket?.endReason) throw new GridtickError(this.#socket.endReason);
  }

  /**
   * @param {string} type
   * @param {object} [data]
   */
  async #follow(type, data) {
    let redirect = await this.#socket?.request(type, data);
    for (let hops = 0; redirect; hops++) {
      if (hops === MAX_REDIRECTS) throw new GridtickError("too_many_redirects");
      await this.#moveTo(socketUrl(redirect.url, this.#socketUrl), redirect.token);
      redirect = await this.#socket?.request("resume", { token: redirect.token });
    }
  }

  /**
   * Replaces the socket, but only once the new one has been greeted.
   * @param {string} url
   * @param {string} [seatToken]
   */
  async #moveTo(url, seatToken) {
    if (this.#closed()) throw new GridtickError("closed");
    const patience = this.#seat ? RESUME_HANDSHAKE_MS : HANDSHAKE_MS;
    const socket = await dial(url, this.#options, patience, seatToken);
    this.#dialling = socket;
    if (this.#closed()) socket.close("closed");
    const hello = await socket.hello;
    if (socket.endReason) throw new GridtickError(socket.endReason);
    this.#socket?.close("closed");
    this.#socket = socket;
    this.#socketUrl = url;
    socket.handlers = {
      text: (type, data) => this.#receive(type, data),
      binary: this.#handlers.binary,
      end: (reason) => this.#lost(reason),
    };
    this.#handlers.text("hello", hello);
  }

  #closed() {
    return this.state === "closed";
  }

  /**
   * @param {string} type
   * @param {any} data
   */
  #receive(type, data) {
    if (type === "seat") {
      this.#seat = { token: data.token, resumeSeconds: data.resumeSeconds, url: this.#socketUrl };
      this.#seatedOn = this.#socket;
      this.#store.save(this.#abandoned ? null : this.#seat);
      this.#socket?.send({ type: "ping" }); // tells the server that the new token has arrived
    } else if (type === "left") {
      this.#loseSeat(data.reason);
    } else if (!this.#abandoned) {
      this.#handlers.text(type, data);
    }
  }

  /** @param {string} reason */
  #loseSeat(reason) {
    this.#seat = null;
    this.#abandoned = false;
    this.#store.save(null);
    this.#handlers.text("left", { reason });
  }

  /** @param {string} reason */
  #lost(reason) {
    if (this.state !== "connected") return; // the attempt under way sees the failure itself
    // The node that a redirect led to can end the seat, but not the session.
    const nodeStopped = reason === "shutdown" && this.#socketUrl !== this.#url;
    if (FINAL_REASONS.has(reason) && !nodeStopped) {
      this.close(reason);
      return;
    }
    this.#retry(performance.now(), 0);
    this.#setState("reconnecting", reason);
    if (this.#seat && (nodeStopped || !this.#seat.token)) this.#loseSeat(reason); // nothing to resume
  }

  /**
   * @param {number} lostAt
   * @param {number} failures
   */
  #retry(lostAt, failures) {
    // Jitter keeps the clients of a restarted server from all knocking at once.
    const delay = Math.min(FIRST_RETRY_MS * 2 ** failures, SLOWEST_RETRY_MS) * (0.5 + Math.random() / 2);
    this.#retryTimer = setTimeout(() => {
      this.#establish().then(
        () => this.#setState("connected", ""),
        (error) => this.#retryOrGiveUp(lostAt, failures + 1, codeOf(error)),
      );
    }, delay);
  }

  /**
   * @param {number} lostAt
   * @param {number} failures
   * @param {string} reason
   */
  #retryOrGiveUp(lostAt, failures, reason) {
    const seconds = (performance.now() - lostAt) / 1000;
    if (FINAL_REASONS.has(reason)) this.close(reason);
    if (this.#seat && seconds >= this.#seat.resumeSeconds) this.#loseSeat("connection_lost");
    if (!this.#seat && seconds >= (this.#options.retrySeconds ?? DEFAULT_RETRY_SECONDS))
      this.close("connection_lost");
    if (!this.#closed()) this.#retry(lostAt, failures);
  }

  /**
   * @param {ConnectionState} state
   * @param {string} reason
   */
  #setState(state, reason) {
    if (this.#closed()) return;
    this.state = state;
    this.#handlers.state(state, reason);
    if (state === "connected" && this.#socket?.endReason) this.#lost(this.#socket.endReason);
  }
}
