import { differencesOf, equal } from "../codec/composites.js";
import { emptySnapshot } from "../codec/snapshot.js";
import { Forecast } from "./forecast.js";
import { MapEdits } from "./map-edits.js";
import { Motion } from "./motion.js";
import { stepContext } from "./step-context.js";

/** @import { Emitter } from "../emitter.js" */
/** @import { Foreseen } from "./forecast.js" */
/** @import { Prediction, Step } from "./game.js" */
/** @import { StepClock } from "./step-clock.js" */
/** @import { Identity, Replica, Snapshot } from "../codec/snapshot.js" */
/** @import { Welcome } from "../codec/welcome.js" */

const MAX_PENDING_SECONDS = 5;
const EASE_SECONDS = 0.1;
/** How many inputs are run again for each snapshot, on average, while the server agrees with the prediction. */
const REPLAYS_PER_SNAPSHOT = 16;

/**
 * Runs the game's step ahead of the server for the controlled entity, and mends the result when they differ.
 * What steps do besides is in its forecast and edits.
 */
export class Predictor {
  corrections = 0;
  /**
   * Inputs that the server has not acknowledged, each with the state it led to and the snapshot that was being drawn.
   * @type {{input: any, state: any, seen?: Snapshot}[]}
   */
  pending = [];
  forecast;
  edits;

  #welcome;
  #clock;
  #events;
  /** @type {Step | undefined} */
  #step;
  /** The controlled entity in the latest snapshot. @type {Replica | undefined} */
  #confirmed;
  /** Null while nothing is predicted. @type {Motion | null} */
  #motion = null;
  /** The last input that was acknowledged. */
  #lastInput;
  /** In a game with solid entities, the snapshots from the one that is being drawn. @type {Snapshot[]} */
  #seen = [];
  #drawn = 0;
  #snapshotsSinceReplay = 0;

