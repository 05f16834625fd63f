// What the library's browser tests share. The pages are in ../testdata/server/pages_test.go.

import { openPage } from "../../../.ci/browser.js";
import { startGoServer } from "../test/go-server.js";

/** Resolves with the server's URL. */
export function startPages(t) {
  return startGoServer(t, "TestPages").read();
}

/** Waits for a condition in the page. A timer, because a tab in the background draws no frames. */
export function until(page, condition, argument) {
  return page.waitForFunction(condition, argument, { polling: 50 });
}

export async function visitLobby(page, url) {
  await page.goto(url);
  await until(page, () => window.client);
}

/** Opens a lobby page in a browser of its own, with a blank page behind it. */
export async function openLobby(t, url) {
  const page = await openPage(t, `${url}/blank`);
  await visitLobby(page, `${url}/lobby/a`);
  return page;
}

/** Makes a room of that kind with a host and a guest. */
export async function openRoom(t, kind) {
  const url = await startPages(t);
  const host = await openLobby(t, url);
  const guest = await openLobby(t, url);
  const id = await host.evaluate(async (kind) => (await window.client.create({ kind })).id, kind);
  await guest.evaluate(async (id) => void (await window.client.join(id)), id);
  return { url, host, guest, id };
}

/** Presses Back (-1) or Forward (1). A page from the cache fires no load event. */
export function travel(page, steps) {
  return steps < 0 ? page.goBack({ waitUntil: "commit" }) : page.goForward({ waitUntil: "commit" });
}

export function heard(page) {
  return page.evaluate(() => window.heard);
}
