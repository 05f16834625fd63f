// Runs the browser library's own tests of the lobby, resume and prediction in Firefox. Nothing drives the
// browser: it opens page.html, which runs the tests and posts the results.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import test from "node:test";
import { WebSocketServer } from "ws";
import { startGoServer } from "../../room/webclient/test/go-server.js";
import { findBrowser, root } from "../browser.js";

// With no name resolution and no proxy, Firefox's own requests cannot leave the machine.
const PREFERENCES = 'user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);';

/** The other end of go-server.js in this folder. */
function bridge(t, socket, mode) {
  const go = startGoServer(t, mode);
  socket.on("error", () => socket.terminate()); // Firefox is killed at the end
  socket.on("message", async (message) => {
    const { action, lines } = JSON.parse(message);
    for (const line of lines) go.write(line);
    socket.send(String(await go[action]()));
  });
}

/** Serves the checkout without its imports of Node's modules, for which node-globals.js stands in. */
async function serve(t, onResults) {
  async function answer(request) {
    const { pathname } = new URL(request.url, "http://localhost");
    if (pathname === "/results") return ["text/plain", onResults(await json(request))];
    const source = await readFile(join(root, pathname), "utf8");
    const type = pathname.endsWith(".html") ? "text/html" : "text/javascript";
    return [type, source.replace(/^import .* from "node:.*$/gm, "")];
  }
  const server = createServer((request, response) => {
    answer(request).then(
      ([type, body]) => response.setHeader("Content-Type", `${type}; charset=utf-8`).end(body),
      (error) => response.writeHead(404).end(String(error)),
    );
  });
  new WebSocketServer({ server }).on("connection", (socket, request) =>
    bridge(t, socket, request.url.slice(1)),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

async function openInFirefox(t, url) {
  const profile = await mkdtemp(join(tmpdir(), "gridtick-firefox-"));
  await writeFile(join(profile, "user.js"), PREFERENCES);
  const program = findBrowser("FIREFOX", ["firefox-esr", "firefox"]);
  const firefox = spawn(program, ["--headless", "--no-remote", "--profile", profile, url], {
    stdio: "ignore",
  });
  const exited = once(firefox, "exit");
  t.after(async () => {
    firefox.kill();
    await exited;
    await rm(profile, { recursive: true, maxRetries: 10 });
  });
}

test("in Firefox", { timeout: 480_000 }, async (t) => {
  let onResults;
  const posted = new Promise((resolve) => {
    onResults = resolve;
  });
  await openInFirefox(t, `${await serve(t, onResults)}/.ci/firefox/page.html`);
  const { mustFail, ...files } = await posted;

  assert.match(mustFail[0].failure, /differs from/);
  for (const [file, results] of Object.entries(files)) {
    assert.ok(results.length > 0, `${file} has tests`);
    for (const { name, failure, skip } of results) {
      await t.test(`${file}: ${name}`, { skip }, () => assert.ok(!failure, failure));
    }
  }
});
