import { copyInto } from "../codec/blend.js";
import { weightOf } from "../codec/snapshot.js";
import { Coast } from "./coast.js";

/** @import { Sample } from "./coast.js" */
/** @import { DrawClock } from "./draw-clock.js" */
/** @import { Foreseen } from "./forecast.js" */
/** @import { Entity } from "./game.js" */
/** @import { PutOff, Replica } from "../codec/snapshot.js" */

/** The recent past of one entity, from which it is drawn. */
export class Track {
  /** @type {Entity} */
  entity;
  /** The tick of the last snapshot that held it. */
  seenTick;
  bornTick;
  goneTick = Infinity;
  /** Whether the game has been given it. */
  shown = false;
  /** What it was drawn from in the last frame, if a step has spawned or changed it. @type {Foreseen | undefined} */
  foreseen;

  #replica;
  /** One for each change. @type {Sample[]} */
  #samples;
  /** Null until a budget puts it off. @type {Coast | null} */
  #coast = null;

  /**
   * @param {Replica} replica
   * @param {number} tick
   */
  constructor(replica, tick) {
    const { id, kind } = replica.identity;
    const { owner } = replica;
    this.entity = { id, kind: kind.name, owner, mine: false, state: kind.type.snap(replica.state) };
    this.bornTick = tick;
    this.seenTick = tick;
    this.#replica = replica;
    this.#samples = [{ before: replica.state, state: replica.state, from: tick, tick }];
  }

  /**
   * @param {Replica} replica
   * @param {number} tick
   * @param {DrawClock} clock
   * @param {PutOff} [putOff]
   */
  record(replica, tick, clock, putOff) {
    const newest = this.#samples[this.#samples.length - 1];
    const late = putOff?.late.get(replica.identity.id) ?? 0;
    const coasting = this.#coast?.on ?? false;
    if (replica !== this.#replica) {
      const since = coasting ? newest.tick : Math.max(this.seenTick - late, newest.tick);
      const news = this.#addSample(replica, since, tick);
      if (coasting || late > 0) this.#readyCoast().catchUp(news, since, tick, clock.drawn);
    } else if (!putOff?.partial) {
      if (coasting) this.#readyCoast().catchUp(null, newest.tick, tick, clock.drawn);
    } else if (newest.tick === this.seenTick && newest.state !== newest.before) {
      this.#readyCoast().start(newest, clock.rate);
    }
    this.#replica = replica;
    this.seenTick = tick;
  }

  /** @type {(replica: Replica, since: number, tick: number) => Sample} */
  #addSample({ owner, state, teleportTick }, since, tick) {
    this.entity.owner = owner;
    const newest = this.#samples[this.#samples.length - 1];
    // One sample a tick, or snapshots that never advance it would pile up.
    if (newest.tick === tick) return Object.assign(newest, { state });
    const sample = { before: newest.state, state, from: teleportTick === tick ? tick : since, tick };
    this.#samples.push(sample);
    return sample;
  }

  #readyCoast() {
    this.#coast ??= new Coast(this.#replica.identity.kind.lerps);
    return this.#coast;
  }

  /** @param {number} time nothing earlier will be drawn */
  forgetBefore(time) {
    while (this.#samples.length > 1 && this.#samples[1].tick <= time) this.#samples.shift();
  }

  /** @param {number} time */
  existsAfter(time) {
    return this.goneTick > Math.max(time, this.bornTick);
  }

  /** Stands for the memory that it holds. */
  get weight() {
    const { identity, owner } = this.#replica;
    return this.#samples.length * weightOf(identity.kind) + owner.length / 8;
  }

  /** @param {number} time */
  draw(time) {
    this.forgetBefore(time);
    const { type, lerps } = this.#replica.identity.kind;
    const [current, next] = this.#samples;
    const state = copyInto(type, this.entity.state, current.state);
    if (next && time > next.from) {
      const fraction = (time - next.from) / (next.tick - next.from);
      for (const field of lerps) field.set(state, field.mix(current.state, next.state, fraction));
    }
    this.#coast?.draw(state, time);
  }
}
