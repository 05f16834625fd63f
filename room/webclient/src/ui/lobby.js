// A panel that takes a player from a name to a running game, and comes back between games.

import { addStyle, make } from "./dom.js";
import { notify } from "./status.js";

/** @import { Client, Member, Room } from "../index.js" */

const INVITE = "room";

const STYLE = `
  .gridtick-lobby {
    position: fixed; z-index: 10; inset: 0; display: grid; padding: 12px; overflow: auto;
    background: #10141cb8; color: #e8ecf4; font: 16px/1.35 system-ui, sans-serif;
  }
  .gridtick-lobby[hidden], .gridtick-lobby [hidden] { display: none; }
  .gridtick-lobby form {
    display: grid; gap: 10px; box-sizing: border-box; width: min(100%, 400px); margin: auto; padding: 20px;
    border-radius: 16px; background: #1b2230; text-align: center; overflow-wrap: anywhere;
  }
  .gridtick-lobby :is(h1, p, ul) { margin: 0; padding: 0; }
  .gridtick-lobby li { display: flex; align-items: center; gap: 10px; min-height: 44px; text-align: left; }
  .gridtick-lobby li b { flex: 1; }
  .gridtick-lobby li span { flex: none; color: #aab2c5; }
  .gridtick-lobby :is(button, input) {
    box-sizing: border-box; min-height: 40px; padding: 0 14px; border: 0; border-radius: 8px;
    background: #333d52; color: inherit; font: inherit;
  }
  .gridtick-lobby input { width: 100%; background: #10141c; text-align: center; }
  .gridtick-lobby button { flex: none; font-weight: 600; cursor: pointer; }
  .gridtick-lobby button[type="submit"] { background: #fbbf24; color: #10141c; }
  .gridtick-lobby button:disabled { opacity: 0.5; cursor: default; }
`;

/**
 * @typedef {object} LobbyOptions
 * @property {string} [title] default: the page's
 * @property {string} [text] a line under the title, such as how to play
 * @property {string} [kind] of game; default: the server's first
 * @property {(result: any) => string} [describe] puts the result of a game into words
 */

/**
 * Asks for a name and enters a room: any room, a private one, or the one that the page's link invites to.
 * Whenever that room is waiting, the panel lists its members, with buttons to get ready, start, kick and
 * invite. The page can restyle it through the class `gridtick-lobby`.
 * @param {Client} client
 * @param {LobbyOptions} [options]
 * @returns {Promise<Room>} as soon as the player has a seat
 */
export async function showLobby(client, { title = document.title, text = "", kind, describe } = {}) {
  const form = make("form", {});
  const panel = make("div", { className: "gridtick-lobby" }, form);
  const line = make("p", {}, text);
  const heading = [make("h1", {}, title), line];
  addStyle(STYLE);
  document.body.append(panel);

  const invited = new URLSearchParams(location.search).get(INVITE)?.trim().toUpperCase() ?? "";
  let room = client.room; // a reloaded page keeps its seat
  if (!room || (invited && invited !== room.id)) {
    form.replaceChildren(...heading);
    room = await askToEnter(form, client, kind, invited);
  }
  history.replaceState(history.state, "", linkTo(""));
  form.replaceChildren(...heading);

  const seated = room;
  const showRoom = waitingRoom(form, seated);
  function update() {
    panel.hidden = seated.phase !== "waiting";
    line.textContent = describe && seated.result != null ? describe(seated.result) : text;
    showRoom();
  }
  room.on("change", update);
  room.on("end", update);
  room.on("left", update);
  update();
  return room;
}

/**
 * @param {HTMLFormElement} form
 * @param {Client} client
 * @param {string | undefined} kind
 * @param {string} invited a room's id, or ""
 * @returns {Promise<Room>}
 */
function askToEnter(form, client, kind, invited) {
  const field = make("input", { placeholder: "Your name", ariaLabel: "Your name", maxLength: 32 });
  const play = make("button", { type: "submit" }, invited ? "Join your friend" : "Play");
  const create = make("button", { type: "button" }, "New private room");
  form.append(field, play, create);
  field.focus();

  return new Promise((resolve) => {
    /** @param {() => Promise<Room>} request */
    async function enter(request) {
      play.disabled = true;
      create.disabled = true;
      try {
        resolve(await request());
      } catch (error) {
        notify(/** @type {Error} */ (error));
        if (/** @type {any} */ (error).code === "room_not_found") invited = "";
        play.textContent = invited ? "Join your friend" : "Play";
        play.disabled = false;
        create.disabled = false;
      }
    }
    form.onsubmit = (event) => {
      event.preventDefault();
      const name = field.value;
      enter(() => (invited ? client.join(invited, { name }) : client.quickMatch({ name, kind })));
    };
    create.onclick = () => enter(() => client.create({ name: field.value, kind, private: true }));
  });
}

/**
 * Fills the form with a room's members and buttons.
 * @param {HTMLFormElement} form
 * @param {Room} room
 * @returns {() => void} shows the room as it is then
 */
function waitingRoom(form, room) {
  const list = make("ul", {});
  const go = make("button", { type: "submit" });
  const link = make("input", {
    readOnly: true,
    hidden: true,
    ariaLabel: "Invite link",
    value: linkTo(room.id),
  });
  const invite = make("button", { type: "button", onclick: () => share(link) }, "Invite a friend");
  form.append(list, go, invite, link);

  async function proceed() {
    if (!room.isHost) return room.ready();
    await room.ready(true);
    if (room.phase === "waiting") await room.start(); // some kinds start by themselves
  }
  form.onsubmit = (event) => {
    event.preventDefault();
    proceed().catch(notify);
  };

  return () => {
    const awaited = room.members.some(
      ({ id, ready, spectator }) => id !== room.hostId && !ready && !spectator,
    );
    list.replaceChildren(...room.members.map((member) => memberRow(room, member)));
    go.hidden = room.spectator;
    go.disabled = room.isHost && awaited;
    if (room.isHost) go.textContent = awaited ? "Waiting for the others" : "Start";
    else go.textContent = room.member(room.playerId)?.ready ? "Not ready" : "Ready";
  };
}

/**
 * @param {Room} room
 * @param {Member} member
 */
function memberRow(room, member) {
  const name = member.id === room.playerId ? `${member.name} (you)` : member.name;
  const row = make("li", {}, make("b", {}, name), make("span", {}, standing(room, member)));
  if (room.isHost && member.id !== room.playerId) {
    const onclick = () => room.kick(member.id).catch(notify);
    row.append(make("button", { type: "button", ariaLabel: `Remove ${member.name}`, onclick }, "Remove"));
  }
  return row;
}

/** @type {(room: Room, member: Member) => string} */
function standing(room, member) {
  if (member.bot) return "bot";
  if (!member.connected) return "away";
  if (member.spectator) return "watching";
  if (member.id === room.hostId) return "host";
  return member.ready ? "ready" : "not ready";
}

/** The page's address, with an invitation to a room or with none. @param {string} roomId */
function linkTo(roomId) {
  const url = new URL(location.href);
  if (roomId) url.searchParams.set(INVITE, roomId);
  else url.searchParams.delete(INVITE);
  return url.href;
}

/** Shows the link as well as copying it, since a page on plain HTTP has no clipboard. @param {HTMLInputElement} link */
async function share(link) {
  link.hidden = false;
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
    notify("Invite link copied.");
  } catch {
    notify("Copy the link, and send it to a friend.");
  }
}
