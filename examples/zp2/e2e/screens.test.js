import assert from "node:assert/strict";
import { test } from "node:test";
import { screenshot } from "../../../.ci/browser.js";
import { doubleTap, fingersOn, layoutFaults, onStick, phones } from "../../../.ci/phone.js";
import { addPlayers, ask, create, sees, start, startServer, until, visit, walk } from "./players.js";

const LONG_LINE = `first ${"word ".repeat(95)}last`;

/** Whether the chat's newest line ends inside the log. */
function newestShows(page) {
  return page.getByRole("log").evaluate((log) => {
    const { bottom } = log.querySelector("li:last-child").getBoundingClientRect();
    return Math.abs(bottom - log.getBoundingClientRect().bottom) < 4;
  });
}

test("the chat gives the keys back at the start, shows its newest line and scrolls to the rest", async (t) => {
  const ada = await visit(t, (await startServer(t)).url, "Ada");
  await ada.clock.install();
  const field = ada.getByLabel("Chat message");
  const log = ada.getByRole("log");
  await create(ada);
  await ada.click("#ready");
  await field.fill(LONG_LINE);
  await field.press("Enter");
  await log.getByText("last").waitFor();
  await field.fill("good lu");
  await ask(ada, (room) => room.start());
  await until(ada, (room) => room.me);
  await walk(ada, "Ada", "a", { x: 1.4 });
  assert.equal(await field.inputValue(), "good lu");
  assert.ok(await newestShows(ada));

  await ada.keyboard.press("Enter");
  await log.hover();
  await ada.mouse.wheel(0, -2000);
  await ada.waitForFunction(() => {
    const log = document.querySelector("[role=log]");
    return log.querySelector("li").getBoundingClientRect().top >= log.getBoundingClientRect().top;
  });
  await ask(ada, (room) => room.chat("meanwhile"));
  await screenshot(ada, "zp2-chat");
  await ada.getByRole("button", { name: "Newer lines" }).click();
  assert.ok(await newestShows(ada));

  // The allowance is used up just before the line in the field is sent.
  await ask(ada, (room) => {
    for (let i = 0; i < 6; i++) room.chat("spam").catch(() => {});
    document.querySelector("#chat form").requestSubmit();
  });
  await ada.getByText("Too fast").waitFor();
  assert.equal(await field.inputValue(), "good lu");
  assert.ok(await newestShows(ada));

  await ada.click("#end");
  await ada.getByText("The host ended the game").waitFor();
  await ada.clock.fastForward(11_000);
  await start(ada);
  assert.doesNotMatch(await ada.innerText("body"), /Too fast|ended the game|spam/);
  await ada.reload();
  assert.equal(await field.inputValue(), "good lu");
});

for (const [shape, phone] of Object.entries(phones)) {
  test(`on a phone held ${shape}, everything fits and the stick moves the player`, async (t) => {
    const server = await startServer(t, "-max-players", "11");
    const ada = await visit(t, `${server.url}/?room=ABCDEF`, "Ada", phone);
    await ada.getByText("This invitation has expired").waitFor();
    await screenshot(ada, `zp2-${shape}-lobby`);
    assert.deepEqual(await layoutFaults(ada, "#invited, #connection, .card"), []);
    await ada.tap("#quick");
    await ada.tap("#ready");
    await until(ada, (room) => room.members[0].ready);
    await addPlayers(
      ada,
      [..."ABCDEFGHIJ"].map((letter) => letter.repeat(32)),
    );
    await ask(ada, (room, line) => room.chat(line), LONG_LINE);
    await screenshot(ada, `zp2-${shape}-room`);
    assert.deepEqual(await layoutFaults(ada, "#connection, #start, #leave"), []);

    await doubleTap(ada, "#members button >> nth=0");
    await ada.tap("#start");
    await until(ada, (room) => room.me);
    assert.equal(await ask(ada, (room) => room.members.length), 10);
    await ada.tap("#connection");
    await ada.waitForSelector("#stats dd");
    await ada.getByLabel("Chat message").tap();
    await screenshot(ada, `zp2-${shape}-play`);
    const panels = ".panel, #connection, #actions, .gridtick-chat, .gridtick-stick";
    assert.deepEqual(await layoutFaults(ada, panels), []);

    const touch = await fingersOn(ada);
    await touch(await onStick(ada, -1, -1));
    await sees(ada, "Ada", { x: 1.4, y: 1.4, angle: -0.75 * Math.PI });
    await touch();
    await ada.waitForFunction(() => !document.querySelector(".gridtick-stick div").style.translate);
  });
}
