import { equal } from "../codec/composites.js";
import { MAX_ENTITY_ID } from "../codec/scalars.js";
import { MAX_TICK } from "../codec/welcome.js";
import { Motion } from "./motion.js";

/** @import { BitReader } from "../codec/bits.js" */
/** @import { Difference } from "./game.js" */
/** @import { Identity, Replica, Snapshot } from "../codec/snapshot.js" */
/** @import { EntityKind, Welcome } from "../codec/welcome.js" */

export const [SPAWN, CHANGE, EVENT] = [0, 1, 2];
export const MAX_SPAWNS = 64;
const EFFECT_NAMES = ["spawn", "change", "event"];
const MAX_REPORTS = 2 ** 16;
// Stand-in ids are above those that a server is likely to reach, and rise as its own do, so that `near` keeps its order.
const FIRST_STAND_IN = 0xf0000000;
const STAND_INS = 0x10000000;

/**
 * One thing that an input's step did. `name` is that of the kind or the event.
 * @typedef {{input: number, what: number, name: string, entity?: Foreseen}} Effect
 */

/**
 * The server's word that an input had an effect.
 * @typedef {{input: number, what: number, name: string, tick: number, id: number}} Report
 */

/** @type {(a: Effect | Report, b: Effect | Report) => boolean} */
const alike = (a, b) => a.input === b.input && a.what === b.what && a.name === b.name;

/**
 * An entity that the player's step has spawned or changed. It is drawn ahead of the others, like the player, until it
 * is gone or has come to rest.
 */
export class Foreseen extends Motion {
  /** A stand-in until the server's entity takes over. */
  id = 0;
  /** 0 until the server has named a predicted spawn. */
  serverId = 0;
  /** The server's entity, once a snapshot has held it. @type {Identity | undefined} */
  identity;
  /** In the newest snapshot. @type {Replica | undefined} */
  replica;
  /** The tick since which `replica` has not changed. */
  stillSince = 0;
  /** After the inputs that have been run. */
  exists = true;
  /** By one of them. */
  touched = false;
  /** Whether it existed before the running replay. */
  existed = false;
  /**
   * Its own step has run once for each pending input, and this many times more. That keeps its motion even when the
   * server runs two inputs in one tick and none in another. Null until the server has said when it ran the effect.
   * @type {number | null}
   */
  lead = null;
  /** Inputs of the running replay for which its own step does not run. */
  wait = 0;

  /** @param {any} drawn its state on screen, in the past, from which it glides to the present */
  glideFrom(drawn) {
    this.errors = this.kind.lerps.map((field) => field.wrap(field.get(drawn) - field.get(this.previous)));
  }
}

/**
 * What a client has predicted beyond the fields of the entity that it controls. It is a layer over the newest snapshot,
 * which each replay builds afresh. The twin of netcode/forecast.go and foreseen.go.
 */
export class Forecast {
  /** @type {Foreseen[]} */
  entities = [];
  /** Of the pending inputs, as last run. @type {Effect[]} */
  effects = [];
  /** Events that listeners got when the input first ran, and that the server has yet to send. @type {Effect[]} */
  heard = [];
  /** Events for the end of this frame. @type {{name: string, data: any}[]} */
  unheard = [];
  /** The server's next event is one that was heard. */
  muted = false;
  /** Inputs since the welcome. */
  acknowledged = 0;
  /** The tick in which the server ran this player's last change to an entity. @type {Map<number, number>} */
  changed = new Map();
  /** By kind. @type {Map<string, import("./game.js").OwnStep>} */
  ownSteps = new Map();
  snapshot;

  #welcome;
  /** For inputs that the next snapshot acknowledges. @type {Report[]} */
  #reports = [];

  /**
   * @param {Welcome} welcome
   * @param {Snapshot} snapshot
   */
  constructor(welcome, snapshot) {
    this.#welcome = welcome;
    this.snapshot = snapshot;
  }

  get playerId() {
    return this.#welcome.playerId;
  }

  get busy() {
    return this.entities.length > 0 || this.effects.length > 0;
  }

  /** @param {number} id */
  find(id) {
    return this.entities.find((entity) => entity.id === id);
  }

  /**
   * The foreseen entity that one of the server's is, or is about to take over.
   * @param {Identity} identity
   */
  of(identity) {
    for (const entity of this.entities) {
      if (entity.identity === identity) return entity;
      if (!entity.identity && entity.serverId === identity.id && entity.kind === identity.kind) return entity;
    }
    return undefined;
  }

