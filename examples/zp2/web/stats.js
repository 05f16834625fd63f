import { byId, element } from "./dom.js";

const REFRESH_MS = 250;
const panel = byId("stats");
let shownAt = Number.NEGATIVE_INFINITY;

function toggle() {
  if (document.body.dataset.screen === "play") panel.hidden = !panel.hidden;
}
byId("connection").onclick = toggle;
addEventListener("keydown", (event) => {
  const typing = event.target instanceof HTMLInputElement;
  if (event.code === "KeyI" && !typing && !event.repeat && !event.ctrlKey && !event.metaKey) toggle();
});

/**
 * Fills in the network figures, if they are open.
 * @param {import("/gridtick/index.js").Game} game
 * @param {number} now
 */
export function showStats(game, now) {
  if (panel.hidden || now - shownAt < REFRESH_MS) return;
  shownAt = now;
  const { stats } = game;
  const rows = {
    "Round trip": `${Math.round(stats.roundTripMs)} ms`,
    Down: `${Math.round(stats.bytesInPerSecond)} B/s`,
    Up: `${Math.round(stats.bytesOutPerSecond)} B/s`,
    "Pending inputs": `${stats.pendingInputs}`,
    Corrections: `${stats.corrections}`,
    Interpolation: `${Math.round(stats.interpolationMs)} ms`,
    "UDP lane": stats.lane ? `${stats.lossPercent.toFixed(1)}% lost` : "off",
  };
  panel.replaceChildren(
    ...Object.entries(rows).flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]),
  );
}
