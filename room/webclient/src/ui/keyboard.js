const LEFT = ["KeyA", "ArrowLeft"];
const RIGHT = ["KeyD", "ArrowRight"];
const UP = ["KeyW", "ArrowUp"];
const DOWN = ["KeyS", "ArrowDown"];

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
 * the window loses focus, and ignores what is typed into form fields.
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

  /** @type {(type: string, listener: (event: any) => void) => void} */
  const listen = (type, listener) => target.addEventListener(type, listener, { signal: listening.signal });
  const press = (/** @type {string} */ code) => {
    held.add(code);
    tappedAt.set(code, performance.now());
  };
  const releaseAll = () => {
    held.clear();
    tappedAt.clear();
  };

  listen("keydown", (event) => {
    // macOS sends no keyup for a key released while Command is down.
    if (event.metaKey || event.target?.closest?.("input, textarea, select, [contenteditable]")) return;
    if (recent(readAt.get(event.code)) && !event.ctrlKey && !event.altKey) event.preventDefault(); // no scrolling
    if (event.repeat) held.add(event.code);
    else press(event.code);
  });
  listen("keyup", (event) => (event.key === "Meta" ? releaseAll() : held.delete(event.code)));
  listen("mousedown", (event) => {
    if (!event.target?.closest?.("a, button, input, textarea, select")) press(`Mouse${event.button}`);
  });
  listen("mouseup", (event) => held.delete(`Mouse${event.button}`));
  listen("blur", releaseAll);
  listen("contextmenu", (event) => event.defaultPrevented || releaseAll());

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
