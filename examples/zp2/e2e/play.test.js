import assert from "node:assert/strict";
import { test } from "node:test";
import { screenshot, startProxy } from "../../../.ci/browser.js";
import {
  ask,
  colourUnder,
  create,
  pair,
  place,
  sees,
  start,
  startServer,
  until,
  visit,
  walk,
} from "./players.js";

/** Where the page shows the label of the named player. */
async function labelX(page, name) {
  return (await page.locator(".label", { hasText: name }).boundingBox()).x;
}

for (const view of ["3d", "2d"]) {
  test(`two players walk into walls and see each other move, in ${view}`, async (t) => {
    const server = await startServer(t, "-map", "examples/zp2/e2e/maps/yard.json");
    const [ada, bo] = await pair(t, server.url, server.url, { webgl: view === "3d" });
    for (const page of [ada, bo]) await page.waitForSelector(`#scene[data-view="${view}"]`);
    const before = await labelX(bo, "Ada");

    await walk(ada, "Ada", "a", { x: 1.4, y: 2.5 });
    await sees(bo, "Ada", { x: 1.4, y: 2.5 });
    await bo.waitForFunction(
      (x) => document.querySelector(".label").getBoundingClientRect().x < x - 10,
      before,
    );
    await walk(bo, "Bo", "ArrowDown", { x: 6.5, y: 4.6 });
    await sees(ada, "Bo", { x: 6.5, y: 4.6 });

    // Ada is blue and Bo red, on the other one's canvas.
    const [adaRed, , adaBlue] = await colourUnder(bo, "Ada");
    const [boRed, , boBlue] = await colourUnder(ada, "Bo");
    assert.ok(
      adaBlue > adaRed + 40 && boRed > boBlue + 40,
      `Ada ${[adaRed, adaBlue]}, Bo ${[boRed, boBlue]}`,
    );

    // The mouse is far to the right, at the height of the player.
    const label = await ada.locator(".label", { hasText: "Ada" }).boundingBox();
    await ada.mouse.move(label.x + 140, label.y + label.height + 18);
    await until(bo, (room) => Math.abs(room.entities()[0].state.angle - Math.PI / 2) < 0.15);
    await screenshot(ada, `zp2-${view}`);

    await ada.setViewportSize({ width: 400, height: 300 });
    await ada.waitForFunction(() => document.querySelector("#scene canvas").width === 400);
  });
}

test("under lag the local player moves on the first step after a key press", async (t) => {
  const server = await startServer(t, "-lag", "600ms");
  const ada = await visit(t, server.url, "Ada");
  await create(ada);
  await start(ada);
  await until(ada, (room) => room.stats.roundTripMs >= 600);

  // Nothing is awaited in here, so no message from the server can come between the key and the step.
  const { moved, steps } = await ask(ada, (room) => {
    let now = performance.now();
    room.update(now);
    const { x } = room.me.state;
    const pending = room.stats.pendingInputs;
    dispatchEvent(new KeyboardEvent("keydown", { code: "KeyD" }));
    while (room.stats.pendingInputs === pending) room.update(++now);
    dispatchEvent(new KeyboardEvent("keyup", { code: "KeyD" }));
    room.update(now + 16); // the next frame
    return { moved: room.me.state.x - x, steps: room.stats.pendingInputs - pending };
  });
  assert.ok(steps === 1 && moved > 0.04 && moved < 0.17, `moved ${moved} in ${steps} steps`);

  await ada.keyboard.press("i");
  await ada.waitForSelector("#stats dd");
  assert.match(
    await ada.innerText("#stats"),
    /Round trip\s+\d{3,} ms\s+Down\s+\d+ B\/s\s+Up\s+\d+ B\/s\s+Pending inputs\s+[1-9]\d*\s+Corrections\s+\d+/,
  );
});

test("a player who is cut off, and one who reloads, come back to the same place", async (t) => {
  const server = await startServer(t);
  const proxy = await startProxy(t, server.port);
  const [ada, bo] = await pair(t, server.url, proxy.url);
  await walk(ada, "Ada", "w", { y: 1.4 });
  await walk(bo, "Bo", "d", { x: 30.6 });
  await sees(ada, "Bo", { x: 30.6 });
  await sees(bo, "Ada", { y: 1.4 });
  const places = [await place(ada, "Ada"), await place(bo, "Bo")];

  await ask(ada, (room) => room.chat("before"));
  proxy.offline();
  await bo.waitForSelector("#connection:text('Reconnecting')");
  await ada.waitForSelector("#roster :text('reconnecting')");
  await ask(ada, (room) => room.chat("while away"));
  proxy.online();
  await bo.waitForSelector("#connection:text-is('Connected')");
  await ada.reload();
  await ada.waitForSelector("#play");
  for (const page of [ada, bo]) await until(page, (room) => room.playing && room.entities().length === 2);
  assert.deepEqual([await place(ada, "Ada"), await place(bo, "Bo")], places);
  await ask(bo, (room) => room.chat("back"));
  for (const page of [ada, bo]) {
    await page.waitForSelector("#chat li:has-text('back')", { state: "attached" });
    const lines = await page.locator("#chat li:not(.gridtick-note)").allTextContents();
    assert.deepEqual(lines, ["Ada before", "Ada while away", "Bo back"]);
  }

  await walk(ada, "Ada", "a", { x: 1.4 });
  await walk(bo, "Bo", "w", { y: 1.4 });
  await sees(bo, "Ada", { x: 1.4, y: 1.4 });
  await sees(ada, "Bo", { x: 30.6, y: 1.4 });

  await server.stop("SIGINT");
  await ada.waitForSelector(".gridtick-status :text('The server has shut down')");
});

test("a diagonal has length 1, and keys and buttons are released when the window loses focus", async (t) => {
  const ada = await visit(t, (await startServer(t)).url, "Ada");
  await create(ada);
  await start(ada);
  const read = () =>
    ada.evaluate(async () => {
      const { controls } = await import("/controls.js");
      const { dx, dy } = controls.input();
      return [dx.toFixed(3), dy.toFixed(3), controls.pressing];
    });
  await ada.keyboard.down("d");
  await ada.keyboard.down("ArrowUp");
  await ada.mouse.move(260, 200);
  await ada.mouse.down();
  assert.deepEqual(await read(), ["0.707", "-0.707", true]);
  await ada.evaluate(() => dispatchEvent(new Event("blur")));
  assert.deepEqual(await read(), ["0.000", "0.000", false]);
});
