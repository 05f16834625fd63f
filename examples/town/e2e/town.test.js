import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { openPage, root, screenshot, startExample } from "../../../.ci/browser.js";

const scratch = mkdtempSync(join(tmpdir(), "town-"));
after(() => rmSync(scratch, { recursive: true, force: true }));

/** Opens the town as a guest of its own. The page's room is `window.room`. */
async function enter(t, server, name, options) {
  const page = await openPage(t, `${server.url}/?name=${name}`, options);
  await ready(page);
  return page;
}

async function ready(page) {
  await page.evaluate(async () => {
    window.room = (await import("/main.js")).room;
    window.camera = (await import("/view.js")).camera;
  });
  await page.waitForFunction(() => window.room.playing && window.room.me && window.camera.cell > 1);
}

function standsAt(page, zone, x, y) {
  const arrived = ([zone, x, y]) => {
    const me = window.room.playing && window.room.me?.state;
    return window.room.properties.map === zone && me && !me.moving && me.x === x + 0.5 && me.y === y + 0.5;
  };
  return page.waitForFunction(arrived, [zone, x, y]);
}

async function tap(page, x, y) {
  const { left, top, cell, ratio } = await page.evaluate(() => ({
    ...window.camera,
    ratio: devicePixelRatio,
  }));
  await page.mouse.click((left + (x + 0.5) * cell) / ratio, (top + (y + 0.5) * cell) / ratio);
}

async function walkTo(page, zone, x, y) {
  await tap(page, x, y);
  await standsAt(page, zone, x, y);
}

const hasCoins = (page, count) => page.locator("#coins", { hasText: new RegExp(`^${count}$`) }).waitFor();

test("coins go through a door, and outlast a restart and a new visit", async (t) => {
  const flags = ["-db", join(scratch, "restart.db")];
  const server = await startExample(t, "town", flags);
  assert.match(server.output(), /kept in .*restart\.db/);
  const page = await enter(t, server, "Ann");
  await walkTo(page, "town", 12, 13);
  await hasCoins(page, 1);
  await walkTo(page, "town", 8, 11);
  await tap(page, 8, 8);
  await standsAt(page, "house", 5, 7);
  await walkTo(page, "house", 5, 5);
  await page.keyboard.press("ArrowLeft");
  await standsAt(page, "house", 4, 5);
  await hasCoins(page, 2);
  await screenshot(page, "town-house");

  assert.equal(await server.stop(), 0);
  await startExample(t, "town", [...flags, "-addr", `127.0.0.1:${server.port}`]);
  await standsAt(page, "house", 4, 5);
  await walkTo(page, "house", 5, 5); // the coin that lay here is still gone

  const tab = await page.context().newPage();
  await tab.goto(server.url);
  await ready(tab);
  await standsAt(tab, "house", 5, 5);
  await hasCoins(tab, 2);
  await page.getByText("You are playing in another tab").waitFor();
});

test("a map that is edited between runs is drawn anew, with the whole of a long sign", async (t) => {
  const maps = join(scratch, "maps");
  cpSync(join(root, "examples/town/internal/game/maps"), maps, { recursive: true });
  const flags = ["-db", join(scratch, "edit.db"), "-maps", maps];
  const server = await startExample(t, "town", flags);
  const init = () => {
    window.written = new Set();
    const fillText = CanvasRenderingContext2D.prototype.fillText;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
      window.written.add(text);
      fillText.call(this, text, ...place);
    };
  };
  const page = await enter(t, server, "Ann", { init });
  const { x, y } = await page.evaluate(() => window.room.me.state);
  await server.stop();

  const text = "The bridge to the north is closed until the spring, by order of the mayor";
  const sign = `<object type="sign" x="${x * 16}" y="${y * 16}">
    <properties><property name="text" value="${text}"/></properties></object>`;
  const town = join(maps, "town.tmx");
  writeFileSync(town, readFileSync(town, "utf8").replace("</objectgroup>", `${sign}</objectgroup>`));
  await startExample(t, "town", [...flags, "-addr", `127.0.0.1:${server.port}`]);
  await page.waitForFunction(() => window.written.has("spring, by order of the mayor"));
  await screenshot(page, "town-sign");
});

test("neighbours talk and give a coin, on a slow link and on a phone", async (t) => {
  const server = await startExample(t, "town", ["-db", join(scratch, "gift.db"), "-lag", "200ms"]);
  const ann = await enter(t, server, "Ann");
  await walkTo(ann, "town", 12, 13);
  const phone = {
    viewport: { width: 390, height: 780 },
    deviceScaleFactor: 2,
    hasTouch: true,
    isMobile: true,
  };
  const bob = await enter(t, server, "Bob", phone);
  await tap(bob, 12, 13);
  await standsAt(bob, "town", 13, 13);
  await ann.waitForFunction(() =>
    window.room.entities(performance.now()).some(({ state }) => state.x === 13.5),
  );

  await ann.getByRole("button", { name: "Give" }).click();
  await bob.getByText("Ann gave you a coin.").waitFor();
  await hasCoins(bob, 1);
  await hasCoins(ann, 0);
  await bob.getByLabel("Chat message").fill("Thank you!");
  await bob.keyboard.press("Enter");
  await ann.getByText("Thank you!").waitFor();
  await screenshot(ann, "town");
  await screenshot(bob, "town-phone");
  await ann.keyboard.press("g");
  await ann.getByText("You have no coin to give.").waitFor();
});
