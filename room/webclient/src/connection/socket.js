import { GridtickError } from "../errors.js";

const IN_GAME = { quietMs: 2000, answerMs: 3000 };
const OUTSIDE_GAME = { quietMs: 15000, answerMs: 5000 };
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

/** @typedef {{url: string, token: string}} Redirect */

/** One WebSocket to a lobby: the envelope, requests with their answers, and heartbeats. */
export class Socket {
  /** Set by the owner once it uses this socket. @type {SocketHandlers | null} */
  handlers = null;
  /** Resolves with the data of the server's `hello`. @type {Promise<any>} */
  hello;

  #socket;
  /** Request 0 is the handshake. @type {Map<number, {resolve: (value: any) => void, reject: (error: Error) => void}>} */
  #requests = new Map();
  #lastId = 0;
  #endReason = "";
  #heartbeat = OUTSIDE_GAME;
  #heardAt = 0;
  #pinged = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {WebSocketConstructor} WebSocket
   * @param {string} url
   * @param {string[]} protocols
   * @param {number} handshakeMs how long to wait for `hello`
   */
  constructor(WebSocket, url, protocols, handshakeMs) {
    this.#socket = new WebSocket(url, protocols);
    this.#socket.binaryType = "arraybuffer";
    this.hello = new Promise((resolve, reject) => this.#requests.set(0, { resolve, reject }));
    const lost = () => (this.#requests.has(0) ? "unreachable" : "connection_lost");
    this.#socket.onmessage = (/** @type {MessageEvent} */ event) => this.#receive(event.data);
    this.#socket.onclose = (/** @type {CloseEvent} */ event) => this.#fail(event.reason || lost());
    // Node sends no close event after a failed handshake. Later errors are followed by one, with the reason.
    this.#socket.onerror = () => this.#requests.has(0) && this.#fail("unreachable");
    this.#timer = setTimeout(() => this.#fail("unreachable"), handshakeMs);
  }

  /** Why the socket ended, or "" while it is alive. */
  get endReason() {
    return this.#endReason;
  }

  /** @param {boolean} inGame a running game is never quiet, so silence is noticed sooner */
  expectTraffic(inGame) {
    this.#heartbeat = inGame ? IN_GAME : OUTSIDE_GAME;
    if (!this.#endReason && !this.#pinged) this.#checkSilence();
  }

  /** @param {Uint8Array | {type: string, id?: number, data?: object}} message */
  send(message) {
    if (this.#endReason) return;
    this.#socket.send(message instanceof Uint8Array ? message : JSON.stringify(message));
  }

  /**
   * @param {string} type
   * @param {object} [data]
   * @returns {Promise<Redirect | undefined>} rejects with the server's refusal or the socket's end
   */
  request(type, data) {
    return new Promise((resolve, reject) => {
      if (this.#endReason) throw new GridtickError(this.#endReason);
      if (this.#requests.size >= MAX_OPEN_REQUESTS) throw new GridtickError("too_many_requests");
      const id = ++this.#lastId;
      this.send({ type, id, data });
      this.#requests.set(id, { resolve, reject });
    });
  }

  /** @param {string} reason sent to the server, and the code with which open requests fail */
  close(reason) {
    if (this.#endReason) return;
    this.#endReason = reason;
    clearTimeout(this.#timer);
    for (const { reject } of this.#requests.values()) reject(new GridtickError(reason));
    this.#requests.clear();
    this.#socket.close(1000, reason);
  }

  /** @param {string} reason */
  #fail(reason) {
    if (this.#endReason) return;
    this.close(reason);
    this.handlers?.end(reason);
  }

  /** @param {string | ArrayBuffer} payload */
  #receive(payload) {
    if (this.#endReason) return;
    this.#heardAt = performance.now();
    if (this.#pinged) {
      this.#pinged = false;
      this.#checkSilence();
    }
    if (typeof payload !== "string") {
      this.handlers?.binary(new Uint8Array(payload));
      return;
    }
    const message = parseEnvelope(payload);
    if (message) this.#dispatch(message.type, message.id, message.data ?? {});
    else this.#fail("protocol_error");
  }

  /**
   * @param {string} type
   * @param {number | undefined} id
   * @param {any} data
   */
  #dispatch(type, id, data) {
    if (type === "hello") {
      id = 0;
      this.#checkSilence();
    }
    const request = this.#requests.get(id ?? -1);
    if (!request) {
      this.handlers?.text(type, data);
      return;
    }
    this.#requests.delete(id ?? -1);
    if (type === "error") request.reject(new GridtickError(String(data.code), data.message));
    else request.resolve(type === "ok" ? undefined : data);
  }

  // The deadline starts at the ping, not at the last message: a hidden tab's timers can
  // be a minute late, and that must not look like a dead link.
  #checkSilence() {
    clearTimeout(this.#timer);
    const untilPing = this.#heardAt + this.#heartbeat.quietMs - performance.now();
    if (untilPing > 0) {
      this.#timer = setTimeout(() => this.#checkSilence(), Math.ceil(untilPing));
      return;
    }
    this.#pinged = true;
    this.send({ type: "ping" });
    this.#timer = setTimeout(() => this.#fail("timeout"), this.#heartbeat.answerMs);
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
