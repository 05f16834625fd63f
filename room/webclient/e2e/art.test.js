import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openPage } from "../../../.ci/browser.js";

const ORIGIN = "http://127.0.0.1";
const [X, Y, DIAGONAL] = [0x80000000, 0x40000000, 0x20000000];

// Two tiles of 2x2 pixels. The first is red and green over blue and white, and the second is all white.
const SHEET = `<svg xmlns="http://www.w3.org/2000/svg" width="4" height="2"><path fill="#fff" d="M0 0h4v2H0z"/>
  <path fill="#f00" d="M0 0h1v1H0z"/><path fill="#0f0" d="M1 0h1v1H1z"/><path fill="#00f" d="M0 1h1v1H0z"/></svg>`;
const SIZES = { tilewidth: 2, tileheight: 2, margin: 0, spacing: 0, columns: 2, tileoffset: { x: 0, y: 0 } };
const BLINK = { id: 1, animation: [1, 0].map((tileid) => ({ tileid, duration: 100 })) };
const TILESETS = [
  { ...SIZES, firstgid: 1, image: "sheet.svg", tiles: [BLINK] },
  { ...SIZES, firstgid: 3, tiles: [{ id: 4, image: "sheet.svg", x: 1, width: 2 }] },
  { ...SIZES, firstgid: 9, image: "gone.png" },
];

const layer = (more) => ({ opacity: 1, visible: true, ...more });
const tiles = (data, more) => layer({ width: data.length, height: 1, data, ...more });

/** Draws a map of two cells, and names each pixel: r, g, b, w, "." for nothing, or "~" for something faint. */
async function paint(page, layers, method = "drawBelow", now = 0) {
  const json = { orientation: "orthogonal", tilewidth: 2, tileheight: 2, tilesets: TILESETS, layers };
  await page.route(`${ORIGIN}/map.json`, (route) => route.fulfill({ json }));
  return page.evaluate(
    async ([method, now]) => {
      const { loadArt } = await import("/art.js");
      const pen = new OffscreenCanvas(4, 2).getContext("2d");
      pen.scale(2, 2);
      (await loadArt("/map.json"))[method](pen, now);
      const name = (x, y) => {
        const [red, green, blue, alpha] = pen.getImageData(x, y, 1, 1).data;
        if (alpha < 255) return alpha ? "~" : ".";
        return red && green ? "w" : "rgb"[[red, green, blue].indexOf(255)];
      };
      return [0, 1].map((y) => [0, 1, 2, 3].map((x) => name(x, y)).join("")).join(" ");
    },
    [method, now],
  );
}

test("the renderer draws what Tiled does", async (t) => {
  const page = await openPage(t);
  const source = readFileSync(new URL("../src/ui/art.js", import.meta.url));
  const serve = (path, contentType, body) =>
    page.route(ORIGIN + path, (route) => route.fulfill({ contentType, body }));
  await serve("/", "text/html", "");
  await serve("/art.js", "text/javascript", source);
  await serve("/sheet.svg", "image/svg+xml", SHEET);
  await serve("/gone.png", "image/png", "not an image");
  await page.goto(ORIGIN);

  const group = (more) => layer({ layers: [tiles([1, 0], { offsetx: 1 })], ...more });
  const above = [tiles([1, 0]), tiles([0, 1], { properties: [{ name: "above", value: true }] })];
  const picture = { gid: 1, visible: true, opacity: 1, x: 0, y: 0, width: 2, height: 2, rotation: 90 };
  for (const [name, expected, ...how] of [
    ["flips", "grbw wbrg", [tiles([1 + X, 1 + Y])]],
    ["diagonal flips", "rbbr gwwg", [tiles([1 + DIAGONAL, 1 + DIAGONAL + X])]],
    ["a first frame", "ww.. ww..", [tiles([2, 0])], "drawBelow", 250],
    ["a second frame", "rg.. bw..", [tiles([2, 0])], "drawBelow", 350],
    ["offsets add up", "..rg ..bw", [group({ offsetx: 1 })]],
    ["a group's opacity", ".~~. .~~.", [group({ opacity: 0.5 })]],
    ["a hidden group", ".... ....", [group({ visible: false })]],
    ["below the players", "rg.. bw..", above],
    ["above the players", "..rg ..bw", above, "drawAbove"],
    ["a part of an image in a collection", "gw.. ww..", [tiles([7, 0])]],
    ["a turned object", "br.. wg..", [layer({ objects: [picture] })]],
    ["an image layer", ".rgw .bww", [layer({ image: "sheet.svg", offsetx: 1 })]],
    ["a broken image", "~~.. ~~..", [tiles([9, 0])]],
  ]) {
    assert.equal(await paint(page, ...how), expected, name);
  }
});
