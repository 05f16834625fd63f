import assert from "node:assert/strict";
import { test } from "node:test";
import { fakeLobby, HOME, OWNER } from "./fake-lobby.js";

test("a cut link resumes into the same room object with the newest token", async (t) => {
  const lobby = fakeLobby(t);
  const { client, room, log } = await lobby.play();
  for (const token of ["token1", "token2"]) {
    lobby.last.drop();
    await lobby.clock.advance(0);
    await assert.rejects(room.chat("lost"), { code: "connection_lost" });
    await lobby.clock.advance(250);
    assert.deepEqual(lobby.last.sent, [{ type: "resume", id: 1, data: { token } }, { type: "ping" }]);
    assert.equal(lobby.last.url, HOME);
  }
  assert.equal(client.room, room);
  assert.deepEqual(log, [
    "reconnecting connection_lost",
    "connected",
    "reconnecting connection_lost",
    "connected",
  ]);
});

for (const [phase, noticedAfter] of [
  ["playing", 5000],
  ["waiting", 20000],
]) {
  test(`a link that goes silent while ${phase} is noticed after ${noticedAfter} ms and resumed`, async (t) => {
    const lobby = fakeLobby(t);
    const { log } = await lobby.play(phase);
    await lobby.clock.advance(60000);
    lobby.last.silent = true;
    await lobby.clock.advance(noticedAfter - 1);
    assert.deepEqual(log, []);
    await lobby.clock.advance(251);
    assert.deepEqual(log, ["reconnecting timeout", "connected"]);
  });
}

test("a hidden tab's late timers do not look like a dead link", async (t) => {
  const lobby = fakeLobby(t);
  const { log } = await lobby.play();
  lobby.clock.throttleMs = 60000;
  await lobby.clock.advance(600000);
  assert.deepEqual(log, []);
});

test("retries back off, and the seat is given up only with the connection, since only the server knows its fate", async (t) => {
  const lobby = fakeLobby(t);
  t.mock.method(Math, "random", () => 1);
  const { log } = await lobby.play();
  lobby.down.add(HOME);
  lobby.last.drop();
  await lobby.clock.advance(19999);
  const gaps = lobby.sockets.slice(1, 7).map((socket, i) => socket.openedAt - lobby.sockets[i].openedAt);
  assert.deepEqual(gaps, [250, 500, 1000, 2000, 3000, 3000]);
  assert.deepEqual(log, ["reconnecting connection_lost"]);
  await lobby.clock.advance(40001);
  assert.deepEqual(log, ["reconnecting connection_lost"]);
  await lobby.clock.advance(3000);
  assert.deepEqual(log.slice(1), ["left connection_lost", "closed connection_lost"]);
  assert.equal(lobby.clock.pending(), 0);
});

for (const reason of ["replaced", "kicked", "unauthorized", "shutdown", "rate_limited", "bad_message"]) {
  test(`there is no resume after ${reason}`, async (t) => {
    const lobby = fakeLobby(t);
    const { log } = await lobby.play();
    lobby.last.drop(reason);
    await lobby.clock.advance(60000);
    assert.deepEqual(log, [`left ${reason}`, `closed ${reason}`]);
    assert.deepEqual([lobby.sockets.length, lobby.stored.size], [1, 0]);
  });
}

test("a refused resume ends the room with the reason and leaves the client in the lobby", async (t) => {
  const lobby = fakeLobby(t);
  const { client, log } = await lobby.play();
  lobby.answers.resume = lobby.refuse("bad_token");
  lobby.last.drop();
  await lobby.clock.advance(250);
  assert.deepEqual(log, ["reconnecting connection_lost", "left bad_token", "connected"]);
  assert.equal(client.room, null);
});

test("a room that holds no seats is left as soon as the link is lost", async (t) => {
  const lobby = fakeLobby(t);
  const { log } = await lobby.play();
  lobby.last.say("seat", { token: "", resumeSeconds: 0 });
  lobby.last.drop();
  await lobby.clock.advance(250);
  assert.deepEqual(log, ["reconnecting connection_lost", "left connection_lost", "connected"]);
  assert.deepEqual(lobby.last.sent, []);
});

test("a link cut again during the resume is retried", async (t) => {
  const lobby = fakeLobby(t);
  const { log } = await lobby.play();
  lobby.answers.resume = (socket) => {
    lobby.answers.resume = lobby.seat;
    socket.drop();
  };
  lobby.last.drop();
  await lobby.clock.advance(750);
  assert.deepEqual(log, ["reconnecting connection_lost", "connected"]);
  assert.equal(lobby.sockets.length, 3);
});

