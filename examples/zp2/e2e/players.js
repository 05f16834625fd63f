// What the browser tests do as players, and how they look at the result.

import { openPage, startExample, threeDir } from "../../../.ci/browser.js";

/** Software WebGL is slow, so windows are small. */
const viewport = { width: 520, height: 400 };

/** Starts a server that stops without waiting for its games. A later flag overrides an earlier one. */
export function startServer(t, ...args) {
  return startExample(t, "zp2", ["-three", threeDir, "-drain", "0", ...args]);
}

/** Opens the lobby and types a name. The view is the 2D one unless the options say `webgl: true`. */
export async function visit(t, url, name, options) {
  const page = await openPage(t, url, { viewport, webgl: false, ...options });
  await page.fill("#name", name);
  return page;
}

/** Creates a room, and returns its invite link. */
export async function create(page) {
  await page.click("#create");
  await page.waitForSelector("#room");
  return page.inputValue("#invite-link");
}

/** Readies everyone, the host first, starts the game and waits until each page shows every player. */
export async function start(...pages) {
  for (const page of pages) await page.click("#ready");
  await pages[0].click("#start");
  // Before a rematch has begun, the entities are still those of the last game.
  for (const page of pages)
    await until(page, (room, count) => room.playing && room.entities().length === count, pages.length);
}

/** Starts a game of two: Ada, the host, at (2.5, 2.5) and Bo at the second spawn. */
export async function pair(t, hostURL, guestURL, options) {
  const ada = await visit(t, hostURL, "Ada", options);
  await create(ada);
  const bo = await visit(t, guestURL, "Bo", options);
  await bo.click("#rooms button:text('Join')");
  await start(ada, bo);
  return [ada, bo];
}

/** Seats ready players in a page's room. They have connections, and no pages of their own. */
export function addPlayers(page, names) {
  return ask(
    page,
    async (room, names) => {
      const { connect } = await import("/gridtick/index.js");
      for (const name of names) {
        const guest = await connect("/ws", { storage: null });
        const seat = await guest.join(room.id, { name });
        await seat.ready(true);
      }
    },
    names,
  );
}

/** What the status banner says. */
export function notices(page) {
  return page.textContent(".gridtick-status");
}

/** Makes the page's own connection reachable as `client`. */
function expose(page) {
  return page.evaluate(async () => {
    globalThis.client = (await import("/main.js")).client;
  });
}

/** Waits until `holds(room, argument)` is true in the page. */
export async function until(page, holds, argument) {
  await expose(page);
  await page.waitForFunction(`client.room && (${holds})(client.room, ${JSON.stringify(argument)})`, null, {
    polling: 50,
  });
}

/** Returns `read(room, argument)` from the page. */
export async function ask(page, read, argument) {
  await expose(page);
  return page.evaluate(`(${read})(client.room, ${JSON.stringify(argument)})`);
}

/** Where the page draws the named player. */
export function place(page, name) {
  return ask(
    page,
    (room, name) => {
      const { x, y } = room.entities().find((e) => e.state.look.name === name).state;
      return { x, y };
    },
    name,
  );
}

/** Waits until the page draws the named player within 0.01 of each given coordinate. */
export function sees(page, name, spot) {
  return until(
    page,
    (room, { name, spot }) => {
      const state = room.entities().find((e) => e.state.look.name === name)?.state;
      return state && Object.entries(spot).every(([axis, value]) => Math.abs(state[axis] - value) <= 0.01);
    },
    { name, spot },
  );
}

/** Holds a key until the player is at the spot. */
export async function walk(page, name, key, spot) {
  await page.keyboard.down(key);
  await sees(page, name, spot);
  await page.keyboard.up(key);
}

/** The mean red, green and blue of the brightly coloured pixels under a player's label, in the next frame. */
export async function colourUnder(page, name) {
  const label = await page.locator(".label", { hasText: name }).boundingBox();
  return page.evaluate(async ({ x, y, width, height }) => {
    // A WebGL canvas can be read only in the frame that drew it.
    await new Promise(requestAnimationFrame);
    const pen = new OffscreenCanvas(20, 30).getContext("2d");
    pen.drawImage(document.querySelector("#scene canvas"), -(x + width / 2 - 10), -(y + height));
    const { data } = pen.getImageData(0, 0, 20, 30);
    const colours = Array.from({ length: data.length / 4 }, (_, i) => [...data.subarray(4 * i, 4 * i + 3)]);
    const vivid = colours.filter((rgb) => Math.max(...rgb) - Math.min(...rgb) > 100);
    return [0, 1, 2].map((channel) => vivid.reduce((sum, rgb) => sum + rgb[channel], 0) / vivid.length);
  }, label);
}
