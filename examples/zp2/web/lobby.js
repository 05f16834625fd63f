import { button, byId, element, field, reporting, show } from "./dom.js";
import { forgetInvite, offerInvite, roomIn } from "./invite.js";

/** @import { Client, Room, RoomListing } from "/gridtick/index.js" */

const NAME_KEY = "zp2.name";

/**
 * Shows the name field, the ways into a room and the room list.
 * @param {Client} client
 * @param {(room: Room) => void} enter
 */
export function openLobby(client, enter) {
  setUpName();
  const name = () => field("name").value;

  /** @param {Promise<Room>} request */
  async function go(request) {
    const room = await request;
    forgetInvite();
    enter(room);
  }
  const join = (/** @type {string} */ id) => go(client.join(id, { name: name() }));
  const watch = (/** @type {string} */ id) => go(client.spectate(id, { name: name() }));
  const create = () => go(client.create({ name: name(), private: field("private").checked }));
  // A quick match is with strangers, so a player who asks for privacy gets a room of their own.
  const quick = () => (field("private").checked ? create() : go(client.quickMatch({ name: name() })));

  byId("quick").onclick = reporting(quick);
  byId("create").onclick = reporting(create);
  byId("refresh").onclick = reporting(() => client.list());
  byId("by-code").onsubmit = reporting(({ submitter }) => {
    const id = roomIn(field("code").value);
    return submitter?.id === "watch-code" ? watch(id) : join(id);
  });
  byId("name").onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    const isInvited = byId("accept").offsetParent !== null;
    byId(isInvited ? "accept" : "quick").click();
  };
  offerInvite(client, { join, watch });

  /** @param {RoomListing} room */
  const row = (room) =>
    element(
      "li",
      "",
      element("span", "name grow", room.hostName),
      element(
        "span",
        "quiet",
        `${room.phase === "playing" ? "Playing · " : ""}${room.playerCount}/${room.maxPlayers}`,
      ),
      room.joinable ? button("Join", () => join(room.roomId)) : button("Watch", () => watch(room.roomId)),
    );
  let shown = "";
  client.on("rooms", (rooms, total) => {
    byId("room-total").textContent = total > rooms.length ? `${rooms.length} of ${total}` : "";
    // Rebuilding an unchanged list would take the focus from its buttons every 2 s.
    const listed = JSON.stringify(rooms);
    if (listed !== shown) byId("rooms").replaceChildren(...rooms.map(row));
    shown = listed;
  });
  show("lobby");
  if (!client.room) byId("refresh").click();
}

/** Remembers the name, and says so when it can grow no longer. */
function setUpName() {
  const name = field("name");
  name.addEventListener("input", () => {
    byId("name-limit").hidden = name.value.length < name.maxLength;
  });
  try {
    name.value ||= localStorage.getItem(NAME_KEY) ?? "";
    name.addEventListener("input", () => localStorage.setItem(NAME_KEY, name.value));
  } catch {
    // Storage is blocked, so the name lasts as long as the page.
  }
}
