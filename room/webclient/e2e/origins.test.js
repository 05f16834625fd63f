// Pages with no host of their own, as in game portals.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage } from "../../../.ci/browser.js";
import { startPages } from "./pages.js";

/** Tries to make a room in a lobby with the default origins, and then in one that lists the page's. */
async function tryBothLobbies(url) {
  const { connect } = await import(`${url}/portal/gridtick/index.js`);
  const outcomes = [];
  for (const path of ["/ws", "/portal/ws"]) {
    try {
      const client = await connect(url + path);
      await client.create();
      outcomes.push("seated");
    } catch (error) {
      outcomes.push(error.code);
    }
  }
  return outcomes;
}

test("a page in a sandboxed frame gets in only where its origin is listed", async (t) => {
  const url = await startPages(t);
  const page = await openPage(t, `${url}/blank`);
  await page.setContent('<iframe sandbox="allow-scripts" src="/blank"></iframe>');
  const frame = await (await page.$("iframe")).contentFrame();
  assert.equal(await frame.evaluate(() => window.origin), "null");
  assert.deepEqual(await frame.evaluate(tryBothLobbies, url), ["forbidden_origin", "seated"]);
});
