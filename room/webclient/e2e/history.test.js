// Back and Forward, with the browser's back/forward cache on.

import assert from "node:assert/strict";
import { test } from "node:test";
import { heard, openRoom, travel, until, visitLobby } from "./pages.js";

const hostDropped = () => window.client.room.members[0].connected === false;
const allConnected = () => window.client.room.members.filter(({ connected }) => connected).length === 2;
const cameBack = (times) => window.heard?.filter((word) => word === "connected").length === times;

test("Back is a drop, and Forward within the window resumes the seat", async (t) => {
  const { host, guest } = await openRoom(t, "patient");
  for (const times of [1, 2]) {
    await travel(host, -1);
    await until(guest, hostDropped);
    await travel(host, 1);
    await until(host, cameBack, times);
    await until(guest, allConnected);
  }
  const trip = ["reconnecting", "restored", "connected"];
  assert.deepEqual(await heard(host), [...trip, ...trip]);
  await host.evaluate(() => window.client.room.ready(true));
  assert.equal(await host.evaluate(() => window.client.room.isHost), true);
});

test("a host who stays away is replaced, and is told so on coming back", async (t) => {
  const { host, guest } = await openRoom(t, "brief");
  await travel(host, -1);
  await until(guest, () => window.client.room.isHost);
  await travel(host, 1);
  await until(host, cameBack, 1);
  assert.deepEqual(await heard(host), ["reconnecting", "restored", "left resume_expired", "connected"]);
});

test("the seat follows the player back and forth between two game pages", async (t) => {
  const { url, host, guest, id } = await openRoom(t, "patient");
  await visitLobby(host, `${url}/lobby/b`);
  for (const [steps, path, times] of [
    [-1, "/lobby/a", 1],
    [1, "/lobby/b", 1],
    [-1, "/lobby/a", 2],
  ]) {
    await travel(host, steps);
    await until(host, (path) => location.pathname === path, path);
    await until(host, cameBack, times);
    assert.deepEqual((await heard(host)).slice(-3), ["reconnecting", "restored", "connected"]);
    assert.deepEqual(await host.evaluate(() => [window.client.room.id, window.client.room.isHost]), [
      id,
      true,
    ]);
    await until(guest, allConnected);
  }
});

test("a page does not come back into the room that a later page moved to", async (t) => {
  const { url, host } = await openRoom(t, "patient");
  await visitLobby(host, `${url}/lobby/b`);
  await host.evaluate(async () => void (await window.client.create()));
  await travel(host, -1);
  await until(host, cameBack, 1);
  assert.equal(await host.evaluate(() => window.client.room), null);
});

test("a page that closes its client as it is hidden gives up the seat at once", async (t) => {
  const { host, guest } = await openRoom(t, "patient");
  await host.evaluate(() => addEventListener("pagehide", () => window.client.close()));
  await travel(host, -1);
  await until(guest, () => window.client.room.isHost);
});

test("two clients of one page are two players, before a reload and after it", async (t) => {
  const { host } = await openRoom(t, "patient");
  const connectAgain = async () => {
    const { connect } = await import("/gridtick/index.js");
    const second = await connect("/ws");
    const room = second.room ?? (await second.create());
    return [window.client.room.playerId, room.playerId];
  };
  const players = await host.evaluate(connectAgain);
  assert.notEqual(players[0], players[1]);
  await host.reload();
  await until(host, () => window.client);
  assert.deepEqual(await host.evaluate(connectAgain), players);
});
