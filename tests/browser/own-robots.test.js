// A robot's model with a task in Python, on the page.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { builtInModel, drop, untilTrained, writeModel, writePython } from "./editing.js";
import { evotab, isShown, needing, press, scratchFolder, statusWhen } from "./harness.js";
import { untilFingerprint, untilText, useSite } from "./harness.js";

const MANUAL = readFileSync(new URL("../../docs/own-robots.md", import.meta.url), "utf8");
const [MODEL, TASK] = ["xml", "python"].map(
  (language) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s").exec(MANUAL)[1],
);
const PYRAMID = "v 0 0 0\nv 0.1 0 0\nv 0 0.1 0\nv 0 0 0.1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
const SMALL = "algo=es&seed=1&population=8&episodes=1&iterations=2&validation=1&test=2";
const START = `?pace=max#env=Python&${SMALL}`;

const picture = (page) => page.$eval("#source-preview", (canvas) => canvas.toDataURL());

describe("a robot with a task in Python", needing("chromium"), () => {
  const open = useSite();

  it("asks for each file that it lacks, and then trains as the command line does", async () => {
    const model = MODEL.replace(
      "<mujoco>",
      '<mujoco><asset><mesh file="tip.obj"/></asset>',
    ).replace("<site", '<geom type="mesh" mesh="tip" pos="0 0 0.6"/><site');
    const [files, folder] = [
      { "pole.py": TASK, "pole.xml": model, "tip.obj": PYRAMID },
      scratchFolder(),
    ];
    Object.entries(files).forEach(([name, text]) => writeFileSync(join(folder, name), text));
    const there = JSON.parse(evotab("train", `env=${join(folder, "pole.py")}&${SMALL}`, "--json"));

    const page = await open(START);
    await statusWhen(page, "done");
    await drop(page, "pole.py", TASK);
    await untilText(page, "#source-problem", /The project has no file pole\.xml/);
    await drop(page, "pole.xml", model);
    await untilText(page, "#source-problem", /pole\.xml, line 1: .*has no tip\.obj/);
    await drop(page, "tip.obj", PYRAMID);
    await untilFingerprint(page, there.fingerprint);
  });

  it("gets a first task if it comes alone, and its picture follows the typing", async () => {
    const page = await open(START);
    await statusWhen(page, "done");
    await drop(page, "pole.xml", MODEL);
    await untilTrained(page, "RobotTask");
    await untilText(page, "#source-text", /A first task for a robot on a fixed base/);
    assert.ok(await isShown(page, "#source-preview"));

    const before = await picture(page);
    await page.click("#source-files button:nth-child(2)");
    await writePython(page, MODEL.replace('type="ball"', 'type="bal"'));
    await untilText(page, "#source-problem", /pole\.xml, line 5: /);
    await writePython(page, MODEL.replace('size="0.03"', 'size="0.1"'));
    await page.waitForSelector("#source-use:enabled");
    assert.notEqual(await picture(page), before);
  });

  it("is what a planar model can become once it leaves the plane", async () => {
    const page = await open(`?pace=max#env=Hopper-v5&${SMALL}&horizon=20`);
    await statusWhen(page, "done");
    await writeModel(
      page,
      builtInModel("hopper").replace('name="knee"', 'name="knee" axis="1 0 0"'),
    );
    await page.waitForSelector("#robot-script", { visible: true });
    await press(page, "#robot-script");
    await untilText(page, "#source-note", /^RobotTask$/);
  });
});
