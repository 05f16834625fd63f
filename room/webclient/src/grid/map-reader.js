// Reads the parts of a map's binary form, which docs/grid-format.md gives.

const RUN_CELL_BITS = 3;
const RUN_ESCAPE = 7;

function damaged() {
  return new Error("binary map is truncated or damaged");
}

export class MapReader {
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

  /** @returns {import("./grid.js").Terrain[]} by cell value */
  terrain() {
    const table = [];
    for (let left = this.varint(); left > 0; left--) {
      const cell = this.byte();
      const sides = this.byte();
      const bits = Uint8Array.from({ length: 8 }, () => this.byte());
      const cost = new DataView(bits.buffer).getFloat64(0, true);
      if (cost < 0 || !Number.isFinite(cost)) throw damaged();
      table[cell] = Object.freeze({ cost: cost || 1, noEntry: sides & 15, noExit: sides >> 4 });
    }
    return table;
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
