// npm run fuzz [-- SECONDS [PARSER...]]: cargo-fuzz on each parser, starting from the tests' own inputs.

import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GALLERY } from "../www/classroom/gallery.js";
import { GOLDEN_LINKS } from "./lib/golden.js";
import { ROOT, Stop, main, output, run } from "./lib/shell.js";

const RELEASED = join(ROOT, "tests", "fixtures", "format-1");
const MODELS = join(ROOT, "crates/core/src/env/robot/models");
const TEMPLATES = join(ROOT, "crates/compiler/src/templates");
const PROGRAMS = join(ROOT, "tests", "fixtures", "programs.jsonl");
const QUICK_BUILD = { CARGO_PROFILE_RELEASE_OPT_LEVEL: "1", CARGO_PROFILE_RELEASE_LTO: "off" };
const [HEADER_BYTES, CHECKSUM_BYTES] = [12, 8];

/** @param {string} ending */
const released = (ending) =>
  readdirSync(RELEASED).flatMap((name) =>
    name.endsWith(ending) ? [readFileSync(join(RELEASED, name))] : [],
  );

/** @type {Record<string, (string | Buffer)[]>} */
const SEEDS = {
  link: [
    ...GOLDEN_LINKS,
    ...GALLERY.map(({ spec }) => spec),
    "https://x.test/?a#env%3DLQR&amp;title=%C3%A9-.20",
  ],
  checkpoint: released(".evotab").map((file) => file.subarray(HEADER_BYTES, -CHECKSUM_BYTES)),
  policy: released(".policy.json"),
  model: readdirSync(MODELS).map((name) => readFileSync(join(MODELS, name))),
  python: [
    ...readdirSync(TEMPLATES).flatMap((name) =>
      name.endsWith(".py") ? [readFileSync(join(TEMPLATES, name))] : [],
    ),
    ...readFileSync(PROGRAMS, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).source),
  ],
  class_list: [",", ";", "\t", " "].map(
    (gap) => `Name${gap}Link\r\n"Lee, Änn"${gap}#${GOLDEN_LINKS[0]}\n\nBo${gap}env=LQR`,
  ),
};

await main(() => {
  const [seconds = "600", ...chosen] = process.argv.slice(2);
  const unknown = chosen.find((name) => !Object.hasOwn(SEEDS, name));
  if (unknown)
    throw new Stop(`The parsers are ${Object.keys(SEEDS).join(", ")}; there is no "${unknown}".`);
  if (!output("cargo", ["fuzz", "--version"])) run("cargo", ["install", "cargo-fuzz", "--locked"]);
  for (const parser of chosen.length ? chosen : Object.keys(SEEDS)) {
    const corpus = join(ROOT, "fuzz", "corpus", parser);
    mkdirSync(corpus, { recursive: true });
    SEEDS[parser].forEach((seed, index) => writeFileSync(join(corpus, `seed-${index}`), seed));
    // The only unsafe code is AVX's arithmetic, so a sanitizer has nothing to watch. Overflows and
    // debug assertions are on.
    const build = ["--sanitizer", "none", "--codegen-units", "64"];
    const limits = [`-max_total_time=${seconds}`, "-timeout=20"];
    run("cargo", ["fuzz", "run", ...build, parser, "--", ...limits], QUICK_BUILD);
  }
});
