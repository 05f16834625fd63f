import { drawScene } from "./scene.js";

/** @import { Scene } from "./scene.js" */
/** @typedef {{id: string, kind: string, host: string, players: number, maxPlayers: number, playing: boolean}} Summary */
/** @typedef {{name: string, connected: boolean, spectator: boolean, backlog: number}} Member */

const status = /** @type {HTMLElement} */ (document.getElementById("status"));
const about = /** @type {HTMLElement} */ (document.getElementById("about"));
const table = /** @type {HTMLTableSectionElement} */ (document.getElementById("rooms"));
const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("scene"));

const patienceMs = 4000;

const chosen = () => location.hash.slice(1);

/** @param {string} path */
async function fetchText(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(patienceMs) }).catch(() => {
    throw new Error("The server does not answer. Trying again…");
  });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text;
}

let shown = "";

async function showList() {
  const text = await fetchText("api/rooms");
  /** @type {{rooms: Summary[], total: number}} */
  const { rooms, total } = JSON.parse(text);
  status.textContent = `Rooms: ${total}${total > rooms.length ? `, showing the oldest ${rooms.length}` : ""}`;
  // Replacing rows under the pointer would swallow clicks.
  if (shown === chosen() + text) return;
  shown = chosen() + text;
  table.replaceChildren();
  for (const room of rooms) {
    const row = table.insertRow();
    row.className = room.id === chosen() ? "chosen" : "";
    const link = Object.assign(document.createElement("a"), { href: `#${room.id}`, textContent: room.id });
    row.insertCell().append(link);
    const phase = room.playing ? "playing" : "waiting";
    for (const cell of [room.kind, room.host, `${room.players}/${room.maxPlayers}`, phase]) {
      row.insertCell().textContent = cell;
    }
  }
}

/** @param {Member} member */
function describe({ name, connected, spectator, backlog }) {
  const notes = [spectator && "watching", !connected && "dropped", backlog > 0 && `${backlog} B behind`];
  return [name, ...notes.filter(Boolean).map((note) => `(${note})`)].join(" ");
}

async function showRoom() {
  if (!chosen()) throw new Error("Choose a room.");
  /** @type {Scene & {tick: number, members: Member[]}} */
  const room = JSON.parse(await fetchText(`api/rooms/${encodeURIComponent(chosen())}`));
  const members = room.members.map(describe).join(", ");
  about.textContent = `Tick ${room.tick} · ${room.marks.length} entities · ${members}`;
  drawScene(canvas, room);
}

/**
 * @param {() => Promise<void>} show
 * @param {number} pause in milliseconds
 * @param {(message: string) => void} fail
 */
async function repeat(show, pause, fail) {
  if (!document.hidden) await show().catch((error) => fail(error.message));
  setTimeout(() => repeat(show, pause, fail), pause);
}

// After a failure nothing old stays on the page, where it would look live.
repeat(showList, 1000, (message) => {
  status.textContent = message;
  table.replaceChildren();
  shown = "";
});
repeat(showRoom, 100, (message) => {
  about.textContent = message;
  canvas.width = 0;
});
