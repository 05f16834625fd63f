// The twin of the Go package gridmap: the same cells and the same movement, bit for bit.
// docs/grid-format.md gives the binary form and the arithmetic.

import { clamp, limitLength, MAX_SIDE, onLattice, roundAway, snap } from "./lattice.js";
import { MapReader } from "./map-reader.js";

const WALL = 1;
const BLOCKS_MOVEMENT = 1;
const BLOCKS_SIGHT = 2;
const WALL_FLAGS = BLOCKS_MOVEMENT | BLOCKS_SIGHT;
const MAX_CELLS = 4096 * 4096;
const PLAIN_VERSION = 1;
const TERRAIN_VERSION = 2;
const PLAIN_GROUND = Object.freeze({ cost: 1, noEntry: 0, noExit: 0 });

/**
 * How a kind of cell is walked on, as Go's gridmap.Terrain. Edges are sums of 1 right, 2 bottom, 4 left and 8 top.
 * @typedef {object} Terrain
 * @property {number} cost how many times as long a step into the cell takes
 * @property {number} noEntry the edges through which it cannot be entered
 * @property {number} noExit the edges through which it cannot be left
 */

/**
 * A square that moves on a map, as Go's gridmap.Body.
 * @typedef {object} Body
 * @property {number} size the side, in cells
 * @property {number} speed in cells per second
 * @property {number} [step] the spacing of the lattice that positions lie on; default 1/256
 */

/**
 * @typedef {object} Trial
 * @property {{x: number, y: number, cell: number, before: number}[]} cells that were set
 * @property {(() => void)[]} undo takes the changes back, when called from last to first
 */

/** A grid of cells. Cell (x, y) covers [x, x+1) x [y, y+1), and everything outside is wall. */
export class GridMap {
  #cells;
  #flags = new Uint8Array(256);
  /** By cell value. @type {Terrain[]} */
  #terrain = [];
  /** What the running {@link try} has changed. @type {Trial | null} */
  #trial = null;

  /**
   * Makes a map of floor.
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    checkSize(width, height);
    /** @readonly */
    this.width = width;
    /** @readonly */
    this.height = height;
    this.#cells = new Uint8Array(width * height);
    this.#flags[WALL] = WALL_FLAGS;
  }

  /**
   * Reads what Go's Map.MarshalBinary wrote. Throws if it is truncated, damaged or too large.
   * @param {Uint8Array} bytes
   * @returns {GridMap}
   */
  static decode(bytes) {
    const reader = new MapReader(bytes);
    const version = reader.byte();
    if (version !== PLAIN_VERSION && version !== TERRAIN_VERSION) {
      throw new Error(`binary map has version ${version}, and only versions 1 and 2 are known`);
    }
    const width = reader.varint();
    const height = reader.varint();
    const defined = new Map();
    for (let n = reader.varint(); n > 0; n--) defined.set(reader.byte(), reader.byte());
    const terrain = version === TERRAIN_VERSION ? reader.terrain() : [];
    checkSize(width, height);
    // A dry run first, so that a few bad bytes cannot claim a large map's memory.
    reader.runs(width * height);
    const map = new GridMap(width, height);
    reader.runs(width * height, map.#cells);
    for (const [cell, flags] of defined) map.define(cell, flags);
    map.#terrain = terrain;
    return map;
  }

  /**
   * Whether the cell is inside the map.
   * @param {number} x
   * @param {number} y
   */
  contains(x, y) {
    return x >= 0 && x < this.width && y >= 0 && y < this.height;
  }

  /**
   * The value of the cell that holds (x, y): 0 floor, 1 wall, 2 player spawn, 3 zombie spawn,
   * or the game's own.
   * @param {number} x
   * @param {number} y
   * @returns {number}
   */
  at(x, y) {
    return this.contains(x, y) ? this.#cells[this.#index(x, y)] : WALL;
  }

  /**
   * Changes a cell. Outside the map it does nothing.
   * @param {number} x
   * @param {number} y
   * @param {number} cell
   */
  set(x, y, cell) {
    const before = this.at(x, y);
    if (!this.contains(x, y) || before === cell) return;
    this.#cells[this.#index(x, y)] = cell;
    this.#trial?.cells.push({ x: x | 0, y: y | 0, cell: this.at(x, y), before });
    this.#trial?.undo.push(() => this.set(x, y, before));
  }

  /**
   * Sets the flags of every cell with this value.
   * @param {number} cell
   * @param {number} flags 1 blocks movement, 2 blocks sight; 16 to 128 are the game's own
   */
  define(cell, flags) {
    const before = this.#flags[cell];
    this.#flags[cell] = flags;
    this.#trial?.undo.push(() => this.define(cell, before));
  }

  /**
   * Runs `change`, and notes in `trial` what it does to this map. The predictor runs each step so.
   * @param {() => void} change
   * @param {Trial} trial
   */
  try(change, trial) {
    this.#trial = trial;
    try {
      change();
    } finally {
      this.#trial = null;
    }
  }

  /**
   * The terrain of a cell.
   * @param {number} x
   * @param {number} y
   * @returns {Readonly<Terrain>}
   */
  terrain(x, y) {
    return this.#terrain[this.at(x, y)] ?? PLAIN_GROUND;
  }

  /**
   * The flags of a cell.
   * @param {number} x
   * @param {number} y
   * @returns {number}
   */
  flags(x, y) {
    return this.contains(x, y) ? this.#flags[this.#cells[this.#index(x, y)]] : WALL_FLAGS;
  }

  /**
   * Whether a cell blocks movement.
   * @param {number} x
   * @param {number} y
   */
  blocked(x, y) {
    return (this.flags(x, y) & BLOCKS_MOVEMENT) !== 0;
  }

  /**
   * Whether a cell blocks sight.
   * @param {number} x
   * @param {number} y
   */
  blocksSight(x, y) {
    return (this.flags(x, y) & BLOCKS_SIGHT) !== 0;
  }

  /**
   * An independent copy.
   * @returns {GridMap}
   */
  clone() {
    const copy = new GridMap(this.width, this.height);
    copy.#cells.set(this.#cells);
    copy.#flags.set(this.#flags);
    copy.#terrain = this.#terrain;
    return copy;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #index(x, y) {
    return (y | 0) * this.width + (x | 0);
  }
}

