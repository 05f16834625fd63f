// A page has one status banner. It holds a lasting line, about the connection or the seat, and a passing one.

import { addStyle, make } from "./dom.js";
import { explain, sentences } from "./sentences.js";

export { explain, sentences };

/** @import { Client, Room } from "../index.js" */
/** @typedef {{label: string, run: () => void}} Action */

const NOTICE_MS = 5000;
const PROBE_PAUSE_MS = 1000;
const PROBE_TIMEOUT_MS = 4000;

const STYLE = `
  .gridtick-status {
    position: fixed; z-index: 20; inset: max(12px, env(safe-area-inset-top)) 12px auto;
    display: grid; justify-items: center; gap: 6px; pointer-events: none; font: 15px/1.35 system-ui, sans-serif;
  }
  .gridtick-status > div {
    display: flex; align-items: center; gap: 12px; max-width: 520px; padding: 8px 14px; box-sizing: border-box;
    border: 1px solid #fbbf24; border-radius: 10px; background: #10141cf2; color: #e8ecf4;
    text-align: left; overflow-wrap: anywhere;
  }
  .gridtick-status > div:empty { padding: 0; border: 0; }
  .gridtick-status button {
    flex: none; width: auto; min-height: 40px; margin: 0; padding: 0 14px; border: 0; border-radius: 8px;
    background: #fbbf24; color: #10141c; font: inherit; font-weight: 600; cursor: pointer; pointer-events: auto;
  }
`;

/** @type {{lasting: HTMLElement, passing: HTMLElement} | undefined} */
let lines;
let noticeTimer = 0;
/** Whether the page has said that it cannot go on. Later news of the connection does not replace that. */
let ended = false;
let waitingForServer = false;

/**
 * Tells the player what happens to a connection: that it is down, that the server is about to stop, or why
 * the seat or the connection ended, with a button that leads back in. A GridtickError that the page does not
 * catch is shown too. The page can restyle the banner through the class `gridtick-status`.
 * @param {Client | Promise<Client>} connecting what `connect` returned
 * @param {{lobby?: boolean, reload?: boolean}} [options] `lobby` says that the page has a screen of its own for a player with no
 *   seat. Without it, the way back in is to load the page again. When the server comes back as another build,
 *   the page reloads into its seat; `reload: false` offers a button instead
 * @returns {Promise<Client>}
 */
export async function showStatus(connecting, { lobby = false, reload = true } = {}) {
  /** @type {Client | undefined} */
  let client;
  /** Why this player has no seat, in words. */
  let seatless = "";

  function update() {
    if (!client || ended) return;
    if (seatless && !lobby) showLasting(seatless, { label: "Play again", run: reloadWhenUp });
    else if (client.connection === "reconnecting") showLasting(sentences.reconnecting);
    else if (seatless) showLasting(seatless, { label: "OK", run: () => setSeatless("") });
    else if (client.outdated) showLasting(sentences.outdated, { label: "Reload", run: reloadWhenUp });
    else showLasting(client.draining ? sentences.draining : "");
  }

  /** @param {string} text */
  function setSeatless(text) {
    seatless = text;
    update();
  }

  /** @param {string} reason */
  function loseSeat(reason) {
    setSeatless(reason === "left" ? "" : explain(reason));
  }

  /** @param {Room} room */
  function follow(room) {
    setSeatless("");
    room.on("left", loseSeat);
  }

  showUncaught((error) => {
    if (!client) showEnd(error);
    else if (client.room || lobby) notify(error);
    else setSeatless(explain(error));
  });
  client = await connecting;
  client.on("connection", (state, reason) => {
    if (state === "connected" && client?.outdated && reload && !seatless) reloadWhenUp(sentences.updating);
    else if (state !== "closed") update();
    else if (reason === "left") showLasting("");
    else showEnd(reason);
  });
  client.on("error", notify);
  client.on("draining", update);
  client.on("room", follow);
  if (client.room) {
    follow(client.room);
  } else if (client.leftReason) {
    // A reloaded page has found its seat gone. It is free to enter a room, so that is only news.
    notify(explain(client.leftReason));
  }
  update();
  return client;
}

/**
 * Shows a line for a few seconds.
 * @param {string | Error} what an error is put into words; "" takes the line away
 */
export function notify(what) {
  const { passing } = banner();
  passing.textContent = typeof what === "string" ? what : explain(what);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => passing.replaceChildren(), NOTICE_MS);
}

/**
 * Says why the page cannot go on, with a button that waits for the server and loads the page again.
 * {@link showStatus} calls it. A page with a socket of its own calls it with the close reason.
 * @param {string | Error} cause
 * @param {string} [label] for the button
 */
export function showEnd(cause, label = "Reconnect") {
  ended = true;
  notify("");
  showLasting(explain(cause || "connection_lost"), { label, run: reloadWhenUp });
}

/** Puts the banner on the page at its first use. */
function banner() {
  if (!lines) {
    lines = { lasting: make("div", { role: "alert" }), passing: make("div", { role: "status" }) };
    addStyle(STYLE);
    document.body.append(make("div", { className: "gridtick-status" }, lines.lasting, lines.passing));
  }
  return lines;
}

/**
 * @param {string} text
 * @param {Action} [action]
 */
function showLasting(text, action) {
  const { lasting } = banner();
  // Writing the same line again would take the focus from its button, and have it read aloud twice.
  if (waitingForServer || lasting.textContent === text + (action?.label ?? "")) return;
  lasting.textContent = text;
  if (action) lasting.append(make("button", { type: "button", onclick: () => action.run() }, action.label));
}

/** @param {(error: Error) => void} show gets each GridtickError that nothing caught */
function showUncaught(show) {
  /** @type {(event: Event, error: any) => void} */
  const handle = (event, error) => {
    if (error?.name !== "GridtickError") return;
    event.preventDefault();
    show(error);
  };
  banner(); // a screen reader announces only changes to a region that it already knows
  addEventListener("error", (event) => handle(event, event.error));
  addEventListener("unhandledrejection", (event) => handle(event, event.reason));
}

/** Reloading while the server is down would leave the player on the browser's error page. */
async function reloadWhenUp(text = sentences.waiting_for_server) {
  showLasting(text);
  waitingForServer = true;
  while (!(await pageIsServed())) {
    await new Promise((resolve) => setTimeout(resolve, PROBE_PAUSE_MS));
  }
  location.reload();
}

async function pageIsServed() {
  if (!location.protocol.startsWith("http")) return true;
  try {
    const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    const response = await fetch(location.href, {
      method: "HEAD",
      mode: "no-cors",
      cache: "no-store",
      signal,
    });
    return response.status < 500; // a proxy answers 502 or 503 for a server that is down
  } catch {
    return false;
  }
}