  /**
   * @param {Welcome} welcome
   * @param {StepClock} clock which the caller runs; it says how far the present is past the latest step
   * @param {Emitter} events gets `correction`, and what steps do
   */
  constructor(welcome, clock, events) {
    this.#welcome = welcome;
    this.#clock = clock;
    this.#events = events;
    this.#lastInput = welcome.input.blank;
    this.forecast = new Forecast(welcome, emptySnapshot(welcome));
    this.edits = new MapEdits(welcome, events);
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

  /** How far through the latest step predicted entities are drawn. */
  get phase() {
    return Math.min(this.#clock.phase, 1);
  }

  /**
   * @param {Step | undefined} step
   * @param {Prediction["steps"]} [ownSteps]
   */
  setStep(step, ownSteps) {
    this.#step = step;
    this.forecast.ownSteps = new Map(Object.entries(ownSteps ?? {}));
    this.#restart();
  }

  /**
   * @param {any} input that has just been sent
   * @param {number} drawnTick the whole tick of its view time
   */
  add(input, drawnTick) {
    const seen = this.#seen.filter(({ tick }) => tick <= drawnTick).at(-1);
    // Pending before the step runs: the server counts this input even if the step throws.
    this.pending.push({ input, state: this.#motion?.current, seen });
    this.#run(this.pending.length - 1, false);
  }

  /** Lets the time of one step pass with no input. */
  standStill() {
    this.#motion?.rest();
    for (const entity of this.forecast.entities) entity.rest();
  }

  /** @param {number} elapsed ticks since the previous frame */
  ease(elapsed) {
    const kept = Math.exp(-elapsed / (EASE_SECONDS * this.#welcome.tickRate));
    this.#motion?.ease(kept);
    for (const entity of this.forecast.entities) entity.ease(kept);
  }

  /**
   * Tells listeners what steps have done.
   * @param {number} drawn the time being drawn
   */
  announce(drawn) {
    this.edits.announce(this.forecast.snapshot.tick, drawn);
    // With the tick that is drawn, a listener that waits for an event's tick need not wait.
    for (const { name, data } of this.forecast.unheard.splice(0)) {
      this.#events.emit("event", name, data, Math.floor(drawn));
    }
  }

  /**
   * @param {Snapshot} snapshot
   * @param {number} drawn the time being drawn
   */
  reconcile(snapshot, drawn) {
    const { forecast, edits } = this;
    const before = this.#confirmed;
    const acknowledged = this.pending.splice(0, snapshot.acknowledged);
    const expected = acknowledged.at(-1)?.state ?? before?.state;
    const actual = snapshot.replicas.find(({ identity }) => identity.id === snapshot.controlledId);
    this.#lastInput = acknowledged.at(-1)?.input ?? this.#lastInput;
    this.#confirmed = actual;
    const refused = forecast.acknowledge(snapshot, acknowledged.length);
    this.#remember(snapshot, drawn);
    if (!actual || !this.#motion || actual.identity !== before?.identity) {
      this.#restart();
      return;
    }
    const { type } = actual.identity.kind;
    const agreed = refused.length === 0 && equal(type, expected, actual.state);
    this.#snapshotsSinceReplay++;
    if (agreed && this.#replayCanWait()) return;
    const wrongCells = edits.check(forecast.acknowledged, snapshot.tick);
    const differences = [...differencesOf(type, expected, actual.state), ...refused, ...wrongCells];
    if (differences.length > 0) this.corrections++;
    const motion = this.#motion;
    motion.beginCorrection(this.phase);
    this.#replay();
    motion.endCorrection(this.phase);
    if (actual.teleportTick !== before.teleportTick) motion.errors.fill(0);
    if (differences.length === 0) return;
    const input = this.#welcome.input.snap(this.#lastInput);
    this.#events.emit("correction", {
      tick: snapshot.tick,
      inputNumber: forecast.acknowledged,
      input,
      differences,
    });
  }

  /**
   * A replay keeps what steps did in line with the newest snapshot. But a client that has fallen behind has many inputs
   * pending, and if it ran them all for each snapshot, it would fall further behind.
   */
  #replayCanWait() {
    const { forecast, edits } = this;
    if (edits.needsReplay(forecast.acknowledged)) return false;
    if (!forecast.busy && !edits.busy) return true;
    return this.#snapshotsSinceReplay * REPLAYS_PER_SNAPSHOT < this.pending.length;
  }

  /** @param {any} state receives the controlled entity as it is to be drawn */
  draw(state) {
    this.#motion?.draw(state, this.phase);
  }

  /**
   * Keeps a snapshot for the solids in it, and forgets what no input can need.
   * @param {Snapshot} snapshot
   * @param {number} drawn
   */
  #remember(snapshot, drawn) {
    const { changed } = this.forecast;
    this.#drawn = drawn;
    if (this.#seen.at(-1)?.tick === snapshot.tick) this.#seen.pop();
    if (this.#welcome.kinds.some(({ solid }) => solid)) this.#seen.push(snapshot);
    while (this.#seen.length > 1 && this.#seen[1].tick <= drawn) this.#seen.shift();
    const oldest = (this.pending[0]?.seen ?? this.#seen[0] ?? snapshot).tick;
    for (const [id, tick] of changed) {
      if (tick <= oldest) changed.delete(id);
    }
  }

  #restart() {
    const kind = this.predicted?.kind;
    this.#motion = kind ? new Motion(kind, this.#confirmed?.state) : null;
    this.#replay();
  }

  /** Takes back all that was predicted, and runs the pending inputs again on the newest snapshot. */
  #replay() {
    const { forecast } = this;
    this.#snapshotsSinceReplay = 0;
    this.edits.undo(forecast.snapshot.tick);
    this.#motion?.rest(this.#confirmed?.state);
    forecast.rewind(this.pending.length, this.phase);
    for (const entity of forecast.entities) {
      for (let i = 0; i < (entity.lead ?? 0); i++) {
        entity.rest();
        this.#runOwnStep(entity, forecast.acknowledged, true);
      }
    }
    for (let i = 0; i < this.pending.length; i++) this.#run(i, true);
    forecast.settle(this.phase, this.#drawn, this.#motion !== null);
  }

  /**
   * @param {number} index in `pending`
   * @param {boolean} replay
   */
  #run(index, replay) {
    const [player, step] = [this.#motion, this.#step];
    if (!player || !step) return;
    const entry = this.pending[index];
    const input = this.forecast.acknowledged + index + 1;
    const context = stepContext(this.#welcome, this.forecast, { input, replay, player, seen: entry.seen });
    this.standStill();
    // The step gets copies, since it may change them.
    const state = player.kind.type.snap(player.current);
    this.edits.run(() => step(context, state, this.#welcome.input.snap(entry.input)), input);
    player.current = player.kind.type.snap(state);
    player.endStep();
    entry.state = player.current;
    for (const entity of this.forecast.entities) {
      if (entity.wait > 0) entity.wait--;
      else this.#runOwnStep(entity, input, replay);
      entity.endStep();
    }
  }

  /**
   * @param {Foreseen} entity
   * @param {number} input
   * @param {boolean} replay
   */
  #runOwnStep(entity, input, replay) {
    const { name, type } = entity.kind;
    const [player, step] = [this.#motion, this.forecast.ownSteps.get(name)];
    if (!player || !entity.exists || !step) return;
    const context = stepContext(this.#welcome, this.forecast, { input, replay, player, entity });
    const state = type.snap(entity.current);
    this.edits.run(() => step(context, state), null);
    entity.current = type.snap(state);
  }
}
