import assert from "node:assert/strict";
import { test } from "node:test";
import { socketUrl } from "../src/connection/dial.js";
import { ANN, BOB, fakeLobby, HOME } from "./fake-lobby.js";

test("relative and http URLs become WebSocket URLs", () => {
  assert.equal(socketUrl("/ws", "https://game.test/play?room=1#x"), "wss://game.test/ws");
  assert.equal(socketUrl("ws#x", "http://game.test:81/a/b"), "ws://game.test:81/a/ws");
  assert.equal(socketUrl("wss://other.test/", "http://game.test/"), "wss://other.test/");
});

test("the auth token travels as a subprotocol, and is asked for again on reconnecting", async (t) => {
  const lobby = fakeLobby(t);
  const tokens = ["é?>>>", "fresh"];
  const client = await lobby.connect({ token: async () => tokens.shift() });
  lobby.last.drop();
  await lobby.clock.advance(300);
  const offered = (token) => [
    HOME,
    ["gridtick.v1", `gridtick.token.${Buffer.from(token).toString("base64url")}`],
  ];
  assert.deepEqual(
    lobby.sockets.map(({ url, protocols }) => [url, protocols]),
    [offered("é?>>>"), offered("fresh")],
  );
  assert.deepEqual(client.kinds, [{ name: "duel", maxPlayers: 2, choices: {} }]);
});

test("connect rejects with the reason, and leaves no timer", async (t) => {
  const lobby = fakeLobby(t);
  lobby.mute = true;
  const silent = assert.rejects(lobby.connect(), { code: "unreachable" });
  await lobby.clock.advance(15000);
  await silent;
  lobby.closeWith = "unauthorized";
  await assert.rejects(lobby.connect(), { code: "unauthorized" });
  lobby.down.add(HOME);
  await assert.rejects(lobby.connect(), { code: "unreachable" });
  assert.equal(lobby.clock.pending(), 0);
});

test("each call sends its request", async (t) => {
  const lobby = fakeLobby(t);
  const client = await lobby.connect();
  const room = await client.create({ name: "Ann", kind: "duel", private: true, properties: { map: "a" } });
  await Promise.all([room.ready(), room.ready(true), room.setProperties({ map: "b" }), room.start()]);
  await Promise.all([room.chat("hi"), room.kick("p2"), room.leave()]);
  await (await client.spectate("ROOM0001")).leave();
  await client.join("ROOM0001", { name: "Ann" });
  assert.deepEqual(lobby.last.requests(), [
    ["create_room", { playerName: "Ann", kind: "duel", private: true, properties: { map: "a" } }],
    ["ready", {}],
    ["ready", { ready: true }],
    ["set_properties", { properties: { map: "b" } }],
    ["start_game"],
    ["chat", { text: "hi" }],
    ["kick", { playerId: "p2" }],
    ["leave_room"],
    ["join_room", { roomId: "ROOM0001", spectator: true }],
    ["leave_room"],
    ["join_room", { roomId: "ROOM0001", playerName: "Ann" }],
  ]);
  await assert.rejects(room.chat("meant for the old room"), { code: "not_in_room" });
});

test("a refusal has the server's code and message, and the client stays usable", async (t) => {
  const lobby = fakeLobby(t);
  lobby.answers.join_room = lobby.refuse("room_full");
  const client = await lobby.connect();
  await assert.rejects(client.join("X"), {
    name: "GridtickError",
    code: "room_full",
    message: "refused: room_full",
  });
  const entering = client.create();
  await assert.rejects(client.create(), { code: "already_in_room" });
  assert.equal((await entering).isHost, true);
});

test("members are followed one by one, and across a gap in the link", async (t) => {
  const lobby = fakeLobby(t);
  const { room, log } = await lobby.play("waiting");
  room.on("memberJoined", ({ name }) => log.push(`+${name}`));
  room.on("memberLeft", ({ name }, reason) => log.push(`-${name} ${reason}`));
  lobby.last.say("member", BOB);
  lobby.last.say("member", { ...ANN, ready: true });
  await lobby.clock.advance(0);
  assert.deepEqual(room.members, [{ ...ANN, ready: true }, BOB]);
  lobby.last.say("member_left", { id: "p2", reason: "kicked" });
  lobby.last.drop();
  lobby.state.players = [ANN, { ...BOB, id: "p3", name: "Cy" }];
  await lobby.clock.advance(300);
  assert.deepEqual(log, ["+Bob", "-Bob kicked", "reconnecting connection_lost", "+Cy", "connected"]);
});

test("a game ends once, also if it ended while the link was down", async (t) => {
  const lobby = fakeLobby(t);
  const { room } = await lobby.play();
  const results = [];
  room.on("end", (result) => results.push(result));
  lobby.last.say("game_ended", { result: { score: 3 }, number: 1 });
  lobby.last.say("room_state", { ...lobby.state, phase: "waiting" });
  lobby.last.say("room_state", lobby.state);
  lobby.last.drop();
  Object.assign(lobby.state, { phase: "waiting", lastEnded: 2 });
  await lobby.clock.advance(300);
  for (const _ of ["a resume", "another"]) lobby.last.say("game_ended", { result: { score: 4 }, number: 2 });
  await lobby.clock.advance(0);
  assert.deepEqual(results, [{ score: 3 }, { score: 4 }]);
  assert.equal(room.phase, "waiting");
});

test("a page that is new to its seat gets the last result and the chat, but no end", async (t) => {
  const lobby = fakeLobby(t);
  lobby.state.lastEnded = 3;
  const { room } = await lobby.play();
  const heard = [];
  room.on("end", (result) => heard.push(result));
  lobby.last.say("chat", { text: "early", number: 1 });
  lobby.last.say("game_ended", { result: "won", number: 3 });
  await lobby.clock.advance(50);
  room.on("chat", ({ text }) => heard.push(text));
  await lobby.clock.advance(0);
  assert.deepEqual([heard, room.result, room.phase], [["early"], "won", "playing"]);
});

test("chat that a resume repeats is heard once", async (t) => {
  const lobby = fakeLobby(t);
  const { room } = await lobby.play();
  const heard = [];
  room.on("chat", ({ text }) => heard.push(text));
  for (const number of [4, 5, 4, 5, 6])
    lobby.last.say("chat", { name: "Bo", text: `line ${number}`, number });
  await lobby.clock.advance(0);
  assert.deepEqual(heard, ["line 4", "line 5", "line 6"]);
});

test("close gives up the seat, fails open requests and leaves no timer", async (t) => {
  const lobby = fakeLobby(t);
  const { client, room, log } = await lobby.play();
  lobby.last.silent = true;
  const chat = room.chat("bye");
  client.close();
  await assert.rejects(chat, { code: "left" });
  await assert.rejects(client.list(), { code: "closed" });
  assert.deepEqual(log, ["left left", "closed left"]);
  assert.deepEqual([lobby.last.closedWith, lobby.stored.size, lobby.clock.pending()], ["left", 0, 0]);
});

for (const garbage of ["", "{", "null", "[]", '{"type":7}']) {
  test(`the text ${JSON.stringify(garbage)} ends the connection with protocol_error`, async (t) => {
    const lobby = fakeLobby(t);
    const { log } = await lobby.play();
    lobby.last.deliver(garbage);
    await lobby.clock.advance(0);
    assert.deepEqual(log, ["left protocol_error", "closed protocol_error"]);
  });
}

test("a message type from a newer server is ignored", async (t) => {
  const lobby = fakeLobby(t);
  const { log } = await lobby.play();
  lobby.last.say("weather", { rain: true });
  await lobby.clock.advance(0);
  assert.deepEqual(log, []);
});
