// Answers what the context of a WebAssembly step asks. Its twin is netcode/remote.go.

import { BitReader, BitWriter } from "../codec/bits.js";
import { readFull } from "../codec/welcome.js";

/** @import { StepContext } from "./game.js" */
/** @import { WasmExtras } from "./step-context.js" */

const [SELF, SOLIDS, NEAR, READ, SPAWN, CHANGE, REMOVE, EMIT] = [0, 1, 2, 3, 4, 5, 6, 7];

/**
 * @param {StepContext} context
 * @param {WasmExtras} extras
 * @param {Uint8Array} request
 * @param {import("./game.js").OwnStep} ownStep runs the program's step for a kind that has one of its own
 * @returns {Uint8Array}
 */
export function answer(context, { welcome, read, ownSteps }, request, ownStep) {
  const reader = new BitReader(request);
  const writer = new BitWriter();
  const what = reader.uint(8);
  const number = () => reader.float64();
  const declared = () => (what === EMIT ? welcome.events : welcome.kinds)[reader.varUint(4)];
  const value = (/** @type {ReturnType<typeof declared>} */ { name, type }) => {
    const hasStep = reader.bit();
    if (hasStep && what !== EMIT) ownSteps.set(name, ownStep);
    return readFull(reader, type);
  };

  if (what === SELF) {
    writer.varUint(7, context.self);
  } else if (what === SOLIDS) {
    for (const edges of context.solids(number(), number(), number(), number(), number())) {
      writer.bit(true);
      for (const edge of edges) writer.float64(edge);
    }
  } else if (what === NEAR) {
    for (const { id } of context.near(declared().name, number(), number(), number())) {
      writer.bit(true);
      writer.varUint(7, id);
    }
  } else if (what === READ) {
    const { type } = declared();
    const state = read(number());
    writer.bit(state !== undefined);
    if (state) type.write(writer, type.blank, state);
    return writer.finish();
  } else if (what === SPAWN) {
    const kind = declared();
    writer.varUint(7, context.spawn(kind.name, value(kind)));
  } else if (what === CHANGE) {
    const kind = declared();
    context.change(number(), value(kind));
  } else if (what === REMOVE) {
    context.remove(number());
  } else if (what === EMIT) {
    const event = declared();
    context.emit(event.name, value(event));
  }
  writer.bit(false); // ends a list
  return writer.finish();
}
