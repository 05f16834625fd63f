// The twin of gridmap/walker.go, bit for bit.

import { roundAway } from "./lattice.js";

/** @import { GridMap } from "./grid.js" */
/** @import { Solids } from "./mover.js" */

const LATTICE = 256; // positions in a cell
const DEAD_ZONE = 0.4; // of a stick, on each axis
const MAX_TURN_WAIT = 255;
const [RIGHT, BOTTOM, LEFT, TOP] = [1, 2, 4, 8];

/**
 * Moves entities one cell at a time, as Go's gridmap.Walker.
 * @typedef {object} Walker
 * @property {number} speed in cells per second
 * @property {boolean} [diagonal] allows eight directions
 * @property {number} [turnTime] seconds that a resting walker takes to turn, so that a shorter tap only turns it
 * @property {number} [blockedBy] the groups of solid entities that stop it; default all
 */

/**
 * The fields of an entity that embeds Go's gridmap.Walk.
 * @typedef {object} Walk
 * @property {number} x
 * @property {number} y
 * @property {number} faceX -1, 0 or 1
 * @property {number} faceY
 * @property {boolean} moving
 * @property {number} heldX
 * @property {number} heldY
 * @property {number} nextX
 * @property {number} nextY
 * @property {number} turnWait
 */

/**
 * Advances `state` by dt seconds with the direction (dx, dy) held, exactly as Go's Walker.Step does.
 * @param {GridMap} map
 * @param {Solids | null} solids
 * @param {Walker} walker
 * @param {Walk} state
 * @param {number} dx
 * @param {number} dy
 * @param {number} dt
 * @returns {boolean} whether it stood still because the way was blocked
 */
export function walk(map, solids, walker, state, dx, dy, dt) {
  const { speed, turnTime = 0 } = walker;
  if (!(speed >= 0 && speed < Infinity))
    throw new RangeError("a walker's speed must be finite and not negative");
  if (!(turnTime >= 0 && turnTime < Infinity)) {
    throw new RangeError("a walker's turnTime must be finite and not negative");
  }
  hold(state, keyOf(dx), keyOf(dy));
  const pace = speed * dt * LATTICE;
  if (!(pace > 0)) return false;
  if (!state.moving) [state.x, state.y] = [centre(state.x), centre(state.y)];
  const isOpen = (/** @type {number[]} */ direction) => wayIsOpen(map, solids, walker, state, direction);
  // Time that is left on arriving goes into the next step, so that a held key gives an even speed.
  let share = 1;
  while (share > 0) {
    if (remaining(state) === 0) {
      const { direction, open } = choose(walker, state, isOpen);
      if (!open && share < 1) return false; // it has moved, so the next call is the one that stops or bumps
      const ready = turn(state, direction, turnTime / dt);
      if (!ready) return false;
      state.moving = open;
      if (!open) return true;
    }
    share = advance(map, state, pace, share);
  }
  return false;
}

/** @param {number} value */
function keyOf(value) {
  return Number(value > DEAD_ZONE) - Number(value < -DEAD_ZONE);
}

/** @param {number} position */
function centre(position) {
  return Math.floor(position) + 0.5;
}

/**
 * Notes the direction, and buffers it if a key went down during a step.
 * @type {(state: Walk, x: number, y: number) => void}
 */
function hold(state, x, y) {
  const pressed = (x !== 0 && x !== state.heldX) || (y !== 0 && y !== state.heldY);
  if (pressed && state.moving) [state.nextX, state.nextY] = [x, y];
  [state.heldX, state.heldY] = [x, y];
}

/**
 * The direction of the next step, which is zero if none is wanted, and whether that way is open.
 * @param {Walker} walker
 * @param {Walk} state
 * @param {(direction: number[]) => boolean} isOpen
 */
function choose(walker, state, isOpen) {
  const buffered = state.nextX !== 0 || state.nextY !== 0;
  const [x, y] = buffered ? [state.nextX, state.nextY] : [state.heldX, state.heldY];
  const wanted = [x, y];
  if (x === 0 || y === 0) return { direction: wanted, open: x !== y && isOpen(wanted) };
  if (walker.diagonal && isOpen(wanted)) return { direction: wanted, open: true };
  // A walker that moves tries the other axis first. One that rests keeps to its own, or it would turn for ever.
  const ways = [
    [x, 0],
    [0, y],
  ];
  if ((state.faceX !== 0) === state.moving) ways.reverse();
  const direction = ways.find(isOpen);
  return { direction: direction ?? ways[0], open: direction !== undefined };
}

