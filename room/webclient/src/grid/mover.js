// The twin of gridmap/mover.go, bit for bit.

import { Course } from "./course.js";
import { limitLength, MAX_SIDE, onLattice, roundAway, snap } from "./lattice.js";

/** @import { GridMap } from "./grid.js" */

const MAX_ASSIST = 4;

/**
 * Says which entities are in the way. The context of a step is one.
 * @typedef {object} Solids
 * @property {(left: number, top: number, right: number, bottom: number, groups: number) => number[][]} solids
 *   the left, top, right and bottom of each solid entity that overlaps the area and is in one of the groups
 */

/**
 * A square that moves freely, stops at walls and solid entities, and slips round corners, as Go's gridmap.Mover.
 * @typedef {object} Mover
 * @property {number} size the side, in cells
 * @property {number} speed in cells per second
 * @property {number} [step] the spacing of the lattice that positions lie on; default 1/256
 * @property {number} [assist] how far to the side an opening may be for the mover to slide into it; default none
 * @property {number} [blockedBy] the groups of solid entities that stop it; default all
 */

/**
 * Where a mover is after dt seconds in the direction (dx, dy), exactly as Go's Mover.Move has it.
 * Unlike `walk`, it ignores one-way edges.
 * @param {GridMap} map
 * @param {Solids | null} solids
 * @param {Mover} mover
 * @param {number} x
 * @param {number} y
 * @param {number} dx
 * @param {number} dy
 * @param {number} dt
 * @returns {[number, number]}
 */
export function slide(map, solids, mover, x, y, dx, dy, dt) {
  const box = measure(mover);
  const { perCell } = box;
  const from = [snap(box, x, map.width), snap(box, y, map.height)];
  const { cost } = map.terrain(from[0] / perCell, from[1] / perCell);
  const distance = (mover.speed * dt * perCell) / cost;
  if (![dx, dy, distance].every(Number.isFinite)) return [from[0] / perCell, from[1] / perCell];
  const offset = limitLength(dx, dy).map((part) => roundAway(part * distance));
  const assist = Math.floor((mover.assist ?? 0) * perCell);

  const course = new Course(map, box);
  const reach = offset.map((part) => Math.abs(part) + assist);
  course.gather(solids, mover.blockedBy ?? 0, from, reach);
  let to = course.sweep(course.sweep(from, 0, offset[0]), 1, offset[1]);
  if (assist > 0) to = course.assisted(from, to, offset, assist);
  return [to[0] / perCell, to[1] / perCell];
}

/**
 * The place nearest to (x, y) at which a mover overlaps no wall and no solid entity, as Go's Mover.NearestFree.
 * @param {GridMap} map
 * @param {Solids | null} solids
 * @param {Mover} mover
 * @param {number} x
 * @param {number} y
 * @returns {[number, number] | null} null if the map has no such place
 */
export function nearestFree(map, solids, mover, x, y) {
  const box = measure(mover);
  const { perCell, half } = box;
  const course = new Course(map, box);
  const from = [snap(box, x, map.width), snap(box, y, map.height)];
  let best = from;
  let least = Infinity;
  const consider = (/** @type {number[]} */ at) => {
    const [dx, dy] = [at[0] - from[0], at[1] - from[1]];
    const squared = dx * dx + dy * dy;
    if (squared >= least) return;
    course.gather(solids, mover.blockedBy ?? 0, at, [0, 0]);
    if (course.obstacles.length === 0) [best, least] = [at, squared];
  };
  const [column, row] = from.map((value) => Math.floor(value / perCell));
  for (let ring = 0; ring < Math.max(map.width, map.height); ring++) {
    if ((ring - 1) * perCell - half > Math.sqrt(least)) break;
    for (let j = Math.max(row - ring, 0); j <= Math.min(row + ring, map.height - 1); j++) {
      // Between the ring's top and bottom there are only its two sides.
      const stride = Math.abs(j - row) === ring ? 1 : 2 * ring;
      for (let i = column - ring; i <= column + ring; i += stride) {
        for (const py of course.placesIn(j, from[1])) {
          for (const px of course.placesIn(i, from[0])) consider(course.limited([px, py]));
        }
      }
    }
  }
  return least < Infinity ? [best[0] / perCell, best[1] / perCell] : null;
}

/** @param {Mover} mover */
function measure(mover) {
  const { size, speed, step = 0, assist = 0 } = mover;
  if (!(size > 0 && size <= MAX_SIDE))
    throw new RangeError("a mover's size must be above 0 and at most 16384");
  if (!(speed >= 0 && speed < Infinity))
    throw new RangeError("a mover's speed must be finite and not negative");
  if (!(step >= 0 && step < Infinity)) throw new RangeError("a mover's step must be finite and not negative");
  if (!(assist >= 0 && assist <= MAX_ASSIST)) throw new RangeError("a mover's assist must be from 0 to 4");
  return onLattice(mover);
}
