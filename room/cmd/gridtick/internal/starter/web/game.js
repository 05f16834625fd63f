import { connect, move } from "/gridtick/index.js";
import { showStatus } from "/gridtick/ui/status.js";
import { touchControls } from "/gridtick/ui/touch.js";

const CELL = 40; // pixels
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const score = /** @type {HTMLOutputElement} */ (document.querySelector("output"));

const client = await showStatus(connect("/ws"));
const room = await client.quickMatch();

// The same rule as step in game.go, run at once so that the keys feel instant.
room.predict({
  input: touchControls().direction,
  step(c, player, { dx, dy }) {
    [player.x, player.y] = move(c.world, c.constants, player.x, player.y, dx, dy, c.dt);
  },
});

room.on("start", () => {
  canvas.width = (room.world?.width ?? 0) * CELL;
  canvas.height = (room.world?.height ?? 0) * CELL;
});

/** @type {(x: number, y: number, size: number, colour: string) => void} */
function box(x, y, size, colour) {
  pen.fillStyle = colour;
  pen.fillRect((x - size / 2) * CELL, (y - size / 2) * CELL, size * CELL, size * CELL);
}

/** @param {number} now */
function frame(now) {
  requestAnimationFrame(frame);
  const { world, constants } = room;
  if (!world || !constants) return;
  for (let y = 0; y < world.height; y++) {
    for (let x = 0; x < world.width; x++) {
      box(x + 0.5, y + 0.5, 1, world.blocked(x, y) ? "#4a5572" : "#1e2330");
    }
  }
  for (const { kind, mine, state } of room.entities(now)) {
    if (kind === "coin") box(state.x, state.y, 0.4, "gold");
    else box(state.x, state.y, constants.size, mine ? "dodgerblue" : "tomato");
  }
  score.value = String(room.me?.state.score ?? 0);
}
requestAnimationFrame(frame);
