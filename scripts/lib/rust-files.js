// The Rust files, by name: `cargo fmt` does not find the modules that a macro declares.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./shell.js";

const FOLDERS = ["src", "tests", "examples", "tools", "fuzz", "python"];

export function rustfmtArguments() {
  const paths = FOLDERS.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).map((path) =>
      join(folder, path),
    ),
  );
  return [
    "--edition",
    "2024",
    ...paths.filter((it) => it.endsWith(".rs") && !/\b(target|fixtures)\b/.test(it)),
  ];
}
