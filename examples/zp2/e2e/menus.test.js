import assert from "node:assert/strict";
import { test } from "node:test";
import { screenshot } from "../../../.ci/browser.js";
import { addPlayers, ask, create, notices, start, startServer, until, visit } from "./players.js";

test("a double click is one action", async (t) => {
  const server = await startServer(t, "-lag", "60ms");
  const ada = await visit(t, server.url, "Ada");
  await create(ada);
  await addPlayers(ada, ["One", "Two"]);
  const bo = await visit(t, server.url, "Bo");
  await bo.dblclick("#rooms button:text('Join')");
  await bo.dblclick("#ready");
  await ada.waitForSelector("#members li:has-text('Bo') .ready");

  // The second click comes when the next player's row has moved under the pointer.
  await ada.click("#members li:has-text('One') button");
  await until(ada, (room) => room.members.length === 3);
  await ada.mouse.down({ clickCount: 2 });
  await ada.mouse.up({ clickCount: 2 });
  await ada.click("#ready");
  await ada.dblclick("#start");
  await until(ada, (room) => room.me && room.tick > 10);
  assert.deepEqual(await ask(ada, (room) => room.members.map(({ name }) => name)), ["Ada", "Two", "Bo"]);
  assert.deepEqual([await notices(ada), await notices(bo)], ["", ""]);
});

test("an invitation leads to its room, from another room or pasted, and a dead one says so", async (t) => {
  const server = await startServer(t);
  const ada = await visit(t, server.url, "Ada");
  const link = await create(ada);
  const bo = await visit(t, server.url, "Bo");
  const ownLink = await create(bo);

  await bo.goto(link);
  await bo.click("#decline:text('Stay')");
  assert.equal(await bo.inputValue("#invite-link"), ownLink);
  await bo.goto(link);
  await bo.waitForSelector("#room");
  await screenshot(bo, "zp2-invited-elsewhere");
  await bo.click("#accept:text('Leave and join')");
  await ada.waitForSelector("#members li:has-text('Bo')");

  await bo.click("#leave");
  await bo.fill("#code", ` Play with me: ${link}&from=chat `);
  await bo.press("#code", "Enter");
  await bo.waitForSelector("#members li:has-text('Ada')");

  await bo.goto(ownLink);
  await bo.getByText("This invitation has expired").waitFor();
  assert.equal(await bo.isVisible("#accept"), false);
  assert.equal(await bo.inputValue("#invite-link"), link);
  assert.equal(bo.url(), `${server.url}/`);
});

test("a long name is not cut silently, Enter plays, and Private is kept by a quick match", async (t) => {
  const server = await startServer(t);
  const ada = await visit(t, server.url, "");
  await ada.keyboard.insertText("A".repeat(40));
  await ada.getByText("A name can have 32 characters").waitFor();
  const typed = await ada.inputValue("#name");
  await ada.keyboard.press("Enter");
  await ada.waitForSelector("#room");
  assert.equal(await ada.textContent("#members .name"), typed);

  await ada.click("#leave");
  await ada.check("#private");
  await ada.click("#quick");
  await ada.waitForSelector("#room-facts:text('Private')");
});

test("a spectator takes a seat that comes free, and the kicked player stays out", async (t) => {
  const server = await startServer(t, "-max-players", "2");
  const ada = await visit(t, server.url, "Ada");
  const link = await create(ada);
  const bo = await visit(t, link, "Bo");
  await bo.click("#accept");
  await start(ada, bo);
  const cy = await visit(t, link, "Cy");
  await cy.click("#accept");
  await cy.getByText("You are watching, because").waitFor();

  await ada.click("#end");
  await cy.getByText("Every seat is taken").waitFor();
  assert.equal(await cy.isDisabled("#take-seat"), true);
  await ada.click("#members li:has-text('Bo') button");
  await bo.getByRole("button", { name: "OK" }).click();
  await bo.reload();
  await bo.click("#rooms button:text('Join')");
  await bo.getByText("The host removed you").waitFor();

  await cy.click("#take-seat");
  await start(ada, cy);
  await until(cy, (room) => room.me);
});

test("the roster lists eleven players, and everyone is told of a new host", async (t) => {
  const server = await startServer(t, "-max-players", "11");
  const ada = await visit(t, server.url, "Ada");
  const bo = await visit(t, await create(ada), "Bo");
  await bo.click("#accept");
  await bo.click("#ready");
  await addPlayers(
    bo,
    [..."123456789"].map((digit) => `Guest ${digit}`),
  );
  await ada.click("#ready");
  await ada.click("#start");
  await ada.locator("#roster li", { hasText: "Guest 9" }).getByRole("button").click({ trial: true });
  assert.equal(await ada.locator("#roster li").count(), 11);

  await ada.click("#quit");
  await bo.getByText("You are now the host").waitFor();
  await bo.waitForSelector("#roster :text('host, you')");
  await screenshot(bo, "zp2-roster");
});

test("a draining server warns its players, and Reconnect waits until it is back", async (t) => {
  const server = await startServer(t, "-drain", "1m");
  const ada = await visit(t, server.url, "Ada");
  await create(ada);
  await start(ada);
  process.kill(server.pid, "SIGTERM");
  await ada.getByText("The server is about to shut down").waitFor();
  await screenshot(ada, "zp2-draining");
  await server.stop();

  await ada.getByText("The server has shut down").waitFor();
  const probed = ada.waitForEvent("requestfailed");
  await ada.getByRole("button", { name: "Reconnect" }).click();
  await probed;
  assert.match(await notices(ada), /^Waiting for the server/);
  const reloaded = ada.waitForEvent("load");
  await startServer(t, "-addr", `127.0.0.1:${server.port}`);
  await reloaded;
  await create(ada);
  assert.equal(await notices(ada), "");
});
