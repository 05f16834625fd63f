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
 * @typedef {{id: number, kind: EntityKind}} Identity
 */

/**
 * An entity in one snapshot. If it did not change, it is the same object as in the one before.
 * @typedef {{identity: Identity, owner: string, state: any, teleportTick: number}} Replica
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

/**
 * The entities, by id, that the next snapshot lists as gone and new though only their owner has changed.
 * @typedef {Map<number, {replica: Replica, teleported: boolean}>} Handovers
 */

/**
 * What the server's budget has done to the next snapshot.
 * @typedef {object} PutOff
 * @property {boolean} partial an entity that it lists as unchanged may have been left out
 * @property {Map<number, number>} late by id: how many ticks before the previous snapshot it was last known to rest
 */

/** @type {(reader: BitReader) => PutOff} */
export function readPutOff(reader) {
  const partial = reader.bit();
  const late = new Map();
  while (reader.bit()) {
    const id = reader.varUint(7, MAX_ENTITY_ID, "entity id");
    late.set(id, reader.varUint(1, MAX_TICK, "wait"));
  }
  reader.end();
  return { partial, late };
}

/** @type {(kind: EntityKind) => number} */
export const weightOf = (kind) => Math.max(kind.type.weight, MIN_ENTITY_WEIGHT);

/** @type {(reader: BitReader, latest: Snapshot) => Handovers} */
export function readHandovers(reader, latest) {
  const known = new Map(latest.replicas.map((replica) => [replica.identity.id, replica]));
  const handovers = new Map();
  while (reader.bit()) {
    const id = reader.varUint(7, MAX_ENTITY_ID, "entity id");
    const teleported = reader.bit();
    if (known.has(id)) handovers.set(id, { replica: known.get(id), teleported });
  }
  reader.end();
  return handovers;
}

/** @type {(welcome: Welcome) => Snapshot} */
export function emptySnapshot({ tick, state }) {
  return { tick, acknowledged: 0, depth: 0, controlledId: 0, state: state.blank, replicas: [] };
}

/**
 * @param {BitReader} reader just past the message's type
 * @param {Welcome} welcome
 * @param {Snapshot} previous is left as it was, also when this throws
 * @param {Handovers} [handovers]
 * @returns {Snapshot}
 */
export function readSnapshot(reader, welcome, previous, handovers) {
  const tick = previous.tick + reader.varUint(1, MAX_TICK - previous.tick, "tick");
  const acknowledged = reader.varUint(1);
  const depth = reader.varUint(1);
  const controlledId = reader.bit() ? reader.varUint(7, MAX_ENTITY_ID, "entity id") : previous.controlledId;
  let { state } = previous;
  if (reader.bit()) state = welcome.state.read(reader, reader.bit() ? welcome.state.blank : state);

  const replicas = readKnown(reader, previous.replicas, tick);
  if (reader.bit()) readNew(reader, welcome.kinds, replicas, tick, handovers);
  replicas.forEach((replica, i) => {
    const { owner, identity } = replica;
    if (!owner || owner !== welcome.playerId) return;
    const withPrivate = identity.kind.privatePart.read(reader, replica.state);
    if (withPrivate !== replica.state) replicas[i] = { ...replica, state: withPrivate };
  });
  reader.end();
  return { tick, acknowledged, depth, controlledId, state, replicas };
}

/** @type {(reader: BitReader, known: Replica[], tick: number) => Replica[]} */
function readKnown(reader, known, tick) {
  const replicas = [];
  for (let next = 0; next < known.length; ) {
    const { identity, owner, state, teleportTick } = known[next];
    const { publicPart, type } = identity.kind;
    if (reader.bit()) {
      replicas.push({ identity, owner, state: publicPart.read(reader, state), teleportTick });
      next++;
      continue;
    }
    const change = reader.uint(2);
    if (change === UNCHANGED) {
      const last = next + reader.varUint(0, known.length - next - 1, "run of entities");
      for (; next <= last; next++) replicas.push(known[next]);
      continue;
    }
    if (change !== GONE) {
      const full = publicPart.read(reader, type.blank);
      replicas.push({
        identity,
        owner,
        state: full,
        teleportTick: change === TELEPORTED ? tick : teleportTick,
      });
    }
    next++;
  }
  return replicas;
}

/** @type {(reader: BitReader, kinds: EntityKind[], replicas: Replica[], tick: number, handovers?: Handovers) => void} */
function readNew(reader, kinds, replicas, tick, handovers) {
  const ids = new Set(replicas.map(({ identity }) => identity.id));
  let weight = replicas.reduce((sum, { identity }) => sum + weightOf(identity.kind), 0);
  do {
    const id = reader.varUint(7, MAX_ENTITY_ID, "entity id");
    if (id === 0 || ids.has(id)) throw malformed(`entity id ${id} cannot be new`);
    ids.add(id);
    const kind = kinds[reader.varUint(0, kinds.length - 1, "entity kind")];
    weight += weightOf(kind);
    if (weight > MAX_WORLD_WEIGHT)
      throw malformed(
        "there are too many entities: a client holds at most 131072, or fewer if they have over 16 numbers each",
      );
    const owner = reader.bit() ? reader.string() : "";
    const state = kind.publicPart.read(reader, kind.type.blank);
    const handed = handovers?.get(id);
    if (handed?.replica.identity.kind === kind) {
      const teleportTick = handed.teleported ? tick : handed.replica.teleportTick;
      replicas.push({ identity: handed.replica.identity, owner, state, teleportTick });
    } else {
      replicas.push({ identity: { id, kind }, owner, state, teleportTick: -1 });
    }
  } while (reader.bit());
}
