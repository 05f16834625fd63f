import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { openPage, screenshot, startExample, startProxy } from "../../../.ci/browser.js";
import { fingersOn, layoutFaults, onStick, phones } from "../../../.ci/phone.js";

const MARKUP_NAME = "<img src=x onerror=f()>";

const until = (page, condition) => page.waitForFunction(condition);
const button = (page, name) => page.getByRole("button", { name, exact: true });

function folder(t) {
  const path = mkdtempSync(join(tmpdir(), "bomber-"));
  t.after(() => rmSync(path, { recursive: true, force: true }));
  return path;
}

function mapFlag(t, ...rows) {
  const path = join(folder(t), "map.txt");
  writeFileSync(path, rows.join("\n"));
  return ["-map", path];
}

/** The page has no test hooks, so its Room is caught as it draws. `onFrame` sees what each frame drew. */
async function enter(t, url, name, label = "Play", options = {}) {
  const page = await openPage(t, url, options);
  await page.evaluate(async () => {
    const { Game } = await import("/gridtick/index.js");
    const { entities } = Game.prototype;
    Game.prototype.entities = function (now) {
      globalThis.room = this;
      const drawn = entities.call(this, now);
      globalThis.drawn = drawn;
      queueMicrotask(() => globalThis.onFrame?.(drawn, now));
      return drawn;
    };
  });
  await page.getByLabel("Your name").fill(name);
  await button(page, label).click();
  await until(page, () => globalThis.room);
  return page;
}

async function start(page) {
  await button(page, "Start").click();
  await until(page, () => globalThis.room.me);
}

async function hold(page, key, condition) {
  await page.keyboard.down(key);
  await until(page, condition);
  await page.keyboard.up(key);
}

/** Taps Space just after a frame, and describes each frame from then until the bomb has gone off. */
function watchBomb() {
  const canvas = document.querySelector("canvas");
  const cell = canvas.width / globalThis.room.world.width;
  const { x, y } = globalThis.room.me.state;
  // The bomb's spark shows beside the player who stands on it.
  const spark = [(x + 0.14) * cell, (y - 0.47) * cell, 1, 1];
  const pixel = () => String(canvas.getContext("2d").getImageData(...spark).data);
  const pixelBefore = pixel();
  const frames = [];
  globalThis.corrected = [];
  globalThis.room.on("correction", ({ differences }) => {
    globalThis.corrected.push(differences.map(({ field }) => field));
  });
  let tappedAt;
  let first;
  return new Promise((resolve) => {
    globalThis.onFrame = (drawn, now) => {
      if (!tappedAt) {
        tappedAt = now;
        dispatchEvent(new KeyboardEvent("keydown", { code: "Space" }));
        dispatchEvent(new KeyboardEvent("keyup", { code: "Space" }));
        return;
      }
      const bombs = drawn.filter(({ kind }) => kind === "bomb");
      first ??= bombs[0];
      const painted = frames.length < 3 && pixel() !== pixelBefore;
      const crate = globalThis.room.drawnWorld.blocked(1, 2);
      frames.push({ ms: now - tappedAt, bombs: bombs.length, same: bombs[0] === first, painted, crate });
      if (!drawn.some(({ kind }) => kind === "flame")) return;
      globalThis.onFrame = null;
      resolve(frames);
    };
  });
}

test("at 200 ms a bomb is on screen in the frame after the key, and the server's takes it over", async (t) => {
  const map = mapFlag(t, "#########", "#P....#P#", "#4#.#####", "#########");
  const server = await startExample(t, "bomber", ["-lag", "200ms", "-bots", "1", ...map]);
  const ada = await enter(t, server.url, "Ada");
  await start(ada);
  await until(ada, () => globalThis.room.stats.roundTripMs >= 200);

  // Ada stays on her bomb, since running from it would depend on the machine's speed.
  const frames = await ada.evaluate(watchBomb);
  const fire = frames.pop();

  // A key is read once a tick, so a frame that is shorter than a tick may come before that.
  const longestTickMs = (1000 / 60) * 1.06;
  const shown = frames.findIndex(({ painted }) => painted);
  t.diagnostic(`painted in frame ${shown + 1} after the key, at ${frames[shown]?.ms.toFixed(1)} ms`);
  assert.ok(shown === 0 || (shown === 1 && frames[0].ms < longestTickMs), JSON.stringify(frames.slice(0, 3)));
  const wrong = frames.slice(shown).filter(({ bombs, same, crate }) => bombs !== 1 || !same || !crate);
  assert.deepEqual(wrong, [], `${JSON.stringify(wrong.slice(0, 3))} before ${JSON.stringify(fire)}`);
  assert.ok(fire.ms > 2000 && fire.bombs === 0 && !fire.crate, JSON.stringify(fire));
  const [corrected] = await ada.evaluate(() => globalThis.corrected);
  assert.ok(corrected.includes("alive"), `the first correction is of ${corrected}, not of her fall`);
});

