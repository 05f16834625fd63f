/** What a second copy of the map needs in order to catch up, however late it starts. It holds each cell once at most. */
export class MapLog {
  /** The welcome, then the latest message that replaced the map, if any. A new array whenever one comes. */
  messages;
  /** Rises with each changed cell. */
  revision = 0;
  /** @type {Map<string, {x: number, y: number, cell: number, revision: number}>} */
  #cells = new Map();

  /** @param {Uint8Array} welcome */
  constructor(welcome) {
    this.messages = [new Uint8Array(welcome)];
  }

  /** @param {Uint8Array} message */
  replace(message) {
    this.messages = [this.messages[0], new Uint8Array(message)];
    this.#cells.clear();
  }

  /** @param {{x: number, y: number, cell: number}} change */
  change({ x, y, cell }) {
    this.#cells.set(`${x},${y}`, { x, y, cell, revision: ++this.revision });
  }

  /** @param {number} revision */
  changesSince(revision) {
    if (revision === this.revision) return [];
    return [...this.#cells.values()].filter((change) => change.revision > revision);
  }
}
