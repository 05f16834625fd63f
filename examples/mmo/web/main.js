import { chatBox } from "/gridtick/ui/chat.js";
import { showEnd } from "/gridtick/ui/status.js";
import { Link } from "./link.js";
import { draw, fadeTime } from "./map.js";
import { cellAt, colorOf, rules } from "./rules.js";
import { walk } from "./walk.js";

/** @typedef {import("./map.js").Avatar} Avatar */

const reportInterval = 100; // milliseconds between positions sent
const easing = 10; // per second: how fast others glide to their last position
const title = /** @type {HTMLElement} */ (document.querySelector("h1"));
const side = /** @type {HTMLElement} */ (document.querySelector("aside"));
const where = /** @type {HTMLElement} */ (document.querySelector("#where"));

/** @type {Map<number, Avatar>} Everyone in view, by Pid. */
export const avatars = new Map();
/** @type {Avatar[]} */
let vanishing = [];
let unreported = false;

const link = new Link(apply, (reason) => {
  for (const pid of avatars.keys()) apply({ type: "gone", pid });
  title.textContent = "Disconnected";
  showEnd(reason);
});
const chat = chatBox(link, { parent: side, maxLength: rules.chatLength });

/** @param {import("./protocol.js").News} news */
function apply(news) {
  const { pid } = news;
  const avatar = avatars.get(pid);
  const since = performance.now();
  if (news.type === "login") {
    title.textContent = `You are player ${pid}`;
  } else if (news.type === "chat") {
    chat.add({ name: `Player ${pid}`, text: news.text, color: colorOf(pid) });
  } else if (news.type === "appeared" && !avatar) {
    avatars.set(pid, { pid, at: news.at, drawn: { ...news.at }, since });
  } else if (news.type === "moved" && avatar && pid !== link.pid) {
    avatar.at = news.at;
  } else if (news.type === "gone" && avatar) {
    avatars.delete(pid);
    vanishing = [...vanishing.filter((v) => since - v.since < fadeTime), { ...avatar, since }];
  }
}

setInterval(() => {
  const me = avatars.get(link.pid);
  if (me) link.report(me.at, unreported);
  unreported = false;
}, reportInterval);

let lastFrame = performance.now();
requestAnimationFrame(function frame(now) {
  const seconds = Math.min(Math.max(now - lastFrame, 0) / 1000, 0.1);
  lastFrame = now;
  const me = avatars.get(link.pid);
  if (me && walk(me.at, seconds)) unreported = true;
  for (const { pid, at, drawn } of avatars.values()) {
    const share = pid === link.pid ? 1 : 1 - Math.exp(-easing * seconds);
    drawn.x += (at.x - drawn.x) * share;
    drawn.z += (at.z - drawn.z) * share;
  }
  where.textContent = me
    ? `X ${me.at.x.toFixed(0)} · Z ${me.at.z.toFixed(0)} · cell ${cellAt(me.at).id} · ${avatars.size - 1} in view`
    : "";
  draw(me, avatars.values(), vanishing, now);
  requestAnimationFrame(frame);
});
