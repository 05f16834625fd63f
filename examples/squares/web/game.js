import { connect, move } from "/gridtick/index.js";
import { showStatus } from "/gridtick/ui/status.js";
import { touchControls } from "/gridtick/ui/touch.js";

const CELL = 40;
const pen = /** @type {CanvasRenderingContext2D} */ (document.querySelector("canvas")?.getContext("2d"));
const client = await showStatus(connect("/ws"));
const game = await client.quickMatch();

// The same rule as the server's step, run at once so that the keys feel instant.
game.predict({
  input: touchControls().direction,
  step(c, square, { dx, dy }) {
    [square.x, square.y] = move(c.world, c.constants, square.x, square.y, dx, dy, c.dt);
  },
});

/** @type {(x: number, y: number, size: number, colour: string) => void} */
function box(x, y, size, colour) {
  pen.fillStyle = colour;
  pen.fillRect((x - size / 2) * CELL, (y - size / 2) * CELL, size * CELL, size * CELL);
}

/** @param {number} now */
function frame(now) {
  requestAnimationFrame(frame);
  const { world, constants } = game;
  if (!world) return;
  for (let y = 0; y < world.height; y++) {
    for (let x = 0; x < world.width; x++) {
      box(x + 0.5, y + 0.5, 1, world.blocked(x, y) ? "#4a5572" : "#1e2330");
    }
  }
  for (const { state, mine } of game.entities(now)) {
    box(state.x, state.y, constants.size, `hsl(${state.hue} 80% 60%)`);
    if (mine) box(state.x, state.y, 0.25, "white");
  }
}
requestAnimationFrame(frame);
