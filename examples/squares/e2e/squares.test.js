import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, screenshot, startExample, startProxy } from "../../../.ci/browser.js";
import { fingersOn, layoutFaults, onStick, phones } from "../../../.ci/phone.js";

// The page has no test hooks, so this watches what it paints: `squares` is the last frame, in cells.
function watchCanvas() {
  const { fillRect } = CanvasRenderingContext2D.prototype;
  globalThis.squares = [];
  CanvasRenderingContext2D.prototype.fillRect = function (x, y, width, height) {
    const cells = (pixels) => Math.round((pixels / 40) * 1000) / 1000;
    if (x === 0 && y === 0) globalThis.squares = [];
    else if (width === 10) globalThis.squares.at(-1).mine = true;
    else if (width < 40)
      globalThis.squares.push({ x: cells(x + width / 2), y: cells(y + height / 2), mine: false });
    fillRect.call(this, x, y, width, height);
  };
}

/** Waits until the page draws a square with these properties. */
function sees(page, wanted) {
  return page.waitForFunction(
    (wanted) =>
      globalThis.squares.some((square) => Object.keys(wanted).every((key) => square[key] === wanted[key])),
    wanted,
  );
}

async function join(t, url, options) {
  const page = await openPage(t, url, { init: watchCanvas, ...options });
  await sees(page, { mine: true });
  return page;
}

async function walk(page, key, until) {
  await page.keyboard.down(key);
  await sees(page, { ...until, mine: true });
  await page.keyboard.up(key);
}

// Half a square, on the 1/256 lattice, from the walls of the 20 x 12 map.
const [NEAR_WALL, FAR_WALL] = [1.402, 18.598];

test("two pages walk into walls and see each other there", async (t) => {
  const server = await startExample(t, "squares");
  const first = await join(t, server.url);
  const second = await join(t, server.url);
  await Promise.all([walk(first, "KeyA", { x: NEAR_WALL }), walk(second, "ArrowRight", { x: FAR_WALL })]);
  await sees(second, { x: NEAR_WALL, mine: false });
  await sees(first, { x: FAR_WALL, mine: false });
  await screenshot(first, "squares-first");
  await screenshot(second, "squares-second");
});

test("the own square moves while nothing reaches the server, and is back after the link is cut", async (t) => {
  const server = await startExample(t, "squares");
  const proxy = await startProxy(t, server.port, { latency: 75 });
  const page = await join(t, proxy.url);
  const watcher = await join(t, server.url);
  await walk(page, "KeyA", { x: NEAR_WALL });
  await sees(watcher, { x: NEAR_WALL, mine: false });
  const [before] = await page.evaluate(() => globalThis.squares);

  proxy.freeze();
  await walk(page, "KeyW", { y: NEAR_WALL });
  await page.getByText("Reconnecting…").waitFor();
  proxy.cut();
  proxy.online();
  await sees(page, before);
  assert.equal(await page.evaluate(() => globalThis.squares.length), 2);
});

test("a reloaded page keeps its square, and a copy of the tab gets its own", async (t) => {
  const server = await startExample(t, "squares");
  const page = await join(t, server.url);
  const watcher = await join(t, server.url);
  await walk(page, "KeyW", { y: NEAR_WALL });
  await sees(watcher, { y: NEAR_WALL, mine: false });
  await page.reload();
  await sees(page, { y: NEAR_WALL, mine: true });
  assert.equal(await page.evaluate(() => globalThis.squares.length), 2);

  // A window opened by a page inherits its sessionStorage, as a duplicated tab does.
  await page.evaluate(() => void globalThis.open(location.href));
  await watcher.waitForFunction(() => globalThis.squares.length === 3);
  assert.equal(await page.textContent(".gridtick-status"), "");
});

test("after a restart, and after a long outage, a sentence stays and a button leads back in", async (t) => {
  const server = await startExample(t, "squares");
  const proxy = await startProxy(t, server.port);
  const page = await openPage(t, undefined, { init: watchCanvas });
  await page.clock.install();
  await page.goto(proxy.url);
  await sees(page, { mine: true });
  async function goBackIn(button, meanwhile) {
    const reloaded = page.waitForEvent("load");
    await page.getByRole("button", { name: button }).click();
    await meanwhile?.();
    await reloaded;
    await sees(page, { mine: true });
    assert.equal(await page.textContent(".gridtick-status"), "");
  }

  await server.stop("SIGKILL");
  await startExample(t, "squares", ["-addr", `127.0.0.1:${server.port}`]);
  await page.getByText("restarted").waitFor();
  await page.clock.fastForward(6000);
  await screenshot(page, "squares-restarted");
  await goBackIn("Play again");

  proxy.offline();
  await page.getByText("Reconnecting…").waitFor();
  await page.clock.fastForward("02:00");
  await goBackIn("Reconnect", async () => {
    await page.getByText("Waiting for the server").waitFor();
    proxy.online();
  });
});

test("a refusal that the page does not catch is shown, and a game's own reason stays text", async (t) => {
  const server = await startExample(t, "squares");
  const page = await openPage(t);
  let socket;
  await page.routeWebSocket("**/ws", (route) => {
    socket = route;
    route.send(JSON.stringify({ type: "hello", data: {} }));
    route.onMessage((text) => {
      route.send(
        JSON.stringify({ type: "error", id: JSON.parse(text).id, data: { code: "too_many_rooms" } }),
      );
    });
  });
  await page.goto(server.url);
  await page.getByRole("alert").getByText("The server has no space for another room").waitFor();
  await page.getByRole("button", { name: "Play again" }).waitFor();
  await socket.close({ code: 1000, reason: "<img src=x> speed_hack" });
  await page.getByText("You are out of the game: <img src=x> speed_hack.").waitFor();
});

test("on a phone the map fills the screen and the stick walks", async (t) => {
  const page = await join(t, (await startExample(t, "squares")).url, phones.upright);
  const touch = await fingersOn(page);
  await touch(await onStick(page, -1, -1));
  await sees(page, { x: NEAR_WALL, y: NEAR_WALL, mine: true });
  await touch();
  for (const [shape, { viewport }] of Object.entries(phones)) {
    await page.setViewportSize(viewport);
    await screenshot(page, `squares-${shape}`);
    assert.deepEqual(await layoutFaults(page, "canvas"), []);
    const { width, height } = await page.locator("canvas").boundingBox();
    assert.ok(Math.max(width / viewport.width, height / viewport.height) > 0.8);
    assert.equal(await page.evaluate(() => innerWidth), viewport.width);
  }
});
