// Each version's clients against the other version's server. Run it with .ci/release-check.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { buildExample, openPage, root, startExample, startProxy } from "../browser.js";

const run = promisify(execFile);
const release = { name: "released", source: process.env.RELEASE_ROOT };
const current = { name: "current", source: root };

const startZP2 = (t, { source }) => startExample(t, "zp2", ["-three", "off"], { source });

/** Opens a page that can import a version's browser library. */
async function openLibrary(t, version) {
  const { url } = await startZP2(t, version);
  // The released library may send an input between a server's close frame and the close event, on any
  // server. Chromium drops the input and logs this line. The current library must not cause it.
  const allow =
    version === release ? [/^console\.error: WebSocket is already in CLOSING or CLOSED state/] : [];
  return openPage(t, `${url}/gridtick/index.js`, { allow });
}

for (const [clients, server] of [
  [release, current],
  [current, release],
]) {
  test(`the ${clients.name} Go bots play on the ${server.name} server`, async (t) => {
    const { port } = await startZP2(t, server);
    const load = await buildExample("zp2/load", clients.source);
    const flags = ["-url", `ws://127.0.0.1:${port}/`, "-rooms", "2", "-players", "3", "-for", "2s", "-json"];
    const report = JSON.parse((await run(load, flags)).stdout);
    assert.deepEqual([report.players, report.in_view, report.corrections, report.errors], [6, 3, 0, 0]);
    assert.ok(report.ack_ms_p50 > 0, "inputs were acknowledged");
  });

  test(`the ${clients.name} browser library plays on the ${server.name} server`, async (t) => {
    const link = await startProxy(t, (await startZP2(t, server)).port);
    const page = await openLibrary(t, clients);
    await page.exposeFunction("cutLink", link.cut);
    assert.deepEqual(await page.evaluate(playAGame, `ws://127.0.0.1:${link.port}/`), {
      listedHost: "Ann",
      refusal: "not_ready",
      chat: ["Bob: hello"],
      corrections: 0,
      keptEntity: true,
      leftFor: "kicked",
    });
  });
}

test("released clients play uncorrected at a third of the snapshots", async (t) => {
  const { port } = await startExample(t, "zp2", ["-three", "off", "-send-rate", "10"], current);
  const url = `ws://127.0.0.1:${port}/`;
  const load = await buildExample("zp2/load", release.source);
  const flags = ["-url", url, "-rooms", "2", "-players", "3", "-for", "2s", "-json"];
  const report = JSON.parse((await run(load, flags)).stdout);
  assert.deepEqual([report.players, report.in_view, report.corrections, report.errors], [6, 3, 0, 0]);

  const link = await startProxy(t, port);
  const page = await openLibrary(t, release);
  await page.exposeFunction("cutLink", link.cut);
  const played = await page.evaluate(playAGame, `ws://127.0.0.1:${link.port}/`);
  assert.deepEqual([played.corrections, played.keptEntity], [0, true]);
});

/** Starts the current server on a folder. `restart` stops it with a signal, and starts it on the same port. */
async function startWithState(t) {
  const state = mkdtempSync(join(tmpdir(), "zp2-"));
  const start = (addr) => startExample(t, "zp2", ["-three", "off", "-state", state, "-addr", addr], current);
  let server = await start("127.0.0.1:0");
  t.after(() => rmSync(state, { recursive: true, force: true, maxRetries: 5 }));
  const { port } = server;
  async function restart(signal) {
    if (signal === "SIGKILL") await sleep(2500); // so that the checkpoint has the walk
    await server.stop(signal);
    server = await start(`127.0.0.1:${port}`);
  }
  return { url: `ws://127.0.0.1:${port}/`, restart };
}

for (const signal of ["SIGTERM", "SIGKILL"]) {
  test(`the released browser library plays on after ${signal} and a restart`, async (t) => {
    const { url, restart } = await startWithState(t);
    const page = await openLibrary(t, release);
    await page.exposeFunction("cutLink", () => restart(signal));
    const played = await page.evaluate(playAGame, url);
    assert.deepEqual(played.chat, ["Bob: hello"]);
    assert.deepEqual([played.corrections, played.keptEntity, played.leftFor], [0, true, "kicked"]);
  });
}

