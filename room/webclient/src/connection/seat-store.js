/**
 * @typedef {object} Seat
 * @property {string} token
 * @property {number} resumeSeconds
 * @property {string} url the node that owns the room
 */

/** @typedef {Pick<Storage, "getItem" | "setItem" | "removeItem">} SeatStorage */

/**
 * Carries a seat over a page reload. In a browser the seat is in storage only while the
 * page is hidden or gone: a duplicated tab gets a copy of sessionStorage, and would
 * otherwise take the seat from the tab that is playing.
 */
export class SeatStore {
  #key;
  #storage;
  /** @type {Seat | null} */
  #seat = null;
  #listening = new AbortController();

  /**
   * @param {string} url
   * @param {SeatStorage | null | undefined} storage undefined for sessionStorage, null for none
   */
  constructor(url, storage) {
    this.#key = `gridtick.seat ${url}`;
    this.#storage = storage === undefined ? unlessBlocked(() => globalThis.sessionStorage) : storage;
    if (!globalThis.document) return;
    const options = { signal: this.#listening.signal };
    document.addEventListener("visibilitychange", () => this.save(this.#seat), options);
    globalThis.addEventListener("pagehide", () => this.#write(this.#seat), options);
    globalThis.addEventListener("pageshow", () => this.save(this.#seat), options);
  }

  /** @returns {Seat | null} the seat that the previous page left behind */
  load() {
    const seat = unlessBlocked(() => JSON.parse(this.#storage?.getItem(this.#key) ?? "null"));
    this.#seat = seat?.token && typeof seat.url === "string" ? seat : null;
    return this.#seat;
  }

  /** @param {Seat | null} seat */
  save(seat) {
    this.#seat = seat;
    this.#write(globalThis.document?.visibilityState === "visible" ? null : seat);
  }

  /** Stops following the page. What is in storage stays. */
  close() {
    this.#listening.abort();
  }

  /** @param {Seat | null} seat */
  #write(seat) {
    unlessBlocked(() => {
      if (seat) this.#storage?.setItem(this.#key, JSON.stringify(seat));
      else this.#storage?.removeItem(this.#key);
    });
  }
}

/**
 * Storage throws in sandboxed frames and when full. The game then works without it.
 * @template T
 * @param {() => T} use
 */
function unlessBlocked(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
