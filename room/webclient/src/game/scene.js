import { Track } from "./track.js";

/** @import { Emitter } from "../emitter.js" */
/** @import { Entity } from "./game.js" */
/** @import { Predictor } from "./predictor.js" */
/** @import { Identity, Snapshot } from "../codec/snapshot.js" */

/** The entities as they are drawn: the predicted one in the present, the others a little in the past. */
export class Scene {
  /** @type {Entity[]} */
  entities = [];
  /** @type {Map<number, Entity>} */
  byId = new Map();
  /** @type {Entity | null} */
  me = null;

  /** @type {Map<Identity, Track>} */
  #tracks = new Map();
  #events;

  /** @param {Emitter} events gets `enter` and `exit` */
  constructor(events) {
    this.#events = events;
  }

  /**
   * @param {Snapshot} snapshot
   * @param {number} drawn the time being drawn
   * @param {Identity | undefined} predicted the entity that was being predicted before this snapshot
   */
  record({ tick, replicas }, drawn, predicted) {
    const present = new Set();
    for (const replica of replicas) {
      present.add(replica.identity);
      const track = this.#tracks.get(replica.identity);
      if (track) track.record(replica, tick);
      else this.#tracks.set(replica.identity, new Track(replica, tick));
    }
    for (const [identity, track] of this.#tracks) {
      track.forgetBefore(drawn);
      if (present.has(identity)) continue;
      // The predicted entity goes at once: it would otherwise jump back into the past first.
      track.goneTick = identity === predicted ? -Infinity : Math.min(track.goneTick, tick);
      if (!track.shown && !track.existsAfter(drawn)) this.#tracks.delete(identity);
    }
  }

  /**
   * @param {number} time
   * @param {Predictor} predictor
   */
  draw(time, predictor) {
    /** @type {Entity[]} */
    const entered = [];
    /** @type {Entity[]} */
    const exited = [];
    this.entities = [];
    this.me = null;
    for (const [identity, track] of this.#tracks) {
      const { entity } = track;
      const predicted = identity === predictor.predicted;
      const exists = predicted || track.existsAt(time) || (track.shown && time < track.goneTick);
      if (exists !== track.shown) (exists ? entered : exited).push(entity);
      track.shown = exists;
      if (track.goneTick <= time) this.#tracks.delete(identity);
      if (!exists) continue;
      if (predicted) predictor.draw(entity.state);
      else track.draw(time);
      entity.mine = identity === predictor.controlled;
      if (entity.mine) this.me = entity;
      this.entities.push(entity);
    }
    this.#announce(entered, exited);
  }

  clear() {
    const exited = this.entities;
    this.entities = [];
    this.me = null;
    this.#tracks.clear();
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
