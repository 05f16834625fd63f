// What a step's context does in prediction. The twin of netcode/forecasthost.go and solid.go.

import { reportUncaught } from "../emitter.js";
import { CHANGE, EVENT, MAX_SPAWNS, SPAWN } from "./forecast.js";

/** @import { Events, IfDeclared, Kinds, Part, Sent } from "./declared.js" */
/** @import { Forecast, Foreseen } from "./forecast.js" */
/** @import { Motion } from "./motion.js" */
/** @import { Snapshot } from "../codec/snapshot.js" */
/** @import { EntityKind, Welcome } from "../codec/welcome.js" */

/**
 * What a step may know and do. All of it shows at once, and is taken back if the server disagrees.
 * @typedef {object} StepContext
 * @property {import("../grid/grid.js").GridMap} world the map, which the step may edit; null in a game that has none
 * @property {Part<"constants">} constants the game's, as sent by the server
 * @property {string} kind of the entity whose step it is
 * @property {number} self its id
 * @property {number} tick an estimate of the tick in which the server will take this step
 * @property {number} dt seconds
 * @property {boolean} replay whether this input has been run before; fire effects only when it is false
 * @property {<Kind extends keyof Kinds & string>(kind: Kind, state: Sent<Kinds[Kind]>) => number} spawn
 *   returns a stand-in id, or 0 after 64 in one step
 * @property {(id: number, state: {[Kind in keyof Kinds]: Sent<Kinds[Kind]>}[keyof Kinds]) => void} change
 *   replaces the state of a spawned entity
 * @property {(id: number) => void} remove ends a spawned entity
 * @property {<Name extends keyof Events & string>(name: Name, data?: Sent<Events[Name]>) => void} emit
 *   is heard in this frame, and not again from the server
 * @property {<Kind extends keyof Kinds & string>(kind: Kind, x: number, y: number, radius: number) => Found<Kind>[]} near
 *   copies of the other entities of a kind within a radius, in order of id
 * @property {<Kind extends keyof Kinds & string>(kind: Kind) => Found<Kind>[]} all
 * @property {(x: number, y: number, groups?: number) => boolean} occupied whether a solid entity overlaps that cell
 * @property {(left: number, top: number, right: number, bottom: number, groups?: number) => number[][]} solids
 *   is what `slide` and `walk` ask
 */

/**
 * @template {keyof Kinds} Kind
 * @typedef {{id: number, state: IfDeclared<Kinds[Kind], any>}} Found
 */

/**
 * The step that is running.
 * @typedef {object} Run
 * @property {number} input the number of its input
 * @property {boolean} replay
 * @property {Motion} player
 * @property {Snapshot} [seen] in the player's step, the last snapshot that had been drawn when the input was sent
 * @property {Foreseen} [entity] whose own step it is
 */

/** @typedef {{id: number, kind: EntityKind, state: any}} Present */

/** The key under which a step's context holds its {@link WasmExtras}. */
export const WASM_EXTRAS = Symbol("wasmExtras");

/**
 * What a step in WebAssembly needs besides its context, since its values cross as bytes.
 * @typedef {object} WasmExtras
 * @property {Welcome} welcome
 * @property {import("../codec/scalars.js").Type} type of the state that is stepped
 * @property {Forecast["ownSteps"]} ownSteps
 * @property {(id: number) => any} read the state of an entity that still exists
 */

/**
 * @param {Welcome} welcome
 * @param {Forecast} forecast
 * @param {Run} run
 * @returns {StepContext}
 */
