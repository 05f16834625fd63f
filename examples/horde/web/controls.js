import { touchControls } from "/gridtick/ui/touch.js";
import { byId } from "./dom.js";
import { flash } from "./hud.js";

/**
 * Returns the function that reads the keys, the mouse and the touch screen, once a tick.
 * @param {import("/gridtick/index.js").Room} room
 * @param {import("./camera.js").Camera} camera
 */
export function control(room, camera) {
  const keys = touchControls({ buttons: { Space: "Dash", KeyE: "Door" } });
  let pointer = { x: innerWidth, y: innerHeight / 2 };
  /** @param {PointerEvent} event */
  const aim = (event) => {
    pointer = { x: event.clientX, y: event.clientY };
  };
  addEventListener("pointermove", aim);

  // A finger on the stage aims and shoots. A tap between two ticks still counts.
  const stage = byId("stage");
  const fingers = new Set();
  let tapped = false;
  stage.onpointerdown = (event) => {
    if (event.pointerType === "mouse") return;
    event.preventDefault();
    aim(event);
    fingers.add(event.pointerId);
    tapped = room.playing;
  };
  addEventListener("pointerup", (event) => fingers.delete(event.pointerId));
  addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));
  stage.oncontextmenu = (event) => event.preventDefault();

  return () => {
    if (keys.pressed("KeyE")) room.command("door").catch((error) => flash(error.message));
    const [aimX, aimY] = camera.toWorld(pointer.x, pointer.y);
    const fire = keys.down("Mouse0") || fingers.size > 0 || tapped;
    tapped = false;
    return { ...keys.direction(), aimX, aimY, fire, dash: keys.down("Space", "ShiftLeft") };
  };
}
