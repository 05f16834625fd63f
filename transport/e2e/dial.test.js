// transport.Dial, compiled to WebAssembly, in a real browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import test from "node:test";
import { openPage, root, startExample, startProxy } from "../../.ci/browser.js";

/** Builds testdata/chatter, and starts it in the page. */
async function runChatter(page) {
  const program = join(root, ".ci", "bin", "chatter.wasm");
  const env = { ...process.env, GOOS: "js", GOARCH: "wasm" };
  execFileSync("go", ["build", "-o", program, "./transport/testdata/chatter"], { cwd: root, env });
  const goRoot = execFileSync("go", ["env", "GOROOT"], { cwd: root, encoding: "utf8" }).trim();

  await page.route("**/chatter.wasm", (route) => route.fulfill({ path: program }));
  await page.addScriptTag({ path: join(goRoot, "lib", "wasm", "wasm_exec.js") });
  await page.evaluate(async () => {
    const go = new globalThis.Go();
    const { instance } = await WebAssembly.instantiateStreaming(fetch("/chatter.wasm"), go.importObject);
    go.run(instance);
  });
}

test("a Go client in the page talks, and hears why the server closes with no browser error", async (t) => {
  const server = await startExample(t, "zp2", ["-three", "off"]);
  const proxy = await startProxy(t, server.port, { closeDelay: 500 });
  const page = await openPage(t, `${proxy.url}/gridtick/index.js`);
  await runChatter(page);
  await page.waitForFunction(() => globalThis.lastHeard?.includes("pong"));

  assert.equal(await server.stop(), 0);
  const reason = await page.waitForFunction(() => globalThis.endReason);
  assert.equal(await reason.jsonValue(), "shutdown");
});
