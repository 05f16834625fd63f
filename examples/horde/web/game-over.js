import { notify } from "/gridtick/ui/status.js";
import { byId, personLine, write } from "./dom.js";

/** How long a player must have stopped shooting before Rematch takes a click. */
const CEASEFIRE_MS = 1500;

/**
 * Shows the result between games. The next one starts when every player has asked for it.
 * @param {import("/gridtick/index.js").Room} room
 */
export function offerRematches(room) {
  const button = /** @type {HTMLButtonElement} */ (byId("rematch"));
  let shooting = false;
  let timer = 0;

  function refresh() {
    const { result, members, playerId } = room;
    byId("over").hidden = room.phase !== "waiting";
    write(byId("result"), result ? `Overrun in wave ${result.wave}, with ${result.score} points.` : "");
    const players = members.filter((member) => !member.spectator);
    byId("roster").replaceChildren(
      ...players.map((player) => personLine(player.name, remark(player), "inherit")),
    );
    const ready = room.member(playerId)?.ready ?? false;
    button.disabled = ready || shooting;
    write(button, ready ? "Waiting for the others…" : "Rematch");
  }

  function awaitCeasefire() {
    shooting = true;
    clearTimeout(timer);
    timer = setTimeout(() => {
      shooting = false;
      refresh();
    }, CEASEFIRE_MS);
    refresh();
  }

  addEventListener("pointerdown", () => {
    if (shooting) awaitCeasefire();
  });
  button.addEventListener("click", () => room.ready(true).catch(notify));
  room.on("end", awaitCeasefire);
  room.on("change", refresh);
  room.on("left", refresh);
  refresh();
}

/** @param {import("/gridtick/index.js").Member} player */
function remark({ connected, ready }) {
  if (!connected) return "away";
  return ready ? "ready" : "not ready";
}
