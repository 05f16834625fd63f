// Plays the games that `gridtick new` has made, under `gridtick dev`. Takes the folder that holds them and bin/gridtick.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { openPage, screenshot, startExample } from "./browser.js";
import { cleanUp } from "./cleanup.js";

const scratch = process.argv[2];
const gridtick = join(scratch, "bin", "gridtick");
const slow = { timeout: 240_000 };

async function startDev(t, game, ...flags) {
  const args = ["dev", "-addr", "127.0.0.1:0", ...flags];
  const server = await startExample(t, game, args, { program: gridtick, cwd: join(scratch, game) });
  cleanUp(t, async () => console.log(server.output()));
  return server;
}

function edit(file, from, to) {
  const path = join(scratch, file);
  const text = readFileSync(path, "utf8");
  assert.ok(text.includes(from), `${file} has no ${from}`);
  writeFileSync(path, text.replace(from, to));
}

async function takeACoin(page) {
  await page.waitForFunction(() => globalThis.room?.me);
  await page.keyboard.down("ArrowRight");
  await page.locator("output", { hasText: "1" }).waitFor();
  await page.waitForFunction(() => globalThis.room.me.state.x > 8.5);
  await page.keyboard.up("ArrowRight");
}

const seatOf = (page) => page.evaluate(() => `${globalThis.room.id} ${globalThis.room.playerId}`);

test("a match goes on through changes to its page, its rules and its map", slow, async (t) => {
  const server = await startDev(t, "plain", "-lag", "150ms", "-loss", "2");
  const page = await openPage(t, server.url);
  edit("plain/web/game.js", "room.predict(", "globalThis.room = room;\nroom.predict(");
  await takeACoin(page);
  const seat = await seatOf(page);
  await page.waitForFunction(() => globalThis.room.stats.roundTripMs >= 150);

  const problem = page.locator("#gridtick-dev-problem");
  edit("plain/game.go", "Speed: 5", "Speed: quick");
  await problem.filter({ hasText: "undefined: quick" }).waitFor();
  const tick = await page.evaluate(() => globalThis.room.tick);
  await page.waitForFunction((before) => globalThis.room.tick > before + 5, tick);
  await screenshot(page, "dev-compile-error");

  edit("plain/game.go", "Speed: quick", "Speed: 10");
  await page.waitForFunction(() => globalThis.room?.constants?.speed === 10 && globalThis.room.me);
  await problem.waitFor({ state: "detached" });
  await page.keyboard.down("ArrowDown");
  await page.waitForFunction(() => globalThis.room.me.state.y > 11);
  await page.keyboard.up("ArrowDown");

  edit("plain/level.tmx", "<map ", "<broken <map ");
  await problem.filter({ hasText: "level.tmx" }).waitFor();
  edit("plain/level.tmx", "<broken <map ", "<map ");
  edit("plain/level.tmx", 'x="96" y="160" width="128"', 'x="32" y="160" width="192"');
  await page.waitForFunction(() => globalThis.room?.world?.blocked(1, 5) && globalThis.room.me);
  assert.equal(await seatOf(page), seat);
  assert.equal(await page.evaluate(() => globalThis.room.me.state.score), 1);
  assert.equal(await server.stop(), 0);
});

test("the Phaser game plays, and has the types of its server", slow, async (t) => {
  edit("phaser/web/main.ts", "room.predict(", "Object.assign(globalThis, { room });\nroom.predict(");
  const server = await startDev(t, "phaser");
  const page = await openPage(t, server.url, { webgl: false });
  await takeACoin(page);
  await screenshot(page, "new-phaser");
  const printed = execFileSync(gridtick, ["types", server.url], { encoding: "utf8" });
  assert.equal(printed, readFileSync(join(scratch, "phaser/web/game.d.ts"), "utf8"));

  edit("phaser/web/main.ts", "state.score", "state.scroe");
  await page.locator("#gridtick-dev-problem", { hasText: "scroe" }).waitFor();
});
