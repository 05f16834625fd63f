import { addStyle, make } from "./dom.js";
import { keyboard } from "./keyboard.js";

/** @import { Keyboard } from "../index.js" */
/** @typedef {{dx: number, dy: number}} Direction */
/** @typedef {(code: string, down: boolean) => void} SetKey */

/** The part of the stick's travel that moves nothing, so that a resting thumb stands still. */
const DEAD_ZONE = 0.2;
const STILL = { dx: 0, dy: 0 };

const STYLE = `
  .gridtick-touch {
    position: fixed; z-index: 5; display: none; align-items: end; gap: 12px; pointer-events: none;
    inset: auto max(20px, env(safe-area-inset-right)) max(20px, env(safe-area-inset-bottom)) max(20px, env(safe-area-inset-left));
    user-select: none; -webkit-user-select: none; -webkit-touch-callout: none;
  }
  @media (any-pointer: coarse) { .gridtick-touch { display: flex; } }
  .gridtick-touch :is(.gridtick-stick, button) {
    flex: none; box-sizing: border-box; padding: 0; border: 2px solid #ffffff55; border-radius: 50%;
    background: #10141c88; color: #e8ecf4; touch-action: none; pointer-events: auto;
  }
  .gridtick-stick { display: grid; place-items: center; width: 120px; height: 120px; }
  .gridtick-stick div { width: 52px; height: 52px; border-radius: 50%; background: #e8ecf499; }
  .gridtick-buttons { flex: 1; display: flex; flex-flow: row-reverse wrap-reverse; gap: 12px; }
  .gridtick-touch button { width: 68px; height: 68px; margin: 0; font: 600 14px system-ui, sans-serif; }
  .gridtick-touch button.gridtick-held { background: #e8ecf499; }
`;

/**
 * @typedef {object} TouchOptions
 * @property {Record<string, string>} [buttons] a label for each key that gets a button, such as `{Space: "Bomb"}`
 * @property {"eight" | "four" | "analog"} [stick] "eight", the default, and "four" give -1, 0 or 1 on each
 *   axis, as keys do. "analog" gives any direction, with a length of up to 1
 * @property {Element} [parent] default: the body
 */

/**
 * A {@link keyboard} that also shows a stick and buttons on a touch screen. The stick presses the arrow
 * keys, and each button its own key. The page can restyle them through the class `gridtick-touch`.
 * @param {TouchOptions} [options]
 * @returns {Keyboard} its `close` also removes the controls
 */
export function touchControls({ buttons = {}, stick = "eight", parent = document.body } = {}) {
  if (!["eight", "four", "analog"].includes(stick)) {
    throw new TypeError(`gridtick: the stick option is "eight", "four" or "analog", not ${stick}`);
  }
  const listening = new AbortController();
  const keys = keyboard();
  // Fingers play on a keyboard of their own, so that lifting one does not release a real key.
  const fingerEvents = new EventTarget();
  const fingers = keyboard(fingerEvents);
  /** @type {Set<string>} */
  const held = new Set();
  let lean = STILL;

  /** @type {SetKey} */
  function setKey(code, down) {
    if (held.has(code) === down) return;
    if (down) held.add(code);
    else held.delete(code);
    fingerEvents.dispatchEvent(new KeyboardEvent(down ? "keydown" : "keyup", { code }));
  }

  /** @param {Direction} direction */
  function steer(direction) {
    lean = direction;
    const { dx, dy } = snap(direction, stick === "four" ? 4 : 8);
    setKey("ArrowLeft", dx < 0);
    setKey("ArrowRight", dx > 0);
    setKey("ArrowUp", dy < 0);
    setKey("ArrowDown", dy > 0);
  }

  const pad = make("div", { className: "gridtick-buttons" });
  for (const [code, label] of Object.entries(buttons)) {
    pad.append(makeButton(label, (down) => setKey(code, down), listening.signal));
  }
  const controls = make("div", { className: "gridtick-touch" }, makeStick(steer, listening.signal), pad);
  const style = addStyle(STYLE);
  parent.append(controls);

  // Both keyboards are always read, because reading is what uses up a tap.
  return {
    down: (...codes) => [keys.down(...codes), fingers.down(...codes)].includes(true),
    pressed: (...codes) => [keys.pressed(...codes), fingers.pressed(...codes)].includes(true),
    direction() {
      const typed = keys.direction();
      const touched = fingers.direction();
      if (typed.dx || typed.dy) return typed;
      if (stick === "analog") return { ...lean };
      // A thumb that has just swept past another arrow leaves a tap there, which must not bend its direction.
      return lean === STILL ? touched : snap(lean, stick === "four" ? 4 : 8);
    },
    close() {
      listening.abort();
      keys.close();
      fingers.close();
      controls.remove();
      style.remove();
    },
  };
}

