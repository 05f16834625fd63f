import { malformed } from "../codec/bits.js";
import { Track } from "./track.js";

/** @import { Emitter } from "../emitter.js" */
/** @import { DrawClock } from "./draw-clock.js" */
/** @import { Foreseen } from "./forecast.js" */
/** @import { Entity } from "./game.js" */
/** @import { Predictor } from "./predictor.js" */
/** @import { Identity, PutOff, Snapshot } from "../codec/snapshot.js" */

const MAX_HELD_WEIGHT = 2 ** 24;

/** The entities as they are drawn: the predicted ones in the present, the others a little in the past. */
export class Scene {
  /** @type {Entity[]} */
  entities = [];
  /** @type {Map<number, Entity>} */
  byId = new Map();
  /** @type {Entity | null} */
  me = null;

  /** @type {Map<Identity, Track>} */
  #tracks = new Map();
  /** Predicted spawns that have been drawn, and that no snapshot has held yet. @type {Map<Foreseen, Entity>} */
  #spawns = new Map();
  #heldWeight = 0;
  #events;

  /** @param {Emitter} events gets `enter` and `exit` */
  constructor(events) {
    this.#events = events;
  }

  /**
   * @param {Snapshot} snapshot
   * @param {DrawClock} clock
   * @param {Predictor} predictor which has not seen this snapshot yet
   * @param {PutOff} [putOff]
   */
  record({ tick, replicas }, clock, { predicted, forecast }, putOff) {
    const present = new Set();
    for (const replica of replicas) {
      present.add(replica.identity);
      const track = this.#tracks.get(replica.identity);
      const mine = replica.owner !== "" && replica.owner === forecast.playerId;
      if (track) track.record(replica, tick, clock, mine ? undefined : putOff);
      else this.#add(new Track(replica, tick), replica.identity, forecast.of(replica.identity));
    }
    for (const [identity, track] of this.#tracks) {
      if (present.has(identity)) continue;
      // One that was drawn ahead of the others goes at once: it would otherwise jump back into the past first.
      // If a step's entity is at rest, it can wait and go when the others see it go, as a bomb does with its flames.
      const foreseen = forecast.of(identity);
      const drawnAhead = foreseen
        ? !foreseen.exists || foreseen.moving
        : identity === predicted && track.shown;
      track.goneTick = drawnAhead ? -Infinity : Math.min(track.goneTick, tick);
    }
    this.#forget(clock.drawn, clock.oldest);
  }

  /**
   * @param {Track} track of a new entity
   * @param {Identity} identity
   * @param {Foreseen | undefined} foreseen the predicted spawn that it takes over
   */
  #add(track, identity, foreseen) {
    this.#tracks.set(identity, track);
    const entity = foreseen && this.#spawns.get(foreseen);
    if (!entity) return;
    this.#spawns.delete(foreseen);
    this.byId.delete(entity.id);
    entity.id = identity.id;
    this.byId.set(entity.id, entity);
    Object.assign(track, { entity, foreseen, shown: true });
  }

  /**
   * @param {DrawClock} clock
   * @throws {import("../errors.js").GridtickError} if even a short history is too much to hold
   */
  boundHistory(clock) {
    if (this.#heldWeight <= MAX_HELD_WEIGHT) return;
    clock.shortenHistory();
    this.#forget(clock.drawn, clock.drawn);
    if (this.#heldWeight <= MAX_HELD_WEIGHT) return;
    throw malformed(
      `its entities change too much: a client holds at most ${MAX_HELD_WEIGHT} numbers of their last quarter second`,
    );
  }

  /**
   * @param {number} drawn the time being drawn
   * @param {number} oldest an entity that was gone by then is not owed a frame
   */
  #forget(drawn, oldest) {
    this.#heldWeight = 0;
    for (const [identity, track] of this.#tracks) {
      track.forgetBefore(drawn);
      if (track.shown || track.existsAfter(oldest)) this.#heldWeight += track.weight;
      else this.#tracks.delete(identity);
    }
  }

  /**
   * @param {number} time
   * @param {Predictor} predictor
   * @param {boolean} paused after a pause, what came and went during it is left out
   */
  draw(time, predictor, paused) {
    /** @type {Entity[]} */
    const entered = [];
    /** @type {Entity[]} */
    const exited = [];
    this.entities = [];
    this.me = null;
    for (const [identity, track] of this.#tracks) {
      const { entity } = track;
      const predicted = identity === predictor.predicted;
      const appeared = track.shown || track.bornTick <= time;
      const owedAFrame = !track.shown && !paused;
      const foreseen = predictor.forecast.of(identity);
      if (foreseen && track.shown && !track.foreseen) foreseen.glideFrom(entity.state);
      const lingers = track.foreseen && track.goneTick < Infinity;
      if (!lingers) track.foreseen = foreseen;
      const exists = predicted || (foreseen?.exists ?? (appeared && (time < track.goneTick || owedAFrame)));
      if (exists !== track.shown) (exists ? entered : exited).push(entity);
      track.shown = exists;
      if (!exists && track.goneTick <= time) this.#tracks.delete(identity);
      if (!exists) continue;
      if (predicted) predictor.draw(entity.state);
      else if (foreseen) foreseen.draw(entity.state, predictor.phase);
      else if (!lingers) track.draw(time);
      entity.mine = identity === predictor.controlled;
      if (entity.mine) this.me = entity;
      this.entities.push(entity);
    }
    this.#drawSpawns(predictor, entered, exited);
    this.#announce(entered, exited);
  }

  /**
   * @param {Predictor} predictor
   * @param {Entity[]} entered
   * @param {Entity[]} exited
   */
  #drawSpawns({ forecast, phase }, entered, exited) {
    if (this.#spawns.size === 0 && forecast.entities.length === 0) return;
    const before = this.#spawns;
    this.#spawns = new Map();
    for (const foreseen of forecast.entities.filter(({ exists, identity }) => exists && !identity)) {
      const { id, kind } = foreseen;
      const entity = before.get(foreseen) ?? {
        id,
        kind: kind.name,
        owner: forecast.playerId,
        mine: false,
        state: {},
      };
      if (!before.has(foreseen)) entered.push(entity);
      before.delete(foreseen);
      foreseen.draw(entity.state, phase);
      this.#spawns.set(foreseen, entity);
      this.entities.push(entity);
    }
    exited.push(...before.values());
  }

  clear() {
    const exited = this.entities;
    this.entities = [];
    this.me = null;
    this.#tracks.clear();
    this.#spawns.clear();
    this.#announce([], exited);
  }

  /**
   * @param {Entity[]} entered
   * @param {Entity[]} exited
   */
  #announce(entered, exited) {
    for (const entity of exited) {
      if (this.byId.get(entity.id) === entity) this.byId.delete(entity.id);
    }
    for (const entity of entered) this.byId.set(entity.id, entity);
    for (const entity of exited) this.#events.emit("exit", entity);
    for (const entity of entered) this.#events.emit("enter", entity);
  }
}
