import { chatBox } from "/gridtick/ui/chat.js";
import { controls } from "./controls.js";
import { button, byId, element, field, reporting, show } from "./dom.js";
import { copyInvite, inviteLink } from "./invite.js";
import { openRoster } from "./roster.js";
import { step } from "./rules.js";
import { play } from "./stage.js";

/** @import { Member, Room } from "/gridtick/index.js" */

/**
 * Shows a room until the player leaves it: its members while it waits, and its game while that runs.
 * @param {Room} room
 * @param {string[]} maps what the host may choose from
 */
export function openRoom(room, maps) {
  room.predict({ input: () => controls.input(room.me?.state), step });
  const chat = chatBox(room, { parent: byId("chat") });
  openRoster(room);

  byId("room-id").textContent = room.id;
  field("invite-link").value = inviteLink(room.id);
  field("invite-link").onfocus = () => field("invite-link").select();
  byId("map").replaceChildren(...maps.map((id) => new Option(id, id)));
  byId("map-row").hidden = maps.length < 2;
  byId("map").onchange = reporting(() => room.setProperties({ map: field("map").value }).finally(update));
  byId("copy").onclick = byId("invite").onclick = reporting(() => copyInvite(room.id));
  byId("ready").onclick = reporting(() => room.ready());
  byId("take-seat").onclick = reporting(() => room.takeSeat());
  byId("start").onclick = reporting(() => room.start());
  byId("end").onclick = reporting(() => room.command("end"));
  byId("leave").onclick = byId("quit").onclick = reporting(() => room.leave());

  /** @type {(() => void) | undefined} */
  let stopPlaying;
  function update() {
    if (room.phase === "playing") {
      show("play");
      stopPlaying ??= play(room);
    } else {
      stopPlaying?.();
      stopPlaying = undefined;
    }
    chat.element.classList.toggle("gridtick-overlay", room.phase === "playing");
    byId("end").hidden = !room.isHost;
    if (room.phase === "waiting") showWaiting(room);
  }
  room.on("change", update);
  room.on("end", () => {
    byId("ended").hidden = false;
  });
  room.on("left", () => {
    update();
    chat.close();
    show("lobby");
  });
  byId("ended").hidden = true;
  update();
}

/** @param {Room} room */
function showWaiting(room) {
  const players = room.members.filter((member) => !member.spectator);
  const allReady = players.every((member) => member.ready);
  const seatFree = players.length < room.maxPlayers;
  const ready = room.member(room.playerId)?.ready ?? false;
  byId("room-facts").textContent = `${room.private ? "Private · " : ""}${players.length}/${room.maxPlayers}`;
  byId("members").replaceChildren(...room.members.map((member) => memberRow(room, member)));
  field("map").value = room.properties.map ?? "";
  field("map").disabled = !room.isHost;
  byId("ready").hidden = room.spectator;
  byId("ready").ariaPressed = String(ready);
  byId("start").hidden = !room.isHost;
  field("start").disabled = !allReady;
  byId("take-seat").hidden = !room.spectator;
  field("take-seat").disabled = !seatFree;
  byId("room-hint").textContent = room.spectator
    ? spectatorHint(seatFree)
    : playerHint(room, ready, allReady);
  show("room");
}

/** @param {boolean} seatFree */
function spectatorHint(seatFree) {
  return seatFree ? "You are watching. Take a seat to play." : "You are watching. Every seat is taken.";
}

/** @type {(room: Room, ready: boolean, allReady: boolean) => string} */
function playerHint(room, ready, allReady) {
  if (!ready) return "Press Ready when you want to play.";
  if (!allReady) return "Waiting for everyone to be ready.";
  return room.isHost ? "Everyone is ready." : "Waiting for the host to start.";
}

/**
 * @param {Room} room
 * @param {Member} member
 */
function memberRow(room, member) {
  const isMe = member.id === room.playerId;
  const roles = [member.id === room.hostId && "host", isMe && "you"].filter(Boolean).join(", ");
  const row = element(
    "li",
    "",
    element("span", "name", member.name),
    element("span", "quiet", roles),
    badge(member),
  );
  if (room.isHost && !isMe) row.append(button("Kick", () => room.kick(member.id)));
  return row;
}

/** @param {Member} member */
function badge(member) {
  if (!member.connected) return element("span", "badge away", "Reconnecting");
  if (member.spectator) return element("span", "badge", "Watching");
  return member.ready ? element("span", "badge ready", "Ready") : element("span", "badge", "Not ready");
}
