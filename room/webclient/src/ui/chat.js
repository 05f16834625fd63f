import { addStyle, make } from "./dom.js";
import { explain } from "./sentences.js";

/** @import { Room } from "../index.js" */

const MAX_LINES = 200;
const FRESH_MS = 10000;
const NOTICE_MS = 5000;

// The log is a reversed column, which a browser keeps scrolled to its end through every change of size.
const STYLE = `
  .gridtick-chat { display: flex; flex-direction: column; gap: 6px; min-width: 0; min-height: 0; text-align: left; }
  .gridtick-chat [role="log"] {
    flex: 1 1 auto; display: flex; flex-direction: column-reverse; min-height: 0; max-height: min(160px, 36dvh);
    overflow: hidden auto; overflow-wrap: anywhere; overscroll-behavior: contain;
  }
  .gridtick-chat ol { flex: none; margin: 0; padding: 0; list-style: none; }
  .gridtick-chat li { overflow: hidden; }
  .gridtick-chat b { color: #7dd3fc; unicode-bidi: isolate; }
  .gridtick-chat .gridtick-note { color: #a3aec2; }
  .gridtick-chat p { margin: 0; color: #fcd34d; }
  .gridtick-chat form { display: flex; gap: 6px; margin: 0; }
  .gridtick-chat :is(input, button) {
    width: auto; min-height: 40px; margin: 0; padding: 0 12px; box-sizing: border-box; border: 1px solid #3d465a;
    border-radius: 8px; background: #10141cf2; color: #e8ecf4; font: 16px system-ui, sans-serif; pointer-events: auto;
  }
  .gridtick-chat input { flex: 1; width: 0; }

  .gridtick-overlay {
    position: fixed; z-index: 6; left: 12px; bottom: 12px; width: min(340px, 60vw);
    color: #e8ecf4; font: 14px/1.4 system-ui, sans-serif; pointer-events: none;
  }
  .gridtick-overlay :is(li, p:not(:empty)) { width: fit-content; margin-top: 2px; padding: 2px 8px; border-radius: 6px; background: #10141ccc; }
  .gridtick-overlay:focus-within { pointer-events: auto; }
  .gridtick-overlay:not(:focus-within) [role="log"] { overflow: hidden; }
  .gridtick-overlay:not(:focus-within) :is(.gridtick-old, form button) { display: none; }
  .gridtick-overlay:not(:focus-within) input:placeholder-shown { flex: 0 0 64px; }
  /* Clear of the touch stick: above it, or beside it on a low screen. */
  @media (any-pointer: coarse) { .gridtick-overlay { bottom: 152px; } }
  @media (any-pointer: coarse) and (max-height: 480px) { .gridtick-overlay { left: 152px; bottom: 12px; width: 36vw; } }
`;

/**
 * @typedef {object} ChatOptions
 * @property {Element} [parent] default: the chat floats over a corner of the game, and old lines are hidden
 *   until it is opened. The class `gridtick-overlay` on its element does that
 * @property {boolean} [announce] whether to say who joins, leaves or becomes host; default true
 * @property {number} [maxLength] default 500, the lobby's limit
 */

/**
 * @typedef {object} ChatBox
 * @property {HTMLElement} element
 * @property {(line: {name?: string, text: string, color?: string}) => void} add shows a line on this page alone
 * @property {() => void} close removes the chat
 */

/**
 * Adds a room's chat: a log and a field. Enter opens it and Escape closes it. A line stays in the field until
 * the server has it. The page can restyle it through the class `gridtick-chat`.
 * @param {Room | {chat: (text: string) => Promise<unknown>}} room or, for a protocol of the page's own, an
 *   object whose `chat` sends a line; the page then calls `add` for each line that arrives
 * @param {ChatOptions} [options]
 * @returns {ChatBox}
 */
