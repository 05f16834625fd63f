// The twin of Go's gridmap.Map.Raycast, bit for bit.

const LONGEST = 32768;

/**
 * Follows a ray until it meets the map's edge or a cell that has any of the stop flags. A ray that starts in such a
 * cell stops at distance 0. One may graze a corner, but not slip between two cells that meet at one.
 * @param {import("./grid.js").GridMap} map
 * @param {number} x
 * @param {number} y
 * @param {number} dx a direction of any length; one that is zero or not finite goes nowhere
 * @param {number} dy
 * @param {number} maxDistance in cells; may be infinite
 * @param {number} stop flags: 1 blocks movement, 2 blocks sight
 * @returns {{x: number, y: number, distance: number, stopped: boolean}} where the ray ended
 */
export function raycast(map, x, y, dx, dy, maxDistance, stop) {
  /** @type {(column: number, row: number) => boolean} */
  const stops = (column, row) => !map.contains(column, row) || (map.flags(column, row) & stop) !== 0;
  let [column, row] = [Math.floor(x), Math.floor(y)];
  const [inside, larger] = [stops(column, row), Math.max(Math.abs(dx), Math.abs(dy))];
  if (inside || !Number.isFinite(larger) || larger === 0) return { x, y, distance: 0, stopped: inside };

  // A power of two keeps the squares in range and the slope exact.
  const scale = larger > 1e100 ? 2 ** -600 : larger < 1e-100 ? 2 ** 600 : 1;
  const [spanX, spanY] = [Math.abs(dx * scale), Math.abs(dy * scale)];
  const [stepX, stepY] = [dx < 0 ? -1 : 1, dy < 0 ? -1 : 1];
  const length = Math.sqrt(spanX * spanX + spanY * spanY);
  const limit = clamp(maxDistance, 0, LONGEST);
  /** @type {(distance: number, normalX: number, normalY: number) => ReturnType<typeof raycast>} */
  const reach = (distance, normalX, normalY) => ({
    x: onFace(x + ((stepX * spanX) / length) * distance, column, normalX),
    y: onFace(y + ((stepY * spanY) / length) * distance, row, normalY),
    distance,
    stopped: normalX !== 0 || normalY !== 0,
  });
  for (;;) {
    const gapX = Math.abs(column + (stepX + 1) / 2 - x);
    const gapY = Math.abs(row + (stepY + 1) / 2 - y);
    const alongX = gapX * spanY <= gapY * spanX && spanX !== 0;
    const alongY = gapY * spanX <= gapX * spanY && spanY !== 0;
    const distance = alongX ? gapX / (spanX / length) : gapY / (spanY / length);
    if (distance > limit) return reach(limit, 0, 0);
    const pinched = alongX && alongY && stops(column + stepX, row) && stops(column, row + stepY);
    if (alongX) column += stepX;
    if (alongY && !pinched) row += stepY;
    if (stops(column, row)) return alongX ? reach(distance, -stepX, 0) : reach(distance, 0, -stepY);
  }
}

/** Rounding must not put the point outside the cell or off the face. @type {(value: number, cell: number, normal: number) => number} */
function onFace(value, cell, normal) {
  return clamp(value, cell + Number(normal > 0), cell + Number(normal >= 0));
}

/** NaN becomes low. @type {(value: number, low: number, high: number) => number} */
function clamp(value, low, high) {
  return value > low ? Math.min(value, high) : low;
}
