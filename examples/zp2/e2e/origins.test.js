import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, startExample } from "../../../.ci/browser.js";

/** Runs in the page. Returns "admitted" if the server speaks, or else its reason for closing. */
function connect(url) {
  return new Promise((resolve) => {
    const socket = new WebSocket(url.replace("http", "ws"), "gridtick.v1");
    socket.onmessage = () => resolve("admitted");
    socket.onclose = (event) => resolve(event.reason);
  });
}

test("a local file and a sandboxed frame connect only where their origins are listed", async (t) => {
  const serve = (...flags) => startExample(t, "zp2", ["-three", "off", ...flags]);
  const usual = await serve();
  const listed = await serve("-origin", "file://,null");

  const file = await openPage(t);
  await file.context().unrouteAll(); // the harness blocks whatever is not on loopback
  await file.goto(import.meta.url);
  assert.equal(await file.evaluate(connect, usual.url), "forbidden_origin");
  assert.equal(await file.evaluate(connect, listed.url), "admitted");

  const portal = await openPage(t, `${usual.url}/gridtick/index.js`); // any document of that origin will do
  await portal.setContent('<iframe sandbox="allow-scripts" srcdoc="game"></iframe>');
  const frame = await (await portal.waitForSelector("iframe")).contentFrame();
  assert.equal(await frame.evaluate(connect, usual.url), "forbidden_origin");
  assert.equal(await frame.evaluate(connect, listed.url), "admitted");
});
