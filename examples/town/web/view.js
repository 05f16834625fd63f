import { drawPlain, loadArt } from "/gridtick/ui/art.js";
import { drawCoin, drawPerson } from "./figures.js";

/** @import { Room } from "/gridtick/index.js" */
/** @typedef {{x: number, y: number}} Place */

const BUBBLE_MS = 6000;
const LETTERS_IN_LINE = 44;
const MOST_LINES = 4;
/** In cells: how near one must be to read a sign or hear a villager. */
const EARSHOT = 2.1;

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
/** Where the map's corner is on the canvas, and a cell's size, in the canvas's pixels. */
export const camera = { left: 0, top: 0, cell: 1 };
/** By zone, once it has loaded. @type {Map<string, Awaited<ReturnType<typeof loadArt>>>} */
const arts = new Map();
/** The last thing that each player said. @type {Map<string, {text: string, until: number}>} */
const speech = new Map();

/**
 * Draws the room from now on.
 * @param {Room} room
 * @param {(cell: Place) => void} onTap
 */
export function showTown(room, onTap) {
  room.on("chat", ({ playerId, text }) =>
    speech.set(playerId, { text, until: performance.now() + BUBBLE_MS }),
  );
  room.on("memberLeft", (member) => speech.delete(member.id));
  // A game also starts after a door, and after a restart of the server, whose maps may have been edited.
  room.on("start", () => fetchArt(room.properties.map));
  if (room.playing) fetchArt(room.properties.map);
  canvas.onpointerdown = (event) => {
    const x = (event.clientX * devicePixelRatio - camera.left) / camera.cell;
    const y = (event.clientY * devicePixelRatio - camera.top) / camera.cell;
    onTap({ x: Math.floor(x), y: Math.floor(y) });
  };
  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame);
    draw(room, now);
  });
}

/**
 * @param {Room} room
 * @param {number} now
 */
function draw(room, now) {
  const entities = [...room.entities(now)].sort((a, b) => a.state.y - b.state.y);
  if (!room.world || !room.me) return;
  const me = room.me.state;
  const art = arts.get(room.properties.map);
  aim(me, room.world);
  canvas.style.background = art?.background ?? "";

  pen.setTransform(camera.cell, 0, 0, camera.cell, camera.left, camera.top);
  if (art) art.drawBelow(pen, now);
  else drawPlain(pen, room.world);
  // Doors glow, so that they can be found also where the art does not show them.
  pen.fillStyle = `rgb(255 215 94 / ${0.25 + 0.1 * Math.sin(now / 400)})`;
  for (const { type, x, y, width, height } of art?.markers ?? []) {
    if (type?.toLowerCase() !== "door") continue;
    if (width && height) pen.fillRect(x, y, width, height);
    else pen.fillRect(Math.floor(x), Math.floor(y), 1, 1);
  }
  for (const { kind, state } of entities) {
    if (kind === "coin") drawCoin(pen, state, now);
    else drawPerson(pen, state);
  }
  art?.drawAbove(pen, now);

  pen.resetTransform();
  /** @param {Place} place */
  const isNear = (place) => Math.hypot(place.x - me.x, place.y - me.y) < EARSHOT;
  for (const { owner, mine, state } of entities) {
    const name = state.name ?? room.member(owner)?.name;
    const said = speech.get(owner);
    if (name) label(name, state, 1.05, mine ? "#ffd75e" : "white", "#1d1a26a0");
    if (said && now < said.until) label(said.text, state, 1.6, "#23202c", "white");
    if (state.says && isNear(state)) label(state.says, state, 1.6, "#23202c", "white");
  }
  // Last, so that the name of one who stands before a sign does not cover it.
  for (const { x, y, width = 0, height = 0, properties } of art?.markers ?? []) {
    const sign = { x: x + width / 2, y: y + height / 2 };
    if (properties?.text && isNear(sign)) label(properties.text, sign, 0.9, "#4a2e1c", "#fff6e0");
  }
}

/** @param {string} zone */
function fetchArt(zone) {
  loadArt(`/art/${encodeURIComponent(zone)}.json`).then((art) => arts.set(zone, art), console.warn);
}

/**
 * Clears the canvas, and follows the player as far as the map's edges. A map that fits is centred.
 * @param {Place} me
 * @param {{width: number, height: number}} map
 */
function aim(me, map) {
  const width = Math.round(innerWidth * devicePixelRatio);
  const height = Math.round(innerHeight * devicePixelRatio);
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
  pen.clearRect(0, 0, width, height);
  // A whole number of the screen's pixels to each of the art's.
  camera.cell = 16 * Math.max(2, Math.round(Math.sqrt(canvas.width * canvas.height) / 240));
  /** @type {(screen: number, cells: number, at: number) => number} */
  const corner = (screen, cells, at) => {
    const spare = screen - cells * camera.cell;
    return Math.round(spare > 0 ? spare / 2 : Math.max(spare, Math.min(0, screen / 2 - at * camera.cell)));
  };
  camera.left = corner(canvas.width, map.width, me.x);
  camera.top = corner(canvas.height, map.height, me.y);
}

/**
 * Breaks a text into lines, between words where it can. The chat box has the whole of a long speech.
 * @param {string} text
 */
function wrap(text) {
  const line = new RegExp(`\\S.{0,${LETTERS_IN_LINE - 1}}(?=\\s|$)|\\S{1,${LETTERS_IN_LINE}}`, "gu");
  const lines = text.match(line) ?? [];
  if (lines.length > MOST_LINES) lines[MOST_LINES - 1] += "…";
  return lines.slice(0, MOST_LINES);
}

/**
 * Writes a text in a rounded box, whose last line is some cells above a place.
 * @param {string} text
 * @param {Place} place
 * @param {number} lift
 * @param {string} ink
 * @param {string} paper
 */
function label(text, place, lift, ink, paper) {
  const lines = wrap(text);
  const size = 13 * devicePixelRatio;
  pen.font = `600 ${size}px system-ui, sans-serif`;
  const width = Math.max(...lines.map((line) => pen.measureText(line).width)) + size;
  const middle = camera.left + place.x * camera.cell;
  if (middle < 0 || middle > canvas.width) return;
  const left = Math.max(0, Math.min(canvas.width - width, middle - width / 2));
  const lineHeight = 1.3 * size;
  const height = lines.length * lineHeight + 0.3 * size;
  const bottom = camera.top + (place.y - lift) * camera.cell + 0.8 * size;
  const top = Math.max(0, bottom - height);
  pen.fillStyle = paper;
  pen.beginPath();
  pen.roundRect(left, top, width, height, size / 2);
  pen.fill();
  pen.fillStyle = ink;
  for (const [row, line] of lines.entries()) {
    pen.fillText(line, left + size / 2, top + 1.15 * size + row * lineHeight);
  }
}
