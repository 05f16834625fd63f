// Links the package "gridtick" to the library that go.mod names, so that the page and the server are of one version.

import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";

const query = ["list", "-f", "{{.Dir}}", "github.com/gridtick/gridtick/room/webclient"];
const library = execFileSync("go", query, { encoding: "utf8" }).trim();
const link = join("node_modules", "gridtick");
rmSync(link, { recursive: true, force: true });
symlinkSync(library, link, "junction");
