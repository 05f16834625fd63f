import { copyInto } from "../codec/blend.js";
import { weightOf } from "../codec/snapshot.js";

/** @import { Foreseen } from "./forecast.js" */
/** @import { Entity } from "./game.js" */
/** @import { Replica } from "../codec/snapshot.js" */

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
  /** One for each change, which happened between the ticks `from` and `tick`. */
  #samples;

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
    this.#samples = [{ state: replica.state, from: tick, tick }];
  }

  /**
   * @param {Replica} replica
   * @param {number} tick
   */
  record(replica, tick) {
    if (replica !== this.#replica) {
      this.entity.owner = replica.owner;
      const from = replica.teleportTick === tick ? tick : this.seenTick;
      const newest = this.#samples[this.#samples.length - 1];
      // One sample a tick, or snapshots that never advance it would pile up.
      if (newest.tick === tick) newest.state = replica.state;
      else this.#samples.push({ state: replica.state, from, tick });
    }
    this.#replica = replica;
    this.seenTick = tick;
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
    if (!next || time <= next.from) return;
    const fraction = (time - next.from) / (next.tick - next.from);
    for (const field of lerps) field.set(state, field.mix(current.state, next.state, fraction));
  }
}
