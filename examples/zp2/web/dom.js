import { notify } from "/gridtick/ui/status.js";

// The second click of a double click would land on whatever the first has put under the pointer.
addEventListener(
  "click",
  (event) => {
    const pressed = /** @type {Element} */ (event.target).closest("button:not(#next-player)");
    if (event.detail < 2 || !pressed?.closest("main, #invited")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => HTMLInputElement} */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * Makes an element. Strings become text nodes, so a name or a chat line can never be markup.
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} text
 * @param {() => unknown} action
 */
export function button(text, action) {
  const made = element("button", "small", text);
  made.onclick = reporting(action);
  return made;
}

/**
 * Makes an event handler of an action. It runs one at a time, and shows the player why it failed if it does.
 * @param {(event: any) => unknown} action
 */
export function reporting(action) {
  let running = false;
  return async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (running) return;
    running = true;
    try {
      await action(event);
    } catch (error) {
      notify(/** @type {Error} */ (error));
    }
    running = false;
  };
}

/** @param {"lobby" | "room" | "play"} screen */
export function show(screen) {
  const before = document.body.dataset.screen;
  if (before === screen) return;
  document.body.dataset.screen = screen;
  scrollTo(0, 0);
  if (before !== "connecting") notify(""); // it was about the screen before
}
