const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
const SKIP_SECONDS = 5;

// It goes first in the head: it beats a page's rules for bare elements, and loses to those that name the class.
const STYLE = `
  .gridtick-replay {
    position: fixed; z-index: 10; inset: auto 12px 12px; max-width: 720px; margin: 0 auto; padding: 8px 12px;
    display: flex; flex-wrap: wrap; align-items: center; gap: 4px 10px; box-sizing: border-box;
    border-radius: 10px; background: #10141ce6; color: #e8ecf4; color-scheme: dark;
    font: 14px system-ui, sans-serif; font-variant-numeric: tabular-nums;
  }
  .gridtick-replay :is(button, input, select) { width: auto; height: 32px; min-height: 0; margin: 0; font: inherit; }
  .gridtick-replay :is(button, select) { padding: 0 6px; }
  .gridtick-replay button { min-width: 5em; }
  .gridtick-replay input { flex: 1 1 0; min-width: 4em; padding: 0; border: 0; background: none; }
  .gridtick-replay p { flex-basis: 100%; margin: 0; color: #fcd34d; font-size: 12px; }
`;

/**
 * Adds a bar with play and pause, a time line and the speed, at the bottom of the window. Space pauses, and
 * the left and right arrows skip 5 s. The page can restyle it through the class `gridtick-replay`.
 * @param {import("../replay/replay.js").Replay} replay
 * @param {Element} [parent]
 * @returns {() => void} removes it
 */
export function replayControls(replay, parent = document.body) {
  const toggle = make("button", { type: "button", onclick: playOrPause });
  const line = make("input", { type: "range", min: "0", step: "any", ariaLabel: "Position" });
  const clock = make("span", {});
  const speed = make("select", { ariaLabel: "Speed" });
  const note = make("p", { hidden: true });
  const bar = make("div", { className: "gridtick-replay", role: "group", ariaLabel: "Replay" });
  speed.append(...SPEEDS.map(speedOption));
  const style = make("style", { textContent: STYLE });
  bar.append(toggle, line, clock, speed, note);
  document.head.prepend(style);
  parent.append(bar);

  const ended = () => replay.time >= replay.duration;
  let dragging = false;
  let request = 0;

  function playOrPause() {
    const again = ended();
    replay.paused = !again && !replay.paused;
    if (again) replay.seek(0);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const { target, code } = event;
    const taken = target instanceof Element && target !== line && target.closest("input, select, textarea");
    if (taken || event.ctrlKey || event.metaKey || event.altKey) return;
    if (code === "ArrowLeft") replay.seek(replay.time - SKIP_SECONDS);
    else if (code === "ArrowRight") replay.seek(replay.time + SKIP_SECONDS);
    // A focused button takes Space as a click.
    else if (code !== "Space" || target instanceof HTMLButtonElement) return;
    else if (!event.repeat) playOrPause();
    event.preventDefault();
  }

  function refresh() {
    request = requestAnimationFrame(refresh);
    write(toggle, ended() ? "Restart" : replay.paused ? "Play" : "Pause");
    write(clock, `${minutes(replay.time)} / ${minutes(replay.duration)}`);
    write(note, replay.damage ? `This recording stops early, because ${replay.damage.message}.` : "");
    note.hidden = !replay.damage;
    line.max = `${replay.duration}`;
    if (!dragging) line.value = `${replay.time}`;
    if (Number(speed.value) === replay.speed) return;
    speed.replaceChildren(...[...new Set([...SPEEDS, replay.speed])].sort((a, b) => a - b).map(speedOption));
    speed.value = `${replay.speed}`;
  }

  const listening = new AbortController();
  const { signal } = listening;
  line.oninput = () => replay.seek(line.valueAsNumber);
  speed.onchange = () => {
    replay.speed = Number(speed.value);
  };
  for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
    const follow = (/** @type {Event} */ event) => {
      dragging = type === "pointerdown" && event.target === line;
    };
    addEventListener(type, follow, { signal });
  }
  addEventListener("keydown", onKey, { signal });
  refresh();

  return () => {
    listening.abort();
    cancelAnimationFrame(request);
    bar.remove();
    style.remove();
  };
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/** Replacing a button's text between press and release would lose the click. @type {(on: Element, text: string) => void} */
function write(on, text) {
  if (on.textContent !== text) on.textContent = text;
}

/** @param {number} speed */
function speedOption(speed) {
  return new Option(`${speed}×`, `${speed}`);
}

/** @param {number} seconds */
function minutes(seconds) {
  return `${Math.floor(seconds / 60)}:${`${Math.floor(seconds % 60)}`.padStart(2, "0")}`;
}
