// npm run test:platforms [-- jsc | arm]: the golden links on Safari's engine, and on a 64-bit ARM processor.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { GOLDEN_LINKS } from "./lib/golden.js";
import { ROOT, Stop, main, output, run, which } from "./lib/shell.js";
import { buildSite } from "./lib/site.js";

const ARM = "aarch64-unknown-linux-musl";

/**
 * @param {string} program
 * @param {string} debianPackage
 */
function need(program, debianPackage) {
  if (!which(program))
    throw new Stop(`This needs ${program}, which Debian has in ${debianPackage}.`);
}

/** @returns {Promise<boolean[]>} Whether each link was reproduced. */
async function jsc() {
  need("jsc", "libjavascriptcoregtk-4.0-bin");
  await buildSite();
  const list = join(ROOT, "target", "golden-links.txt");
  writeFileSync(list, GOLDEN_LINKS.join("\n"));
  const printed = output("jsc", ["-m", join("tests", "platforms", "jsc.js")]) ?? "";
  return GOLDEN_LINKS.map((link) => printed.split("\n").includes(link));
}

function arm() {
  need("qemu-aarch64", "qemu-user");
  // The Python parser's stack guard has a few lines of assembly.
  need("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu");
  run("rustup", ["target", "add", ARM]);
  const tools = {
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_MUSL_LINKER: "rust-lld",
    CC_aarch64_unknown_linux_musl: "aarch64-linux-gnu-gcc",
  };
  run("cargo", ["build", "--locked", "--bin", "evotab", "--target", ARM], tools);
  const program = join(ROOT, "target", ARM, "debug", "evotab");
  return GOLDEN_LINKS.map(
    (link) => output("qemu-aarch64", [program, "verify", link])?.includes(link) ?? false,
  );
}

await main(async () => {
  const chosen = process.argv.slice(2);
  const platforms = Object.entries({ jsc, arm }).filter(
    ([name]) => !chosen.length || chosen.includes(name),
  );
  if (!platforms.length) throw new Stop("The platforms are jsc and arm.");
  for (const [name, check] of platforms) {
    const reproduced = await check();
    const failed = GOLDEN_LINKS.filter((_, index) => !reproduced[index]);
    if (failed.length) throw new Stop(`On ${name}, these did not verify:\n${failed.join("\n")}`);
    console.log(`${name}: all ${GOLDEN_LINKS.length} golden links verified.`);
  }
});
