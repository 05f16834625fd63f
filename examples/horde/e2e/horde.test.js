import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, screenshot, startExample, startProxy } from "../../../.ci/browser.js";
import { fingersOn, layoutFaults, onStick, phones } from "../../../.ci/phone.js";

const MARKUP_NAME = "<img src=x onerror=f()>";

/** Joins through the form. The page has no test hooks, so its Room is caught as it asks to predict. */
async function join(t, url, name, options) {
  const page = await openPage(t, url, options);
  await page.evaluate(async () => {
    const { Game } = await import("/gridtick/index.js");
    const { predict } = Game.prototype;
    Game.prototype.predict = function (prediction) {
      globalThis.room = this;
      globalThis.dashingSteps = 0;
      const step = (context, state, input) => {
        globalThis.repeatStep = () => {
          const copy = { ...state };
          prediction.step(context, copy, { dx: 1 });
          return copy;
        };
        prediction.step(context, state, input);
        if (state.dash > 0 && !context.replay) globalThis.dashingSteps++;
      };
      predict.call(this, { ...prediction, step });
    };
  });
  await page.fill("#name", name);
  await page.click("#play");
  await until(page, () => globalThis.room?.me);
  return page;
}

const until = (page, condition) => page.waitForFunction(condition);

async function hold(page, keys, condition) {
  for (const key of keys) await page.keyboard.down(key);
  await until(page, condition);
  for (const key of keys) await page.keyboard.up(key);
}

/** Keeps the pointer on the nearest zombie, as drawn. */
function trackZombies() {
  const aim = () => {
    requestAnimationFrame(aim);
    const me = globalThis.room.me?.state;
    if (!me) return;
    const offsets = globalThis.room
      .entities(0)
      .filter(({ kind }) => kind === "zombie")
      .map(({ state }) => [state.x - me.x, state.y - me.y]);
    const [dx, dy] = offsets.sort((a, b) => Math.hypot(...a) - Math.hypot(...b))[0] ?? [1, 0];
    const scale = Math.hypot(innerWidth, innerHeight) / 32;
    const pointer = { clientX: innerWidth / 2 + dx * scale, clientY: innerHeight / 2 + dy * scale };
    dispatchEvent(new PointerEvent("pointermove", pointer));
  };
  aim();
}