test("an invited friend takes a bot's seat, wins a match, and gets a rematch", async (t) => {
  const server = await startExample(t, "bomber", mapFlag(t, "P.#P#P#P"));
  const ada = await enter(t, server.url, "Ada", "New private room");
  await button(ada, "Invite a friend").click();
  const link = await ada.getByLabel("Invite link").inputValue();
  const friend = await enter(t, link, MARKUP_NAME, "Join your friend");
  await button(ada, "Remove Bot 1").click();
  await button(ada, "Remove Bot 2").click();
  assert.ok(await button(ada, "Waiting for the others").isDisabled());
  await until(ada, () => globalThis.room.members.length === 2);
  assert.deepEqual(await ada.locator(".gridtick-lobby li b").allTextContents(), ["Ada (you)", MARKUP_NAME]);
  await button(friend, "Ready").click();
  await start(ada);

  await ada.keyboard.down("Space");
  await friend.getByText("You won round 1").waitFor();
  await ada.getByText(`${MARKUP_NAME} wins the match!`).waitFor();
  await ada.keyboard.up("Space");
  await screenshot(ada, "bomber-result");
  await button(friend, "Ready").click();
  await button(ada, "Start").click();
  await friend.getByText("Round 1").waitFor();
});

test("a dead invitation says so, and leads to a room of one's own", async (t) => {
  const server = await startExample(t, "bomber");
  const page = await openPage(t, `${server.url}/?room=AAAAAAAA`);
  await button(page, "Join your friend").click();
  await page.locator(".gridtick-status [role=status]:not(:empty)").waitFor();
  await button(page, "Play").click();
  await button(page, "Start").waitFor();
  assert.equal(page.url(), `${server.url}/`);
});

for (const [shape, phone] of Object.entries(phones)) {
  test(`a phone held ${shape} moves and bombs by touch`, async (t) => {
    const server = await startExample(t, "bomber");
    const page = await enter(t, server.url, "Ada", "Play", phone);
    assert.deepEqual(await layoutFaults(page), []);
    await start(page);
    const touch = await fingersOn(page);
    await touch(await onStick(page, 1, 0));
    await until(page, () => globalThis.room.me.state.x > 3);
    await touch();
    await button(page, "Bomb").tap();
    await until(page, () =>
      globalThis.drawn.some(({ kind, owner }) => kind === "bomb" && owner === globalThis.room.playerId),
    );
    await screenshot(page, `bomber-${shape}`);
    assert.deepEqual(await layoutFaults(page, "header, .gridtick-stick, .gridtick-touch button"), []);
  });
}

test("the game goes on after a cut link and a reload, and a dead server is explained", async (t) => {
  const server = await startExample(t, "bomber", ["-bots", "1", ...mapFlag(t, "P....#P")]);
  const proxy = await startProxy(t, server.port);
  const ada = await enter(t, proxy.url, "Ada");
  await start(ada);
  proxy.offline();
  await ada.getByText("Reconnecting").waitFor();
  await screenshot(ada, "bomber-reconnecting");
  proxy.online();
  await ada.getByText("Reconnecting").waitFor({ state: "hidden" });
  await hold(ada, "d", () => globalThis.room.me?.state.x === 4.5);

  await ada.reload();
  await ada.getByText("Round 1").waitFor();
  await server.stop("SIGINT");
  await button(ada, "Reconnect").waitFor();
  await screenshot(ada, "bomber-stopped");
});

test("with -state a game goes on in the same page after the server is killed", async (t) => {
  const flags = ["-bots", "1", "-state", folder(t), ...mapFlag(t, "P.6...#P")];
  const server = await startExample(t, "bomber", flags);
  const ada = await enter(t, server.url, "Ada");
  await start(ada);
  await hold(ada, "d", () => globalThis.room.me.state.x === 5.5);
  // Long enough for a checkpoint to hold the walk.
  const saved = (await ada.evaluate(() => globalThis.room.tick)) + 5 * 60;
  await ada.waitForFunction((tick) => globalThis.room.tick > tick, saved);

  await server.stop("SIGKILL");
  await ada.getByText("Reconnecting").waitFor();
  const next = await startExample(t, "bomber", ["-addr", `127.0.0.1:${server.port}`, ...flags]);
  await until(ada, () => globalThis.room.playing && globalThis.room.me?.state.x === 5.5);
  assert.equal(await ada.evaluate(() => globalThis.room.me.state.range), 3);
  await hold(ada, "a", () => globalThis.room.me.state.x === 0.5);
  await ada.getByText("Bot 1").first().waitFor({ state: "attached" });
  await next.stop("SIGKILL");
});
