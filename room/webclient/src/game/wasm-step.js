// The page's half of the Go package wasmstep. States and inputs cross in their wire form.

import { BitReader, BitWriter } from "../codec/bits.js";
import { readFull } from "../codec/welcome.js";
import { GridtickError } from "../errors.js";
import { WASM_EXTRAS } from "./step-context.js";
import { answer } from "./wasm-host.js";

/** @import { OwnStep, Step, StepContext } from "./game.js" */
/** @import { MapLog } from "../grid/map-log.js" */

/**
 * What the Go program offers. Each function returns a string if it fails.
 * @typedef {object} Program
 * @property {(message: Uint8Array) => string | null} receive
 * @property {(x: number, y: number, cell: number) => void} setCell
 * @property {Call<number>} step takes the state and then the input, and the size of the first
 * @property {Call<string>} ownStep takes an entity's state, and its kind
 */

/**
 * @template Detail
 * @typedef {(values: Uint8Array, detail: Detail, tick: number, dt: number, replay: boolean, host: Host) => string | Uint8Array} Call
 */

/**
 * What the Go program may call during a step.
 * @typedef {{ask: (request: Uint8Array) => Uint8Array, setCell: (x: number, y: number, cell: number) => void}} Host
 */

/**
 * Loads a Go step that was compiled to WebAssembly, for `predict`. The map and its changes reach it by themselves.
 * The step throws an Error if the server's types differ from its own, or if the Go code panics.
 * @param {string | URL} folder that serves step.wasm and wasm_exec.js; absolute, or relative to the page.
 *   The latter is not fetched if it has been loaded already, as it must be in Node.
 * @returns {Promise<Step>} rejects with the code `step_unavailable`
 */
export async function loadStep(folder) {
  let program;
  try {
    program = await start(
      new URL(String(folder).replace(/\/?$/, "/"), globalThis.document?.baseURI ?? globalThis.location?.href),
    );
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    throw new GridtickError("step_unavailable", `cannot load the step from ${folder}: ${message}`);
  }
  return stepOf(program);
}

/**
 * @param {Program} program
 * @returns {Step}
 */
function stepOf(program) {
  const follow = mapFollower(program);

  /** @type {<Detail>(call: Call<Detail>, context: StepContext, state: any, values: Uint8Array, detail: Detail) => void} */
  const run = (call, context, state, values, detail) => {
    const extras = extrasOf(context);
    follow(extras.welcome.mapLog);
    /** @type {Host} */
    const host = {
      ask: (request) => answer(context, extras, request, ownStep),
      setCell: (x, y, cell) => context.world.set(x, y, cell),
    };
    const result = check(call(values, detail, context.tick, context.dt, context.replay, host));
    Object.assign(state, readFull(new BitReader(result), extras.type));
  };

  /** @type {OwnStep} */
  const ownStep = (context, state) =>
    run(program.ownStep, context, state, encode(extrasOf(context).type, state), context.kind);

  return (context, state, input) => {
    const { welcome, type } = extrasOf(context);
    const [stateBytes, inputBytes] = [encode(type, state), encode(welcome.input, input)];
    run(program.step, context, state, new Uint8Array([...stateBytes, ...inputBytes]), stateBytes.length);
  };
}

/** @type {(context: any) => import("./step-context.js").WasmExtras} */
const extrasOf = (context) => context[WASM_EXTRAS];

/**
 * @param {URL} folder
 * @returns {Promise<Program>}
 */
async function start(folder) {
  const scope = /** @type {any} */ (globalThis);
  const [response] = await Promise.all([
    fetch(new URL("step.wasm", folder)),
    scope.Go ?? import(/* @vite-ignore */ /* webpackIgnore: true */ new URL("wasm_exec.js", folder).href),
  ]);
  if (!response.ok) throw new Error(`step.wasm got status ${response.status}`);
  const go = new scope.Go();
  // Not instantiateStreaming, which refuses the content type that many static hosts give.
  const { instance } = await WebAssembly.instantiate(await response.arrayBuffer(), go.importObject);
  // A global is all that a Go program can reach. Each gets its own, so that several may start at once.
  const callback = `gridtickStep${Math.random()}`;
  go.env = { GRIDTICK_STEP_READY: callback };
  return new Promise((resolve, reject) => {
    scope[callback] = resolve;
    go.run(instance).then(
      () => reject(new Error("the program ended without calling wasmstep.Export")),
      reject,
    );
  }).finally(() => delete scope[callback]);
}

/**
 * @param {Program} program
 * @returns {(log: MapLog) => void} brings the program's map up to date
 */
function mapFollower(program) {
  /** @type {Uint8Array[] | null} */
  let loaded = null;
  let revision = 0;
  return (log) => {
    if (loaded !== log.messages) {
      loaded = null;
      for (const message of log.messages) check(program.receive(message));
      [loaded, revision] = [log.messages, 0];
    }
    for (const { x, y, cell } of log.changesSince(revision)) program.setCell(x, y, cell);
    revision = log.revision;
  };
}

/** @type {(type: import("../codec/scalars.js").Type, value: any) => Uint8Array} */
function encode(type, value) {
  const writer = new BitWriter();
  type.write(writer, type.blank, type.snap(value));
  return writer.finish();
}

/**
 * @template T
 * @param {T | string} result
 * @returns {T}
 */
function check(result) {
  // Not a GridtickError, which a Room would take for a malformed message and end the connection.
  if (typeof result === "string") throw new Error(`gridtick: WebAssembly step: ${result}`);
  return result;
}
