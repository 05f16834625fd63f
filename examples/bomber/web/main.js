import { connect, loadStep } from "/gridtick/index.js";
import { showLobby } from "/gridtick/ui/lobby.js";
import { showStatus } from "/gridtick/ui/status.js";
import { touchControls } from "/gridtick/ui/touch.js";
import { draw } from "./draw.js";
import { showHud } from "./hud.js";
import { playSounds } from "./sound.js";

const [client, step] = await Promise.all([showStatus(connect("/ws")), loadStep("/step/")]);
document.getElementById("powers")?.replaceChildren();
const room = await showLobby(client, {
  text: "Move with WASD or the arrows, and drop a bomb with Space. Be the last one standing in three rounds.",
  describe: ({ winner }) => `${winner} wins the match!`,
});

const keys = touchControls({ buttons: { Space: "Bomb" } });
room.predict({ input: () => ({ ...keys.direction(), bomb: keys.down("Space") }), step });
playSounds(room);

/** @param {number} now */
function frame(now) {
  requestAnimationFrame(frame);
  const entities = room.entities(now);
  if (!room.drawnWorld || !room.state) return;
  draw(room.drawnWorld, entities, room.drawnTick, now);
  showHud(room, entities);
}
requestAnimationFrame(frame);
