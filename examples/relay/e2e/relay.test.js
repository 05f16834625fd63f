import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, screenshot, startExample, startProxy } from "../../../.ci/browser.js";
import { fingersOn, onStick, phones } from "../../../.ci/phone.js";

async function join(t, server, query, options) {
  const page = await openPage(t, `${server.url}/?${new URLSearchParams(query)}`, options);
  await page.getByText("playing").waitFor();
  await page.evaluate(async () => {
    window.squares = (await import("/game.js")).squares;
  });
  return page;
}

async function press(page, key, times) {
  for (let i = 0; i < times; i++) await page.keyboard.press(key);
}

/** Waits until the page has the square at (x, y), and the canvas is painted there. */
const shows = (page, id, x, y) =>
  page.waitForFunction(
    ([id, x, y]) => {
      const square = window.squares.get(id);
      const { data } = document.querySelector("canvas").getContext("2d").getImageData(x, y, 30, 30);
      return square?.pointX === x && square.pointY === y && data.every((v, i) => i % 4 < 3 || v === 255);
    },
    [id, x, y],
  );

test("two browsers see each other's squares come, move and go", async (t) => {
  const server = await startExample(t, "relay");
  const ann = await join(t, server, { userId: "ann", userName: "<b>Ann</b>" });
  await press(ann, "ArrowLeft", 16);
  await press(ann, "ArrowUp", 16);
  await press(ann, "ArrowRight", 30);
  await shows(ann, "ann", 300, 0);

  const bob = await join(t, server, {});
  await shows(bob, "ann", 300, 0);
  const { playerId, pointX, pointY } = await bob.evaluate(() => [...window.squares.values()][1]);
  await press(bob, "ArrowDown", 20);
  await press(bob, "Space", 1);
  for (const page of [ann, bob]) await shows(page, playerId, pointX, pointY + 200);
  await screenshot(ann, "relay-ann");
  await screenshot(bob, "relay-bob");

  const annAgain = await join(t, server, { userId: "ann" });
  await ann.getByText("You are playing in another tab").waitFor();
  await press(annAgain, "ArrowDown", 1);
  await shows(bob, "ann", 300, 10);

  await annAgain.close();
  await bob.getByText("1 playing").waitFor();
  assert.equal(await server.stop(), 0);
  await bob.getByText("The server has shut down").waitFor();
});

test("on a phone the stick moves the square", async (t) => {
  const server = await startExample(t, "relay");
  const ann = await join(t, server, { userId: "ann", userName: "Ann" }, phones.upright);
  const bob = await join(t, server, {});
  const touch = await fingersOn(ann);
  await touch(await onStick(ann, -1, 0.3));
  await ann.waitForFunction(() => window.squares.get("ann").pointX === 0);
  await touch(await onStick(ann, 0.3, -1));
  await shows(bob, "ann", 0, 0);
  await screenshot(ann, "relay-phone");
});

test("a square that moves while the server closes the socket causes no browser error", async (t) => {
  const server = await startExample(t, "relay");
  const page = await join(t, await startProxy(t, server.port, { closeDelay: 500 }), {}, phones.upright);
  const touch = await fingersOn(page);
  await touch(await onStick(page, -1, 0));
  assert.equal(await server.stop(), 0);
  await page.getByText("The server has shut down").waitFor();
});