test("the released Go bots play on after a restart", async (t) => {
  const { url, restart } = await startWithState(t);
  const load = await buildExample("zp2/load", release.source);
  const playing = run(load, [
    "-url",
    url,
    "-rooms",
    "2",
    "-players",
    "3",
    "-warm-up",
    "5s",
    "-for",
    "2s",
    "-json",
  ]);
  await new Promise((resolve) => {
    playing.child.stderr.on("data", (text) => text.includes("READY") && resolve());
    playing.child.on("close", resolve);
  });
  await restart("SIGTERM");
  const report = JSON.parse((await playing).stdout);
  assert.deepEqual([report.players, report.in_view, report.errors], [6, 3, 0]);
  assert.ok(report.ack_ms_p50 > 0, "inputs were acknowledged");
});

/** Runs in the page: two players meet, walk, lose their links, walk on, and part. */
async function playAGame(url) {
  const { connect, move } = await import("/gridtick/index.js");
  const once = (emitter, name) => new Promise((resolve) => emitter.on(name, resolve));
  async function until(condition) {
    const deadline = performance.now() + 60_000;
    while (!condition()) {
      if (performance.now() > deadline) throw new Error(`still waiting for ${condition}`);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  }

  const ann = await connect(url, { storage: null });
  const bob = await connect(url, { storage: null });
  const room = await ann.create({ name: "Ann" });
  const [listed] = await bob.list();
  const guest = await bob.join(listed.roomId, { name: "Bob" });
  const chat = [];
  room.on("chat", ({ name, text }) => chat.push(`${name}: ${text}`));
  await guest.chat("hello");
  const refusal = await room.start().catch((error) => error.code);

  let dx = 0;
  room.predict({
    input: () => ({ dx, dy: dx }),
    step(c, player, input) {
      [player.x, player.y] = move(c.world, c.constants, player.x, player.y, input.dx, input.dy, c.dt);
      player.angle = Math.atan2(input.aimX - player.x, input.aimY - player.y);
    },
  });
  setInterval(() => {
    room.update();
    guest.update();
  }, 10);
  async function walk(direction) {
    const from = room.me.state.x;
    dx = direction;
    await until(() => Math.abs(room.me.state.x - from) > 0.5);
    dx = 0;
    const stopped = room.tick;
    await until(() => room.tick > stopped + 15 && guest.entity(room.me.id)?.state.x === room.me.state.x);
  }

  await Promise.all([room.ready(true), guest.ready(true)]);
  await room.start();
  await until(() => room.me && guest.me);
  await walk(1);

  const before = room.me;
  let corrections = room.stats.corrections;
  await globalThis.cutLink();
  await until(() => room.me && room.me !== before && guest.playing);
  await walk(-1);
  corrections += room.stats.corrections;

  const left = once(guest, "left");
  await room.kick(guest.playerId);
  const keptEntity = room.me.id === before.id;
  return { listedHost: listed.hostName, refusal, chat, corrections, keptEntity, leftFor: await left };
}

test("every module that the release served is still served, with its public exports", async (t) => {
  const modules = readdirSync(join(release.source, "room/webclient/src"));
  const exportsOf = async (version) => {
    const page = await openLibrary(t, version);
    return page.evaluate(async (names) => {
      await Promise.all(names.map((name) => import(`/gridtick/${name}`)));
      const library = await import("/gridtick/index.js");
      const members = ([name, value]) => [
        name,
        ...Object.getOwnPropertyNames(value.prototype ?? {}).map((member) => `${name}.${member}`),
      ];
      return Object.entries(library).flatMap(members);
    }, modules);
  };
  const promised = await exportsOf(release);
  const kept = await exportsOf(current);
  assert.ok(promised.includes("Room.chat"));
  assert.deepEqual(
    promised.filter((name) => !kept.includes(name)),
    [],
  );
});

test("the examples still take every flag that they took in the release", async () => {
  const flagsOf = async (name, { source }) => {
    const help = await run(await buildExample(name, source), ["-h"]).catch((failure) => failure);
    return `${help.stdout}${help.stderr}`.match(/^ {2}-[\w-]+/gm);
  };
  for (const name of ["zp2", "zp2/load", "horde", "squares", "relay", "mmo"]) {
    const promised = await flagsOf(name, release);
    const kept = await flagsOf(name, current);
    assert.deepEqual(
      promised.filter((flag) => !kept.includes(flag)),
      [],
      name,
    );
  }
});
