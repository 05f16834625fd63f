// Turns keys and clicks into steps.

import { keyboard } from "/gridtick/index.js";
import { canvas, placeOf } from "./map.js";
import { rules } from "./rules.js";

const speed = 40; // world units a second
const keys = keyboard();
/** @type {{x: number, z: number} | undefined} */
let goal;

for (const type of /** @type {const} */ (["pointerdown", "pointermove"])) {
  canvas.addEventListener(type, (event) => {
    if (event.buttons === 1) goal = placeOf(event);
  });
}

/**
 * Moves a position by some seconds of walking, and reports whether it tried to.
 * @param {import("./protocol.js").Position} at
 * @param {number} seconds
 */
export function walk(at, seconds) {
  const direction = keys.direction();
  let dx = direction.dx;
  let dz = -direction.dy;
  let stride = speed * seconds;
  if (dx || dz) goal = undefined;
  if (goal) {
    dx = goal.x - at.x;
    dz = goal.z - at.z;
    const distance = Math.hypot(dx, dz);
    if (distance <= stride) {
      stride = distance;
      goal = undefined;
    }
  }
  const length = Math.hypot(dx, dz);
  if (length === 0) return false;
  // Rounded as on the wire, so that the page and the server agree on the cell.
  at.x = Math.fround(Math.min(Math.max(at.x + (dx / length) * stride, rules.minX), rules.maxX));
  at.z = Math.fround(Math.min(Math.max(at.z + (dz / length) * stride, rules.minZ), rules.maxZ));
  at.v = ((Math.atan2(dx, dz) * 180) / Math.PI + 360) % 360;
  return true;
}
