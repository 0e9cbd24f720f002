// npm run test:packages [-- PART…]: what leaves the project works outside it. `python` checks the
// exports there, `wheel` the Python package, and `installs` builds the committed tree from nothing.
// All are too slow for npm test.

import { join } from "node:path";
import { Stop, main, run, runNodeTests } from "./lib/shell.js";
import { ensureNodeModules, pythonWith, requirementsOf } from "./lib/toolchain.js";
import { testedCommand, withPythonPackage } from "./lib/wheel.js";

/** @type {Record<string, () => unknown>} */
const PARTS = {
  python() {
    const program = testedCommand();
    for (const script of [
      "check_exports.py",
      "check_header.py",
      "check_own_robots.py",
      "check_own_tasks.py",
      "check_paper.py",
      "check_projects.py",
      "check_robot_classes.py",
    ])
      run(pythonWith("exports"), [join("tests", "python", script), program]);
  },
  wheel: () =>
    withPythonPackage({ quick: true, beside: ["-r", requirementsOf("wheel")] }, (python) =>
      run(python, ["-I", "-m", "unittest", "discover", join("tests", "python")]),
    ),
  installs() {
    ensureNodeModules();
    runNodeTests(1, join("tests", "packages"));
  },
};

await main(async () => {
  const [given, all] = [process.argv.slice(2), Object.keys(PARTS)];
  const unknown = given.find((name) => !all.includes(name));
  if (unknown) throw new Stop(`The parts are ${all.join(", ")}; there is no "${unknown}".`);
  for (const name of given.length ? given : all) await PARTS[name]();
});
