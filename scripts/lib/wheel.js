// Builds the Python package, and installs it where the checkout cannot be seen.

import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { EXE, run } from "./shell.js";
import { makeVenv, pipInstall } from "./toolchain.js";

/** A less optimised build. In a folder of its own, it need not wait for other cargo commands. */
const QUICK = [
  "--config-settings",
  "maturin.build-args=--profile dev --config profile.dev.opt-level=1 --target-dir target/wheel",
];
const PIP_WHEEL = ["-m", "pip", "wheel", "--quiet", "--no-deps"];

/**
 * Compiles a quick build's extension, and leaves the page and the command alone.
 * @param {string} python
 */
export function compileAhead(python) {
  const wheels = join("target", "wheel", "without-page");
  run(python, [...PIP_WHEEL, ...QUICK, "-w", wheels, "."], {
    EVOTAB_WITHOUT_PAGE: "1",
    EVOTAB_COMMAND: "",
  });
}

/** The command as `cargo test` builds it. A plain build has other features, and would compile everything again. */
export function testedCommand() {
  run("cargo", ["test", "--locked", "--no-run"]);
  return resolve("target", "debug", `evotab${EXE}`);
}

/**
 * @template Result
 * @param {{ from?: string, quick?: boolean, beside?: string[] }} how `from` is a git URL, in place
 *   of a wheel of this tree. A `quick` build is less optimised. `beside` are more arguments for pip.
 * @param {(python: string) => Result | Promise<Result>} use
 */
export async function withPythonPackage({ from, quick = false, beside = [] }, use) {
  const folder = mkdtempSync(join(tmpdir(), "evotab-"));
  try {
    const python = makeVenv(join(folder, "venv"));
    const settings = quick ? QUICK : [];
    if (from) {
      pipInstall(python, [...settings, from]);
    } else {
      run(
        python,
        [...PIP_WHEEL, ...settings, "-w", folder, "."],
        quick ? { EVOTAB_COMMAND: testedCommand() } : {},
      );
      pipInstall(
        python,
        readdirSync(folder)
          .filter((it) => it.endsWith(".whl"))
          .map((it) => join(folder, it)),
      );
    }
    // NumPy alone must do.
    run(python, ["-I", "-c", "import evotab; evotab.train('CartPole-v1', iterations=1, test=1)"]);
    if (beside.length) pipInstall(python, beside);
    return await use(python);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
