import { walk } from "/gridtick/index.js";

/** @import { Keyboard, Room } from "/gridtick/index.js" */
/** @typedef {{x: number, y: number}} Cell */

/**
 * Walks the player by the keys, or along a path that the server finds.
 * @param {Room} room
 * @param {Keyboard} keys
 * @returns {(goal: Cell) => Promise<void>} sets off for a cell
 */
export function walking(room, keys) {
  /** The cell that the player rests in, or is stepping into. */
  let here = { x: 0, y: 0 };
  /** @type {Cell | null} */
  let goal = null;
  /** @type {Cell[]} */
  let path = [];

  /** @param {Cell | null} cell null to stop */
  async function walkTo(cell) {
    goal = cell;
    path = [];
    if (!cell) return;
    const reply = await room.command("path", { from: here, to: cell }).catch(() => null);
    if (reply && goal === cell) path = reply.cells;
  }

  function input() {
    const held = keys.direction();
    if (held.dx || held.dy) walkTo(null);
    const at = path.findIndex((cell) => cell.x === here.x && cell.y === here.y);
    const next = at >= 0 && path[at + 1];
    return next ? { dx: next.x - here.x, dy: next.y - here.y } : held;
  }

  room.on("moved", () => walkTo(null));
  room.predict({
    input,
    // The twin of Step in internal/game/game.go.
    step(c, player, { dx, dy }) {
      const bumped = walk(c.world, c, c.constants, player, dx, dy, c.dt);
      // Just under half a cell ahead is in the next cell as soon as a step begins.
      here = {
        x: Math.floor(player.x + player.faceX * 0.499),
        y: Math.floor(player.y + player.faceY * 0.499),
      };
      if (bumped && !c.replay && path.length > 0) walkTo(goal); // somebody has stepped in the way
    },
  });
  return walkTo;
}
