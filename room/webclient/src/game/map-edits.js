import { malformed } from "../codec/bits.js";

/** @import { Emitter } from "../emitter.js" */
/** @import { Difference } from "./game.js" */
/** @import { GridMap, Trial } from "../grid/grid.js" */
/** @import { CellChange } from "../grid/map-log.js" */
/** @import { Welcome } from "../codec/welcome.js" */

/** @typedef {{cells: CellChange[], tick: number}} Batch */

/** Of changes that wait for their snapshot, and as many that wait to be drawn. */
const MAX_WAITING_CELLS = 2 ** 22;
/** What a batch counts for at least, for its bookkeeping. */
const MIN_BATCH_WEIGHT = 16;

/** @type {(batch: Batch) => number} */
const weigh = ({ cells }) => Math.max(cells.length, MIN_BATCH_WEIGHT);

/** @type {(change: {x: number, y: number}) => string} */
const keyOf = ({ x, y }) => `${x},${y}`;

/**
 * Keeps the map right while steps edit it. The map is always the server's, with the edits of the pending inputs on top,
 * so the server's changes must go in underneath them. The twin of netcode/edits.go.
 */
export class MapEdits {
  /** Whether the server has changed the map since the last replay. */
  stale = false;

  #welcome;
  #events;
  /** Of the pending inputs, oldest first. @type {(Trial & {input: number})[]} */
  #trials = [];
  /** The server's, which wait for the snapshot that says which inputs they include. @type {Batch[]} */
  #held = [];
  #heldWeight = 0;
  /** Cells that may have changed, with the value that listeners know. @type {Map<string, CellChange & {own: boolean}>} */
  #unannounced = new Map();
  /** Made when it is first asked for. @type {GridMap | null} */
  #drawnWorld = null;
  /** The server's, which wait for the drawn time. @type {(Batch & {weight: number, due?: number})[]} */
  #undrawn = [];
  #undrawnWeight = 0;

  /**
   * @param {Welcome} welcome
   * @param {Emitter} events gets `map`, `cells` and `drawnCells`
   */
  constructor(welcome, events) {
    this.#welcome = welcome;
    this.#events = events;
  }

  get busy() {
    return this.#trials.length > 0 || this.#held.length > 0;
  }

  /**
   * Whether the server has changed the map, or has run an input that edited it.
   * @param {number} acknowledged the number of the last input that the server has run
   */
  needsReplay(acknowledged) {
    return this.stale || this.#held.length > 0 || this.#trials.some(({ input }) => input <= acknowledged);
  }

  get drawnWorld() {
    this.#drawnWorld ??= this.#welcome.world?.clone() ?? null;
    return this.#drawnWorld;
  }

  /** @param {Batch} batch the server's changes of one tick */
  accept(batch) {
    if (this.busy) {
      if (this.#heldWeight + weigh(batch) > MAX_WAITING_CELLS) {
        throw malformed(`at most ${MAX_WAITING_CELLS} changed cells may wait for a snapshot`);
      }
      this.#held.push(batch);
      this.#heldWeight += weigh(batch);
      return;
    }
    this.#apply(batch);
    this.#tell(batch);
  }

  /**
   * @param {GridMap | null} world replaces the whole map
   * @param {Uint8Array} message that held it
   * @param {number} tick
   */
  replace(world, message, tick) {
    this.#welcome.world = world;
    this.#welcome.mapLog.replace(message);
    this.#trials = [];
    this.#held = [];
    this.#heldWeight = 0;
    this.#undrawn = [];
    this.#undrawnWeight = 0;
    this.#unannounced.clear();
    this.#drawnWorld = null;
    this.stale = true;
    this.#events.emit("map", [], tick);
  }

  /**
   * Runs a step, whose edits last until `undo`.
   * @param {() => void} step
   * @param {number | null} input its number; with none, as for an entity's own step, the edits are taken back at once
   */
  run(step, input) {
    const { world, mapLog } = this.#welcome;
    if (!world) {
      step();
      return;
    }
    /** @type {Trial} */
    const trial = { cells: [], undo: [] };
    try {
      world.try(step, trial);
    } finally {
      if (input === null) {
        for (const back of trial.undo.reverse()) back();
      } else if (trial.undo.length > 0) {
        this.#trials.push({ ...trial, input });
        mapLog.change(world, trial.cells);
        for (const edit of trial.cells) this.#note(edit, edit.before, true);
      }
    }
  }

