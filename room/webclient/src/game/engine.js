import { BitWriter, malformed } from "../codec/bits.js";
import { emptySnapshot, readHandovers, readPutOff, readSnapshot } from "../codec/snapshot.js";
import { MAX_TICK, readFull, readMap } from "../codec/welcome.js";
import { GridtickError } from "../errors.js";
import { DrawClock } from "./draw-clock.js";
import { LinkMeter } from "./link-meter.js";
import { Predictor } from "./predictor.js";
import { Sampler } from "./sampler.js";
import { Scene } from "./scene.js";
import { StepClock } from "./step-clock.js";

/** @import { BitReader } from "../codec/bits.js" */
/** @import { Emitter } from "../emitter.js" */
/** @import { EventTally } from "./event-tally.js" */
/** @import { Welcome } from "../codec/welcome.js" */

export const WELCOME = 1;
const [SNAPSHOT, EVENT, CELLS, MAP, REPLY, PONG, RECAP, HANDOVER, CAUSE] = [2, 3, 4, 5, 6, 7, 8, 9, 10];
const [PACE, PUT_OFF] = [11, 12];
/** @type {(type: number) => boolean} */
export const needsWelcome = (type) => type >= SNAPSHOT && type <= RECAP;
const [BEGIN, INPUT, COMMAND, PING, RECEIPT] = [16, 17, 18, 19, 20];
const VIEW_UNITS_PER_TICK = 16;
const MAX_CELL_CHANGES = 2 ** 20;
const PAUSE_MS = 1000;
const MAX_OPEN_COMMANDS = 32; // as many as the server lets wait

/** Everything that lasts from one welcome to the next. Times are in milliseconds. */
export class Engine {
  welcome;
  snapshot;
  /** The game's own copy of the room-wide state. */
  state;
  sampler;
  stepClock;
  predictor;
  scene;
  meter;
  /** Null until the first snapshot. @type {DrawClock | null} */
  drawClock = null;
  running = true;

  #events;
  #send;
  #tally;
  /** @type {number | null} */
  #lastFrame = null;
  #lastView;
  /** Announced for the next snapshot. @type {import("../codec/snapshot.js").Handovers | undefined} */
  #handovers;
  /** And so is this. @type {import("../codec/snapshot.js").PutOff | undefined} */
  #putOff;
  /** The most ticks that the send rate leaves out between two snapshots. */
  #extraTicks = 0;
  #lastCall = 0;
  /** @type {Map<number, {reply: import("../codec/scalars.js").Type, resolve: (reply: any) => void, reject: (error: Error) => void}>} */
  #calls = new Map();

  /**
   * @param {Welcome} welcome
   * @param {number} now
   * @param {Emitter} events
   * @param {(bytes: Uint8Array) => void} send
   * @param {any} input that is held from before
   * @param {EventTally} tally
   */
  constructor(welcome, now, events, send, input, tally) {
    this.welcome = welcome;
    this.snapshot = emptySnapshot(welcome);
    this.state = welcome.state.snap({});
    this.sampler = new Sampler(welcome.input, input);
    this.stepClock = new StepClock(welcome.tickRate);
    this.predictor = new Predictor(welcome, this.stepClock, events);
    this.scene = new Scene(events);
    this.meter = new LinkMeter(now);
    this.#events = events;
    this.#send = send;
    this.#tally = tally;
    tally.start(welcome);
    this.#lastView = VIEW_UNITS_PER_TICK * welcome.tick;
    this.#write(message(BEGIN).uint(32, welcome.epoch));
  }

  /**
   * Each message is read to its end before it has any effect.
   * @param {number} type unknown ones are ignored
   * @param {BitReader} reader
   * @param {number} now
   */
  receive(type, reader, now) {
    if (type === SNAPSHOT) this.#receiveSnapshot(reader, this.#ticks(now));
    else if (type === EVENT) this.#receiveEvent(reader);
    else if (type === CELLS) this.#receiveCells(reader);
    else if (type === MAP) this.#receiveMap(reader);
    else if (type === HANDOVER) this.#handovers = readHandovers(reader, this.snapshot);
    else if (type === CAUSE) this.predictor.forecast.readCause(reader);
    else if (type === PACE) this.#receivePace(reader);
    else if (type === PUT_OFF) this.#putOff = readPutOff(reader);
    else if (type === REPLY) this.#receiveReply(reader);
    else if (type === RECAP) this.#tally.readRecap(reader);
    else if (type === PONG) {
      const id = reader.uint(8);
      reader.end();
      this.meter.pong(id, now);
    }
  }