/**
 * @param {number} width
 * @param {number} height
 */
function checkSize(width, height) {
  const fits = [width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_SIDE);
  if (!fits || width * height > MAX_CELLS) {
    throw new RangeError(
      `map size ${width}x${height} is out of range: each side must be 1 to ${MAX_SIDE}, ` +
        `and the area at most ${MAX_CELLS} cells (4096x4096)`,
    );
  }
}

/**
 * Where a body is after dt seconds in the direction (dx, dy), exactly as Go's Body.Move has it:
 * along x, then along y, each as far as the first wall. A direction longer than 1 is scaled to 1.
 * @param {GridMap} map
 * @param {Body} body
 * @param {number} x
 * @param {number} y
 * @param {number} dx
 * @param {number} dy
 * @param {number} dt
 * @returns {[number, number]}
 */
export function move(map, body, x, y, dx, dy, dt) {
  const box = onLattice(body);
  let px = snap(box, x, map.width);
  let py = snap(box, y, map.height);
  const distance = body.speed * dt * box.perCell;
  if (Number.isFinite(dx) && Number.isFinite(dy) && Number.isFinite(distance)) {
    const [ux, uy] = limitLength(dx, dy);
    px = sweep(map, box, px, py, roundAway(ux * distance), false);
    py = sweep(map, box, py, px, roundAway(uy * distance), true);
  }
  return [px / box.perCell, py / box.perCell];
}

/**
 * Moves along one axis, testing each line of cells that the leading edge enters.
 * @param {GridMap} map
 * @param {ReturnType<typeof onLattice>} box
 * @param {number} along
 * @param {number} across
 * @param {number} offset
 * @param {boolean} vertical
 */
function sweep(map, { perCell, half }, along, across, offset, vertical) {
  const cells = vertical ? map.height : map.width;
  const target = clamp(along + offset, 0.5 * perCell, (cells - 0.5) * perCell);
  const first = Math.floor((across - half) / perCell);
  const last = Math.floor((across + half - 1) / perCell);
  const sign = target > along ? 1 : -1;
  const edge = sign > 0 ? half - 1 : -half;
  const end = Math.floor((target + edge) / perCell);
  for (let line = Math.floor((along + edge) / perCell) + sign; line * sign <= end * sign; line += sign) {
    for (let i = first; i <= last; i++) {
      if (vertical ? map.blocked(i, line) : map.blocked(line, i)) {
        return sign > 0 ? line * perCell - half : (line + 1) * perCell + half;
      }
    }
  }
  return target;
}