/**
 * The nearest of four or eight directions, with each axis -1, 0 or 1.
 * @param {Direction} direction
 * @param {number} ways
 */
function snap({ dx, dy }, ways) {
  if (dx === 0 && dy === 0) return STILL;
  const sector = (2 * Math.PI) / ways;
  const angle = Math.round(Math.atan2(dy, dx) / sector) * sector;
  return { dx: Math.round(Math.cos(angle)) || 0, dy: Math.round(Math.sin(angle)) || 0 }; // never -0
}

/**
 * @param {(direction: Direction) => void} steer
 * @param {AbortSignal} signal
 */
function makeStick(steer, signal) {
  const knob = make("div", {});
  const base = make("div", { className: "gridtick-stick", role: "img", ariaLabel: "Movement stick" }, knob);

  /** @param {PointerEvent} event */
  function drag(event) {
    const { left, top, width, height } = base.getBoundingClientRect();
    if (width === 0) return release(); // the page has hidden it under the thumb
    const travel = width / 3;
    const x = (event.clientX - left - width / 2) / travel;
    const y = (event.clientY - top - height / 2) / travel;
    const length = Math.hypot(x, y);
    if (length < DEAD_ZONE) return release();
    const dx = x / Math.max(1, length);
    const dy = y / Math.max(1, length);
    knob.style.translate = `${dx * travel}px ${dy * travel}px`;
    steer({ dx, dy });
  }

  function release() {
    knob.style.translate = "";
    steer(STILL);
  }

  followFinger(base, drag, release, signal);
  return base;
}

/**
 * @param {string} label
 * @param {(down: boolean) => void} setDown
 * @param {AbortSignal} signal
 */
function makeButton(label, setDown, signal) {
  const button = make("button", { type: "button" }, label);
  /** @param {boolean} down */
  function set(down) {
    button.classList.toggle("gridtick-held", down);
    setDown(down);
  }
  const press = () => set(true);
  const release = () => set(false);
  followFinger(button, press, release, signal);
  // A screen reader or a switch clicks with no finger.
  button.onclick = (event) => {
    if (event.detail > 0) return;
    press();
    release();
  };
  return button;
}

/**
 * Follows the first finger that lands on an element, wherever it goes. The page does not see that finger.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => void} move
 * @param {() => void} lift
 * @param {AbortSignal} signal
 */
function followFinger(element, move, lift, signal) {
  /** @type {number | null} */
  let finger = null;
  function end() {
    finger = null;
    lift();
  }
  element.onpointerdown = (event) => {
    event.preventDefault(); // or the browser would follow a tap with mouse events
    event.stopPropagation();
    if (finger !== null) return;
    finger = event.pointerId;
    element.setPointerCapture(finger);
    move(event);
  };
  element.onpointermove = (event) => {
    event.stopPropagation();
    if (event.pointerId === finger) move(event);
  };
  element.onlostpointercapture = (event) => {
    if (event.pointerId === finger) end();
  };
  element.oncontextmenu = (event) => event.preventDefault(); // a long press
  addEventListener("blur", end, { signal });
}
