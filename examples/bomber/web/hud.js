import { COLOURS } from "./draw.js";

/** @import { Entity, Room } from "/gridtick/index.js" */

const scores = /** @type {HTMLElement} */ (document.getElementById("scores"));
const chips = COLOURS.map(() => scores.appendChild(document.createElement("li")));

/** @type {(element: Element | null, text: string) => void} */
function write(element, text) {
  if (element && element.textContent !== text) element.textContent = text;
}

/** @type {(room: Room, entities: Entity[]) => void} */
export function showHud(room, entities) {
  const nameOf = (/** @type {string} */ id) => (id === room.playerId ? "You" : (room.member(id)?.name ?? ""));
  for (const [seat, chip] of chips.entries()) {
    const player = entities.find(({ kind, state }) => kind === "player" && state.seat === seat);
    chip.style.display = player ? "block" : "none";
    if (!player) continue;
    chip.style.background = player.state.alive ? COLOURS[seat] : "#7c819b";
    write(chip, `${"★".repeat(player.state.wins).padEnd(3, "☆")} ${nameOf(player.owner)}`);
  }

  const { number, clock, pause, winner } = room.state;
  const time = clock > 0 ? `${Math.ceil(clock / room.tickRate)} s` : "Bomb storm!";
  write(document.getElementById("clock"), `Round ${number} · ${time}`);
  const outcome = winner ? `${nameOf(winner)} won round ${number}` : "A draw";
  write(document.getElementById("news"), pause > 0 ? outcome : "");

  if (!room.me) return;
  const { alive, bombs, range, speed, kick } = room.me.state;
  const powers = `Bombs ${bombs} · Range ${range} · Speed ${speed}${kick ? " · Kick" : ""}`;
  write(document.getElementById("powers"), alive ? powers : "You are out until the next round");
}
