// The socket. The protocol has no ping and cannot refuse a chat line, but the server sends a player's own
// moves and lines back. Those echoes show that the link is alive, and that a line arrived.

import { decode, encodeMove, encodeTalk } from "./protocol.js";
import { rules } from "./rules.js";

/** @import { News, Position } from "./protocol.js" */

const quietMs = 2000; // of silence, after which a position is sent just for its echo
const echoMs = 4000;
const chatBurst = rules.chatBurst - 1; // one to spare, for lines that the network bunches up

export class Link {
  /** This player's id, or 0 before the login. */
  pid = 0;

  #socket = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws"));
  #receive;
  #onEnd;
  #endReason = "";
  #heardAt = 0;
  /** Runs while an echo is due. */
  #deadline = 0;
  /** The line that waits for its echo. @type {{resolve: () => void, reject: (error: Error) => void} | null} */
  #line = null;
  #allowance = chatBurst;
  #countedAt = 0;

  /**
   * @param {(news: News) => void} receive
   * @param {(reason: string) => void} onEnd
   */
  constructor(receive, onEnd) {
    this.#receive = receive;
    this.#onEnd = onEnd;
    this.#socket.binaryType = "arraybuffer";
    // A page in the back/forward cache would keep its socket, and leave a statue in the world.
    addEventListener("pagehide", () => this.#end("connection_lost"));
    this.#socket.onmessage = ({ data }) => this.#hear(data);
    this.#socket.onclose = ({ reason }) =>
      this.#end(reason || (this.pid ? "connection_lost" : "unreachable"));
  }

  /**
   * @param {Position} at
   * @param {boolean} moved whether it has changed since the last call
   */
  report(at, moved) {
    const quiet = !this.#deadline && performance.now() - this.#heardAt > quietMs;
    if (moved || quiet) this.#send(encodeMove(at));
  }

  /**
   * Sends a line, and resolves when the server has passed it on.
   * @param {string} text
   * @returns {Promise<void>}
   */
  async chat(text) {
    if (this.#endReason || !this.pid) throw failure(this.#endReason || "unreachable");
    if (!this.#mayTalk()) throw failure("rate_limited");
    this.#send(encodeTalk(text));
    return new Promise((resolve, reject) => {
      this.#line = { resolve, reject };
      setTimeout(() => reject(new Error("the server did not take the line")), echoMs + quietMs);
    });
  }

  /** Counts as the server does, because it drops lines that come too fast. */
  #mayTalk() {
    const now = performance.now();
    const earned = ((now - this.#countedAt) / 1000) * rules.chatPerSecond;
    this.#countedAt = now;
    this.#allowance = Math.min(this.#allowance + earned, chatBurst);
    if (this.#allowance < 1) return false;
    this.#allowance--;
    return true;
  }

  /** @param {ArrayBuffer | Uint8Array<ArrayBuffer>} message */
  #send(message) {
    if (this.#socket.readyState !== WebSocket.OPEN) return; // the close event follows, with the reason
    this.#socket.send(message);
    this.#deadline ||= setTimeout(() => this.#end("timeout"), echoMs);
  }

  /** @param {ArrayBuffer} message */
  #hear(message) {
    this.#heardAt = performance.now();
    clearTimeout(this.#deadline);
    this.#deadline = 0;
    for (const news of decode(message)) {
      if (news.type === "login") this.pid = news.pid;
      if (news.type === "chat" && news.pid === this.pid) this.#line?.resolve();
      this.#receive(news);
    }
  }

  /** @param {string} reason */
  #end(reason) {
    if (this.#endReason) return;
    this.#endReason = reason;
    this.#socket.close();
    this.#line?.reject(failure(reason));
    this.#onEnd(reason);
  }
}

/** The chat box words an error by its code. @param {string} code */
function failure(code) {
  return Object.assign(new Error(code), { code });
}
