import { connect } from "/gridtick/index.js";
import { showStatus } from "/gridtick/ui/status.js";
import { byId } from "./dom.js";
import { openLobby } from "./lobby.js";
import { openRoom } from "./room.js";

const STATES = { connected: "Connected", reconnecting: "Reconnecting…", closed: "Disconnected" };

export const client = await showStatus(connect("/ws"), { lobby: true });

function showLight() {
  byId("connection").hidden = false;
  byId("connection").dataset.state = client.connection;
  byId("connection").textContent = STATES[client.connection];
}

/** @param {import("/gridtick/index.js").Room} room */
function enter(room) {
  openRoom(room, client.kinds[0].choices.map ?? []);
}

client.on("connection", showLight);
showLight();
openLobby(client, enter);
// After a reload the library has already taken the seat back.
if (client.room) enter(client.room);
