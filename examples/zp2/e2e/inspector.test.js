import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, screenshot } from "../../../.ci/browser.js";
import { layoutFaults, phones } from "../../../.ci/phone.js";
import { pair, startServer, walk } from "./players.js";

test("the inspector lists a room, draws its players, fits a phone, and says when the server is gone", async (t) => {
  const server = await startServer(t, "-admin", "127.0.0.1:0", "-map", "examples/zp2/e2e/maps/yard.json");
  const [ada] = await pair(t, server.url, server.url);
  const inspector = await openPage(t, `http://${server.output().match(/admin=(\S+)/)[1]}/`);
  await inspector.click("#rooms a");
  assert.match(await inspector.innerText("#rooms"), /zp2\s+Ada\s+2\/4\s+playing/);

  const marked = (x, y) =>
    inspector.waitForFunction(
      ([x, y]) => {
        const canvas = document.querySelector("canvas");
        const scale = Math.min(canvas.width / 9, canvas.height / 6);
        const [red, , blue] = canvas.getContext("2d").getImageData(x * scale, y * scale, 1, 1).data;
        return red > blue + 100;
      },
      [x, y],
    );
  await marked(2.5, 2.5);
  await marked(6.5, 2.5);
  await walk(ada, "Ada", "s", { y: 4.6 });
  await marked(2.5, 4.6);
  await screenshot(inspector, "zp2-inspector");

  for (const [shape, { viewport }] of Object.entries(phones)) {
    await inspector.setViewportSize(viewport);
    await marked(2.5, 4.6);
    await screenshot(inspector, `zp2-inspector-${shape}`);
    assert.deepEqual(await layoutFaults(inspector, "header, table, #about, canvas"), []);
    assert.ok((await inspector.locator("canvas").boundingBox()).width > 250);
  }

  await server.stop("SIGKILL");
  await inspector.waitForSelector("#status:text('The server does not answer')");
  assert.equal(await inspector.locator("#rooms tr").count(), 0);
});
