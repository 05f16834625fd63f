// The connection's states, as "The connection" in docs/protocol.md gives them. The Go client
// has the same steps under the same names in session.go.

import { codeOf, GridtickError } from "../errors.js";
import { dial, socketUrl } from "./dial.js";
import { followPageCache } from "./page-cache.js";
import { endsOnlyTheSeat, worthResumingLater, worthRetrying } from "./reasons.js";
import { SeatStore } from "./seat-store.js";

/** @import { ConnectOptions, ConnectionState } from "./client.js" */
/** @import { Seat } from "./seat-store.js" */
/** @import { Socket } from "./socket.js" */

const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 3000;
const DEFAULT_RETRY_SECONDS = 60;
const MAX_REDIRECTS = 3;
const GREETING_MS = 15000;
/** Shorter, so that several attempts fit in the time for which a seat is held. */
const RESUME_GREETING_MS = 5000;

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

  /** The URL that the user gave. */
  #home;
  #options;
  #handlers;
  #store;
  #stopFollowingPage;
  /** The latest socket that was greeted. @type {Socket | null} */
  #socket = null;
  /** The one that replaces it once it is greeted. @type {Socket | null} */
  #opening = null;
  /** The socket on which the latest seat came. @type {Socket | null} */
  #seatedOn = null;
  /** @type {Seat | null} */
  #seat = null;
  /** The user left while the link was down, so the seat is resumed only to be given up. */
  #abandoned = false;
  /** The client is on its way to a seat on another node, and has not told the user. */
  #transferring = false;
  #lostAt = 0;
  #failures = 0;
  #timesCached = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retryTimer;

  /**
   * @param {string | URL} url
   * @param {ConnectOptions} options
   * @param {SessionHandlers} handlers
   */
  constructor(url, options, handlers) {
    this.#home = socketUrl(url);
    this.#options = options;
    this.#handlers = handlers;
    this.#store = new SeatStore(this.#home, options.storage);
    this.#stopFollowingPage = followPageCache(
      () => this.#pageCached(),
      () => this.#pageRestored(),
    );
    this.#seat = this.#store.load();
  }

  /**
   * Makes the first connection, and resumes the seat of the page before a reload.
   * @returns {Promise<void>}
   */
  async open() {
    const timesCached = this.#timesCached;
    try {
      await this.#reach();
      await this.#resume().catch((error) => {
        if (this.#socket?.endReason) throw error;
        this.#loseSeat(codeOf(error)); // a stored seat must not keep the user out of the lobby
      });
    } catch (error) {
      if (this.#timesCached > timesCached) {
        await new Promise((resolve) => setTimeout(resolve)); // timers wait until the page is restored
        return this.open();
      }
      this.#release("closed");
      throw error;
    }
    this.#settle();
  }

  /**
   * @param {string} type
   * @param {object} [data]
   * @returns {Promise<any>} the data of the server's `ok`
   */
  async request(type, data) {
    if (this.#closed()) throw new GridtickError("closed");
    // What a resume repeats can reach a listener just before the state changes.
    const resumed = this.#seatedOn?.endReason === "" && !this.#abandoned;
    if (this.state !== "connected" && !resumed) throw new GridtickError("connection_lost");
    // A room answers at once, whereas finding one can take a cluster some seconds.
    if (this.#seat) this.#socket?.expectAnswer();
    return this.#follow(type, data);
  }

  get lane() {
    return this.#socket?.lane;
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
    if (this.#closed()) return;
    this.state = "closed";
    this.#release(reason);
    this.#loseSeat(reason);
    this.#handlers.state("closed", reason);
  }

  #closed() {
    return this.state === "closed";
  }

  /** @param {string} reason */
  #release(reason) {
    clearTimeout(this.#retryTimer);
    this.#hangUp(reason);
    this.#store.close();
    this.#stopFollowingPage();
  }

  /** @param {string} reason */
  #hangUp(reason) {
    this.#opening?.close(reason);
    this.#socket?.close(reason);
  }

  /** Opens a socket to the seat's node, or else to home, which can say what became of that node. */
  async #reach() {
    const seat = this.#seat;
    if (seat && seat.url !== this.#home) {
      await this.#moveTo(seat.url, seat.token).catch(() => this.#moveTo(this.#home));
    } else {
      await this.#moveTo(this.#home);
    }
  }

  /** Takes the seat again or learns that it is gone. It rejects if that is still unknown. */
  async #resume() {
    try {
      if (this.#seat) await this.#follow("resume", { token: this.#seat.token });
      if (this.#abandoned) await this.#follow("leave_room");
    } catch (error) {
      if (this.#socket?.endReason || worthResumingLater(codeOf(error))) throw error;
      this.#loseSeat(codeOf(error));
    }
    if (this.#socket?.endReason) throw new GridtickError(this.#socket.endReason);
  }

  /**
   * Makes a request, and takes it on to the node that owns its room.
   * @param {string} type
   * @param {object} [data]
   */
  async #follow(type, data) {
    let answer = await this.#socket?.request(type, data);
    for (let redirects = 0; answer?.type === "redirect"; redirects++) {
      if (redirects === MAX_REDIRECTS) throw new GridtickError("too_many_redirects");
      const { url, token } = answer.data;
      await this.#moveTo(socketUrl(url, this.#socket?.url), token);
      answer = await this.#socket?.request("resume", { token });
    }
    return answer?.data;
  }

  /**
   * Opens a socket, which replaces the current one only once it has been greeted.
   * @param {string} url
   * @param {string} [seatToken]
   */
  async #moveTo(url, seatToken) {
    if (this.#closed()) throw new GridtickError("closed");
    const greetingMs = this.#seat ? RESUME_GREETING_MS : GREETING_MS;
    const socket = await dial(url, this.#options, greetingMs, seatToken);
    this.#opening = socket;
    socket.handlers = {
      text: (type, data) => this.#receive(socket, type, data),
      binary: this.#handlers.binary,
      end: (reason) => {
        if (socket === this.#socket) this.#lose(reason);
      },
    };
    if (this.#closed()) socket.close("closed");
    await socket.greeted;
  }

  /**
   * @param {Socket} socket
   * @param {string} type
   * @param {any} data
   */
  #receive(socket, type, data) {
    if (type === "hello" && socket === this.#opening) {
      this.#socket?.close("closed");
      this.#socket = socket;
      this.#opening = null;
      this.#handlers.text(type, data);
    } else if (type === "seat") {
      this.#seatedOn = socket;
      this.#keepSeat({
        ...this.#seat,
        token: data.token,
        resumeSeconds: data.resumeSeconds,
        url: socket.url,
      });
      socket.send({ type: "ping" }); // tells the server that the new token has arrived
    } else if (type === "transfer") {
      this.#transfer(socketUrl(data.url, socket.url), data.token);
    } else if (type === "left" || type === "seat_lost") {
      this.#loseSeat(data.reason);
    } else if (!this.#abandoned || type === "draining") {
      if (type === "room_state" && this.#seat && !this.#seat.member) {
        this.#keepSeat({ ...this.#seat, member: `${data.roomId} ${data.playerId}` });
      }
      this.#handlers.text(type, data);
    }
  }

  /**
   * Goes to the seat that the server has given the client on another node.
   * The user hears of it as a reconnection only if the first attempt fails.
   * @param {string} url
   * @param {string} token
   */
  #transfer(url, token) {
    this.#keepSeat({ resumeSeconds: 0, ...this.#seat, token, url });
    this.#hangUp("connection_lost");
    // In any other state an attempt is under way. It fails with its socket, and the next has the new seat.
    if (this.state !== "connected") return;
    this.state = "reconnecting";
    this.#transferring = true;
    this.#lostAt = performance.now();
    this.#failures = 0;
    this.#handlers.text("interrupted", {});
    this.#reconnect();
  }

  /** @param {Seat} seat */
  #keepSeat(seat) {
    this.#seat = seat;
    this.#store.save(this.#abandoned ? null : seat);
  }

  /** @param {string} reason */
  #loseSeat(reason) {
    if (!this.#seat) return;
    const userKnows = this.#abandoned;
    this.#seat = null;
    this.#abandoned = false;
    this.#store.save(null);
    if (!userKnows) this.#handlers.text("left", { reason });
  }

  /** @param {string} reason why the current socket ended */
  #lose(reason) {
    const seatEnded = this.#socket?.url !== this.#home && endsOnlyTheSeat(reason);
    if (!seatEnded && !worthRetrying(reason)) {
      this.close(reason);
      return;
    }
    this.#hangUp(reason);
    // In any other state an attempt is under way, and sees the failure itself.
    if (this.state === "connected") {
      this.#lostAt = performance.now();
      this.#failures = 0;
      this.#retryLater(0);
      this.#setState("reconnecting", reason);
    }
    if (seatEnded || !this.#seat?.token) this.#loseSeat(reason);
  }

  /** @param {number} downSeconds how long the link has been down */
  #retryLater(downSeconds) {
    if (downSeconds > this.#retryForSeconds()) this.close("connection_lost");
    if (this.#closed()) return;
    const backOff = Math.min(FIRST_RETRY_MS * 2 ** this.#failures, SLOWEST_RETRY_MS);
    // Jitter keeps a crowd that dropped together from returning together.
    const delay = (backOff * (1 + Math.random())) / 2;
    this.#failures++;
    this.#retryTimer = setTimeout(() => this.#reconnect(), delay);
    if (this.#transferring) {
      this.#transferring = false;
      this.#setState("reconnecting", "connection_lost");
    }
  }

  #retryForSeconds() {
    const { retryForSeconds, retrySeconds } = this.#options;
    return retryForSeconds ?? Math.max(retrySeconds ?? DEFAULT_RETRY_SECONDS, this.#seat?.resumeSeconds ?? 0);
  }

  async #reconnect() {
    try {
      await this.#reach().catch((error) => {
        if (!worthRetrying(codeOf(error))) this.close(codeOf(error));
        throw error;
      });
      await this.#resume();
    } catch {
      this.#hangUp("closed");
      this.#retryLater((performance.now() - this.#lostAt) / 1000);
      return;
    }
    this.#settle();
  }

  #settle() {
    if (this.#transferring && !this.#closed()) {
      this.#transferring = false;
      this.state = "connected";
    } else {
      this.#setState("connected", "");
    }
    // The socket can end between the server's answer and this continuation.
    const endReason = this.#socket?.endReason;
    if (endReason && this.state === "connected") this.#lose(endReason);
  }

  /**
   * @param {ConnectionState} state
   * @param {string} reason
   */
  #setState(state, reason) {
    if (this.#closed()) return;
    this.state = state;
    this.#handlers.state(state, reason);
  }

  /** The server must see a drop, or the room would wait for this player for ever. */
  #pageCached() {
    this.#timesCached++;
    this.#opening?.fail("connection_lost");
    this.#socket?.fail("connection_lost");
  }

  /** The retry timer stood still with the page, and fires next. */
  #pageRestored() {
    this.#seat = this.#store.reload() ?? this.#seat;
    this.#lostAt = performance.now();
    this.#failures = 0;
  }
}
