// A guest's token is all that it has. So only the server's word replaces one, and even then the old
// one is kept and offered again: a server that was started on the wrong store may get its own back.

import { codeOf, GridtickError } from "../errors.js";
import { socketUrl } from "./dial.js";
import { unlessBlocked } from "./seat-store.js";

/** @import { ConnectOptions } from "./client.js" */

const MOST_KEPT = 8;
const ANSWER_MS = 15000;

/** Stands in for a page's localStorage where that is blocked or full. @type {Map<string, string>} */
const unstored = new Map();

/**
 * Connects with the guest token that is kept, or with a new one.
 * @template T
 * @param {string | URL} url of the lobby
 * @param {ConnectOptions} options
 * @param {(token: string) => Promise<T>} connectWith
 */
export async function connectAsGuest(url, options, connectWith) {
  if (options.token) throw new TypeError("gridtick: give the option guest or the option token, not both");
  const where = typeof options.guest === "string" ? options.guest : "guest";
  const wallet = new Wallet(new URL(where, socketUrl(url).replace(/^ws/, "http")).href, options.storage);
  const token = await wallet.tokenOtherThan(undefined);
  try {
    return await connectWith(token);
  } catch (error) {
    if (codeOf(error) !== "unauthorized") throw error;
    const renewed = await wallet.tokenOtherThan(token);
    if (renewed === token) throw error; // the token is good, so it is its holder who is refused
    return connectWith(renewed);
  }
}

/** The tokens that one server has issued to this browser, the one in use first. */
class Wallet {
  #url;
  #key;
  #storage;
  #shared;

  /**
   * @param {string} url where tokens are issued
   * @param {ConnectOptions["storage"]} storage
   */
  constructor(url, storage) {
    this.#url = url;
    this.#key = `gridtick.guest ${url}`;
    // In Node each client is a guest of its own, as bots want.
    this.#shared = storage === undefined && Boolean(globalThis.document);
    this.#storage = this.#shared ? unlessBlocked(() => localStorage) : storage;
  }

  /**
   * Returns the token in use. If that is the refused one, it returns what the server says instead.
   * @param {string | undefined} refused
   * @returns {Promise<string>}
   */
  async tokenOtherThan(refused) {
    const [current] = this.#read();
    if (current !== refused) return current;
    const issued = await askForToken(this.#url, this.#read());
    // Another tab may have asked at the same time. The first answer counts for both.
    const kept = this.#read();
    if (kept[0] !== refused && kept.length > 0) return kept[0];
    this.#write([issued, ...kept.filter((token) => token !== issued)].slice(0, MOST_KEPT));
    return issued;
  }

  /** @returns {string[]} */
  #read() {
    const inPage = this.#shared ? unstored.get(this.#key) : undefined;
    const text = inPage ?? unlessBlocked(() => this.#storage?.getItem(this.#key));
    return text ? text.split(" ") : [];
  }

  /** @param {string[]} tokens */
  #write(tokens) {
    const text = tokens.join(" ");
    unlessBlocked(() => this.#storage?.setItem(this.#key, text));
    const stored = unlessBlocked(() => this.#storage?.getItem(this.#key)) === text;
    if (stored) unstored.delete(this.#key);
    else if (this.#shared) unstored.set(this.#key, text);
  }
}

/**
 * The server answers with the first of the known tokens that is good, or else with a new one.
 * @param {string} url
 * @param {string[]} known
 * @returns {Promise<string>}
 */
async function askForToken(url, known) {
  const body = new URLSearchParams(known.map((token) => ["token", token]));
  const response = await fetch(url, { method: "POST", body, signal: AbortSignal.timeout(ANSWER_MS) }).catch(
    () => null,
  );
  if (response?.status === 429) throw new GridtickError("too_many_guests");
  const answer = response?.ok ? await response.json().catch(() => null) : null;
  if (typeof answer?.token !== "string" || !answer.token) {
    throw new GridtickError("unreachable", `no guest token from ${url}: ${response?.status ?? "no answer"}`);
  }
  return answer.token;
}
