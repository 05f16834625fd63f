import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage } from "../../../.ci/browser.js";
import { startPages } from "./pages.js";

/** Opens a page whose game reads WASD, the arrows and Space each frame, from the target that the selector names. */
async function openGame(t, html, selector) {
  const page = await openPage(t, `${await startPages(t)}/blank`);
  await page.evaluate(
    async ([html, selector]) => {
      const { keyboard } = await import("/gridtick/index.js");
      document.body.innerHTML = html;
      window.keys = keyboard(selector ? document.querySelector(selector) : undefined);
    },
    [html, selector],
  );
  return page;
}

/** Whether the game sees a press of the key. It reads the key first, as a running game does. */
async function reachesGame(page, code) {
  await page.evaluate((code) => window.keys.down(code), code);
  await page.keyboard.down(code);
  const down = await page.evaluate((code) => window.keys.down(code), code);
  await page.keyboard.up(code);
  return down;
}

test("typing types, also inside a shadow root", async (t) => {
  const page = await openGame(t, "");
  for (const mode of ["none", "open", "closed"]) {
    for (const html of ["<input>", "<textarea></textarea>", "<p contenteditable></p>"]) {
      await page.evaluate(
        ([mode, html]) => {
          const host = document.body.appendChild(document.createElement("div"));
          const root = mode === "none" ? host : host.attachShadow({ mode });
          root.innerHTML = html;
          window.field = root.firstChild;
          window.field.focus();
        },
        [mode, html],
      );
      const reached = await reachesGame(page, "KeyW");
      const typed = await page.evaluate(() => window.field.value ?? window.field.textContent);
      assert.deepEqual({ mode, html, reached, typed }, { mode, html, reached: false, typed: "w" });
    }
  }
});

test("keys move after a click on anything that takes no text", async (t) => {
  const controls = [
    "<input type=checkbox>",
    "<input type=radio>",
    "<input type=range>",
    "<input type=button value=a>",
    "<button>a</button>",
    "<select size=2><option>a<option>w</select>",
    "<canvas tabindex=0></canvas>",
    "<p contenteditable=false>a</p>",
    '<div style="height: 2em; overflow: auto">a<br>b<br>c<br>d</div>',
  ];
  const page = await openGame(t, controls.join(""));
  for (const [index, control] of controls.entries()) {
    await page.locator("body > *").nth(index).click();
    for (const code of ["KeyW", "ArrowUp", "Space"])
      assert.ok(await reachesGame(page, code), `${code} on ${control}`);
  }
  assert.equal(await page.isChecked("[type=checkbox]"), true, "the game's Space toggled the checkbox");
});

test("a checkbox that was reached with Tab keeps its own key", async (t) => {
  const page = await openGame(t, "<input type=checkbox>");
  await page.keyboard.press("Tab");
  assert.deepEqual([await reachesGame(page, "Space"), await reachesGame(page, "KeyW")], [false, true]);
  assert.equal(await page.isChecked("input"), true);
});

test("a button or a key that is released outside the canvas is up", async (t) => {
  const page = await openGame(
    t,
    "<canvas tabindex=0></canvas><p onmouseup=event.stopPropagation()>a</p>",
    "canvas",
  );
  const isDown = (code) => page.evaluate((code) => window.keys.down(code), code);
  await page.hover("canvas");
  await page.mouse.down();
  await page.keyboard.down("KeyW");
  assert.deepEqual([await isDown("Mouse0"), await isDown("KeyW")], [true, true]);
  await page.hover("p");
  await page.mouse.up();
  assert.deepEqual([await isDown("Mouse0"), await isDown("KeyW")], [false, true]);
  await page.click("p");
  await page.keyboard.up("KeyW");
  assert.equal(await isDown("KeyW"), false);
});
