// Losing a seat and taking one, against the real server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { heard, openLobby, openRoom, travel, until, visitLobby } from "./pages.js";

const kickGuest = () => window.client.room.kick(window.client.room.members[1].id);
const tryToJoin = (id) =>
  window.client.join(id).then(
    () => "joined",
    (error) => error.code,
  );

test("the game's own reason is final, and reaches the page", async (t) => {
  const { host, id } = await openRoom(t, "patient");
  await host.evaluate((id) => void fetch(`/ban-host/${id}`, { method: "POST" }), id);
  await until(host, () => window.client.connection === "closed");
  assert.deepEqual(await heard(host), ["left cheating", "closed"]);
});

test("a kicked browser stays out, in a new tab too, and another browser gets in", async (t) => {
  const { url, host, guest, id } = await openRoom(t, "patient");
  await host.evaluate(kickGuest);
  await until(guest, () => !window.client.room);
  assert.equal(await guest.evaluate(tryToJoin, id), "kicked");

  const newTab = await guest.context().newPage();
  await visitLobby(newTab, `${url}/lobby/a`);
  assert.equal(await newTab.evaluate(tryToJoin, id), "kicked");
  assert.equal(await (await openLobby(t, url)).evaluate(tryToJoin, id), "joined");
});

test("a page that loads after its seat was lost learns why", async (t) => {
  const { url, host, guest } = await openRoom(t, "patient");
  await travel(guest, -1);
  await until(host, () => !window.client.room.members[1].connected);
  await host.evaluate(kickGuest);
  await visitLobby(guest, `${url}/lobby/b`);
  assert.deepEqual(await guest.evaluate(() => [window.client.room, window.client.leftReason]), [
    null,
    "kicked",
  ]);
});

test("a spectator finds the room, and takes the seat that comes free", async (t) => {
  const { url, guest, id } = await openRoom(t, "patient");
  const watcher = await openLobby(t, url);
  const find = (query) => window.client.find(query).then(({ rooms }) => rooms.map(({ id }) => id));
  assert.deepEqual(await watcher.evaluate(find, { kind: "patient" }), [id]);
  assert.deepEqual(await watcher.evaluate(find, { freeSeats: 1 }), []);

  await watcher.evaluate(async (id) => void (await window.client.spectate(id)), id);
  const takeSeat = () =>
    window.client.room.takeSeat().then(
      () => (window.client.room.spectator ? "watching" : "playing"),
      (error) => error.code,
    );
  assert.equal(await watcher.evaluate(takeSeat), "room_full");
  await guest.evaluate(() => window.client.room.leave());
  assert.equal(await watcher.evaluate(takeSeat), "playing");
});
