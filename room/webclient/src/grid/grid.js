// The twin of the Go package gridmap: the same cells and the same movement, bit for bit.
// docs/grid.md gives the binary form and the arithmetic.

const WALL = 1;
const BLOCKS_MOVEMENT = 1;
const BLOCKS_SIGHT = 2;
const WALL_FLAGS = BLOCKS_MOVEMENT | BLOCKS_SIGHT;
const MAX_SIDE = 16384;
const MAX_CELLS = 4096 * 4096;
const BINARY_VERSION = 1;
const RUN_CELL_BITS = 3;
const RUN_ESCAPE = 7;

/**
 * A square that moves on a map, as Go's gridmap.Body.
 * @typedef {object} Body
 * @property {number} size the side, in cells
 * @property {number} speed in cells per second
 * @property {number} [step] the spacing of the lattice that positions lie on; default 1/256
 */

/** A grid of cells. Cell (x, y) covers [x, x+1) x [y, y+1), and everything outside is wall. */
export class GridMap {
  #cells;
  #flags = new Uint8Array(256);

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
    if (version !== BINARY_VERSION) {
      throw new Error(`binary map has version ${version}, and only version 1 is known`);
    }
    const width = reader.varint();
    const height = reader.varint();
    const defined = new Map();
    for (let n = reader.varint(); n > 0; n--) defined.set(reader.byte(), reader.byte());
    checkSize(width, height);
    // A dry run first, so that a few bad bytes cannot claim a large map's memory.
    reader.runs(width * height);
    const map = new GridMap(width, height);
    reader.runs(width * height, map.#cells);
    for (const [cell, flags] of defined) map.define(cell, flags);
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
    if (this.contains(x, y)) this.#cells[this.#index(x, y)] = cell;
  }

  /**
   * Sets the flags of every cell with this value.
   * @param {number} cell
   * @param {number} flags 1 blocks movement, 2 blocks sight; 16 to 128 are the game's own
   */
  define(cell, flags) {
    this.#flags[cell] = flags;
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

function damaged() {
  return new Error("binary map is truncated or damaged");
}

class MapReader {
  #bytes;
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  byte() {
    if (this.#at >= this.#bytes.length) throw damaged();
    return this.#bytes[this.#at++];
  }

  /** Reads up to four bytes, which hold the longest run. */
  varint() {
    let value = 0;
    for (let shift = 0; shift < 28; shift += 7) {
      const byte = this.byte();
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    throw damaged();
  }

  /**
   * Checks that exactly count cells remain, and leaves them to be read again.
   * @param {number} count
   * @param {Uint8Array} [cells] receives them
   */
  runs(count, cells) {
    const start = this.#at;
    for (let filled = 0; filled < count; ) {
      const run = this.varint();
      const cell = (run & RUN_ESCAPE) === RUN_ESCAPE ? this.byte() : run & RUN_ESCAPE;
      const end = filled + (run >> RUN_CELL_BITS) + 1;
      if (end > count) throw damaged();
      cells?.fill(cell, filled, end);
      filled = end;
    }
    if (this.#at !== this.#bytes.length) throw damaged();
    this.#at = start;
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
    // Dividing by the larger part first keeps the squares from overflowing.
    const larger = Math.max(Math.abs(dx), Math.abs(dy), 1);
    const [ux, uy] = [dx / larger, dy / larger];
    const length = Math.sqrt(Math.max(ux * ux + uy * uy, 1));
    px = sweep(map, box, px, py, roundAway((ux / length) * distance), false);
    py = sweep(map, box, py, px, roundAway((uy / length) * distance), true);
  }
  return [px / box.perCell, py / box.perCell];
}

/**
 * Measures a body in lattice steps.
 * @param {Body} body
 */
function onLattice({ size, step = 0 }) {
  let perCell = 256;
  if (step > 0) {
    perCell = 2;
    while (1 / perCell > step && perCell < 65536) perCell *= 2;
  }
  const exactHalf = clamp(size * perCell * 0.5, 1, MAX_SIDE * perCell);
  return { perCell, exactHalf, half: Math.ceil(exactHalf) };
}

/**
 * The nearest lattice point at which the box covers no new cell.
 * @param {ReturnType<typeof onLattice>} box
 * @param {number} position
 * @param {number} cells
 */
function snap({ perCell, exactHalf, half }, position, cells) {
  const exact = clamp(position, 0.5, cells - 0.5) * perCell;
  const nearest = Math.floor(exact + 0.5);
  if (nearest === exact) return exact;
  const low = Math.floor((exact - exactHalf) / perCell) * perCell;
  const high = Math.ceil((exact + exactHalf) / perCell) * perCell;
  return clamp(nearest, low + half, high - half);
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

/**
 * Limits a value to [low, high]. NaN becomes low.
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
  if (value > high) return high;
  if (value > low) return value;
  return low;
}

/**
 * Rounds halves away from zero, so that left is as fast as right.
 * @param {number} value
 */
function roundAway(value) {
  return value < 0 ? -Math.floor(0.5 - value) : Math.floor(value + 0.5);
}