export function chatBox(room, { parent, announce = true, maxLength = 500 } = {}) {
  const log = new Log();
  const notice = make("p", { role: "status" });
  const field = make("input", {
    maxLength,
    placeholder: "Chat",
    ariaLabel: "Chat message",
    autocomplete: "off",
    enterKeyHint: "send",
  });
  const form = make("form", {}, field, make("button", {}, "Send"));
  const element = make("div", { className: "gridtick-chat" }, log.element, log.newer, notice, form);
  element.classList.toggle("gridtick-overlay", !parent);
  const style = addStyle(STYLE);
  (parent ?? document.body).append(element);

  const waiting = () => "phase" in room && room.phase === "waiting";
  let noticeTimer = 0;
  let sending = Promise.resolve();

  /** @param {string} text */
  function tell(text) {
    notice.textContent = text;
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => notice.replaceChildren(), NOTICE_MS);
  }

  async function send() {
    const text = field.value;
    tell("");
    try {
      if (text.trim()) await room.chat(text);
      if (field.value.startsWith(text)) field.value = field.value.slice(text.length);
    } catch (error) {
      tell(`Not sent. ${explain(/** @type {Error} */ (error))}`);
    }
  }

  /** Gives the keys back to the game. */
  function leave() {
    /** @type {HTMLElement | null} */ (element.querySelector(":focus"))?.blur();
    log.showNewest();
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.isComposing) return;
    if (event.key === "Escape") leave();
    if (event.key === "Enter" && !event.repeat && !usesEnter(event.composedPath()[0])) {
      event.preventDefault();
      field.focus();
    }
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    sending = sending.then(send); // in turn, so that a second Enter does not send the line twice
    log.showNewest();
    if (!waiting()) leave();
  };
  // Safari gives a button no focus, so the overlay would close under a click on Send.
  form.onmousedown = (event) => {
    if (event.target !== field) event.preventDefault();
  };
  field.oninput = () => {
    if (field.value.length >= maxLength) tell(`A line can have ${maxLength} characters.`);
  };
  const listening = new AbortController();
  addEventListener("keydown", onKey, { signal: listening.signal });
  keepOverReload(field, listening.signal);
  const removers = "on" in room ? followRoom(room, log, leave) : [];
  if ("on" in room && announce) removers.push(...announceMembers(room, log));

  return {
    element,
    add: (line) => log.add(line),
    close() {
      for (const remove of removers) remove();
      listening.abort();
      element.remove();
      style.remove();
    },
  };
}

/** The lines. It stays at the newest, unless the reader has scrolled back. */
class Log {
  #list = make("ol", {});
  element = make("div", { role: "log", ariaLabel: "Chat", tabIndex: 0 }, this.#list);
  newer = make("button", { type: "button", hidden: true, onclick: () => this.showNewest() }, "Newer lines");

  constructor() {
    this.element.onscroll = () => {
      if (this.#atNewest()) this.newer.hidden = true;
    };
  }

  /** @type {ChatBox["add"]} */
  add({ name, text, color = "" }) {
    const line = make("li", {}, make("bdi", {}, text));
    if (name === undefined) {
      line.className = "gridtick-note";
    } else {
      const speaker = make("b", {}, name);
      speaker.style.color = color;
      line.prepend(speaker, " ");
    }
    this.newer.hidden = this.#atNewest();
    this.#list.append(line);
    if (this.#list.childElementCount > MAX_LINES) this.#list.firstElementChild?.remove();
    setTimeout(() => line.classList.add("gridtick-old"), FRESH_MS);
  }

  showNewest() {
    this.element.scrollTop = 0;
    this.newer.hidden = true;
  }

  /** In a reversed column, scrollTop is 0 at the end and negative above it. */
  #atNewest() {
    return this.element.scrollTop > -4;
  }
}

/**
 * Carries an unsent line over a reload, which is the way back in after a lost connection.
 * @param {HTMLInputElement} field
 * @param {AbortSignal} signal
 */
function keepOverReload(field, signal) {
  const key = `gridtick.draft ${location.pathname}`;
  try {
    field.value = sessionStorage.getItem(key) ?? "";
    sessionStorage.removeItem(key);
    addEventListener("pagehide", () => sessionStorage.setItem(key, field.value), { signal });
  } catch {
    // Storage is blocked, so the line lasts as long as the page.
  }
}

/**
 * Whether Enter already means something on this element. The focus may be on a button that is no longer shown.
 * @param {EventTarget} target
 */
function usesEnter(target) {
  if (!(target instanceof HTMLElement) || target.getClientRects().length === 0) return false;
  return (
    target.isContentEditable ||
    target.matches("a, button, select, summary, textarea, input:not([type=checkbox])")
  );
}

/**
 * @param {Room} room
 * @param {Log} log
 * @param {() => void} onStart called when a waiting room starts its game, but not on a resume
 * @returns {(() => void)[]} these remove the listeners
 */
function followRoom(room, log, onStart) {
  let phase = room.phase;
  return [
    room.on("chat", (line) => log.add(line)),
    room.on("change", () => {
      if (phase === "waiting" && room.phase === "playing") onStart();
      phase = room.phase;
    }),
  ];
}

/**
 * @param {Room} room
 * @param {Log} log
 * @returns {(() => void)[]} these remove the listeners
 */
function announceMembers(room, log) {
  // The marks around a name keep a right-to-left one from reordering the line.
  /** @type {(member: {name: string}, what: string) => void} */
  const say = (member, what) => log.add({ text: `\u2068${member.name}\u2069 ${what}` });
  let hostId = room.hostId;
  return [
    room.on("memberJoined", (member) => say(member, member.spectator ? "is watching" : "joined")),
    room.on("memberLeft", (member, reason) => say(member, reason === "kicked" ? "was removed" : "left")),
    room.on("change", () => {
      const host = room.member(room.hostId);
      if (!host || host.id === hostId) return;
      hostId = host.id;
      if (room.isHost) log.add({ text: "You are now the host" });
      else say(host, "is now the host");
    }),
  ];
}