export function stepContext(welcome, forecast, run) {
  const { input, entity: stepping } = run;
  const { kind } = stepping ?? run.player;
  const self = stepping?.id ?? forecast.snapshot.controlledId;
  const others = () => present(forecast, run.player).filter(({ id }) => id !== self);
  // What the player has pushed since, it saw in its new place.
  const pushedSince = (/** @type {number} */ id) =>
    (forecast.changed.get(id) ?? 0) > (run.seen?.tick ?? 0) || forecast.find(id)?.touched;
  let spawns = 0;

  /** @type {(entity: Foreseen, what: number) => void} */
  const note = (entity, what) => {
    entity.touched = true;
    entity.wait = 0;
    forecast.effects.push({ input, what, name: entity.kind.name, entity });
  };

  /** @type {StepContext} */
  const context = {
    world: /** @type {any} */ (welcome.world),
    constants: welcome.constants,
    kind: kind.name,
    tick: forecast.snapshot.tick + input - forecast.acknowledged,
    dt: 1 / welcome.tickRate,
    replay: run.replay,
    self,
    solids(left, top, right, bottom, groups = 0) {
      const area = [left, top, right, bottom];
      const found = [];
      for (const { kind, state } of others()) {
        const square = blocking(kind, state, area, groups);
        if (square) found.push(square);
      }
      for (const { identity, state } of run.seen?.replicas ?? []) {
        const square = blocking(identity.kind, state, area, groups);
        if (square && identity.id !== self && !pushedSince(identity.id)) found.push(square);
      }
      return found;
    },
    occupied(x, y, groups = 0) {
      const [left, top] = [Math.floor(x), Math.floor(y)];
      return context.solids(left, top, left + 1, top + 1, groups).length > 0;
    },
    near(kindName, x, y, radius) {
      const wanted = named(welcome.kinds, "kind", kindName);
      return others()
        .filter((entity) => entity.kind === wanted && within(entity, x, y, radius))
        .map(({ id, state }) => ({ id, state: wanted.type.snap(state) }))
        .sort((a, b) => a.id - b.id);
    },
    all: (kindName) => context.near(kindName, 0, 0, Infinity),
    spawn(kindName, state) {
      const spawned = named(welcome.kinds, "kind", kindName);
      if (stepping) return 0;
      spawns++;
      if (spawns === MAX_SPAWNS + 1 && !run.replay) {
        reportUncaught(
          new RangeError(`gridtick: too many spawns in one step: spawn may be called ${MAX_SPAWNS} times`),
        );
      }
      if (spawns > MAX_SPAWNS) return 0;
      const entity = forecast.spawn(spawned, spawned.type.snap(state), input, spawns - 1);
      note(entity, SPAWN);
      return entity.id;
    },
    change(id, state) {
      const entity = stepping ? undefined : forecast.touch(id);
      if (!entity) return;
      entity.current = entity.kind.type.snap(state);
      note(entity, CHANGE);
    },
    remove(id) {
      if (stepping?.id === id) stepping.exists = false;
      const entity = stepping ? undefined : forecast.touch(id);
      if (!entity) return;
      entity.exists = false;
      note(entity, CHANGE);
    },
    emit(name, data) {
      const { type } = named(welcome.events, "event", name);
      if (stepping) return;
      const effect = { input, what: EVENT, name };
      forecast.effects.push(effect);
      if (run.replay) return; // one that only a replay emits is heard when the server sends it
      forecast.heard.push(effect);
      forecast.unheard.push({ name, data: type.snap(data) });
    },
  };
  /** @type {WasmExtras} */
  const extras = {
    welcome,
    type: kind.type,
    ownSteps: forecast.ownSteps,
    read: (id) => others().find((entity) => entity.id === id)?.state,
  };
  return Object.assign(context, { [WASM_EXTRAS]: extras });
}

/**
 * @template {{name: string}} T
 * @param {T[]} declared
 * @param {string} what
 * @param {string} name
 */
function named(declared, what, name) {
  const found = declared.find((one) => one.name === name);
  // Not a GridtickError, which a Room would take for a malformed message and end the connection.
  if (!found) throw new Error(`gridtick: the game has no ${what} named ${name}`);
  return found;
}

/**
 * The entities that exist after the inputs that have been run.
 * @param {Forecast} forecast
 * @param {Motion} player
 * @returns {Present[]}
 */
function present(forecast, player) {
  const { replicas, controlledId } = forecast.snapshot;
  const found = [];
  for (const { identity, state } of replicas) {
    const { id, kind } = identity;
    if (!forecast.of(identity)) found.push({ id, kind, state: id === controlledId ? player.current : state });
  }
  for (const { id, kind, current, exists } of forecast.entities) {
    if (exists) found.push({ id, kind, state: current });
  }
  return found;
}

/**
 * @param {EntityKind} kind
 * @param {any} state
 * @param {number[]} area
 * @param {number} groups
 * @returns {number[] | null} the entity's square, if that is solid and overlaps the area
 */
function blocking(kind, state, area, groups) {
  if (!kind.solid || !kind.position) return null;
  const own = Number(state[kind.solid.name]);
  if ((groups === 0 ? own | 0 : own & groups) === 0) return null;
  const { x, y } = kind.position(state);
  const half = (kind.solid.type.solid ?? 0) / 2;
  const overlaps = x - half < area[2] && x + half > area[0] && y - half < area[3] && y + half > area[1];
  return overlaps ? [x - half, y - half, x + half, y + half] : null;
}

/** @type {(entity: Present, x: number, y: number, radius: number) => boolean} */
function within({ kind, state }, x, y, radius) {
  if (radius === Infinity || !kind.position) return radius === Infinity;
  const at = kind.position(state);
  const [dx, dy] = [at.x - x, at.y - y];
  return Math.sqrt(dx * dx + dy * dy) <= radius;
}
