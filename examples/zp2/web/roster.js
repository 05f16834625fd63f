import { button, byId, element } from "./dom.js";
import { colourOf } from "./rules.js";

/** @import { Member, Room } from "/gridtick/index.js" */

/**
 * Keeps the list of members in the corner of the game up to date.
 * @param {Room} room
 */
export function openRoster(room) {
  /** By member id; a player's colour is known once it has been in view. @type {Map<string, string>} */
  const colours = new Map();

  /** @param {Member} member */
  function row(member) {
    const dot = element("span", "dot");
    dot.style.setProperty("--colour", colours.get(member.id) ?? "");
    const isMe = member.id === room.playerId;
    const notes = [
      member.id === room.hostId && "host",
      isMe && "you",
      member.spectator && "watching",
      !member.connected && "reconnecting",
    ];
    const note = element("div", "name quiet", notes.filter(Boolean).join(", "));
    const made = element("li", "", dot, element("div", "grow", element("div", "name", member.name), note));
    if (room.isHost && !isMe) made.append(button("Kick", () => room.kick(member.id)));
    return made;
  }

  function update() {
    byId("roster").replaceChildren(...room.members.map(row));
  }

  room.on("enter", ({ owner, state }) => {
    if (colours.get(owner) === colourOf(state)) return;
    colours.set(owner, colourOf(state));
    update();
  });
  room.on("memberLeft", (member) => colours.delete(member.id));
  room.on("change", update);
  update();
}