  /**
   * @param {number} acknowledged the number of the last input that the server has run
   * @param {number} tick of the snapshot
   * @returns {Difference[]} the cells that those inputs set, and the server did not
   */
  check(acknowledged, tick) {
    if (this.#trials.length === 0) return [];
    /** @type {Map<string, Difference>} */
    const cells = new Map();
    for (const edit of this.#trials
      .filter(({ input }) => input <= acknowledged)
      .flatMap(({ cells }) => cells)) {
      const actual = cells.get(keyOf(edit))?.actual ?? edit.before;
      cells.set(keyOf(edit), { field: `cell ${keyOf(edit)}`, predicted: edit.cell, actual });
    }
    for (const change of this.#held.filter((batch) => batch.tick <= tick).flatMap(({ cells }) => cells)) {
      const edited = cells.get(keyOf(change));
      if (edited) edited.actual = change.cell;
    }
    return [...cells.values()].filter(({ predicted, actual }) => predicted !== actual);
  }

  /** @param {number} tick the map is left as the server had it then */
  undo(tick) {
    const { world, mapLog } = this.#welcome;
    for (const { cells, undo } of this.#trials.splice(0).reverse()) {
      for (const back of undo.reverse()) back();
      const undone = cells.reverse().map(({ x, y, before }) => ({ x, y, cell: before }));
      if (world) mapLog.change(world, undone);
      for (const edit of cells) this.#note(edit, edit.cell, true);
    }
    while (this.#held.length > 0 && this.#held[0].tick <= tick) {
      const [batch] = this.#held.splice(0, 1);
      this.#heldWeight -= weigh(batch);
      for (const change of batch.cells) this.#note(change, world?.at(change.x, change.y) ?? 0, false);
      this.#apply(batch);
    }
    this.stale = false;
  }

  /**
   * Tells listeners what steps and replays have changed in the end, and brings the drawn map up to a time.
   * @param {number} tick of the newest snapshot
   * @param {number} drawn
   */
  announce(tick, drawn) {
    const { world } = this.#welcome;
    if (!world || (this.#unannounced.size === 0 && this.#undrawn.length === 0)) return;
    const noted = this.#unannounced;
    this.#unannounced = new Map();
    const present = (/** @type {CellChange} */ { x, y }) => ({ x, y, cell: world.at(x, y) });
    const changed = [...noted.values()].filter(({ x, y, cell }) => world.at(x, y) !== cell).map(present);
    // The player's own edits are drawn at once, and older changes to those cells never.
    const due = [...noted.values()].filter(({ own }) => own).map(present);
    if (due.length > 0) {
      for (const batch of this.#undrawn) {
        batch.cells = batch.cells.filter((change) => !noted.get(keyOf(change))?.own);
      }
    }
    // A change is due with the first snapshot that includes it, as are the entities that came and went with it.
    for (const batch of this.#undrawn) {
      if (batch.tick <= tick) batch.due ??= tick;
    }
    const passed = this.#undrawn.filter((batch) => (batch.due ?? Infinity) <= drawn);
    const drawnCells = this.#draw(due.concat(this.#takeUndrawn(passed.length)));
    if (changed.length > 0) this.#tell({ cells: changed, tick });
    if (drawnCells.length > 0) this.#events.emit("drawnCells", drawnCells);
  }

  /** @param {number} count of the oldest batches, whose changes are returned */
  #takeUndrawn(count) {
    const taken = this.#undrawn.splice(0, count);
    for (const { weight } of taken) this.#undrawnWeight -= weight;
    return taken.flatMap(({ cells }) => cells);
  }

  /** @param {Batch} batch waits for the drawn time; if too much does, the older ones are drawn early */
  #drawLater(batch) {
    const weight = weigh(batch);
    if (this.#undrawnWeight + weight > MAX_WAITING_CELLS) {
      const drawnCells = this.#draw(this.#takeUndrawn(this.#undrawn.length));
      if (drawnCells.length > 0) this.#events.emit("drawnCells", drawnCells);
    }
    this.#undrawn.push({ ...batch, weight });
    this.#undrawnWeight += weight;
  }

  /**
   * @param {CellChange[]} changes
   * @returns {CellChange[]} those that changed the drawn map
   */
  #draw(changes) {
    const drawn = [];
    for (const change of changes) {
      if (!this.#drawnWorld || this.#drawnWorld.at(change.x, change.y) === change.cell) continue;
      this.#drawnWorld.set(change.x, change.y, change.cell);
      drawn.push(change);
    }
    return drawn;
  }

  /**
   * @param {{x: number, y: number}} at
   * @param {number} before
   * @param {boolean} own
   */
  #note({ x, y }, before, own) {
    const noted = this.#unannounced.get(keyOf({ x, y })) ?? { x, y, cell: before, own };
    noted.own ||= own;
    this.#unannounced.set(keyOf({ x, y }), noted);
  }

  /** @param {Batch} batch */
  #apply(batch) {
    const { world, mapLog } = this.#welcome;
    if (world) mapLog.change(world, batch.cells);
    for (const { x, y, cell } of batch.cells) world?.set(x, y, cell);
    if (this.#drawnWorld) this.#drawLater(batch);
    this.stale = true;
  }

  /** @param {Batch} batch */
  #tell({ cells, tick }) {
    this.#events.emit("map", cells, tick);
    this.#events.emit("cells", cells, tick);
  }
}