  /**
   * A frame is `beginFrame`, a `step` for each that is due, and `finishFrame`.
   * @param {number} now
   * @param {boolean} hasInput without any, there are no steps
   * @returns {number} the steps that are due
   */
  beginFrame(now, hasInput) {
    now = Math.max(now, this.#lastFrame ?? now);
    this.meter.advance(now);
    return this.running && hasInput ? this.stepClock.advance(this.#ticks(now)) : 0;
  }

  /** Sends one input and predicts it. */
  step() {
    if (this.predictor.full) {
      this.predictor.standStill();
      return;
    }
    const previous = this.sampler.sent;
    const input = this.sampler.take();
    const view = Math.floor((this.drawClock?.drawn ?? 0) * VIEW_UNITS_PER_TICK + 0.5);
    const writer = message(INPUT).varInt(3, view - this.#lastView - VIEW_UNITS_PER_TICK);
    this.welcome.input.write(writer, previous, input);
    this.#lastView = view;
    this.#write(writer);
    this.predictor.add(input, Math.floor(view / VIEW_UNITS_PER_TICK));
  }

  /**
   * Moves every entity to where it is drawn.
   * @param {number} now
   */
  finishFrame(now) {
    const { drawClock } = this;
    if (!drawClock) return;
    const before = this.#lastFrame ?? now;
    now = Math.max(now, before);
    const paused = this.#lastFrame === null || now - before > PAUSE_MS;
    const elapsed = this.#ticks(now - before);
    this.#lastFrame = now;
    const pingId = this.running ? this.meter.ping(now) : null;
    if (pingId !== null) this.#write(message(PING).uint(8, pingId));
    this.predictor.ease(elapsed);
    drawClock.advance(this.#ticks(now), elapsed);
    this.scene.draw(drawClock.drawn, this.predictor, paused);
    this.predictor.announce(drawClock.drawn);
  }

  /**
   * @param {string} name
   * @param {object} data
   * @returns {Promise<any>}
   */
  command(name, data) {
    return new Promise((resolve, reject) => {
      const index = this.welcome.commands.findIndex((command) => command.name === name);
      if (index < 0) throw new GridtickError("unknown_command", `the game has no command named ${name}`);
      if (this.#calls.size >= MAX_OPEN_COMMANDS) {
        throw new GridtickError("command_refused", "too many commands at once");
      }
      const { request, reply } = this.welcome.commands[index];
      this.#lastCall++;
      const writer = message(COMMAND).varUint(7, this.#lastCall).varUint(4, index);
      request.write(writer, request.blank, request.snap(data));
      this.#calls.set(this.#lastCall, { reply, resolve, reject });
      this.#write(writer);
    });
  }

  /** @param {string} code with which unanswered commands fail */
  stop(code) {
    this.running = false;
    // No snapshot will come to confirm the pending edits, or to let in the server's last changes.
    this.predictor.edits.undo(Infinity);
    for (const { reject } of this.#calls.values()) reject(new GridtickError(code));
    this.#calls.clear();
  }

  /** @param {number} milliseconds */
  #ticks(milliseconds) {
    return (milliseconds * this.welcome.tickRate) / 1000;
  }

  /** @param {BitWriter} writer */
  #write(writer) {
    const bytes = writer.finish();
    this.meter.bytesOut += bytes.length;
    this.#send(bytes);
  }

  /**
   * @param {BitReader} reader
   * @param {number} now in ticks
   */
  #receiveSnapshot(reader, now) {
    const snapshot = readSnapshot(reader, this.welcome, this.snapshot, this.#handovers);
    if (this.drawClock) this.scene.boundHistory(this.drawClock);
    this.#handovers = undefined;
    if (snapshot.state !== this.snapshot.state) this.state = this.welcome.state.snap(snapshot.state);
    this.snapshot = snapshot;
    const count = this.#tally.receipt(snapshot.tick, this.welcome.tickRate);
    if (count !== null) this.#write(message(RECEIPT).varUint(7, count));
    if (this.drawClock) this.drawClock.observe(snapshot.tick, now);
    else this.drawClock = new DrawClock(this.welcome.tickRate, snapshot.tick, now, this.#extraTicks);
    this.scene.record(snapshot, this.drawClock, this.predictor, this.#putOff);
    this.#putOff = undefined;
    this.stepClock.steer(snapshot);
    this.predictor.reconcile(snapshot, this.drawClock.drawn);
    this.predictor.announce(this.drawClock.drawn);
    this.#events.emit("snapshot", snapshot.tick);
  }

  /** @param {BitReader} reader */
  #receivePace(reader) {
    const extra = reader.varUint(4, this.welcome.tickRate - 1, "gap between snapshots");
    reader.end();
    this.#extraTicks = extra;
    this.drawClock?.setExtraTicks(extra);
  }

  /** @param {BitReader} reader */
  #receiveEvent(reader) {
    const { events } = this.welcome;
    const tick = reader.varUint(7, MAX_TICK, "tick");
    const { name, type } = events[reader.varUint(4, events.length - 1, "event")];
    const data = readFull(reader, type);
    reader.end();
    const isNew = this.#tally.countEvent();
    const heard = this.predictor.forecast.muted;
    this.predictor.forecast.muted = false;
    if (isNew && !heard) this.#events.emit("event", name, data, tick);
  }

  /** @param {BitReader} reader */
  #receiveCells(reader) {
    const { world } = this.welcome;
    const tick = reader.varUint(7, MAX_TICK, "tick");
    const count = reader.varUint(4);
    const cells = [];
    for (let i = 0; i < count; i++) {
      if (!world) throw malformed("cells changed, but there is no map");
      if (count > MAX_CELL_CHANGES)
        throw malformed(`the number of changed cells is over ${MAX_CELL_CHANGES}`);
      const x = reader.varUint(7, world.width - 1, "column");
      const y = reader.varUint(7, world.height - 1, "row");
      cells.push({ x, y, cell: reader.uint(8) });
    }
    reader.end();
    this.predictor.edits.accept({ cells, tick });
  }

  /** @param {BitReader} reader */
  #receiveMap(reader) {
    const tick = reader.varUint(7, MAX_TICK, "tick");
    const world = readMap(reader);
    reader.end();
    this.predictor.edits.replace(world, reader.bytes, tick);
  }

  /** @param {BitReader} reader */
  #receiveReply(reader) {
    const number = reader.varUint(7);
    const call = this.#calls.get(number);
    if (!call) return;
    const accepted = reader.bit();
    const answer = accepted ? readFull(reader, call.reply) : reader.string();
    reader.end();
    this.#calls.delete(number);
    if (accepted) call.resolve(answer);
    else call.reject(new GridtickError("command_refused", answer));
  }
}

/** @param {number} type */
function message(type) {
  return new BitWriter().uint(8, type);
}