/** @type {(map: GridMap, solids: Solids | null, walker: Walker, state: Walk, direction: number[]) => boolean} */
function wayIsOpen(map, solids, walker, state, [dx, dy]) {
  const [x, y] = [centre(state.x), centre(state.y)];
  if (!canStep(map, x, y, dx, dy)) return false;
  const [left, top] = [Math.min(x, x + dx) - 0.5, Math.min(y, y + dy) - 0.5];
  const [right, bottom] = [Math.max(x, x + dx) + 0.5, Math.max(y, y + dy) + 0.5];
  const found = solids?.solids(left, top, right, bottom, walker.blockedBy ?? 0) ?? [];
  // It may leave what it overlaps, but not towards the middle of it.
  return found.every((edges) => {
    const overlaps = edges[0] < x + 0.5 && edges[2] > x - 0.5 && edges[1] < y + 0.5 && edges[3] > y - 0.5;
    const towardX = dx * ((edges[0] + edges[2]) * 0.5 - x);
    const towardY = dy * ((edges[1] + edges[3]) * 0.5 - y);
    return overlaps && towardX <= 0 && towardY <= 0;
  });
}

/**
 * As Go's Map.CanStep: a diagonal step needs both ways around the corner.
 * @type {(map: GridMap, x: number, y: number, dx: number, dy: number) => boolean}
 */
function canStep(map, x, y, dx, dy) {
  if (dx !== 0 && dy !== 0) {
    const acrossFirst = canStep(map, x, y, dx, 0) && canStep(map, x + dx, y, 0, dy);
    return acrossFirst && canStep(map, x, y, 0, dy) && canStep(map, x, y + dy, dx, 0);
  }
  const closed =
    (map.terrain(x, y).noExit & side(dx, dy)) | (map.terrain(x + dx, y + dy).noEntry & side(-dx, -dy));
  return !closed && !map.blocked(x + dx, y + dy);
}

/** @type {(dx: number, dy: number) => number} */
function side(dx, dy) {
  if (dx !== 0) return dx > 0 ? RIGHT : LEFT;
  return dy > 0 ? BOTTOM : TOP;
}

/**
 * Faces the direction, and returns whether the walker is ready to step that way.
 * @type {(state: Walk, direction: number[], turnSteps: number) => boolean}
 */
function turn(state, [x, y], turnSteps) {
  [state.nextX, state.nextY] = [0, 0];
  if (x === 0 && y === 0) {
    state.moving = false;
    state.turnWait = 0;
    return false;
  }
  if ((x !== state.faceX || y !== state.faceY) && !state.moving) {
    state.turnWait = Math.min(roundAway(turnSteps), MAX_TURN_WAIT);
  }
  [state.faceX, state.faceY] = [x, y];
  if (state.turnWait === 0) return true;
  state.turnWait--;
  return false;
}

/**
 * The lattice steps to the centre of the cell that is being entered, or 0 at a centre.
 * @param {Walk} state
 */
function remaining({ x, y, faceX, faceY }) {
  const along = faceX === 0 ? y * faceY : x * faceX;
  return along === 0 ? 0 : roundAway((Math.ceil(along - 0.5) + 0.5 - along) * LATTICE);
}

/**
 * Spends a share of the call's time on the step, and returns the share that is left on arriving.
 * @type {(map: GridMap, state: Walk, pace: number, share: number) => number}
 */
function advance(map, state, pace, share) {
  const ahead = remaining(state) || LATTICE;
  const [dx, dy] = [state.faceX / LATTICE, state.faceY / LATTICE];
  const [x, y] = [centre(state.x + dx * ahead), centre(state.y + dy * ahead)];
  pace /= map.terrain(x, y).cost;
  if (dx !== 0 && dy !== 0) pace /= Math.SQRT2;
  // At least one lattice step, which is what claims the cell.
  const distance = Math.max(roundAway(pace * share), 1);
  if (distance < ahead) {
    state.x += dx * distance;
    state.y += dy * distance;
    return 0;
  }
  [state.x, state.y] = [x, y];
  return distance === ahead ? 0 : share - ahead / pace;
}
