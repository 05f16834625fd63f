// The twin of gridmap/course.go. Places are [x, y] in lattice steps, so that an axis can index them.

import { clamp } from "./lattice.js";

/** @import { GridMap } from "./grid.js" */
/** @import { Solids } from "./mover.js" */

/** What lies around one move of a mover. No result depends on the order of the obstacles. */
export class Course {
  /** Blocked cells and solid entities. @type {{low: number[], high: number[]}[]} */
  obstacles = [];

  #map;
  #perCell;
  #half;
  /** The limits of the centre. */
  #low;
  #high;

  /**
   * @param {GridMap} map
   * @param {{perCell: number, half: number}} box
   */
  constructor(map, { perCell, half }) {
    this.#map = map;
    this.#perCell = perCell;
    this.#half = half;
    this.#low = [0.5 * perCell, 0.5 * perCell];
    this.#high = [(map.width - 0.5) * perCell, (map.height - 0.5) * perCell];
  }

  /** @param {number[]} at */
  limited(at) {
    return at.map((value, axis) => clamp(value, this.#low[axis], this.#high[axis]));
  }

  /**
   * The coordinates worth trying for one row or column: unchanged, and against each of its edges.
   * @param {number} line
   * @param {number} unchanged
   */
  placesIn(line, unchanged) {
    return [unchanged, line * this.#perCell + this.#half, (line + 1) * this.#perCell - this.#half];
  }

  /**
   * Finds the obstacles that the mover could overlap within reach of a place.
   * @param {Solids | null} solids
   * @param {number} groups
   * @param {number[]} at
   * @param {number[]} reach
   */
  gather(solids, groups, at, reach) {
    const perCell = this.#perCell;
    // In cells, and no further than the wall around the map.
    const [left, top] = at.map(
      (value, axis) => Math.max(value - reach[axis] - this.#half, -perCell) / perCell,
    );
    const [right, bottom] = at.map(
      (value, axis) => Math.min(value + reach[axis] + this.#half, this.#high[axis] + 1.5 * perCell) / perCell,
    );
    const found = [...(solids?.solids(left, top, right, bottom, groups) ?? [])];
    for (let y = Math.floor(top); y < bottom; y++) {
      for (let x = Math.floor(left); x < right; x++) {
        if (this.#map.blocked(x, y)) found.push([x, y, x + 1, y + 1]);
      }
    }
    this.obstacles = found.map((edges) => ({
      low: [Math.floor(edges[0] * perCell), Math.floor(edges[1] * perCell)],
      high: [Math.ceil(edges[2] * perCell), Math.ceil(edges[3] * perCell)],
    }));
  }

  /**
   * Moves along one axis as far as the first obstacle.
   * @param {number[]} at
   * @param {number} axis
   * @param {number} offset
   */
  sweep(at, axis, offset) {
    const half = this.#half;
    const [along, across] = [at[axis], at[1 - axis]];
    let target = clamp(along + offset, this.#low[axis], this.#high[axis]);
    for (const { low, high } of this.obstacles) {
      if (across + half <= low[1 - axis] || across - half >= high[1 - axis]) continue;
      // A mover whose centre is within core of the middle stands on the obstacle, and is not held by it.
      const middle = (low[axis] + high[axis]) * 0.5;
      const core = Math.min(high[axis] - low[axis], this.#perCell) * 0.5;
      if (along < middle - core) target = Math.min(target, Math.max(along, low[axis] - half));
      else if (along >= middle + core) target = Math.max(target, Math.min(along, high[axis] + half));
    }
    return axis === 0 ? [target, across] : [across, target];
  }

  /**
   * A better end for a move that was stopped at `plain`, or else `plain`.
   * @param {number[]} from
   * @param {number[]} plain
   * @param {number[]} offset
   * @param {number} assist
   */
  assisted(from, plain, offset, assist) {
    for (const axis of [0, 1]) {
      const [forward, sideways] = [offset[axis], offset[1 - axis]];
      if (plain[axis] === from[axis] + forward) continue;
      // Heading straight at a corner: what is left of the move goes into sliding towards the opening.
      if (Math.abs(forward) >= 2 * Math.abs(sideways)) {
        const stop = this.sweep(from, axis, forward);
        const left = Math.abs(from[axis] + forward - stop[axis]);
        const shift = this.#opening(stop, axis, Math.sign(forward), stop[axis], -assist, assist);
        if (shift !== null && left > 0) {
          const slide = clamp(shift, -left, left);
          stop[1 - axis] += slide;
          return this.sweep(stop, axis, Math.sign(forward) * (left - Math.abs(slide)));
        }
      }
      // Sliding along a wall: the slide ends at the first opening, where it would otherwise skip past.
      const shift = this.#opening(
        from,
        axis,
        forward,
        plain[axis],
        Math.min(sideways, 0),
        Math.max(sideways, 0),
      );
      if (shift !== null) return this.sweep(this.sweep(from, 1 - axis, shift), axis, forward);
    }
    return plain;
  }

  /**
   * The smallest shift to the side, from `least` to `most`, after which a move forward gets beyond `stop`.
   * Of two that are as small, it takes the one up or to the left.
   * @param {number[]} at
   * @param {number} axis
   * @param {number} forward
   * @param {number} stop
   * @param {number} least
   * @param {number} most
   * @returns {number | null}
   */
  #opening(at, axis, forward, stop, least, most) {
    const side = 1 - axis;
    const shifts = [0];
    for (const { low, high } of this.obstacles) {
      shifts.push(low[side] - this.#half - at[side], high[side] + this.#half - at[side]);
    }
    shifts.sort((a, b) => Math.abs(a) - Math.abs(b) || a - b);
    for (const shift of shifts) {
      if (shift < least || shift > most) continue;
      const shifted = this.sweep(at, side, shift);
      const gain = (this.sweep(shifted, axis, forward)[axis] - stop) * forward;
      if (shifted[side] === at[side] + shift && gain > 0) return shift;
    }
    return null;
  }
}
