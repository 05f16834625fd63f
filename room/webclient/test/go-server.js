import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { move } from "../src/index.js";

let program;

function build() {
  const folder = mkdtempSync(join(tmpdir(), "gridtick-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  const path = join(folder, "server.exe");
  execFileSync("go", ["test", "-c", "-vet=off", "-o", path], {
    cwd: new URL("../testdata/server", import.meta.url),
  });
  return path;
}

/** Runs one mode of testdata/server until the test ends, and talks to it in lines. */
export function startGoServer(t, mode) {
  program ??= build();
  const child = spawn(program, ["-test.run", mode], { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const stop = () => {
    child.stdin.end();
    return exited;
  };
  t.after(stop);
  return {
    stop,
    write: (line) => child.stdin.write(`${line}\n`),
    read: async () => (await lines.next()).value,
  };
}

/** The twin of the server's step, but for its cosmetic field. */
export function step(c, player, { dx, dy, keep }) {
  [player.x, player.y] = move(c.world, c.constants, player.x, player.y, dx, dy, c.dt);
  player.steps++;
  if (keep) {
    player.bag.push(player.steps);
    player.diary += "k";
  }
}
