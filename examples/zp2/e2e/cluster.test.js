import assert from "node:assert/strict";
import { test } from "node:test";
import { startExample } from "../../../.ci/browser.js";
import { ask, create, sees, start, until, visit, walk } from "./players.js";

async function startCluster(t) {
  const cluster = await startExample(t, "zp2/cluster", [
    "--",
    "-three",
    "off",
    "-map",
    "examples/zp2/e2e/maps/yard.json",
  ]);
  const deadline = Date.now() + 60_000;
  while (!cluster.output().includes("Open any node")) {
    assert.ok(Date.now() < deadline, cluster.output());
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  const lines = cluster.output().matchAll(/Node \d: (\S+) \(process (\d+)\)/g);
  return [...lines].map(([, url, pid]) => ({ url, pid: Number(pid) }));
}

/** Notes the port of each socket that the page opens. */
function init() {
  globalThis.ports = [];
  globalThis.WebSocket = class extends WebSocket {
    constructor(url, protocols) {
      super(url, protocols);
      globalThis.ports.push(new URL(url).port);
    }
  };
}

/** Ada hosts on the first node, and Bo comes through the second. */
async function playAcrossNodes(t) {
  const nodes = await startCluster(t);
  const ada = await visit(t, nodes[0].url, "Ada");
  const { search } = new URL(await create(ada));
  const asked = async (query) => (await fetch(new URL(`/invite${query}`, nodes[1].url))).status;
  assert.deepEqual([await asked(search), await asked("?room=AAAAAAAA")], [200, 410]);
  const bo = await visit(t, nodes[1].url, "Bo", { init });
  await bo.click("#rooms button:text('Join')");
  await start(ada, bo);
  const ports = nodes.map((node) => new URL(node.url).port);
  assert.deepEqual(await bo.evaluate(() => globalThis.ports), [ports[1], ports[0]]);
  await bo.evaluate(() => globalThis.client.room.on("left", (reason) => (globalThis.reason = reason)));
  return { nodes, ports, ada, bo };
}

test("a page is sent on to its room's node, plays there, and resumes there after a reload", async (t) => {
  const { ports, ada, bo } = await playAcrossNodes(t);
  await walk(bo, "Bo", "d", { x: 7.6 });
  const id = await ask(bo, (room) => room.playerId);
  await bo.reload();
  await until(bo, (room, id) => room.playerId === id && room.entities().length === 2, id);
  assert.deepEqual(await bo.evaluate(() => globalThis.ports), [ports[0]]);
  await walk(ada, "Ada", "a", { x: 1.4 });
  await sees(bo, "Ada", { x: 1.4 });
});

for (const signal of ["SIGKILL", "SIGINT"]) {
  test(`when the room's node gets ${signal}, a page plays on in its seat on another node`, async (t) => {
    const { nodes, ports, bo } = await playAcrossNodes(t);
    const seat = (room) => [room.id, room.playerId, room.me.id];
    // A crash goes back up to 2 s, so the game must be older than that.
    await until(bo, (room) => room.tick > 3 * room.tickRate);
    const before = await ask(bo, seat);

    process.kill(nodes[0].pid, signal);
    await bo.waitForFunction((port) => globalThis.ports.slice(2).includes(port), ports[1]);
    await until(bo, (room) => room.playing && room.me);
    await walk(bo, "Bo", "d", { x: 7.6 });

    assert.deepEqual(await ask(bo, seat), before);
    assert.equal(await bo.evaluate(() => globalThis.reason), undefined);
  });
}
