import { notify } from "/gridtick/ui/status.js";
import { byId, reporting } from "./dom.js";

/** @import { Client } from "/gridtick/index.js" */
/** @typedef {Record<"join" | "watch", (roomId: string) => Promise<void>>} Entrances */

const GONE = 410;

/** @param {string} roomId */
export function inviteLink(roomId) {
  return `${location.origin}/?room=${encodeURIComponent(roomId)}`;
}

/** The room's id from what was typed or pasted: the id itself, or a text with a link in it. @param {string} text */
export function roomIn(text) {
  return text.match(/[?&]room=([\w-]+)/)?.[1] ?? text.trim();
}

/**
 * Offers the room that the page's link invites to. A player who is in another room chooses between the two.
 * @param {Client} client
 * @param {Entrances} entrances
 */
export function offerInvite(client, { join, watch }) {
  const invited = new URLSearchParams(location.search).get("room")?.trim().slice(0, 16) ?? "";
  if (!invited || invited.toUpperCase() === client.room?.id.toUpperCase()) return forgetInvite();

  let dead = false;

  function word() {
    if (dead) return;
    byId("accept").textContent = client.room ? "Leave and join" : "Join";
    byId("decline").textContent = client.room ? "Stay" : "No thanks";
  }

  async function check() {
    const response = await fetch(`/invite?room=${encodeURIComponent(invited)}`).catch(() => null);
    if (response?.status === GONE) withdraw();
  }

  function withdraw() {
    dead = true;
    history.replaceState(null, "", location.pathname);
    byId("invited-text").textContent = "This invitation has expired. There is no such room as";
    byId("accept").hidden = true;
    byId("decline").textContent = "OK";
    byId("quick").classList.add("primary");
  }

  async function accept() {
    if (client.room) await check(); // before a seat is given up for it
    if (dead) return;
    await client.room?.leave();
    try {
      await join(invited);
    } catch (error) {
      const { code, message } = /** @type {import("/gridtick/index.js").GridtickError} */ (error);
      if (code === "room_not_found") return withdraw();
      if (code === "kicked") forgetInvite();
      if (code !== "game_started" && code !== "room_full") throw error;
      await watch(invited);
      notify(`You are watching, because ${message}.`);
    }
  }

  word();
  client.room?.on("left", word);
  byId("invited").hidden = false;
  byId("invited-room").textContent = invited;
  byId("quick").classList.remove("primary");
  byId("accept").onclick = reporting(accept);
  byId("decline").onclick = forgetInvite;
  check();
}

/** Keeps a used invitation from coming back with the lobby. */
export function forgetInvite() {
  history.replaceState(null, "", location.pathname);
  byId("invited").hidden = true;
  byId("quick").classList.add("primary");
}

/** @param {string} roomId */
export async function copyInvite(roomId) {
  const link = inviteLink(roomId);
  try {
    await navigator.clipboard.writeText(link);
  } catch {
    // A page served over plain HTTP, as on a LAN, has no clipboard API.
    if (!copyByCommand(link)) return notify(link);
  }
  notify("Invite link copied.");
}

/** @param {string} text */
function copyByCommand(text) {
  const holder = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  document.body.append(holder);
  holder.select();
  const copied = document.execCommand("copy");
  holder.remove();
  return copied;
}
