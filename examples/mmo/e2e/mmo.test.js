import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";
import { openPage, screenshot, startExample, startProxy } from "../../../.ci/browser.js";
import { layoutFaults, phones } from "../../../.ci/phone.js";

const start = (t, ...args) => startExample(t, "mmo", ["-http", "127.0.0.1:0", ...args]);

async function join(t, server, options) {
  const page = await openPage(t, server.url, options);
  await page.getByText("in view").waitFor();
  await page.getByLabel("Show the whole world").check();
  await page.evaluate(async () => {
    window.avatars = (await import("/main.js")).avatars;
  });
  return page;
}

const sees = (page, pids) =>
  page.waitForFunction((want) => [...window.avatars.keys()].sort().join() === want, pids.join());

const seesAt = (page, pid, x, z) =>
  page.waitForFunction(
    ([pid, x, z]) => {
      const drawn = window.avatars.get(pid)?.drawn;
      return drawn && Math.hypot(drawn.x - x, drawn.z - z) < 1;
    },
    [pid, x, z],
  );

async function walkTo(page, x, z) {
  const { width } = await page.locator("canvas").boundingBox();
  await page
    .locator("canvas")
    .click({ position: { x: ((x - 85) / 325) * width, y: ((400 - z) / 325) * width } });
}

async function say(page, text) {
  await page.keyboard.press("Enter");
  await page.keyboard.insertText(text);
  await page.keyboard.press("Enter");
}

/** Reads off the canvas which cells are lit. */
const litCells = (page) =>
  page.locator("canvas").evaluate((canvas) =>
    [...Array(200).keys()].filter((id) => {
      const x = (((id % 10) + 0.9) / 10) * canvas.width;
      const y = (1 - (Math.floor(id / 10) + 0.15) / 20) * canvas.height;
      return canvas.getContext("2d").getImageData(x, y, 1, 1).data[2] > 80;
    }),
  );

test("two browsers and a TCP client walk, chat, appear and vanish in one world", async (t) => {
  const server = await start(t);
  const ann = await join(t, server);
  const bob = await join(t, server);
  await sees(ann, [1, 2]);
  await sees(bob, [1, 2]);

  await walkTo(ann, 166, 148);
  await seesAt(bob, 1, 166, 148);
  assert.deepEqual(await litCells(ann), [31, 32, 33, 41, 42, 43, 51, 52, 53]);

  await bob.keyboard.down("ArrowRight");
  await sees(ann, [1]);
  await sees(bob, [2]);
  await bob.keyboard.up("ArrowRight");
  const markup = "<img src=x onerror=alert(1)> 你好";
  await say(bob, markup);
  await ann.getByText(`Player 2 ${markup}`).waitFor();
  assert.equal(await ann.locator("img").count(), 0);
  await say(ann, "é".repeat(200));
  await bob.getByText(`Player 1 ${"é".repeat(200)}`).waitFor();
  await walkTo(bob, 200, 165);
  await seesAt(ann, 2, 200, 165);
  await sees(bob, [1, 2]);

  const native = connect(Number(server.output().match(/connect to 127\.0\.0\.1:(\d+)/)[1]), "127.0.0.1");
  t.after(() => native.destroy());
  await once(native.resume(), "connect");
  native.write(Buffer.from("0a000000030000000d000032431d00000843" + "04000000020000000a026869", "hex"));
  await seesAt(ann, 3, 178, 136);
  await bob.getByText("Player 3 hi").waitFor();
  await screenshot(ann, "mmo-ann");
  await screenshot(bob, "mmo-bob");

  native.end();
  await bob.close();
  await sees(ann, [1]);
  assert.equal(await server.stop(), 0);
  await ann.getByText("The server has shut down").waitFor();
});

test("a line that comes too fast stays in the box, and the notice goes by itself", async (t) => {
  const page = await join(t, await start(t));
  const field = page.getByLabel("Chat message");
  const notice = page.getByText("Too fast");
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 1000);
  for (let line = 1; line <= 4; line++) {
    await say(page, `line ${line} ${"long ".repeat(35)}`);
    await page.getByRole("log").getByText(`line ${line}`).waitFor();
  }
  await say(page, "line 5");
  await notice.waitFor();
  assert.equal(await field.inputValue(), "line 5");
  await page.clock.resume();
  await page.clock.fastForward(5000);
  assert.equal(await notice.count(), 0);
});

test("a silent link is noticed, and the line stays in the box until it can be sent", async (t) => {
  const server = await start(t);
  const proxy = await startProxy(t, server.port);
  const page = await join(t, proxy);
  const field = page.getByLabel("Chat message");
  proxy.freeze();
  await say(page, "anyone there?");
  await page.getByRole("alert").getByText("The server stopped answering").waitFor();
  await page.getByText("Not sent").waitFor();
  assert.equal(await field.inputValue(), "anyone there?");
  await screenshot(page, "mmo-silent");

  proxy.cut();
  await page.getByRole("button", { name: "Reconnect" }).click();
  await page.getByText("You are player 2").waitFor();
  await field.press("Enter");
  await page.getByText("Player 2 anyone there?").waitFor();
});

test("a player who walks while the server closes the socket causes no browser error", async (t) => {
  const server = await start(t);
  const page = await join(t, await startProxy(t, server.port, { closeDelay: 500 }));
  await page.keyboard.down("ArrowRight");
  assert.equal(await server.stop(), 0);
  await page.getByText("The server has shut down").waitFor();
});

test("bots fill the world, on a desktop and on a phone", async (t) => {
  const server = await start(t, "-bots", "200", "-framing", "id-length");
  for (const [name, viewport] of [
    ["mmo-bots", { width: 1200, height: 760 }],
    ["mmo-upright", phones.upright.viewport],
    ["mmo-sideways", phones.sideways.viewport],
  ]) {
    const page = await join(t, server, { viewport });
    await walkTo(page, 215, 190);
    await page.getByText(/X 21[45] · Z 1(89|90|91)/).waitFor();
    await page.getByLabel("Show the whole world").uncheck();
    // Close up, the player is in the middle and the canvas spans half the world.
    const { width } = await page.locator("canvas").boundingBox();
    await page.locator("canvas").click({ position: { x: width * (0.5 + 15 / 162.5), y: width / 2 } });
    await page.getByText(/X 2(28|29|30|31) · Z 1(88|89|90|91)/).waitFor();
    await page.waitForFunction(() => window.avatars.size > 3 && window.avatars.size < 100);
    await say(page, "word ".repeat(40));
    await page.getByRole("log").getByText("word word").last().waitFor();
    await screenshot(page, name);
    assert.deepEqual(await layoutFaults(page, "canvas, h1, label, [role=log], form"), []);
    assert.ok((await page.getByRole("log").boundingBox()).height > 100);
    await page.close();
  }
});