/** Clicks where Rematch appears, from the game's end until two seconds later, as one who goes on shooting. */
async function keepClickingRematch() {
  await new Promise((resolve) => globalThis.room.on("end", resolve));
  const button = document.getElementById("rematch");
  let clicks = 0;
  for (const end = performance.now() + 2000; performance.now() < end; clicks++) {
    dispatchEvent(new PointerEvent("pointerdown"));
    button.click();
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  return clicks;
}

test("at 150 ms the WebAssembly step predicts dashes, walls and a door with no correction", async (t) => {
  const server = await startExample(t, "horde", ["-lag", "150ms"]);
  const ada = await join(t, server.url, "Ada");

  // Dash into the west wall, open the door in it, and dash along the wall and out through the doorway.
  await hold(ada, ["a", "Space"], () => globalThis.room.me.state.x < 16.4);
  assert.ok(await ada.evaluate(() => globalThis.room.world.blocked(15, 14)));
  await ada.keyboard.press("e");
  await until(ada, () => !globalThis.room.world.blocked(15, 14) && globalThis.room.me.state.cooldown === 0);
  await hold(ada, ["a", "s", "Space"], () => globalThis.room.me.state.x < 14);
  assert.ok(await ada.evaluate(() => globalThis.dashingSteps >= 8));

  await ada.evaluate(trackZombies);
  await ada.mouse.down();
  await until(ada, () => globalThis.room.state.score >= 20);
  assert.equal(await ada.evaluate(() => globalThis.room.stats.corrections), 0);
  assert.ok((await ada.evaluate(() => globalThis.room.stats.roundTripMs)) >= 150);
  await screenshot(ada, "horde-play");
});

test("a late joiner's name stays text, a lost link shows, and a late shot does not press Rematch", async (t) => {
  const server = await startExample(t, "horde");
  const proxy = await startProxy(t, server.port);
  const ada = await join(t, server.url, "Ada");
  const late = await join(t, proxy.url, MARKUP_NAME);
  await ada.locator("#team li", { hasText: MARKUP_NAME }).waitFor();

  proxy.offline();
  await late.getByText("Reconnecting").waitFor();
  await ada.locator("#team li", { hasText: "away" }).waitFor();
  await screenshot(late, "horde-reconnecting");
  proxy.online();
  await late.getByText("Reconnecting").waitFor({ state: "hidden" });

  // Nobody shoots, so the first wave breaks in and wins.
  const clicks = await ada.evaluate(keepClickingRematch);
  await ada.getByText("Overrun in wave 1").waitFor();
  assert.ok(clicks > 0);
  assert.equal(await ada.textContent("#rematch"), "Rematch");
  await ada.click("#rematch");
  await ada.getByText("Waiting for the others").waitFor();
  assert.equal(await ada.locator("img").count(), 0);
  await screenshot(ada, "horde-over");
  await late.click("#rematch");
  for (const page of [ada, late]) {
    await page.locator("#over").waitFor({ state: "hidden" });
    await until(page, () => globalThis.room.playing && globalThis.room.me?.state.down === false);
  }
});

test("Play works after a restart, and a player who lost the game to it is led back in", async (t) => {
  const server = await startExample(t, "horde");
  const ada = await join(t, server.url, "Ada");
  const bo = await openPage(t, server.url);
  await bo.waitForSelector("#play:enabled");
  await server.stop("SIGKILL");
  await bo.getByText("Reconnecting").waitFor();
  await bo.click("#play");
  await bo.getByRole("status").getByText("The connection was lost.").waitFor();

  await startExample(t, "horde", ["-addr", `127.0.0.1:${server.port}`]);
  await bo.getByText("Reconnecting").waitFor({ state: "hidden" });
  await bo.click("#play");
  await ada.getByText("restarted").waitFor();
  await ada.getByRole("button", { name: "Play again" }).click();
  await ada.click("#play:enabled");
  await bo.locator("#team li").nth(1).waitFor();
});

test("on a phone, thumbs walk, dash, open a door and shoot, and nothing is covered", async (t) => {
  const server = await startExample(t, "horde");
  const proxy = await startProxy(t, server.port);
  const ada = await join(t, proxy.url, "W".repeat(32), phones.sideways);
  const touch = await fingersOn(ada);
  const dash = await ada.getByRole("button", { name: "Dash" }).boundingBox();
  await touch(await onStick(ada, -1, 0), { x: dash.x + 30, y: dash.y + 30 });
  await until(ada, () => globalThis.room.me.state.x < 16.4 && globalThis.dashingSteps > 0);
  await touch();
  await ada.getByRole("button", { name: "Door" }).tap();
  await until(ada, () => !globalThis.room.world.blocked(15, 14));
  await ada.evaluate(() => globalThis.room.onEvent("shot", (shot) => Object.assign(globalThis, { shot })));
  await ada.touchscreen.tap(450, 160);
  await until(ada, () => globalThis.shot);

  await ada.evaluate(async () => {
    const { connect } = await import("/gridtick/index.js");
    for (const letter of "XYZ") {
      const guest = await connect("/ws", { storage: null });
      await guest.quickMatch({ name: letter.repeat(32) });
    }
  });
  await ada.locator("#team li").nth(3).waitFor();
  proxy.offline();
  await ada.getByText("Reconnecting").waitFor();
  for (const [shape, { viewport }] of Object.entries(phones)) {
    await ada.setViewportSize(viewport);
    await screenshot(ada, `horde-${shape}`);
    const panels = "#hud > *, [role=alert], .gridtick-stick, .gridtick-touch button";
    assert.deepEqual(await layoutFaults(ada, panels), []);
  }
});

test("a step that cannot be loaded is explained", async (t) => {
  const server = await startExample(t, "horde");
  const page = await openPage(t);
  await page.route("**/step.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto(server.url);
  await page.getByText("Cannot load the step from /step/: step.wasm got status 404").waitFor();
});

test("the step is a download of under 1 MB, and repeats exactly", async (t) => {
  const server = await startExample(t, "horde");
  const page = await join(t, server.url, "Ada");
  await until(page, () => globalThis.repeatStep);
  const { bytes, microseconds, first, last } = await page.evaluate(() => {
    const files = performance.getEntriesByType("resource").filter(({ name }) => name.includes("/step/"));
    const [first, steps, start] = [globalThis.repeatStep(), 20_000, performance.now()];
    for (let i = 0; i < steps; i++) globalThis.repeatStep();
    const microseconds = ((performance.now() - start) * 1000) / steps;
    const bytes = files.reduce((sum, file) => sum + file.encodedBodySize, 0);
    return { bytes, microseconds, first, last: globalThis.repeatStep() };
  });
  t.diagnostic(`${bytes} bytes compressed, ${microseconds.toFixed(1)} µs a step`);
  assert.ok(bytes > 100_000 && bytes < 1_000_000, `${bytes} bytes`);
  assert.ok(first.x > 19.5, "it moved from the spawn");
  assert.deepEqual(last, first);
});
