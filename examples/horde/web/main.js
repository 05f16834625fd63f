import { connect, loadStep } from "/gridtick/index.js";
import { notify, showEnd, showStatus } from "/gridtick/ui/status.js";
import { control } from "./controls.js";
import { byId, write } from "./dom.js";
import { offerRematches } from "./game-over.js";
import { show } from "./stage.js";

async function main() {
  const [client, step] = await Promise.all([showStatus(connect("/ws")), loadStep("/step/")]);
  const room = client.room ?? (await enter(client)); // a reload keeps its seat
  byId("welcome").hidden = true;
  room.predict({ input: control(room, show(room)), step });
  offerRematches(room);
}

/**
 * @param {import("/gridtick/index.js").Client} client
 * @returns {Promise<import("/gridtick/index.js").Room>}
 */
function enter(client) {
  const playButton = /** @type {HTMLButtonElement} */ (byId("play"));
  const name = /** @type {HTMLInputElement} */ (byId("name"));
  name.focus();
  name.oninput = () => {
    byId("name-limit").hidden = name.value.length < name.maxLength;
  };
  write(playButton, "Play");
  playButton.disabled = false;
  return new Promise((resolve) => {
    byId("welcome").addEventListener("submit", async (event) => {
      event.preventDefault();
      playButton.disabled = true;
      try {
        resolve(await client.quickMatch({ name: name.value }));
      } catch (error) {
        notify(/** @type {Error} */ (error));
        playButton.disabled = false;
      }
    });
  });
}

main().catch(showEnd);
