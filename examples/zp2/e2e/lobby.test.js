import assert from "node:assert/strict";
import { test } from "node:test";
import { screenshot } from "../../../.ci/browser.js";
import { create, notices, pair, sees, start, startServer, until, visit, walk } from "./players.js";

test("a hostile name and chat line show as text everywhere", async (t) => {
  const hostile = "<img src=x onerror=hacked=1>";
  const server = await startServer(t);
  const eve = await visit(t, server.url, hostile);
  await create(eve);
  const bo = await visit(t, server.url, "Bo");
  async function showsAsText(selector) {
    await bo.waitForSelector(selector, { state: "attached" });
    assert.ok((await bo.textContent(selector)).includes(hostile), selector);
    assert.equal(await bo.locator("img").count(), 0);
  }

  await showsAsText("#rooms li");
  await bo.click("#rooms button");
  await showsAsText("#members li");
  await start(eve, bo);
  await showsAsText(".label");
  await showsAsText("#roster li");
  await eve.keyboard.press("Enter");
  await eve.keyboard.type(`${hostile} wasd`);
  await eve.keyboard.press("Enter");
  await showsAsText("#chat li");
  assert.equal(await bo.textContent("#chat li"), `${hostile} ${hostile} wasd`);
  await sees(bo, hostile, { x: 2.5, y: 2.5 });
  await eve.click("#quit");
  await showsAsText("#chat .gridtick-note");
  assert.equal(await bo.evaluate(() => globalThis.hacked), undefined);
});

test("a private room is reached by its link, and its host can kick", async (t) => {
  const server = await startServer(t);
  const ada = await visit(t, server.url, "Ada", { permissions: ["clipboard-read", "clipboard-write"] });
  await ada.check("#private");
  await create(ada);
  await ada.click("#copy");
  await ada.waitForSelector(".gridtick-status :text('copied')");

  const bo = await visit(t, await ada.evaluate(() => navigator.clipboard.readText()), "Bo");
  assert.deepEqual(await bo.evaluate(async () => (await import("/main.js")).client.list()), []);
  await screenshot(bo, "zp2-invited");
  await bo.click("#accept");
  await bo.click("#ready");
  await ada.waitForSelector("#members li:has-text('Bo') .ready");
  assert.equal(await bo.isVisible("#start"), false);
  assert.equal(await ada.isDisabled("#start"), true);

  await ada.click("#members button:text('Kick')");
  await bo.waitForSelector(".gridtick-status :text('The host removed you')");
  await bo.fill("#code", "nowhere");
  await bo.click("#join-code");
  await bo.waitForSelector(".gridtick-status :text('There is no such room')");
});

test("a spectator watches, and the host ends the game for a rematch on another map", async (t) => {
  const server = await startServer(t, "-maps", "examples/zp2/e2e/maps");
  const [ada, bo] = await pair(t, server.url, server.url);
  const cy = await visit(t, server.url, "Cy");
  await cy.click("#rooms button:text('Watch')");
  await walk(ada, "Ada", "a", { x: 1.4 });
  await sees(cy, "Ada", { x: 1.4 });
  await cy.click("#next-player");
  await cy.waitForSelector(".label:text('Bo')");

  assert.equal(await bo.isVisible("#end"), false);
  await ada.click("#end");
  await ada.selectOption("#map", "yard");
  assert.equal(await notices(ada), "");
  await bo.waitForFunction(() => document.querySelector("#map").value === "yard");
  await start(ada, bo);
  for (const page of [ada, bo, cy]) await until(page, (room) => room.playing && room.world.width === 9);
  await walk(bo, "Bo", "d", { x: 7.6 });
  await sees(cy, "Bo", { x: 7.6 });
});
