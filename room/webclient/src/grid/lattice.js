// The arithmetic that all movement shares. Its twin is in gridmap/body.go.

export const MAX_SIDE = 16384;

/**
 * Measures a body in lattice steps.
 * @param {{size: number, step?: number}} body
 */
export function onLattice({ size, step = 0 }) {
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
export function snap({ perCell, exactHalf, half }, position, cells) {
  const exact = clamp(position, 0.5, cells - 0.5) * perCell;
  const nearest = Math.floor(exact + 0.5);
  if (nearest === exact) return exact;
  const low = Math.floor((exact - exactHalf) / perCell) * perCell;
  const high = Math.ceil((exact + exactHalf) / perCell) * perCell;
  return clamp(nearest, low + half, high - half);
}

/**
 * Limits a value to [low, high]. NaN becomes low.
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  if (value > high) return high;
  if (value > low) return value;
  return low;
}

/**
 * Rounds halves away from zero, so that left is as fast as right.
 * @param {number} value
 */
export function roundAway(value) {
  return value < 0 ? -Math.floor(0.5 - value) : Math.floor(value + 0.5);
}

/**
 * Scales a direction longer than 1 to length 1.
 * @param {number} dx
 * @param {number} dy
 */
export function limitLength(dx, dy) {
  // Dividing by the larger part first keeps the squares from overflowing.
  const larger = Math.max(Math.abs(dx), Math.abs(dy), 1);
  const [ux, uy] = [dx / larger, dy / larger];
  const length = Math.sqrt(Math.max(ux * ux + uy * uy, 1));
  return [ux / length, uy / length];
}
