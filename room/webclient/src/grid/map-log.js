/** @import { GridMap } from "./grid.js" */
/** @typedef {{x: number, y: number, cell: number}} CellChange */

const KEPT_CHANGES = 4096;

/**
 * What a second copy of the map needs in order to catch up, however late it starts. However much the map changes,
 * it holds only the latest changes and one bit for each cell.
 */
export class MapLog {
  /** The welcome, then the latest message that replaced the map, if any. A new array whenever one comes. */
  messages;
  /** Counts the cells changed since the last of those messages. */
  revision = 0;
  /** @type {CellChange[]} */
  #latest = [];
  /** The map, and which of its cells have changed. @type {{world: GridMap, bits: Uint8Array} | null} */
  #changed = null;

  /** @param {Uint8Array} welcome */
  constructor(welcome) {
    this.messages = [new Uint8Array(welcome)];
  }

  /** @param {Uint8Array} message */
  replace(message) {
    this.messages = [this.messages[0], new Uint8Array(message)];
    this.revision = 0;
    this.#latest = [];
    this.#changed = null;
  }

  /**
   * @param {GridMap} world which the caller changes
   * @param {CellChange[]} changes
   */
  change(world, changes) {
    this.#changed ??= { world, bits: new Uint8Array(Math.ceil((world.width * world.height) / 8)) };
    for (const { x, y, cell } of changes) {
      const index = y * world.width + x;
      this.#changed.bits[index >> 3] |= 1 << (index & 7);
      if (this.#latest.length === 2 * KEPT_CHANGES) this.#latest.splice(0, KEPT_CHANGES);
      this.#latest.push({ x, y, cell });
    }
    this.revision += changes.length;
  }

  /**
   * @param {number} revision
   * @returns {Iterable<CellChange>}
   */
  changesSince(revision) {
    const missed = this.revision - revision;
    if (missed > this.#latest.length) return this.#allChanges();
    return this.#latest.slice(this.#latest.length - missed);
  }

  *#allChanges() {
    if (!this.#changed) return;
    const { world, bits } = this.#changed;
    for (let y = 0; y < world.height; y++) {
      for (let x = 0; x < world.width; x++) {
        const index = y * world.width + x;
        if (bits[index >> 3] & (1 << (index & 7))) yield { x, y, cell: world.at(x, y) };
      }
    }
  }
}
