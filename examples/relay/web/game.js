import { showEnd } from "/gridtick/ui/status.js";
import { touchControls } from "/gridtick/ui/touch.js";

/** @typedef {{playerId: string, playerName: string, pointX: number, pointY: number, color: string}} Square */

/** @type {Map<string, Square>} */
export const squares = new Map();
/** @type {Record<number, [number, number]>} The arrow keys by key code. */
const steps = { 37: [-10, 0], 38: [0, -10], 39: [10, 0], 40: [0, 10] };
const create = 1;
const destroy = 2;
const side = 30;
const farthest = 770;
const repeatMs = 33; // as fast as a held key repeats
const status = /** @type {HTMLElement} */ (document.querySelector("div"));
const pen = /** @type {CanvasRenderingContext2D} */ (document.querySelector("canvas")?.getContext("2d"));

// The page's own ?userId= and ?userName= are passed on.
const query = new URLSearchParams(location.search);
const playerId = query.get("userId") || Math.random().toString(36).slice(2);
query.set("userId", playerId);
const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/websocket?${query}`);

socket.onmessage = ({ data }) => {
  const { type, players } = JSON.parse(data);
  for (const player of players) {
    if (type === create) squares.set(player.playerId, player);
    else if (type === destroy) squares.delete(player.playerId);
    else move(player);
  }
  status.textContent = `${squares.size} playing. Move with the arrows; open this page again for another square.`;
};

socket.onclose = ({ reason }) => {
  squares.clear();
  status.textContent = "";
  showEnd(reason);
};

// A page in the back/forward cache would keep its socket, and leave its square behind.
addEventListener("pagehide", () => socket.close());

// The protocol sends every key press, so the arrows are taken one by one, and never reach the controls below.
document.addEventListener("keydown", (event) => {
  if (!steps[event.keyCode]) return;
  event.preventDefault();
  event.stopPropagation();
  press(event.keyCode);
});

const controls = touchControls({ stick: "four" });
setInterval(() => {
  const { dx, dy } = controls.direction();
  if (dx) press(dx < 0 ? 37 : 39);
  if (dy) press(dy < 0 ? 38 : 40);
}, repeatMs);

/** @param {number} keyCode */
function press(keyCode) {
  if (!squares.has(playerId) || socket.readyState !== WebSocket.OPEN) return;
  socket.send(JSON.stringify({ playerId, keyCode }));
  move({ playerId, keyCode });
}

/** @param {{playerId: string, keyCode: number}} press */
function move({ playerId, keyCode }) {
  const square = /** @type {Square} */ (squares.get(playerId));
  square.pointX = Math.min(Math.max(square.pointX + steps[keyCode][0], 0), farthest);
  square.pointY = Math.min(Math.max(square.pointY + steps[keyCode][1], 0), farthest);
}

requestAnimationFrame(function draw() {
  pen.clearRect(0, 0, 800, 800);
  // A phone shrinks the canvas, so names are drawn larger there.
  const textSize = Math.max(16, (11 * 800) / pen.canvas.clientWidth);
  pen.font = `${textSize}px system-ui, sans-serif`;
  for (const { playerId: id, playerName, pointX: x, pointY: y, color } of squares.values()) {
    const label = id === playerId ? `${playerName} (you)` : playerName;
    const width = pen.measureText(label).width;
    pen.fillStyle = color;
    pen.fillRect(x, y, side, side);
    pen.fillStyle = "#e6edf3";
    const left = Math.min(Math.max(x + (side - width) / 2, 2), 798 - width);
    const baseline = y < textSize + 6 ? y + side + textSize : y - 7;
    pen.fillText(label, left, baseline);
  }
  requestAnimationFrame(draw);
});
