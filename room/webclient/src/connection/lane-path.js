import { decodeDatagram, decodeOffer, encodeDatagram } from "./lane-wire.js";

/** @import { Datagram, Message } from "./lane-wire.js" */

// transport/lane/health.go and path.go explain these.
export const PATIENCE_MS = 300;
const DEAD_AFTER_MS = 5000;
const OPEN_WITHIN_MS = 10_000;
const LOSS_WINDOW = 256;
const MAX_UNREAD = 128;
const MAX_UNSENT = 8;

/** One WebTransport session, from its offer to its end, and how its datagrams are getting through. */
export class Path {
  /** Of the last datagram sent. */
  serial = 0;
  sentAt = -Infinity;
  owesAnswer = false;

  /** @type {WebTransport | null} */
  #transport = null;
  /** @type {WritableStreamDefaultWriter | null} */
  #writer = null;
  #closed = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #tooLate;
  /** The highest serial that the server has heard. */
  #echoed = 0;
  /** When messages were first sent since that rose. */
  #unheardSince = Infinity;
  /** The highest serial received. */
  #heard = 0;
  /** At each remainder, the latest serial that arrived. @type {number[]} */
  #arrived = [];

  /**
   * Opens the lane and reads it. It settles when the lane has ended, and rejects for any fault.
   * @param {Uint8Array} offer the server's message
   * @param {string} socketUrl
   * @param {(datagram: Datagram) => void} receive
   */
  async run(offer, socketUrl, receive) {
    const { url, port, ticket, hashes = [] } = decodeOffer(offer);
    const target = new URL(url ?? `https://${new URL(socketUrl).hostname}:${port}/`);
    target.searchParams.set("ticket", ticket);
    const options = hashes.length > 0 ? { serverCertificateHashes: hashes.map(certificateHash) } : {};
    const transport = new WebTransport(target.href, options);
    this.#transport = transport;
    transport.closed.catch(() => {}); // `ready` or the reader tells of the same fault
    this.#tooLate = setTimeout(() => transport.close(), OPEN_WITHIN_MS);
    await transport.ready;
    clearTimeout(this.#tooLate);

    /** @type {WebTransportDatagramDuplexStream & {createWritable?: () => WritableStream}} */
    const datagrams = transport.datagrams;
    datagrams.incomingHighWaterMark = MAX_UNREAD; // or those that come during a long frame are dropped
    this.#writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
    const reader = datagrams.readable.getReader();
    for (;;) {
      const { done, value } = await reader.read();
      if (done || this.#closed) return;
      receive(this.#note(decodeDatagram(value)));
    }
  }

  get attached() {
    return this.#writer !== null;
  }

  /** The share of the server's latest datagrams that have not arrived. */
  get loss() {
    const window = Math.min(this.#heard, LOSS_WINDOW);
    const arrived = this.#arrived.filter((serial) => serial > this.#heard - window);
    return window === 0 ? 0 : 1 - arrived.length / window;
  }

  /** Whether the server is known to hear this end. @param {number} now */
  trusted(now) {
    return this.#echoed > 0 && now - this.#unheardSince < PATIENCE_MS;
  }

  /** @param {number} now */
  dead(now) {
    return now - this.#unheardSince >= DEAD_AFTER_MS;
  }

  /**
   * @param {{had: number, first: number, messages: Message[]}} content
   * @param {number} now
   */
  send(content, now) {
    this.serial++;
    this.sentAt = now;
    this.owesAnswer = false;
    if (content.messages.length > 0) this.#unheardSince = Math.min(this.#unheardSince, now);
    if ((this.#writer?.desiredSize ?? 0) <= -MAX_UNSENT) return; // dropped, as a network would
    const bytes = encodeDatagram({ serial: this.serial, heard: this.#heard, ...content });
    this.#writer?.write(bytes).catch(() => {}); // the reader tells of the end
  }

  close() {
    this.#closed = true;
    clearTimeout(this.#tooLate);
    try {
      this.#transport?.close();
    } catch {
      // Firefox throws for a session that is still connecting.
    }
  }

  /** @param {Datagram} datagram that has arrived */
  #note(datagram) {
    const { serial, heard, messages } = datagram;
    if (heard > this.serial) throw new RangeError("the server has heard a datagram that was never sent");
    if (heard > this.#echoed) {
      this.#echoed = heard;
      this.#unheardSince = Infinity;
    }
    if (messages.length > 0) this.owesAnswer = true;
    this.#heard = Math.max(this.#heard, serial);
    if (this.#heard - serial < LOSS_WINDOW) this.#arrived[serial % LOSS_WINDOW] = serial;
    return datagram;
  }
}

/** @param {string} base64 */
function certificateHash(base64) {
  return { algorithm: "sha-256", value: Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)) };
}