test("leaving while the link is down takes effect at once, and frees the seat on the server later", async (t) => {
  const lobby = fakeLobby(t);
  const { client, room, log } = await lobby.play();
  lobby.last.drop();
  await lobby.clock.advance(0);
  await room.leave();
  assert.deepEqual([room.phase, lobby.stored.size], ["left", 0]);
  await lobby.clock.advance(250);
  assert.deepEqual(lobby.last.requests(), [["resume", { token: "token1" }], ["leave_room"]]);
  assert.deepEqual(log, ["reconnecting connection_lost", "left left", "connected"]);
  assert.equal(client.room, null);
});

test("closing while reconnecting opens no further socket", async (t) => {
  const lobby = fakeLobby(t);
  const { client } = await lobby.play();
  lobby.mute = true;
  lobby.last.drop();
  await lobby.clock.advance(250);
  client.close();
  await lobby.clock.advance(60000);
  assert.deepEqual([lobby.sockets.length, lobby.last.closedWith, lobby.clock.pending()], [2, "left", 0]);
});

test("a reloaded page gets its room back from the same request", async (t) => {
  const lobby = fakeLobby(t);
  await lobby.play();
  const client = await lobby.connect();
  assert.equal(client.room.id, "ROOM0001");
  assert.equal(await client.join(" room0001 "), client.room);
  assert.deepEqual(lobby.last.requests(), [["resume", { token: "token1" }]]);
});

test("a reloaded page that asks for another room leaves the old one first", async (t) => {
  const lobby = fakeLobby(t);
  await lobby.play();
  await (await lobby.connect()).quickMatch({ kind: "race" });
  assert.deepEqual(lobby.last.requests().slice(1), [["leave_room"], ["quick_match", { kind: "race" }]]);
});

test("a stale, damaged or blocked store does not keep a page out of the lobby", async (t) => {
  const lobby = fakeLobby(t);
  await lobby.play();
  const [key] = lobby.stored.keys();
  lobby.answers.resume = lobby.refuse("room_not_found");
  assert.equal((await lobby.connect()).room, null);
  assert.equal(lobby.stored.size, 0);
  lobby.stored.set(key, "{");
  assert.equal((await lobby.connect()).room, null);
  const blocked = () => assert.fail("storage is blocked");
  const client = await lobby.connect({
    storage: { getItem: blocked, setItem: blocked, removeItem: blocked },
  });
  assert.equal((await client.create()).id, "ROOM0001");
});

test("a redirect is followed unseen, and later resumes go to the owner", async (t) => {
  const lobby = fakeLobby(t);
  lobby.answers.quick_match = lobby.redirect(OWNER);
  const { room, log } = await lobby.play();
  assert.deepEqual([room.id, lobby.sockets[0].closedWith], ["ROOM0001", "closed"]);
  lobby.last.drop();
  await lobby.clock.advance(250);
  assert.deepEqual(
    lobby.sockets.slice(1).map((socket) => [socket.url, socket.protocols[1], socket.requests()]),
    ["ticket", "token1"].map((token) => [OWNER, `gridtick.seat.${token}`, [["resume", { token }]]]),
  );
  assert.deepEqual(log, ["reconnecting connection_lost", "connected"]);
});

test("when the owner is gone, the original node gives the reason", async (t) => {
  const lobby = fakeLobby(t);
  lobby.answers.quick_match = lobby.redirect(OWNER);
  const { log } = await lobby.play();
  lobby.down.add(OWNER);
  lobby.answers.resume = (socket, request) => {
    lobby.answers.resume = lobby.refuse("node_lost");
    lobby.redirect(OWNER)(socket, request); // the directory has not noticed yet
  };
  lobby.last.drop();
  await lobby.clock.advance(750);
  assert.deepEqual(log, ["reconnecting connection_lost", "left node_lost", "connected"]);
  assert.deepEqual(
    lobby.sockets.filter((socket) => !socket.closedWith),
    [lobby.last],
  );
});

test("a redirect to nowhere or in a circle fails the request alone", async (t) => {
  const lobby = fakeLobby(t);
  const client = await lobby.connect();
  lobby.answers.quick_match = lobby.answers.resume = lobby.redirect(OWNER);
  lobby.down.add(OWNER);
  await assert.rejects(client.quickMatch(), { code: "unreachable" });
  lobby.down.clear();
  await assert.rejects(client.quickMatch(), { code: "too_many_redirects" });
  assert.equal((await client.create()).id, "ROOM0001");
});

test("two clients of one Node process are two players, although Node has a sessionStorage", async (t) => {
  if (globalThis.document) return; // a page has its own test
  const lobby = fakeLobby(t);
  if (!globalThis.sessionStorage) {
    globalThis.sessionStorage = lobby.storage;
    t.after(() => delete globalThis.sessionStorage);
  }
  const first = await lobby.connect({ storage: undefined });
  await first.quickMatch();
  const second = await lobby.connect({ storage: undefined });
  assert.deepEqual([second.room, lobby.last.requests()], [null, []]);
});
