// The datagram lane, between a real browser and a real server.

import assert from "node:assert/strict";
import test from "node:test";
import { screenshot } from "../../../.ci/browser.js";
import { ask, create, start, startServer, until, visit, walk } from "./players.js";

const LANES = ["-three", "off", "-udp", "127.0.0.1:0", "-udp-always"];

/** Runs in the page, so that a test can end its lane as a failing network would. */
function keepSession() {
  if (!isSecureContext) return; // the blank page that a tab starts with
  globalThis.WebTransport = class extends WebTransport {
    constructor(...args) {
      super(...args);
      globalThis.session = this;
    }
  };
}

test("a page plays over a lossy lane, shows it, and plays on when the lane dies", async (t) => {
  const server = await startServer(t, ...LANES, "-lag", "100ms", "-loss", "5");
  const page = await visit(t, server.url, "Ada", { init: keepSession });
  await create(page);
  await start(page);
  await until(page, (room) => room.stats.lane && room.stats.lossPercent > 0);
  const seat = await ask(page, (room) => {
    room.starts = -1; // a listener is also told of the game that is running
    room.on("start", () => room.starts++);
    return room.playerId;
  });
  await walk(page, "Ada", "KeyA", { x: 1.4 });
  await page.keyboard.press("KeyI");
  await page.waitForSelector("#stats:has-text('% lost')");
  await screenshot(page, "zp2-lane");

  await page.evaluate(() => globalThis.session.close());
  await page.waitForSelector("#stats dd:text-is('off')");
  await walk(page, "Ada", "KeyW", { y: 1.4 });
  const tick = await ask(page, (room) => room.tick);
  await until(page, (room, tick) => room.tick > tick + 15, tick);
  assert.deepEqual(await ask(page, (room) => [room.playerId, room.starts]), [seat, 0]);
});
