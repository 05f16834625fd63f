import { GridtickError } from "../errors.js";
import { Lane } from "./lane.js";
import { closeReason } from "./reasons.js";

// A game sends a snapshot every tick, so its silence says more than a lobby's.
const IN_GAME = { quietMs: 2000, answerMs: 3000 };
const OUTSIDE_GAME = { quietMs: 15000, answerMs: 5000 };
// A large message is awaited for as long as it takes at 100 kB a second. The largest map fits in 40 MiB.
const DOWNLOAD_BYTES_PER_MS = 100;
const MAX_DOWNLOAD_BYTES = 40 * 2 ** 20;
const CLOSING = 2;
const MAX_OPEN_REQUESTS = 256;

/**
 * The browser's WebSocket constructor or one like it, such as that of the `ws` package.
 * @typedef {new (url: string, protocols: string[]) => any} WebSocketConstructor
 */

/**
 * @typedef {object} SocketHandlers
 * @property {(type: string, data: any) => void} text a message that answers no request
 * @property {(bytes: Uint8Array) => void} binary
 * @property {(reason: string) => void} end called once, unless `close` came first
 */

/** @typedef {{type: "ok" | "redirect", data: any}} Answer */

/** One WebSocket to a lobby: the envelope, requests with their answers, and heartbeats. */
export class Socket {
  /** Set by the owner before anything can arrive. @type {SocketHandlers | null} */
  handlers = null;
  /** Resolves once the server's `hello` has been handled. @type {Promise<void>} */
  greeted;
  url;
  lane;