  /** @param {BitReader} reader a message in which the server says what an input did */
  readCause(reader) {
    const tick = reader.varUint(7, MAX_TICK, "tick");
    const input = reader.varUint(7);
    const what = reader.uint(2);
    const declared = what === EVENT ? this.#welcome.events : this.#welcome.kinds;
    const { name } = declared[reader.varUint(4, declared.length - 1, "kind or event")];
    const id = reader.varUint(7, MAX_ENTITY_ID, "entity id");
    reader.end();

    const report = { input, what, name, tick, id };
    const heard = this.heard.findIndex((effect) => alike(effect, report));
    if (heard >= 0) this.heard.splice(heard, 1);
    this.muted = heard >= 0;
    const spawned = this.effects.find((effect) => alike(effect, report) && effect.entity?.serverId === 0);
    if (what === SPAWN && spawned?.entity) spawned.entity.serverId = id;
    if (this.#reports.length < MAX_REPORTS) this.#reports.push(report);
  }

  /**
   * Moves on to a snapshot.
   * @param {Snapshot} snapshot
   * @param {number} count of the pending inputs that it acknowledges
   * @returns {Difference[]} the effects that the server did not have
   */
  acknowledge(snapshot, count) {
    const ticks = snapshot.tick - this.snapshot.tick;
    this.snapshot = snapshot;
    this.acknowledged += count;
    if (!this.busy && this.#reports.length === 0 && this.heard.length === 0) return [];
    for (const entity of this.entities) {
      if (entity.lead !== null) entity.lead += count - ticks;
      const replica = snapshot.replicas.find(({ identity }) => this.of(identity) === entity);
      if (replica !== entity.replica) entity.stillSince = snapshot.tick;
      entity.replica = replica;
      entity.identity ??= replica?.identity;
      entity.id = replica?.identity.id ?? entity.id;
    }
    for (const { what, id, tick } of this.#reports) {
      if (what === CHANGE) this.changed.set(id, tick);
    }
    const differences = [];
    for (const effect of this.effects.filter(({ input }) => input <= this.acknowledged)) {
      const confirmed = this.#confirm(effect);
      const field = `${EFFECT_NAMES[effect.what]} ${effect.name}`;
      if (!confirmed) differences.push({ field, predicted: true, actual: false });
    }
    this.effects = this.effects.filter(({ input }) => input > this.acknowledged);
    this.#reports = this.#reports.filter(({ input }) => input > this.acknowledged);
    this.heard = this.heard.filter(({ input }) => input > this.acknowledged);
    return differences;
  }

  /**
   * Uses up the report of an effect, if there is one.
   * @param {Effect} effect
   */
  #confirm(effect) {
    const { entity, input } = effect;
    const index = this.#reports.findIndex(
      (report) => alike(report, effect) && (!entity || report.id === entity.serverId),
    );
    if (index < 0) return false;
    const [{ tick }] = this.#reports.splice(index, 1);
    // Since then the server has stepped the entity once a tick, and this client once an input.
    if (entity) entity.lead = this.acknowledged - input - (this.snapshot.tick - tick);
    return true;
  }

  /**
   * The entity of a spawn, which in a replay is the one that it made before.
   * @param {EntityKind} kind
   * @param {any} state
   * @param {number} input
   * @param {number} place among the spawns of that input
   */
  spawn(kind, state, input, place) {
    const id = FIRST_STAND_IN + ((input * MAX_SPAWNS + place) % STAND_INS);
    let entity = this.find(id);
    if (entity?.kind !== kind) {
      if (entity) entity.id = 0; // it is dropped when the replay ends
      entity = new Foreseen(kind, state);
      entity.id = id;
      this.entities.push(entity);
    }
    entity.rest(state);
    entity.exists = true;
    return entity;
  }

  /**
   * An entity that a step may change.
   * @param {number} id
   * @returns {Foreseen | undefined}
   */
  touch(id) {
    const known = this.find(id);
    if (known) return known.exists ? known : undefined;
    const replica = this.snapshot.replicas.find(({ identity }) => identity.id === id);
    if (!replica || id === this.snapshot.controlledId) return undefined;
    const { identity, state } = replica;
    const entity = new Foreseen(identity.kind, state);
    Object.assign(entity, { id, serverId: id, identity, replica, stillSince: this.snapshot.tick });
    this.entities.push(entity);
    return entity;
  }

  /**
   * Takes the entities back to the newest snapshot, for a replay.
   * @param {number} pending inputs
   * @param {number} phase
   */
  rewind(pending, phase) {
    this.effects = [];
    for (const entity of this.entities) {
      entity.existed = entity.exists;
      entity.exists = entity.replica !== undefined;
      entity.touched = false;
      entity.beginCorrection(phase);
      entity.rest(entity.replica?.state);
      if (entity.lead !== null)
        entity.lead = Math.min(Math.max(entity.lead, -pending), this.#welcome.tickRate);
      entity.wait = Math.max(-(entity.lead ?? 0), 0);
    }
  }

  /**
   * Ends a replay, and lets go of the entities that need no more predicting.
   * @param {number} phase
   * @param {number} drawn the time being drawn
   * @param {boolean} predicting whether there is a controlled entity to run steps on
   */
  settle(phase, drawn, predicting) {
    for (const entity of this.entities) {
      if (entity.existed) entity.endCorrection(phase);
      else entity.errors.fill(0);
    }
    this.entities = this.entities.filter((entity) => {
      if (entity.touched) return true;
      return (
        entity.replica && predicting && entity.id !== this.snapshot.controlledId && !caughtUp(entity, drawn)
      );
    });
  }
}

/**
 * Whether interpolation would draw the entity just as prediction does.
 * @param {Foreseen} entity
 * @param {number} drawn
 */
function caughtUp({ kind, exists, errors, previous, current, replica, stillSince }, drawn) {
  const still = equal(kind.type, previous, current) && equal(kind.type, current, replica?.state);
  return exists && still && stillSince <= drawn && errors.every((error) => error === 0);
}
