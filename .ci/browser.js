// The harness of the browser tests. Each function takes the node:test context `t` and undoes its work
// when that test ends.
//
//   const server = await startExample(t, "squares");
//   const page = await openPage(t, server.url);
//   await screenshot(page, "squares");

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { cleanUp } from "./cleanup.js";

export { startProxy } from "./proxy.js";

/** The repository's root. */
export const root = fileURLToPath(new URL("..", import.meta.url));

/** The folder of the installed three package, for zp2's -three flag. */
export const threeDir = join(root, ".ci", "node_modules", "three");

// Generous, because software WebGL on a loaded machine is slow. Only a failing test waits this long.
const patience = 60_000;
const loopback = new Set(["127.0.0.1", "localhost", "[::1]"]);
const builds = new Map();
let browser;

after(async () => (await browser)?.close());

/** Builds examples/NAME, once per test file, and returns the program's path. `source` is a checkout's root. */
export function buildExample(name, source = root) {
  const program = join(source, ".ci", "bin", `example-${name.replaceAll("/", "-")}`);
  if (!builds.has(program)) {
    const build = promisify(execFile)("go", ["build", "-o", program, `./examples/${name}`], { cwd: source });
    builds.set(program, build);
  }
  return builds.get(program).then(() => program);
}

/**
 * Starts examples/NAME with `-addr 127.0.0.1:0` (unless args has -addr) and waits until it prints a URL.
 * Returns {url, port, pid, output(), stop(signal)}. url has no trailing slash; stop resolves to the exit code.
 * `program` is a file to run in place of a build of the example.
 */
export async function startExample(
  t,
  name,
  args = [],
  { source = root, cwd = source, env = {}, program = "" } = {},
) {
  const address = args.includes("-addr") ? [] : ["-addr", "127.0.0.1:0"];
  const child = spawn(program || (await buildExample(name, source)), [...address, ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const exited = once(child, "close").then(([code]) => code);
  const stop = (signal = "SIGTERM") => {
    child.kill(signal);
    const timer = setTimeout(() => child.kill("SIGKILL"), 10_000);
    return exited.finally(() => clearTimeout(timer));
  };
  cleanUp(t, stop);

  let output = "";
  const port = await new Promise((resolve, reject) => {
    const giveUp = (why) => reject(new Error(`examples/${name} ${why}. Its output:\n${output}`));
    setTimeout(giveUp, patience, "printed no URL").unref();
    exited.then((code) => giveUp(`exited with code ${code}`), reject);
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        output += text;
        const printed = output.match(/http:\/\/(?:127\.0\.0\.1|localhost):(\d+)\D/);
        if (printed) resolve(Number(printed[1]));
      });
    }
  });
  return { url: `http://127.0.0.1:${port}`, port, pid: child.pid, output: () => output, stop };
}

/**
 * Opens url (if given) in a Playwright page that shares no storage with any other. The test fails if the page
 * throws, logs a console error that no pattern in `allow` matches, or asks for anything beyond loopback;
 * such requests are blocked. `init` is a script to run before the page's own, `webgl: false` takes WebGL away,
 * and the other options (viewport, hasTouch, isMobile, permissions...) go to Playwright's newContext.
 */
export async function openPage(t, url, { allow = [], init, webgl = true, ...options } = {}) {
  browser ??= launch();
  const context = await (await browser).newContext({ viewport: { width: 960, height: 600 }, ...options });
  context.setDefaultTimeout(patience);
  const problems = [];
  const report = (problem) => allow.some((pattern) => pattern.test(problem)) || problems.push(problem);
  cleanUp(t, async () => {
    await context.close();
    if (problems.length > 0) throw new Error(`the page had errors:\n${problems.join("\n")}`);
  });

  const outside = (target) => !loopback.has(target.hostname);
  await context.route(outside, (route) => {
    report(`blocked ${route.request().url()}`);
    return route.abort();
  });
  context.on("weberror", (event) => report(event.error().stack || String(event.error())));
  context.on("console", (message) => {
    // Failed loads and sockets are how a test of a refusal or a cut link looks, so the test judges those.
    const network = /^(Failed to load resource|WebSocket connection to)/.test(message.text());
    if (message.type() === "error" && !network) report(`console.error: ${message.text()}`);
  });
  if (!webgl) await context.addInitScript(removeWebGL);
  if (init) await context.addInitScript(init);

  const page = await context.newPage();
  page.on("crash", () => report("the page crashed"));
  page.on("websocket", (socket) => outside(new URL(socket.url())) && report(`blocked ${socket.url()}`));
  if (url) await page.goto(url);
  return page;
}

/** Saves .ci/screenshots/NAME.png and returns its path. */
export async function screenshot(page, name, options = {}) {
  const folder = join(root, ".ci", "screenshots");
  mkdirSync(folder, { recursive: true });
  const path = join(folder, `${name}.png`);
  await page.screenshot({ path, ...options });
  return path;
}

// This list replaces Playwright's own.
const unwantedFeatures = [
  // The address bar's hidden pages cost each window more CPU than most tests do.
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "PreloadTopChromeWebUI"],
  ...["InitialWebUI", "WebUIReloadButton", "LensOverlay", "AimEnabled"],
  // These use the network.
  ...[
    "MediaRouter",
    "OptimizationHints",
    "NetworkTimeServiceQuerying",
    "PreconnectToSearch",
    "HttpsUpgrades",
  ],
  // Playwright counts on these being off.
  ...["AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding"],
  ...["ThirdPartyStoragePartitioning", "AvoidCorsURLLoaderRestartOnRedirect"],
];

function launch() {
  return chromium.launch({
    executablePath: findBrowser("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
    // People's browsers have the cache on, and a page that waits in it is not closed.
    ignoreDefaultArgs: ["--disable-back-forward-cache"],
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      // A 2D canvas and the page's layers are several times faster on the CPU than on that software GPU.
      "--disable-accelerated-2d-canvas",
      "--disable-gpu-compositing",
      `--disable-features=${unwantedFeatures}`,
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--no-first-run",
      "--no-proxy-server",
      // Routes do not cover WebSockets or the browser's own requests; this does.
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE ::1",
    ],
  });
}

/** Returns the path in the environment variable, or else that of the first of the programs on PATH. */
export function findBrowser(variable, programs) {
  if (process.env[variable]) return process.env[variable];
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = programs.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found)
    throw new Error(`no ${programs[0]} on PATH: install it, or set ${variable} to the program's path`);
  return found;
}

function removeWebGL() {
  const getContext = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind.includes("webgl") ? null : getContext.call(this, kind, ...rest);
  };
}
