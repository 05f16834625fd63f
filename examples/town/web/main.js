import { connect, keyboard } from "/gridtick/index.js";
import { chatBox } from "/gridtick/ui/chat.js";
import { notify, showStatus } from "/gridtick/ui/status.js";
import { showTown } from "./view.js";
import { walking } from "./walking.js";

const NAMES = ["Alder", "Briar", "Clover", "Fern", "Hazel", "Juniper", "Moss", "Poppy", "Rowan", "Wren"];

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Returns the name in the address, or the last one used, or any.
 * @param {string | null} chosen
 */
function rememberName(chosen) {
  const any = NAMES[Math.floor(Math.random() * NAMES.length)];
  try {
    localStorage.name = chosen || localStorage.name || any;
    return localStorage.name;
  } catch {
    return chosen || any; // storage is blocked
  }
}

const client = await showStatus(connect("/ws", { guest: true }));
const name = rememberName(new URLSearchParams(location.search).get("name"));
export const room = client.room ?? (await client.quickMatch({ name }));
const keys = keyboard();
showTown(room, walking(room, keys));
chatBox(room, { announce: false });
notify("Tap a place to walk there, or use the arrow keys.");
room.onEvent("notice", ({ text }) => notify(text));

element("give").onclick = () => room.command("give", {}).catch(notify);
element("rename").onclick = async () => {
  const chosen = prompt("What is your name?", name);
  if (!chosen) return;
  await room.leave();
  location.search = `name=${encodeURIComponent(chosen)}`;
};
room.on("snapshot", () => {
  if (keys.pressed("KeyG")) element("give").click();
  const coins = String(room.me?.state.coins ?? element("coins").textContent);
  // A screen reader would say the same number again.
  if (element("coins").textContent !== coins) element("coins").textContent = coins;
  element("place").textContent = room.properties.map;
});
