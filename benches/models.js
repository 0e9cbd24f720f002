// The general engine: its single steps against MuJoCo's, its speed, and how that scales.

import { join, resolve } from "node:path";
import { output, run } from "../scripts/lib/shell.js";
import { pythonWith } from "../scripts/lib/toolchain.js";
import { inScratchFolder } from "./lib/training.js";

const PRINT_ASSETS = "import gymnasium; print(gymnasium.__path__[0] + '/envs/mujoco/assets')";

/**
 * Takes a count of random models, or else the path of a list of files as record_models.py reads it.
 * The engine was not developed on the seeds from 100,000 up.
 */
export function models(which = "200", first = "100000") {
  return inScratchFolder((folder) => {
    const [script, path] = [join("scripts", "fixtures", "record_models.py"), join(folder, "all")];
    const chosen = /^\d+$/.test(which) ? [which, first] : [resolve(which)];
    const python = pythonWith("fixtures");
    run(python, [script, path, ...chosen]);
    run(python, [join("scripts", "fixtures", "time_models.py")]);
    const reacher = join(output(python, ["-c", PRINT_ASSETS]) ?? "", "reacher.xml");
    const build = "test --release --locked -p evotab-physics --test general live_";
    const command = `${build} -- --ignored --nocapture --test-threads 1`;
    run("cargo", command.split(" "), { EVOTAB_RECORDINGS: path, EVOTAB_REACHER: reacher });
  });
}
