import assert from "node:assert/strict";
import { statSync, truncateSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { screenshot } from "../../../.ci/browser.js";
import { openReplay, recordingFolder, seekTo, useControls } from "../../../.ci/watch-replay.js";
import { pair, place, startServer, until, walk } from "./players.js";

const drawn = (page) =>
  page.evaluate(() =>
    Object.fromEntries(
      globalThis.replay.entities().map(({ state: { look, x, y } }) => [look.name, { x, y }]),
    ),
  );

test("a recorded game is watched with pause, speed and seek, also when cut short", async (t) => {
  const folder = recordingFolder(t);
  const live = await startServer(t, "-record", folder.path);
  const [ada, bo] = await pair(t, live.url, live.url);
  const first = { Ada: await place(ada, "Ada"), Bo: await place(bo, "Bo") };
  await bo.keyboard.down("s");
  await walk(ada, "Ada", "d", { x: 30.6 });
  await until(bo, (room) => room.tick > 200 && room.me.state.y > 30.5);
  await bo.keyboard.up("s");
  const last = { Ada: await place(ada, "Ada"), Bo: await place(bo, "Bo") };
  assert.equal(await live.stop("SIGINT"), 0);
  await Promise.all([ada.close(), bo.close()]);

  const [file, ...others] = folder.files();
  assert.deepEqual(others, []);
  const server = await startServer(t, "-replay", file);
  const page = await openReplay(t, server.url, { webgl: false });
  assert.equal(await page.evaluate(() => globalThis.replay.info.end), "shutdown");
  await useControls(page, () => drawn(page));
  assert.deepEqual(await drawn(page), first);
  await seekTo(page, 1);
  assert.deepEqual(await drawn(page), last);
  await page.click("#next-player");
  await seekTo(page, 0.3);
  await page.locator(".label", { hasText: "Bo" }).waitFor();
  await screenshot(page, "zp2-replay-2d");
  await page.close();

  truncateSync(file, Math.floor(statSync(file).size / 2));
  const solid = await openReplay(t, server.url, { viewport: { width: 420, height: 480 } });
  await solid.getByText("This recording stops early").waitFor();
  await solid.waitForSelector("#scene[data-view='3d']");
  await seekTo(solid, 0.8);
  assert.ok((await drawn(solid)).Ada.x > first.Ada.x);
  await screenshot(solid, "zp2-replay-3d");

  writeFileSync(file, "something else");
  await solid.reload();
  await solid.getByText("Cannot play: the file is not a gridtick replay.").waitFor();
});
