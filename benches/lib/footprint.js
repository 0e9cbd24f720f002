// The command line's time and peak memory, which Python's `resource` measures.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pythonWith } from "../../scripts/lib/toolchain.js";
import { EVOTAB, inScratchFolder } from "./training.js";

const WATCH = `import json, resource, subprocess, sys, time
began = time.perf_counter()
done = subprocess.run(sys.argv[1:], capture_output=True, text=True)
seconds, peak = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(json.dumps([done.returncode, seconds, peak / 1024, done.stdout or done.stderr]))`;

/**
 * Trains on one thread.
 * @param {string} spec
 * @param {[name: string, text: string]} [file] The task's, if the spec has no `env`.
 * @returns {Promise<{ status: number, seconds: number, mebibytes: number, printed: string }>}
 */
export const footprint = (spec, file) =>
  inScratchFolder((cwd) => {
    if (file) writeFileSync(join(cwd, file[0]), file[1]);
    const whole = file ? `env=${file[0]}&${spec}` : spec;
    const args = ["-c", WATCH, EVOTAB, "train", whole, "--json", "--threads", "1"];
    const { stdout } = spawnSync(pythonWith("exports"), args, { cwd, encoding: "utf8" });
    const [status, seconds, mebibytes, printed] = JSON.parse(stdout);
    return { status, seconds, mebibytes, printed };
  });
