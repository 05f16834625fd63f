import { BitReader, malformed } from "../codec/bits.js";
import { readWelcome } from "../codec/welcome.js";
import { Emitter } from "../emitter.js";
import { GridtickError } from "../errors.js";
import { Engine, needsWelcome, WELCOME } from "./engine.js";
import { EventTally } from "./event-tally.js";
import { unknownFields } from "./sampler.js";

/** @import { GridMap } from "../grid/grid.js" */
/** @import { CheckedInput, Commands, ControlledKind, DeclaredPrediction, Events } from "./declared.js" */
/** @import { IfDeclared, Kinds, OfKind, Part, Sent } from "./declared.js" */

const MAX_EARLY_EVENTS = 1024;

/**
 * An entity as it is to be drawn. It is the same object for as long as the entity is in view,
 * so it can key a Map of sprites, and each frame overwrites its `state` in place.
 * @template [State=any]
 * @typedef {object} Entity
 * @property {number} id what reference fields hold; the server may use it again for another entity. That of a
 *   predicted spawn changes when the server's entity takes over
 * @property {string} kind
 * @property {string} owner the id of the member who owns it, or ""
 * @property {boolean} mine whether this client's inputs control it
 * @property {State} state the Go struct, with field names in lower camel case: `AimX` is `aimX`
 */

/**
 * @template [State=any]
 * @typedef {IfDeclared<Extract<OfKind, {state: State}>, Entity<State>>} Drawn
 */

/** @typedef {import("./step-context.js").StepContext} StepContext */

/**
 * Changes `state` exactly as the server's step does for one input.
 * @template [State=any]
 * @template [Input=any]
 * @typedef {(context: StepContext, state: State, input: Input) => void} Step
 */

/**
 * The step of an entity that has one of its own, as the Go method Step.
 * @typedef {(context: StepContext, state: any) => void} OwnStep
 */

/**
 * How a snapshot differed from the prediction.
 * @typedef {object} Correction
 * @property {number} tick
 * @property {number} inputNumber counts, from 1 at the start, to the last input that the server had run
 * @property {Part<"input">} input that input
 * @property {Difference[]} differences
 */

/**
 * @typedef {object} Difference
 * @property {string} field of the controlled entity, such as "x" or "items[2].count"; or "cell 3,4"; or "spawn",
 *   "change" or "event" and then the declared name
 * @property {any} predicted
 * @property {any} actual
 */

/**
 * @template [State=any]
 * @template [Input=any]
 * @typedef {object} Prediction
 * @property {() => Input} [input] called once a tick; missing fields are zero. Without it, call `setInput`
 * @property {Step<State, Input>} [step] without it, the controlled entity is interpolated like the others
 * @property {Record<string, OwnStep>} [steps] by kind, for what `step` spawns or changes. A WebAssembly step brings its own
 */

/**
 * @typedef {object} Stats
 * @property {number} roundTripMs includes the wait for the server's next tick
 * @property {number} bytesInPerSecond payload of game messages
 * @property {number} bytesOutPerSecond
 * @property {number} pendingInputs sent and not yet acknowledged
 * @property {number} corrections snapshots that differed from the prediction, since the last `start`
 * @property {number} lostEvents those that a resume could not bring, because more had waited than the server keeps
 * @property {number} interpolationMs how long after their arrival other entities are drawn
 * @property {boolean} lane whether messages travel as datagrams, and not on the WebSocket
 * @property {number} lossPercent of the server's latest datagrams; 0 with no lane, since a WebSocket hides its losses
 */

/**
 * @typedef {object} GameEvents
 * @property {() => void} start a game began for this client, or began again after a resume; `world` is new.
 *   A listener added while a game is running is also called, in a microtask.
 * @property {(tick: number) => void} snapshot
 * @property {(correction: Correction) => void} correction
 * @property {(cells: {x: number, y: number, cell: number}[]) => void} drawnCells cells of `drawnWorld` changed
 * @property {(entity: Drawn) => void} enter it is drawn from this frame on. One that came and went between two
 *   frames is drawn in the second, unless they are over a second apart
 * @property {(entity: Drawn) => void} exit it is no longer drawn
 * @property {(cells: {x: number, y: number, cell: number}[], tick: number) => void} map cells of `world` changed;
 *   with no cells, `world` was replaced
 * @property {(cells: {x: number, y: number, cell: number}[], tick: number) => void} cells as `map`, but only for
 *   changed cells
 */

/**
 * The client's side of a running game: it decodes, predicts and interpolates. It has no socket and no
 * timer. A Room feeds it from the network; one made with `new Game()` can be fed a recording.
 * Times are milliseconds on any one clock, which for a Room is that of `performance.now()`.
 */
