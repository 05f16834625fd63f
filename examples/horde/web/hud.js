import { byId, personLine, seatColour, write } from "./dom.js";

/** @typedef {{name: string, seat: number, health: number, kills: number, away: boolean}} Teammate */

const FLASH_MS = 1200;
let flashed = { text: "", until: 0 };
let shownTeam = "";

/** Puts a line on the banner for a moment. @param {string} text */
export function flash(text) {
  flashed = { text: text.charAt(0).toUpperCase() + text.slice(1), until: performance.now() + FLASH_MS };
}

/** @type {(game: import("/gridtick/index.js").Game, seat: number | undefined) => Teammate | undefined} */
export const teammate = (game, seat) =>
  game.state.team.find((/** @type {Teammate} */ mate) => mate.seat === seat);

/** @param {import("/gridtick/index.js").Game} game */
export function updateHud(game) {
  const { state, constants, me, stats } = game;
  byId("hud").hidden = false;
  for (const name of ["wave", "zombies", "score"]) write(byId(name), state[name]);
  write(byId("banner"), game.playing ? banner(game) : "");
  showTeam(state.team, constants.fullHealth);
  byId("vitals").hidden = !me;
  if (!me) return;
  fill(byId("health"), (teammate(game, me.state.seat)?.health ?? 0) / constants.fullHealth);
  fill(byId("dash"), 1 - me.state.cooldown / constants.cooldownSteps);
  const kilobytes = (stats.bytesInPerSecond / 1000).toFixed(1);
  const lane = stats.lane ? `datagrams, ${stats.lossPercent.toFixed(1)}% lost` : "WebSocket";
  write(
    byId("stats"),
    `${Math.round(stats.roundTripMs)} ms · ${kilobytes} kB/s · ${lane} · corrections: ${stats.corrections}`,
  );
}

/** @param {import("/gridtick/index.js").Game} game */
function banner({ state, me }) {
  if (performance.now() < flashed.until) return flashed.text;
  if (me?.state.down) return "You are down until the wave is cleared";
  return state.countdown > 0 ? `Wave ${state.wave + 1} in ${state.countdown}` : "";
}

/** @type {(team: Teammate[], fullHealth: number) => void} */
function showTeam(team, fullHealth) {
  const summary = JSON.stringify(team);
  if (summary === shownTeam) return;
  shownTeam = summary;
  const lines = team.map(({ name, seat, health, kills, away }) => {
    const tally = kills === 1 ? "1 kill" : `${kills} kills`;
    const line = personLine(name, away ? "away" : health === 0 ? "down" : tally, seatColour(seat));
    fill(line.appendChild(document.createElement("progress")), health / fullHealth);
    return line;
  });
  byId("team").replaceChildren(...lines);
}

/** @type {(bar: HTMLElement, share: number) => void} */
function fill(bar, share) {
  if (bar.getAttribute("value") !== `${share}`) bar.setAttribute("value", `${share}`);
}
