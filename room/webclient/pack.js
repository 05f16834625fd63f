// Run by npm pack. The package holds type declarations and the licence, which the checkout does not keep here.

import { spawnSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { delimiter, resolve } from "node:path";

rmSync("types", { recursive: true, force: true });
rmSync("LICENSE", { force: true });

if (process.argv[2] === "before") {
  // After .ci/setup there is a compiler already.
  const env = { ...process.env, PATH: process.env.PATH + delimiter + resolve("../../.ci/node_modules/.bin") };
  if (spawnSync("tsc --version", { shell: true, env }).status !== 0) {
    console.error('TypeScript is missing: run "npm install" in this folder first.');
    process.exit(1);
  }
  copyFileSync("../../LICENSE", "LICENSE");
  process.exitCode = spawnSync("tsc -p tsconfig.json", { shell: true, env, stdio: "inherit" }).status ?? 1;
}
