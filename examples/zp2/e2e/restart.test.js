// The server stops and starts again on its -state folder, under real pages.

import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { buildExample, screenshot, startExample, startProxy } from "../../../.ci/browser.js";
import { ask, notices, pair, place, sees, until, walk } from "./players.js";

const allow = [/WebSocket connection to .* failed/, /Failed to load resource/];

/** Starts a game of two in which Ada has walked into a wall. `again` starts the server on the same port and folder. */
async function startGame(t) {
  const folder = mkdtempSync(join(tmpdir(), "zp2-"));
  const flags = ["-three", "off", "-state", join(folder, "state")];
  const server = await startExample(t, "zp2", flags);
  const again = (options) => startExample(t, "zp2", [...flags, "-addr", `127.0.0.1:${server.port}`], options);
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const [ada, bo] = await pair(t, server.url, server.url, { allow });
  await walk(ada, "Ada", "KeyA", { x: 1.4 });
  await sees(bo, "Ada", { x: 1.4 });
  return { folder, server, again, ada, bo };
}

const seatOf = (page) => ask(page, (room) => [room.id, room.playerId, room.hostId, room.me.id]);
const mark = (page) => page.evaluate(() => (globalThis.notReloaded = true));
const isMarked = (page) => page.evaluate(() => globalThis.notReloaded === true);
const bannerSays = (page, text) => page.waitForSelector(`.gridtick-status:has-text("${text}")`);
const isBack = (page) => until(page, (room) => globalThis.client.connected && room.me);

for (const signal of ["SIGTERM", "SIGKILL"]) {
  test(`pages go on by themselves after ${signal} and a restart`, async (t) => {
    const { server, again, ada, bo } = await startGame(t);
    await ask(bo, (room) => room.chat("see you"));
    const before = [await seatOf(ada), await seatOf(bo), await place(ada, "Bo")];
    await mark(ada);
    if (signal === "SIGKILL") await sleep(3000);

    await server.stop(signal);
    assert.doesNotMatch(server.output(), /still running/, "the drain was not waited out");
    await bannerSays(ada, "Reconnecting");
    await screenshot(ada, `zp2-restart-${signal}`);
    await again();
    await isBack(ada);
    await isBack(bo);

    await sees(bo, "Ada", { x: 1.4 });
    assert.deepEqual([await seatOf(ada), await seatOf(bo), await place(ada, "Bo")], before);
    await walk(ada, "Ada", "KeyW", { y: 1.4 });
    await sees(bo, "Ada", { x: 1.4, y: 1.4 });
    assert.equal(await notices(ada), "");
    assert.equal(await isMarked(ada), true);
    assert.equal((await ada.textContent("body")).split("see you").length, 2, "the chat has the line once");
  });
}

test("inputs that are due while the server closes the socket cause no browser error", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "zp2-"));
  const server = await startExample(t, "zp2", ["-three", "off", "-state", folder]);
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const proxy = await startProxy(t, server.port, { closeDelay: 500 });
  const [ada] = await pair(t, proxy.url, server.url);
  await ada.keyboard.down("KeyA");
  assert.equal(await server.stop(), 0);
  await bannerSays(ada, "Reconnecting");
});

test("a page of an older build reloads into its seat", async (t) => {
  const { folder, server, again, ada, bo } = await startGame(t);
  const before = await seatOf(ada);
  const program = join(folder, "zp2");
  copyFileSync(await buildExample("zp2"), program);
  appendFileSync(program, "another build");
  await mark(ada);

  await server.stop();
  const reloaded = [ada, bo].map((page) => page.waitForEvent("load"));
  await again({ program });
  await Promise.all(reloaded);
  await isBack(ada);
  await isBack(bo);
  assert.equal(await isMarked(ada), false);
  assert.deepEqual(await seatOf(ada), before);
  await sees(bo, "Ada", { x: 1.4 });
});

test("a damaged checkpoint is set aside, and its players are told", async (t) => {
  const { folder, server, again, ada } = await startGame(t);
  await server.stop();
  const rooms = join(folder, "state", "rooms");
  appendFileSync(join(rooms, (await ask(ada, (room) => room.id)).toLowerCase()), "x");
  const next = await again();
  await bannerSays(ada, "could not bring your game back");
  assert.match(next.output(), /checksum is wrong/);
  assert.equal(readdirSync(`${rooms}-set-aside`).filter((name) => !name.startsWith(".")).length, 1);
});
