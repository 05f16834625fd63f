import { copyInto } from "../codec/blend.js";
import { equal } from "../codec/composites.js";

/** @import { Step } from "./game.js" */
/** @import { StepClock } from "./step-clock.js" */
/** @import { Identity, Replica, Snapshot } from "../codec/snapshot.js" */
/** @import { Welcome } from "../codec/welcome.js" */

const MAX_PENDING_SECONDS = 5;
const EASE_SECONDS = 0.1;
const SMALLEST_ERROR = 1e-6;

/** @typedef {{welcome: Welcome, type: import("../codec/scalars.js").Type}} Wire */

/** The key under which a step's context holds its {@link Wire}, for steps that run outside JavaScript. */
export const WIRE = Symbol("wire");

/** Runs the game's step ahead of the server for the controlled entity, and mends the result when they differ. */
export class Predictor {
  corrections = 0;
  /** Inputs that the server has not acknowledged, each with the state it led to. @type {{input: any, state: any}[]} */
  pending = [];

  #welcome;
  #clock;
  /** @type {Step | undefined} */
  #step;
  #tick = 0;
  /** The controlled entity in the latest snapshot. @type {Replica | undefined} */
  #confirmed;
  /** @type {any} */
  #previous;
  /** @type {any} */
  #current;
  /** What is still to be eased out, for each lerp field. @type {number[]} */
  #errors = [];
  #mapChanged = false;

  /**
   * @param {Welcome} welcome whose `world` is kept up to date by the caller
   * @param {StepClock} clock which the caller runs; it says how far the present is past the latest step
   */
  constructor(welcome, clock) {
    this.#welcome = welcome;
    this.#clock = clock;
  }

  /** Whether so many inputs wait for a quiet server that no more are sent. */
  get full() {
    return this.pending.length >= MAX_PENDING_SECONDS * this.#welcome.tickRate;
  }

  /** @returns {Identity | undefined} */
  get controlled() {
    return this.#confirmed?.identity;
  }

  /** @returns {Identity | undefined} the controlled entity, if there is a step to predict it with */
  get predicted() {
    return this.#step && this.controlled;
  }

  /** @param {Step | undefined} step */
  setStep(step) {
    this.#step = step;
    this.#restart();
  }

  noteMapChange() {
    this.#mapChanged = true;
  }

  /** @param {any} input that has just been sent */
  add(input) {
    this.#previous = this.#current;
    // Pending before the step runs: the server counts this input even if the step throws.
    this.pending.push({ input, state: this.#current });
    this.#run(this.pending.length - 1, false);
  }

  /** Lets the time of one step pass with no input. */
  standStill() {
    this.#previous = this.#current;
  }

  /** @param {number} elapsed ticks since the previous frame */
  ease(elapsed) {
    const kept = Math.exp(-elapsed / (EASE_SECONDS * this.#welcome.tickRate));
    this.#errors.forEach((error, i, errors) => {
      errors[i] = Math.abs(error * kept) < SMALLEST_ERROR ? 0 : error * kept;
    });
  }

  /** @param {Snapshot} snapshot */
  reconcile(snapshot) {
    this.#tick = snapshot.tick;
    const before = this.#confirmed;
    const acknowledged = this.pending.splice(0, snapshot.acknowledged);
    const expected = acknowledged.at(-1)?.state ?? before?.state;
    const actual = snapshot.replicas.find(({ identity }) => identity.id === snapshot.controlledId);
    this.#confirmed = actual;
    if (!actual || !this.#step) return;
    if (actual.identity !== before?.identity) {
      this.#restart();
      return;
    }
    const { type } = actual.identity.kind;
    if (!equal(type, expected, actual.state, true)) this.corrections++;
    if (!this.#mapChanged && equal(type, expected, actual.state)) return;
    if (actual.teleportTick !== before.teleportTick) this.#restart();
    else this.#replayAndEase();
  }

  /** @param {any} state receives the controlled entity as it is to be drawn */
  draw(state) {
    if (!this.#confirmed) return;
    const { type, lerps } = this.#confirmed.identity.kind;
    copyInto(type, state, this.#current);
    for (const [i, field] of lerps.entries()) field.set(state, this.#mix(field) + this.#errors[i]);
  }

  /** @param {import("../codec/blend.js").LerpField} field */
  #mix(field) {
    return field.mix(this.#previous, this.#current, Math.min(this.#clock.phase, 1));
  }

  #restart() {
    this.#errors = this.controlled?.kind.lerps.map(() => 0) ?? [];
    this.#replay();
  }

  #replayAndEase() {
    const lerps = this.controlled?.kind.lerps ?? [];
    const before = lerps.map((field) => this.#mix(field));
    this.#replay();
    lerps.forEach((field, i) => {
      this.#errors[i] = field.wrap(this.#errors[i] + field.wrap(before[i] - this.#mix(field)));
    });
    if (lerps.some((field, i) => Math.abs(this.#errors[i]) > field.teleport)) this.#errors.fill(0);
  }

  #replay() {
    this.#mapChanged = false;
    this.#current = this.#confirmed?.state;
    this.#previous = this.#current;
    for (let i = 0; i < this.pending.length; i++) this.#run(i, true);
  }

  /**
   * @param {number} index in `pending`
   * @param {boolean} replay
   */
  #run(index, replay) {
    const kind = this.predicted?.kind;
    if (!kind || !this.#step) return;
    const { world, constants, tickRate, input } = this.#welcome;
    const entry = this.pending[index];
    const context = {
      world,
      constants,
      kind: kind.name,
      tick: this.#tick + index + 1,
      dt: 1 / tickRate,
      replay,
      [WIRE]: { welcome: this.#welcome, type: kind.type },
    };
    // The step gets copies, since it may change them.
    const state = kind.type.snap(this.#current);
    this.#step(/** @type {any} */ (context), state, input.snap(entry.input));
    this.#previous = this.#current;
    this.#current = kind.type.snap(state);
    entry.state = this.#current;
    if (kind.lerps.some((field) => field.jumped(this.#previous, this.#current)))
      this.#previous = this.#current;
  }
}
