// npm run fuzz [-- SECONDS [PARSER...]]: cargo-fuzz on each parser, starting from the tests' own inputs.

import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { GALLERY } from "../www/classroom/gallery.js";
import { GOLDEN_LINKS } from "./lib/golden.js";
import { ROOT, Stop, main, output, run } from "./lib/shell.js";

const RELEASED = join(ROOT, "tests", "fixtures", "format-1");
const MODELS = join(ROOT, "crates/physics/src/mjcf/models");
const TEMPLATES = join(ROOT, "crates/compiler/src/templates");
const PROGRAMS = join(ROOT, "tests", "fixtures", "programs.jsonl");
const RANDOM_MODELS = join(ROOT, "tests", "fixtures", "models.jsonl");
const QUICK_BUILD = { CARGO_PROFILE_RELEASE_OPT_LEVEL: "1", CARGO_PROFILE_RELEASE_LTO: "off" };
const [HEADER_BYTES, CHECKSUM_BYTES] = [12, 8];

/** @param {string} ending */
const released = (ending) =>
  readdirSync(RELEASED).flatMap((name) =>
    name.endsWith(ending) ? [readFileSync(join(RELEASED, name))] : [],
  );

const NPY_HEADER = "{'descr': '<f4', 'fortran_order': True, 'shape': (2, 2), }";
const NPY = Buffer.from(
  `\x93NUMPY\x01\0${String.fromCharCode(NPY_HEADER.length)}\0${NPY_HEADER}${"\0\0\x80?".repeat(4)}`,
  "latin1",
);
const PROJECT = `\x1cp/env.py
import gymnasium as gym, pandas as pd, os
from . import parts
from p.parts import *
df = pd.read_csv(os.path.join(os.path.dirname(__file__), "../a.csv"), skiprows=0)
df["m"] = df.x.rolling(2).mean().bfill()
a = df[["x", "m"]].values[::-1]
a[0] = 1
class Task(gym.Env):
  action_space = gym.spaces.Discrete(2)
  def reset(self):
    self.t = 1
    return a[0]
  def step(self, action):
    self.t += action
    return a[self.t - 1 : self.t + 1].max(0), df.loc[self.t, "x"] * GAIN, df.k[self.t] == "b", {}
\x1cp/parts.py
GAIN = 2
\x1ca.csv
x,k,n
1,a,2
2.5,a,
3,b,4`;

const WITH_INCLUDE = `<mujoco><compiler angle="radian" meshdir="m" settotalmass="2"/>
<default><default class="a"><position kp="3" inheritrange="1"/></default></default>
<asset><mesh file="a.stl"/></asset><include file="b"/><actuator><position class="a" joint="j"/></actuator>
<keyframe><key qpos="1" ctrl="1"/></keyframe></mujoco>\x1c<mujoco><worldbody><frame pos="0 0 1"><body>
<joint name="j" range="0 1"/><geom size="1"/></body></frame></worldbody></mujoco>`;

const CORNERS = ["0 0 0", "1 0 0", "0 1 0", "0 0 1"];
const FACES = ["0 2 1", "0 1 3", "0 3 2", "1 2 3"];
const TRIANGLES = FACES.map((face) => face.split(" ").map((at) => CORNERS[Number(at)]));
const VERTICES = CORNERS.map((corner) => `v ${corner}\n`).join("");
const OBJ = `o a\n${VERTICES}v 1 1 1\nvn 0 0 1\nf 1 3 2\nf 1//1 2//1 4//1\nf 1 4 3\nf 2 3 -1 4\n`;
const TEXT_STL = `solid a\n${TRIANGLES.map(
  (corners) =>
    `facet normal 0 0 0\nouter loop\nvertex ${corners.join("\nvertex ")}\nendloop\nendfacet\n`,
).join("")}endsolid a\n`;
const BINARY_STL = Buffer.concat([
  Buffer.from(`${" ".repeat(80)}\x04\0\0\0`),
  ...TRIANGLES.flatMap((corners) => [
    Buffer.from(Float32Array.from(`0 0 0 ${corners.join(" ")}`.split(" "), Number).buffer),
    Buffer.alloc(2),
  ]),
]);
const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAAAAABX3VL4AAAADklEQVR4nGNgdGBo+A8AAwoBwTuDjDgAAAAASUVORK5CYII=",
  "base64",
);
const MOMENTS = "m 0.2 0.25 0.25 0.25 0.01 0 0 0 0.02 0 0 0 0.03\n".repeat(3);
const DIGEST = `evotab mesh 1\n${MOMENTS}${VERTICES}f ${FACES.join("\nf ")}`;

/** @type {Record<string, (string | Uint8Array)[]>} */
const SEEDS = {
  link: [
    ...GOLDEN_LINKS,
    ...GALLERY.map(({ spec }) => spec),
    "https://x.test/?a#env%3DLQR&amp;title=%C3%A9-.20",
  ],
  checkpoint: released(".evotab").map((file) => file.subarray(HEADER_BYTES, -CHECKSUM_BYTES)),
  policy: released(".policy.json"),
  model: [
    ...readdirSync(MODELS).map((name) => readFileSync(join(MODELS, name))),
    ...readFileSync(RANDOM_MODELS, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).xml),
    WITH_INCLUDE,
  ],
  mesh: [OBJ, TEXT_STL, BINARY_STL, PNG, DIGEST, "evotab height field 1\n 0 1 2\n 3 4 9"],
  python: [
    ...readdirSync(TEMPLATES).flatMap((name) =>
      name.endsWith(".py") ? [readFileSync(join(TEMPLATES, name))] : [],
    ),
    ...readFileSync(PROGRAMS, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).source),
  ],
  project: [
    PROJECT,
    NPY,
    zipSync({ "a.npy": NPY }),
    "Title;;\nday;x;y\n2024-02-29 10:00;1,5;a\n\n2024-01-01;2.000,5;b\n",
    'day,x\n2024-01-01T00:00Z,"1"\n2024-01-02T00:00Z,NA\n2024-01-03T00:00Z,3\n',
    "1 2\n3 4e2\n",
    "# note\na b\n1 nan\n",
    JSON.stringify({ cells: [{ cell_type: "code", source: ["%%writefile a.py\n", "x = 1"] }] }),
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
