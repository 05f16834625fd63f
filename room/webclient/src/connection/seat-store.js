/**
 * @typedef {object} Seat
 * @property {string} token the seat token, which changes with each resume
 * @property {number} resumeSeconds
 * @property {string} url the node that owns the room
 * @property {string} [member] the first room and player, which stay the same through new tokens and transfers
 */

/** @typedef {Pick<Storage, "getItem" | "setItem" | "removeItem">} SeatStorage */

const BROWSER_KEY = "gridtick.browserKey";

/** The keys of sessionStorage that this page's clients are using. @type {Set<string>} */
const keysInUse = new Set();
/** Stands in for localStorage where that is blocked. */
let pageKey = "";

/**
 * Carries a seat from one page to the next in the same tab. In a browser the seat is in storage
 * only while the page is hidden or gone: a duplicated tab gets a copy of sessionStorage, and
 * would otherwise take the seat from the tab that is playing.
 *
 * A second entry always has the newest seat, and only a page that is back from the back/forward
 * cache reads it: the browser may show that page before it has told the other one to hide.
 */
export class SeatStore {
  #key;
  /** @type {SeatStorage | null | undefined} */
  #storage;
  #ownsKey = false;
  /** @type {Seat | null} */
  #seat = null;
  /** From pagehide on, the storage belongs to the tab's next page. */
  #pageGone = false;
  #listening = new AbortController();

  /**
   * @param {string} url
   * @param {SeatStorage | null | undefined} storage undefined for the page's sessionStorage, null for none
   */
  constructor(url, storage) {
    this.#key = `gridtick.seat ${url}`;
    this.#storage = storage;
    // Node has a sessionStorage too, but no reloads, and all clients of a process would share it.
    if (!globalThis.document) return;
    if (storage === undefined) this.#useSessionStorage();

    const options = { signal: this.#listening.signal };
    const follow = () => {
      if (!this.#pageGone) this.save(this.#seat);
    };
    const handOver = () => {
      this.#pageGone = true;
      this.save(this.#seat);
    };
    document.addEventListener("visibilitychange", follow, options);
    globalThis.addEventListener("pagehide", handOver, options);
  }

  /** @returns {Seat | null} the seat that the previous page left behind */
  load() {
    this.#seat = this.#read(this.#key);
    return this.#seat;
  }

  /**
   * For a page that is back from the back/forward cache. A page that was shown meanwhile may
   * have resumed the same seat, and then only the token that it left behind is good.
   * @returns {Seat | null} the seat to resume, if the page has one
   */
  reload() {
    const stored = this.#read(this.#newestKey);
    const sameSeat = this.#seat && stored?.member === this.#seat.member;
    this.#pageGone = false;
    this.save(sameSeat && stored ? stored : this.#seat);
    return this.#seat;
  }

  /** @param {Seat | null} seat */
  save(seat) {
    this.#seat = seat;
    const shown = globalThis.document?.visibilityState === "visible" && !this.#pageGone;
    this.#write(this.#key, shown ? null : seat);
    if (globalThis.document) this.#write(this.#newestKey, seat);
  }

  /** Stops following the page. What is in storage stays. */
  close() {
    this.#listening.abort();
    if (this.#ownsKey) keysInUse.delete(this.#key);
    this.#ownsKey = false;
  }

  /** Two clients of one page are two players, so each gets a key of its own. */
  #useSessionStorage() {
    this.#storage = unlessBlocked(() => globalThis.sessionStorage);
    const firstKey = this.#key;
    for (let number = 2; keysInUse.has(this.#key); number++) this.#key = `${firstKey} ${number}`;
    keysInUse.add(this.#key);
    this.#ownsKey = true;
  }

  get #newestKey() {
    return `${this.#key} newest`;
  }

  /**
   * @param {string} key
   * @param {Seat | null} seat
   */
  #write(key, seat) {
    unlessBlocked(() => {
      if (seat) this.#storage?.setItem(key, JSON.stringify(seat));
      else this.#storage?.removeItem(key);
    });
  }

  /**
   * @param {string} key
   * @returns {Seat | null}
   */
  #read(key) {
    const seat = unlessBlocked(() => JSON.parse(this.#storage?.getItem(key) ?? "null"));
    return seat?.token && typeof seat.url === "string" ? seat : null;
  }
}

/**
 * A random name for this browser, by which a room keeps it out after a kick.
 * @returns {string} empty outside a page
 */
export function browserKey() {
  if (!globalThis.document) return "";
  // Not randomUUID, which a page served over plain http lacks.
  pageKey ||= crypto.getRandomValues(new Uint32Array(4)).join("-");
  const key = unlessBlocked(() => localStorage.getItem(BROWSER_KEY)) || pageKey;
  unlessBlocked(() => localStorage.setItem(BROWSER_KEY, key));
  return key;
}

/**
 * Storage throws in sandboxed frames and when full. The game then works without it.
 * @template T
 * @param {() => T} use
 */
export function unlessBlocked(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
