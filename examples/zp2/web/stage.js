import { controls } from "./controls.js";
import { byId } from "./dom.js";
import { Labels } from "./labels.js";
import { loadThree } from "./load-three.js";
import { Minimap } from "./minimap.js";
import { showStats } from "./stats.js";
import { View2D } from "./view2d.js";
import { View3D } from "./view3d.js";

/** @import { Game, GridMap } from "/gridtick/index.js" */
/** @import { PlayerEntity } from "./rules.js" */
/** @import { Point } from "./controls.js" */

/**
 * @typedef {object} Frame
 * @property {GridMap} world
 * @property {PlayerEntity[]} players
 * @property {Point} focus what the camera follows
 * @property {Point | null} aim
 * @property {boolean} pressing
 */

/**
 * A way to draw the game. Screen positions are in CSS pixels, and ground positions in cells.
 * @typedef {object} View
 * @property {HTMLCanvasElement} canvas
 * @property {(width: number, height: number) => void} resize
 * @property {(frame: Frame) => void} draw
 * @property {(screen: Point) => Point | null} groundAt
 * @property {(ground: Point) => Point} above the screen position of a label over a player
 */

const SLOW_FRAME_MS = 40;

/** @type {View} */
let view;

/**
 * @param {View} next
 * @param {string} [whyFlat] why the view is not the 3D one
 */
function use(next, whyFlat) {
  view = next;
  view.resize(innerWidth, innerHeight);
  byId("scene").replaceChildren(view.canvas);
  byId("scene").dataset.view = whyFlat ? "2d" : "3d";
  byId("view-note").hidden = !whyFlat;
  byId("view-note").textContent = whyFlat ? `2D view: ${whyFlat}.` : "";
}

// The game never waits for Three.js: it plays flat until that arrives.
const flat = new View2D();
use(flat, "Three.js is still loading");
addEventListener("resize", () => view.resize(innerWidth, innerHeight));
upgrade().catch((error) => use(flat, error.message));

async function upgrade() {
  const canvas = document.createElement("canvas");
  const context = canvas.getContext("webgl2", { antialias: true });
  if (!context) throw new Error("this browser has no WebGL 2");
  const solid = new View3D(await loadThree(), canvas, context);
  canvas.addEventListener("webglcontextlost", () => use(flat, "the browser has suspended WebGL"));
  canvas.addEventListener("webglcontextrestored", () => use(solid));
  use(solid);
}

/**
 * Draws a game at the display's rate. Asking for its entities also runs the input steps that are due.
 * @param {Game} game
 * @returns {() => void} stops
 */
export function play(game) {
  const labels = new Labels(byId("labels"));
  const minimap = new Minimap(/** @type {HTMLCanvasElement} */ (byId("minimap")));
  /** @type {PlayerEntity[]} */
  let players = [];
  /** Whom a spectator follows. @type {PlayerEntity | undefined} */
  let followed;
  byId("next-player").hidden = !game.spectator;
  byId("touch").hidden = game.spectator;
  byId("next-player").onclick = () => {
    if (followed) followed = players[(players.indexOf(followed) + 1) % players.length];
  };
  controls.pointer = null;
  let drawnAt = 0;

  /** @param {number} now */
  function frame(now) {
    request = requestAnimationFrame(frame);
    drawnAt = now;
    players = game.entities(now);
    const { world, me } = game;
    if (!world) return;
    // By id, because a resume or a seek makes every entity anew.
    followed = game.entity(followed?.id ?? 0) ?? players[0];
    const focus = (me ?? followed)?.state ?? { x: world.width / 2, y: world.height / 2 };
    controls.aim = me && controls.pointer && view.groundAt(controls.pointer);
    const shown = { world, players, focus, aim: controls.aim, pressing: controls.pressing };
    view.draw(shown);
    labels.draw(players, view);
    minimap.draw(shown);
    showStats(game, now);
  }
  let request = requestAnimationFrame(frame);
  // When frames are slow the steps go on between them, so a weak GPU does not slow the player's walk.
  const steps = setInterval(() => {
    if (!document.hidden && performance.now() - drawnAt > SLOW_FRAME_MS) game.update();
  }, SLOW_FRAME_MS);

  return () => {
    clearInterval(steps);
    cancelAnimationFrame(request);
    labels.draw([], view);
  };
}
