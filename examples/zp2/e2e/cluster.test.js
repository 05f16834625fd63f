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

async function isBackInTheLobby(page, reason) {
  await page.waitForFunction(() => !globalThis.client.room && globalThis.client.connection === "connected");
  assert.equal(await page.evaluate(() => globalThis.reason), reason);
  await create(page);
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

test("when the room's node is killed, a page is told why and goes on at its first node", async (t) => {
  const { nodes, bo } = await playAcrossNodes(t);
  process.kill(nodes[0].pid, "SIGKILL");
  await bo.waitForSelector("text=has gone down");
  await isBackInTheLobby(bo, "node_lost");
});

test("when the room's node is stopped, a page goes back to its first node", async (t) => {
  const { nodes, ports, bo } = await playAcrossNodes(t);
  process.kill(nodes[0].pid, "SIGINT");
  await bo.waitForFunction((port) => globalThis.ports.slice(2).includes(port), ports[1]);
  await isBackInTheLobby(bo, "shutdown");
});
