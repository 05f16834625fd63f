import assert from "node:assert/strict";
import { test } from "node:test";
import { connectAsGuest } from "../src/connection/guest.js";
import { GridtickError } from "../src/errors.js";

/** A server whose tokens are its key and a number. `join` resolves to the token that got in. */
function fakeServer(t) {
  const stored = new Map();
  const storage = {
    getItem: (key) => stored.get(key) ?? null,
    setItem: (key, text) => stored.set(key, text),
  };
  const server = { key: "a", issued: 0, asked: [], status: 200, refusal: "", stored };
  t.mock.method(globalThis, "fetch", async (url, { body }) => {
    server.asked.push(url);
    if (server.status === 0) throw new TypeError("fetch failed");
    if (server.status !== 200) return new Response("no", { status: server.status });
    const known = body.getAll("token").find((token) => token.startsWith(server.key));
    return Response.json({ token: known ?? `${server.key}${++server.issued}` });
  });
  const admit = async (token) => {
    if (server.refusal) throw new GridtickError(server.refusal);
    if (!token.startsWith(server.key)) throw new GridtickError("unauthorized");
    return token;
  };
  server.join = (options) =>
    connectAsGuest("wss://host.test/game/ws", { guest: true, storage, ...options }, admit);
  return server;
}

test("a guest asks once, beside the lobby, and is the same from then on", async (t) => {
  const server = fakeServer(t);
  assert.deepEqual([await server.join(), await server.join()], ["a1", "a1"]);
  await server.join({ guest: "/tokens" });
  assert.deepEqual(server.asked, ["https://host.test/game/guest", "https://host.test/tokens"]);
});

test("two tabs that open at once are one guest", async (t) => {
  const server = fakeServer(t);
  const [first, second] = await Promise.all([server.join(), server.join()]);
  assert.equal(first, second);
  assert.equal(await server.join(), first);
});

test("a changed key gives a new guest, and the old key gives the old one back", async (t) => {
  const server = fakeServer(t);
  await server.join();
  server.key = "b";
  assert.equal(await server.join(), "b2");
  server.key = "a";
  assert.equal(await server.join(), "a1");
});

test("no failure costs a guest its token", async (t) => {
  const server = fakeServer(t);
  await server.join();
  for (const [refusal, status, code] of [
    ["timeout", 200, "timeout"],
    ["unauthorized", 200, "unauthorized"],
    ["unauthorized", 0, "unreachable"],
    ["unauthorized", 502, "unreachable"],
    ["unauthorized", 429, "too_many_guests"],
  ]) {
    Object.assign(server, { refusal, status });
    await assert.rejects(server.join(), { code });
    assert.deepEqual([...server.stored.values()], ["a1"]);
  }
});

test("outside a page each client is a guest of its own", async (t) => {
  const server = fakeServer(t);
  assert.notEqual(await server.join({ storage: undefined }), await server.join({ storage: undefined }));
});

test("where storage is blocked, a page stays one guest", async (t) => {
  const server = fakeServer(t);
  const blocked = () => assert.fail("storage is blocked");
  globalThis.document = {};
  Object.defineProperty(globalThis, "localStorage", { get: blocked, configurable: true });
  t.after(() => delete globalThis.document);
  assert.equal(await server.join({ storage: undefined }), await server.join({ storage: undefined }));
});