  #socket;
  /** Null once the server has greeted. @type {{resolve: () => void, reject: (error: Error) => void} | null} */
  #greeting = null;
  /** @type {Map<number, {resolve: (answer: Answer) => void, reject: (error: Error) => void}>} */
  #requests = new Map();
  #lastId = 0;
  #endReason = "";
  #heartbeat = OUTSIDE_GAME;
  #heardAt = 0;
  /** When a prompt answer was first expected since the last message. */
  #askedAt = Infinity;
  #pinged = false;
  /** How long the next message may take to arrive, with a pong stuck behind it. */
  #downloadMs = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {WebSocketConstructor} WebSocket
   * @param {string} url
   * @param {string[]} protocols
   * @param {number} greetingMs how long to wait for `hello`
   */
  constructor(WebSocket, url, protocols, greetingMs) {
    this.url = url;
    this.#socket = new WebSocket(url, protocols);
    this.#socket.binaryType = "arraybuffer";
    this.lane = new Lane(url, {
      send: (message) => {
        // On a slow link the close event comes a while after the server's close frame.
        if (this.#socket.readyState !== CLOSING) this.#socket.send(message);
      },
      deliver: (message) => this.#receive(message),
      fail: () => this.fail("protocol_error"),
    });
    this.greeted = new Promise((resolve, reject) => {
      this.#greeting = { resolve, reject };
    });
    this.#socket.onmessage = (/** @type {MessageEvent} */ { data }) => {
      if (!this.#endReason) this.lane.receive(typeof data === "string" ? data : new Uint8Array(data));
    };
    this.#socket.onclose = (/** @type {CloseEvent} */ event) =>
      this.fail(closeReason(event.code, event.reason));
    // Node sends no close event after a failed handshake. Later errors are followed by one, with the reason.
    this.#socket.onerror = () => {
      if (this.#greeting) this.fail("unreachable");
    };
    this.#timer = setTimeout(() => this.fail("unreachable"), greetingMs);
  }

  /** Why the socket ended, or "" while it is alive. */
  get endReason() {
    return this.#endReason;
  }

  /** @param {boolean} inGame a running game is never quiet, so silence is noticed sooner */
  expectTraffic(inGame) {
    this.#heartbeat = inGame ? IN_GAME : OUTSIDE_GAME;
    this.#checkSilence();
  }

  /** Somebody waits for an answer, so a silent link is probed as soon as in a game. */
  expectAnswer() {
    this.#askedAt = Math.min(this.#askedAt, performance.now());
    this.#checkSilence();
  }

  /** @param {Uint8Array | {type: string, id?: number, data?: object}} message */
  send(message) {
    if (this.#endReason) return;
    this.lane.send(message instanceof Uint8Array ? message : JSON.stringify(message));
  }

  /**
   * @param {string} type
   * @param {object} [data]
   * @returns {Promise<Answer>} rejects with the server's refusal or the socket's end
   */
  request(type, data) {
    return new Promise((resolve, reject) => {
      if (this.#endReason) throw new GridtickError(this.#endReason);
      if (this.#requests.size >= MAX_OPEN_REQUESTS) throw new GridtickError("too_many_requests");
      this.#lastId++;
      this.send({ type, id: this.#lastId, data });
      this.#requests.set(this.#lastId, { resolve, reject });
    });
  }

  /** @param {string} reason sent to the server, and the code with which open requests fail */
  close(reason) {
    if (this.#endReason) return;
    this.#endReason = reason;
    clearTimeout(this.#timer);
    this.#greeting?.reject(new GridtickError(reason));
    for (const { reject } of this.#requests.values()) reject(new GridtickError(reason));
    this.#requests.clear();
    this.lane.close();
    this.#socket.close(1000, reason);
  }

  /** @param {string} reason closes the socket with this, and tells the owner */
  fail(reason) {
    if (this.#endReason) return;
    const neverReached = this.#greeting && reason === "connection_lost";
    this.close(neverReached ? "unreachable" : reason);
    this.handlers?.end(this.#endReason);
  }

  /** @param {string | Uint8Array} payload */
  #receive(payload) {
    this.#heardAt = performance.now();
    this.#askedAt = Infinity;
    this.#downloadMs = 0;
    if (this.#pinged) {
      this.#pinged = false;
      this.#checkSilence();
    }
    if (typeof payload !== "string") {
      this.handlers?.binary(payload);
      return;
    }
    const message = parseEnvelope(payload);
    if (message) this.#dispatch(message.type, message.id ?? 0, message.data ?? {});
    else this.fail("protocol_error");
  }

  /**
   * @param {string} type
   * @param {number} id
   * @param {any} data
   */
  #dispatch(type, id, data) {
    if (type === "hello") {
      this.#greeting?.resolve();
      this.#greeting = null;
      this.#checkSilence();
    }
    if (type === "download" && data.bytes > 0) {
      this.#downloadMs = Math.min(data.bytes, MAX_DOWNLOAD_BYTES) / DOWNLOAD_BYTES_PER_MS;
    }
    const request = this.#requests.get(id);
    if (request && type === "error") {
      this.#requests.delete(id);
      request.reject(new GridtickError(String(data.code), data.message));
    } else if (request && (type === "ok" || type === "redirect")) {
      this.#requests.delete(id);
      request.resolve({ type, data });
    } else {
      this.handlers?.text(type, data);
    }
  }

  // The deadline starts at the ping, not at the last message: a hidden tab's timers can
  // be a minute late, and that must not look like a dead link.
  #checkSilence() {
    if (this.#endReason || this.#greeting || this.#pinged) return;
    clearTimeout(this.#timer);
    const pingAt = Math.min(this.#heardAt + this.#heartbeat.quietMs, this.#askedAt + IN_GAME.quietMs);
    const untilPing = pingAt - performance.now();
    if (untilPing > 0) {
      this.#timer = setTimeout(() => this.#checkSilence(), Math.ceil(untilPing));
      return;
    }
    this.#pinged = true;
    this.send({ type: "ping" });
    this.#timer = setTimeout(() => this.fail("timeout"), this.#heartbeat.answerMs + this.#downloadMs);
  }
}

/**
 * @param {string} text
 * @returns {{type: string, id?: number, data?: any} | null}
 */
function parseEnvelope(text) {
  try {
    const message = JSON.parse(text);
    return typeof message?.type === "string" ? message : null;
  } catch {
    return null;
  }
}
