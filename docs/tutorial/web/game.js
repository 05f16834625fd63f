import { connect, move } from "/gridtick/index.js";
import { showStatus } from "/gridtick/ui/status.js";
import { touchControls } from "/gridtick/ui/touch.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const status = /** @type {HTMLElement} */ (document.querySelector("p"));
const scale = 40; // pixels in a cell

const client = await showStatus(connect("/ws"));
const room = await client.quickMatch();

room.predict({
  input: touchControls().direction,
  step(c, runner, { dx, dy }) {
    [runner.x, runner.y] = move(c.world, c.constants, runner.x, runner.y, dx, dy, c.dt);
  },
});

room.on("start", () => {
  canvas.width = (room.world?.width ?? 0) * scale;
  canvas.height = (room.world?.height ?? 0) * scale;
});

/** @type {(x: number, y: number, size: number, colour: string) => void} */
const box = (x, y, size, colour) => {
  pen.fillStyle = colour;
  pen.fillRect((x - size / 2) * scale, (y - size / 2) * scale, size * scale, size * scale);
};

/** @param {number} now */
function frame(now) {
  requestAnimationFrame(frame);
  const { world, constants } = room;
  if (!world) return;

  for (let y = 0; y < world.height; y++) {
    for (let x = 0; x < world.width; x++) box(x + 0.5, y + 0.5, 1, world.blocked(x, y) ? "#334" : "#dde");
  }
  for (const { kind, mine, state } of room.entities(now)) {
    if (kind === "coin") box(state.x, state.y, 0.4, "goldenrod");
    else box(state.x, state.y, constants.size, mine ? "royalblue" : "tomato");
  }
  const score = room.me?.state.score ?? 0;
  status.textContent = `Coins: ${score}. Corrections: ${room.stats.corrections}.`;
}
requestAnimationFrame(frame);
