export { Client, connect } from "./connection/client.js";
export { Room } from "./connection/room.js";
export { GridtickError } from "./errors.js";
export { Game } from "./game/game.js";
export { loadStep } from "./game/wasm-step.js";
export { GridMap, move } from "./grid/grid.js";
export { nearestFree, slide } from "./grid/mover.js";
export { raycast } from "./grid/ray.js";
export { walk } from "./grid/walker.js";
export { Replay } from "./replay/replay.js";
export { keyboard } from "./ui/keyboard.js";
export { replayControls } from "./ui/replay-controls.js";

/** @import { ControlledKind, Kinds, Part } from "./game/declared.js" */

/** @typedef {import("./connection/client.js").ConnectOptions} ConnectOptions */
/** @typedef {import("./connection/client.js").ConnectionState} ConnectionState */
/** @typedef {import("./connection/client.js").Kind} Kind */
/** @typedef {import("./connection/client.js").MatchOptions} MatchOptions */
/** @typedef {import("./connection/client.js").Page} Page */
/** @typedef {import("./connection/client.js").Query} Query */
/** @typedef {import("./connection/client.js").RoomListing} RoomListing */
/** @typedef {import("./game/game.js").Correction} Correction */
/** @typedef {import("./game/game.js").Stats} Stats */
/** @typedef {import("./game/game.js").StepContext} StepContext */
/** @typedef {import("./ui/keyboard.js").Keyboard} Keyboard */
/** @typedef {import("./replay/replay-file.js").ReplayInfo} ReplayInfo */
/** @typedef {import("./connection/room.js").Member} Member */

/**
 * @template [State=any]
 * @typedef {import("./game/game.js").Drawn<State>} Entity
 */

/**
 * @template [State=any]
 * @template [Input=any]
 * @typedef {import("./game/game.js").Prediction<State, Input>} Prediction
 */

/**
 * @template [State=Kinds[ControlledKind]]
 * @template [Input=Part<"input">]
 * @typedef {import("./game/game.js").Step<State, Input>} Step
 */
