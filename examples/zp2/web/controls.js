import { touchControls } from "/gridtick/ui/touch.js";
import { byId } from "./dom.js";

/** @import { Input, Player } from "./rules.js" */
/** @typedef {{x: number, y: number}} Point */

/** How far ahead a player with no pointer aims, in cells. */
const REACH = 16;

const keys = touchControls({ stick: "analog", parent: byId("touch") });
const scene = byId("scene");

/** The keys, the stick and the pointer, as the game's input. */
export const controls = {
  /** Where the mouse is, or a finger on the scene, in CSS pixels. @type {Point | null} */
  pointer: null,
  /** The point on the ground under the pointer, in cells; the stage sets it each frame. @type {Point | null} */
  aim: null,
  /** Whether a mouse button is down. */
  pressing: false,

  /**
   * @param {Player | undefined} me
   * @returns {Input}
   */
  input(me) {
    const direction = keys.direction();
    const length = Math.max(1, Math.hypot(direction.dx, direction.dy));
    const dx = direction.dx / length;
    const dy = direction.dy / length;
    this.pressing = keys.down("Mouse0", "Mouse1", "Mouse2");
    if (this.aim) return { dx, dy, aimX: this.aim.x, aimY: this.aim.y };

    // With no pointer, face the way of walking.
    const angle = dx || dy ? Math.atan2(dx, dy) : (me?.angle ?? 0);
    return {
      dx,
      dy,
      aimX: (me?.x ?? 0) + Math.sin(angle) * REACH,
      aimY: (me?.y ?? 0) + Math.cos(angle) * REACH,
    };
  },
};

scene.onpointerdown = scene.onpointermove = (event) => {
  controls.pointer = { x: event.clientX, y: event.clientY };
};
scene.onpointerup = scene.onpointercancel = (event) => {
  if (event.pointerType === "touch") controls.pointer = null;
};
scene.oncontextmenu = (event) => event.preventDefault();
// A clicked button would keep the focus, and Enter would press it again instead of opening the chat.
byId("play").addEventListener("mousedown", (event) => {
  if (event.target instanceof HTMLButtonElement) event.preventDefault();
});
byId("connection").onmousedown = (event) => event.preventDefault();
