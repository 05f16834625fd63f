import { malformed } from "./bits.js";
import { MAX_ENTITY_ID } from "./scalars.js";
import { MAX_TICK } from "./welcome.js";

/** @import { BitReader } from "./bits.js" */
/** @import { EntityKind, Welcome } from "./welcome.js" */

const MIN_ENTITY_WEIGHT = 16;
const MAX_WORLD_WEIGHT = 2 ** 21;
const [UNCHANGED, GONE, , TELEPORTED] = [0, 1, 2, 3];

/**
 * What never changes about an entity. An id that is used again gets a new one.
 * @typedef {{id: number, kind: EntityKind, owner: string}} Identity
 */

/**
 * An entity in one snapshot. If it did not change, it is the same object as in the one before.
 * @typedef {{identity: Identity, state: any, teleportTick: number}} Replica
 */

/**
 * The server's state at one tick.
 * @typedef {object} Snapshot
 * @property {number} tick
 * @property {number} acknowledged inputs, since the snapshot before
 * @property {number} depth inputs that still wait on the server
 * @property {number} controlledId
 * @property {any} state room-wide
 * @property {Replica[]} replicas in order of arrival
 */

/** @type {(welcome: Welcome) => Snapshot} */
export function emptySnapshot({ tick, state }) {
  return { tick, acknowledged: 0, depth: 0, controlledId: 0, state: state.blank, replicas: [] };
}

/**
 * @param {BitReader} reader just past the message's type
 * @param {Welcome} welcome
 * @param {Snapshot} previous is left as it was, also when this throws
 * @returns {Snapshot}
 */
export function readSnapshot(reader, welcome, previous) {
  const tick = previous.tick + reader.varUint(1, MAX_TICK - previous.tick, "tick");
  const acknowledged = reader.varUint(1);
  const depth = reader.varUint(1);
  const controlledId = reader.bit() ? reader.varUint(7, MAX_ENTITY_ID, "entity id") : previous.controlledId;
  let { state } = previous;
  if (reader.bit()) state = welcome.state.read(reader, reader.bit() ? welcome.state.blank : state);

  const replicas = readKnown(reader, previous.replicas, tick);
  if (reader.bit()) readNew(reader, welcome.kinds, replicas);
  replicas.forEach((replica, i) => {
    const { owner, kind } = replica.identity;
    if (!owner || owner !== welcome.playerId) return;
    const withPrivate = kind.privatePart.read(reader, replica.state);
    if (withPrivate !== replica.state) replicas[i] = { ...replica, state: withPrivate };
  });
  reader.end();
  return { tick, acknowledged, depth, controlledId, state, replicas };
}

/** @type {(reader: BitReader, known: Replica[], tick: number) => Replica[]} */
function readKnown(reader, known, tick) {
  const replicas = [];
  for (let next = 0; next < known.length; ) {
    const { identity, state, teleportTick } = known[next];
    const { publicPart, type } = identity.kind;
    if (reader.bit()) {
      replicas.push({ identity, state: publicPart.read(reader, state), teleportTick });
      next++;
      continue;
    }
    const change = reader.uint(2);
    if (change === UNCHANGED) {
      const last = next + reader.varUint(0, known.length - next - 1, "run of entities");
      while (next <= last) replicas.push(known[next++]);
      continue;
    }
    if (change !== GONE) {
      const full = publicPart.read(reader, type.blank);
      replicas.push({ identity, state: full, teleportTick: change === TELEPORTED ? tick : teleportTick });
    }
    next++;
  }
  return replicas;
}

/** @type {(reader: BitReader, kinds: EntityKind[], replicas: Replica[]) => void} */
function readNew(reader, kinds, replicas) {
  const weigh = (/** @type {EntityKind} */ kind) => Math.max(kind.type.weight, MIN_ENTITY_WEIGHT);
  const ids = new Set(replicas.map(({ identity }) => identity.id));
  let weight = replicas.reduce((sum, { identity }) => sum + weigh(identity.kind), 0);
  do {
    const id = reader.varUint(7, MAX_ENTITY_ID, "entity id");
    if (id === 0 || ids.has(id)) throw malformed(`entity id ${id} cannot be new`);
    ids.add(id);
    const kind = kinds[reader.varUint(0, kinds.length - 1, "entity kind")];
    weight += weigh(kind);
    if (weight > MAX_WORLD_WEIGHT) throw malformed("there are too many entities");
    const identity = { id, kind, owner: reader.bit() ? reader.string() : "" };
    replicas.push({ identity, state: kind.publicPart.read(reader, kind.type.blank), teleportTick: -1 });
  } while (reader.bit());
}
