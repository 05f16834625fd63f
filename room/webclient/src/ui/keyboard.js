const LEFT = ["KeyA", "ArrowLeft"];
const RIGHT = ["KeyD", "ArrowRight"];
const UP = ["KeyW", "ArrowUp"];
const DOWN = ["KeyS", "ArrowDown"];

/** A click on one of these is not for the game. */
const CONTROLS = "a, button, input, label, textarea, select";
/** A checkbox, slider or list keeps these for somebody who reached it with the Tab key. */
const CONTROL_KEYS = new Set(["Space", "Enter", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]);

/** A tap that nobody has read for this long was made before the game began, and is forgotten. It outlasts the slowest tick. */
const TAP_MS = 1500;

/**
 * Keys are named by `KeyboardEvent.code` ("KeyW", "Space"), mouse buttons "Mouse0" to "Mouse4".
 * Reading uses up a tap, so read each key once a step, in the `input` function.
 * @typedef {object} Keyboard
 * @property {(...codes: string[]) => boolean} down whether one of the keys is held, or was tapped since it was last read
 * @property {(...codes: string[]) => boolean} pressed whether one of the keys went down since it was last read
 * @property {() => {dx: number, dy: number}} direction WASD and the arrows, each axis -1, 0 or 1, with y downwards
 * @property {() => void} close stops listening
 */

/**
 * Tracks keys and mouse buttons. It keeps taps shorter than a tick, releases everything when
 * the window loses focus, and ignores what is typed into text fields.
 * @param {EventTarget} [target] default: the window
 * @returns {Keyboard}
 */
export function keyboard(target = globalThis) {
  /** @type {Set<string>} */
  const held = new Set();
  /** @type {Map<string, number>} */
  const tappedAt = new Map();
  /** The keys that the game is reading. @type {Map<string, number>} */
  const readAt = new Map();
  const listening = new AbortController();
  const recent = (/** @type {number | undefined} */ time) =>
    time !== undefined && performance.now() - time < TAP_MS;

  /** Whether the focus last moved by the Tab key, not by a click. */
  let tabbed = false;
  // A key or button that went down on the target can come up anywhere in its window.
  const node = /** @type {any} */ (target);
  const view = node.ownerDocument?.defaultView ?? node.defaultView ?? target;

  /** @type {(on: EventTarget, type: string, listener: (event: any) => void, capture?: boolean) => void} */
  const listen = (on, type, listener, capture = false) =>
    on.addEventListener(type, listener, { signal: listening.signal, capture });
  const press = (/** @type {string} */ code) => {
    held.add(code);
    tappedAt.set(code, performance.now());
  };
  const releaseAll = () => {
    held.clear();
    tappedAt.clear();
  };

  listen(target, "keydown", (event) => {
    if (event.metaKey) return; // macOS sends no keyup for a key released while Command is down
    const [focused] = event.composedPath(); // the event's target hides what is inside a shadow root
    if (takesText(focused)) return;
    if (tabbed && CONTROL_KEYS.has(event.code) && focused.matches?.("input, select")) return;
    if (recent(readAt.get(event.code)) && !event.ctrlKey && !event.altKey) event.preventDefault(); // no scrolling
    if (event.repeat) held.add(event.code);
    else press(event.code);
  });
  listen(target, "mousedown", (event) => {
    tabbed = false;
    const onControl = event.composedPath().some((/** @type {any} */ part) => part.matches?.(CONTROLS));
    if (!onControl) press(`Mouse${event.button}`);
  });
  listen(target, "contextmenu", (event) => {
    if (!event.defaultPrevented) releaseAll();
  });
  listen(target, "blur", releaseAll);
  listen(view, "blur", releaseAll);
  listen(view, "dragend", () => held.delete("Mouse0"), true); // a drag ends with no mouseup

  // These capture, so that a page that stops the event cannot leave a key down.
  const releaseKey = (/** @type {KeyboardEvent} */ event) => {
    if (event.code === "Tab") tabbed = true;
    if (event.key === "Meta") releaseAll();
    else held.delete(event.code);
  };
  listen(view, "keyup", releaseKey, true);
  listen(view, "mouseup", (event) => held.delete(`Mouse${event.button}`), true);

  /** @type {Keyboard["pressed"]} */
  const pressed = (...codes) => {
    const tapped = codes.some((code) => recent(tappedAt.get(code)));
    for (const code of codes) {
      tappedAt.delete(code);
      readAt.set(code, performance.now());
    }
    return tapped;
  };
  /** @type {Keyboard["down"]} */
  const down = (...codes) => pressed(...codes) || codes.some((code) => held.has(code));
  return {
    down,
    pressed,
    direction: () => ({
      dx: Number(down(...RIGHT)) - Number(down(...LEFT)),
      dy: Number(down(...DOWN)) - Number(down(...UP)),
    }),
    close: () => listening.abort(),
  };
}

/** @param {any} element where a key went down */
function takesText(element) {
  if (element.closest?.(":read-write")) return true;
  // Nothing inside a closed shadow root can be seen. Its host gives it away by having the focus
  // although it cannot take it, and what it hides may be a text field.
  const plain = element.tabIndex < 0 && element.matches(":focus:not(body, dialog, [tabindex])");
  return plain && getComputedStyle(element).overflow === "visible"; // a box that scrolls can take the focus
}