export class Game {
  #events = new Emitter();
  #gameEvents = new Emitter();
  /** Events that came before anyone could listen; null once they are delivered. @type {[string, any, number][] | null} */
  #earlyEvents = [];
  #tally = new EventTally();
  #send;
  /** @type {Engine | null} */
  #engine = null;
  /** @type {Prediction | null} */
  #prediction = null;
  /** As last set. @type {any} */
  #input;
  /** The unknown input fields that have had their warning. */
  #warned = new Set();

  /** @param {(bytes: Uint8Array) => void} [send] carries a message to the server */
  constructor(send = () => {}) {
    this.#send = send;
    this.#events.on("event", (/** @type {[string, any, number]} */ ...event) => {
      if (!this.#earlyEvents) {
        this.#gameEvents.emit(...event);
        return;
      }
      this.#earlyEvents.push(event);
      if (this.#earlyEvents.length > MAX_EARLY_EVENTS) this.#earlyEvents.shift();
    });
  }

  /** False before the game, after it, and while the link is down. The last entities stay to be drawn. */
  get playing() {
    return this.#engine?.running ?? false;
  }

  /** A spectator sends no input. */
  get spectator() {
    return false;
  }

  /** @returns {GridMap | null} */
  get world() {
    return this.#engine?.welcome.world ?? null;
  }

  /**
   * The map as it is to be drawn. The server's changes reach it in step with the entities, a little after `world`, so
   * that a crate goes when its flame appears. The player's own edits reach it at once. Read it in each frame: the
   * first read makes it, and so does the first after a new map.
   * @returns {GridMap | null}
   */
  get drawnWorld() {
    return this.#engine?.predictor.edits.drawnWorld ?? null;
  }

  /** @returns {Part<"constants"> | null} the game's constants; null before the game */
  get constants() {
    return this.#engine?.welcome.constants ?? null;
  }

  /** @returns {Part<"state"> | null} the room-wide state in the latest snapshot; null before the game */
  get state() {
    return this.#engine?.state ?? null;
  }

  /** @returns {IfDeclared<OfKind<ControlledKind>, Entity> | null} the controlled entity as of the last frame */
  get me() {
    return /** @type {any} */ (this.#engine?.scene.me ?? null);
  }

  /** Ticks per second; 0 before the game. */
  get tickRate() {
    return this.#engine?.welcome.tickRate ?? 0;
  }

  /** The tick of the latest snapshot. */
  get tick() {
    return this.#engine?.snapshot.tick ?? 0;
  }

  /** The moment, in ticks, at which other entities were last drawn. */
  get drawnTick() {
    return this.#engine?.drawClock?.drawn ?? this.tick;
  }

  /** @returns {Stats} */
  get stats() {
    const { meter, predictor, drawClock } = this.#engine ?? {};
    return {
      roundTripMs: meter?.roundTripMs ?? 0,
      bytesInPerSecond: meter?.bytesInPerSecond ?? 0,
      bytesOutPerSecond: meter?.bytesOutPerSecond ?? 0,
      pendingInputs: predictor?.pending.length ?? 0,
      corrections: predictor?.corrections ?? 0,
      lostEvents: this.#tally.lost,
      interpolationMs: drawClock ? (drawClock.delay * 1000) / this.tickRate : 0,
      lane: false,
      lossPercent: 0,
    };
  }

  /**
   * Sets where inputs come from and how they are predicted, for this game and later ones.
   * @template [State=Kinds[ControlledKind]]
   * @template [Input=any]
   * @param {IfDeclared<DeclaredPrediction<State, Input>, Prediction<State, Input>>} prediction
   */
  predict(prediction) {
    if (typeof (prediction?.input ?? prediction?.step) !== "function")
      throw new TypeError("gridtick: predict needs an input function or a step");
    this.#prediction = /** @type {Prediction} */ (prediction);
    this.#engine?.predictor.setStep(this.#prediction.step, this.#prediction.steps);
  }

  /**
   * Sets the input that the following steps send, until it is set again or `input` is called. Call it whenever
   * the controls change: a field that is set and goes back to zero between two steps is still sent once.
   * @template {object} [Input=object]
   * @param {IfDeclared<CheckedInput<Input>, object>} input missing fields are zero
   */
  setInput(input) {
    this.#input = input;
    this.#engine?.sampler.set(input);
    this.#warnOfUnknownFields();
  }

  /**
   * Runs a frame, as {@link update} does, and returns what to draw.
   * @template [State=any]
   * @param {number} [now] the time that requestAnimationFrame passes
   * @returns {Drawn<State>[]}
   */
  entities(now) {
    this.update(now);
    return /** @type {any[]} */ (this.#engine?.scene.entities ?? []);
  }

  /**
   * Sends and predicts the inputs that are due, and moves every entity to where it is drawn at `now`.
   * Call it or {@link entities} at least four times a second: a longer gap counts as a pause.
   * @param {number} [now]
   */
  update(now = performance.now()) {
    const engine = this.#engine;
    if (!engine?.drawClock) return;
    const readInput = this.#prediction?.input;
    const hasInput = !this.spectator && Boolean(readInput || this.#input);
    const due = engine.beginFrame(now, hasInput);
    for (let i = 0; i < due; i++) {
      if (readInput && !engine.predictor.full) this.setInput(readInput());
      engine.step();
    }
    engine.finishFrame(now);
  }

  /**
   * @template [State=any]
   * @param {number} id
   * @returns {Drawn<State> | undefined} the entity if it was drawn in the last frame
   */
  entity(id) {
    return /** @type {any} */ (this.#engine?.scene.byId.get(id));
  }

  /**
   * @template {keyof GameEvents} Name
   * @param {Name} name
   * @param {GameEvents[Name]} listener
   * @returns {() => void} removes the listener
   */
  on(name, listener) {
    const remove = this.#events.on(name, listener);
    const engine = this.#engine;
    let removed = false;
    if (name === "start" && engine?.running) {
      // The welcome usually arrives before the promise of the room resolves.
      queueMicrotask(() => removed || engine !== this.#engine || /** @type {() => void} */ (listener)());
    }
    return () => {
      removed = true;
      remove();
    };
  }

  /**
   * Listens for one of the game's own events. They are delivered in order as they arrive, which is
   * a little before `drawnTick` reaches their tick, or long after it if they were sent while the link
   * was down. The last 1,024 wait for the first listener.
   * @template [Data=any]
   * @template {keyof Events & string} [Name=keyof Events & string]
   * @param {Name} name
   * @param {(data: IfDeclared<Events[Name], Data>, tick: number) => void} listener
   * @returns {() => void} removes the listener
   */
  onEvent(name, listener) {
    queueMicrotask(() => {
      const early = this.#earlyEvents ?? [];
      this.#earlyEvents = null;
      for (const event of early) this.#gameEvents.emit(...event);
    });
    return this.#gameEvents.on(name, listener);
  }

  /**
   * Runs one of the game's commands on the server, in order with the inputs. At most 32 can wait at once.
   * @template [Reply=any]
   * @template {keyof Commands & string} [Name=keyof Commands & string]
   * @param {Name} name
   * @param {Sent<Commands[Name]["request"]>} [data]
   * @returns {Promise<IfDeclared<Commands[Name]["reply"], Reply>>} rejects with the code `command_refused` and the
   *   game's message, or why no answer can come
   */
  command(name, data) {
    if (this.#engine?.running) return this.#engine.command(name, data ?? {});
    return Promise.reject(new GridtickError("not_playing", "no game is running"));
  }

  /**
   * Takes one binary message from the server. A Room calls this itself.
   * @param {Uint8Array} bytes
   * @param {number} now
   * @throws {GridtickError} if the message is malformed; nothing has changed then
   */
  receive(bytes, now) {
    const reader = new BitReader(bytes);
    const type = reader.uint(8);
    if (type === WELCOME) this.#start(readWelcome(reader), now);
    else if (this.#engine) this.#engine.receive(type, reader, now);
    else if (needsWelcome(type)) throw malformed("it came before the welcome");
    if (this.#engine) this.#engine.meter.bytesIn += bytes.length;
  }

  /**
   * Sends nothing more until the next welcome.
   * @protected
   * @param {string} code with which unanswered commands fail
   */
  stop(code) {
    this.#engine?.stop(code);
  }

  /**
   * @param {import("../codec/welcome.js").Welcome} welcome
   * @param {number} now
   */
  #start(welcome, now) {
    this.stop("game_restarted");
    this.#engine?.scene.clear();
    this.#engine = new Engine(welcome, now, this.#events, this.#send, this.#input, this.#tally);
    this.#engine.predictor.setStep(this.#prediction?.step, this.#prediction?.steps);
    this.#warnOfUnknownFields();
    this.#events.emit("start");
  }

  #warnOfUnknownFields() {
    if (!this.#engine) return;
    for (const { path, known } of unknownFields(this.#engine.welcome.input, this.#input)) {
      if (this.#warned.has(path)) continue;
      this.#warned.add(path);
      console.warn(`gridtick: the input has no field "${path}", so it is not sent. Its fields: ${known}`);
    }
  }
}
