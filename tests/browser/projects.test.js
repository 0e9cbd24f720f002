// Projects of several files on the page.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, describe, it } from "node:test";
import { strToU8, unzipSync, zipSync } from "fflate";
import { drop, unpackedFrom, untilTrained, writePython } from "./editing.js";
import { copyLink, downloaded, needing, statusWhen, text, untilText, useSite } from "./harness.js";

const QUICK = "?pace=max#env=Python&iterations=1&population=4&validation=1&test=4";
const TANK = `import gymnasium as gym
import pandas as pd
from physics.valve import flow


class Tank(gym.Env):
    action_space = gym.spaces.Discrete(2)

    def __init__(self):
        self.rain = pd.read_csv("data/rain.csv")["rain"]

    def reset(self, seed=None, options=None):
        self.t = 0
        return 0.0, {}

    def step(self, action):
        self.t += 1
        return 0.0, flow(self.rain[self.t - 1]), False, self.t == 2, {}
`;
const FILES = {
  "tank.py": TANK,
  "physics/valve.py": "def flow(rain):\n    return 10 * rain\n",
  "data/rain.csv": "rain;observer\r\n1,5;Ann Lee\r\n2,5;Bo Ek\r\n",
  "notes/diary.csv": "private",
};

const tabs = (page) =>
  page.$$eval("#source-files button", (all) => all.map((it) => it.textContent));
const turnTo = (page, path) => page.click(`#source-files ::-p-text(${path})`);
const untilReturn = (page, value) => untilText(page, "#verdict", new RegExp(`\\b${value}\\b`));

describe("a project", needing("chromium"), () => {
  const open = useSite();
  const scratch = mkdtempSync(join(tmpdir(), "evotab-"));
  after(() => rmSync(scratch, { recursive: true }));

  it("is dropped as a folder, edited in its tabs, and shared with only what it reads", async () => {
    const folder = join(scratch, "thesis");
    for (const [path, contents] of Object.entries(FILES)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), contents);
    }
    const page = await open(QUICK);
    await statusWhen(page, "done");
    const [browser, data] = [
      await page.createCDPSession(),
      { items: [], files: [folder], dragOperationsMask: 1 },
    ];
    for (const type of ["dragEnter", "dragOver", "drop"])
      await browser.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
    await untilTrained(page, "Tank");
    await untilReturn(page, 40);
    assert.deepEqual(await tabs(page), ["tank.py", "physics/valve.py", "data/rain.csv"]);
    await turnTo(page, "rain.csv");
    assert.match(await text(page, "#source-data"), /^rain;observer\n1,5;Ann Lee/);

    await turnTo(page, "valve.py");
    await writePython(page, "import zlib\ndef flow(rain):\n    return zlib.crc32(rain)");
    await untilText(page, "#source-problem", /^physics\/valve\.py, line 3: zlib\.crc32 is not/);
    assert.equal(await text(page, "#source-python code"), "python -m evotab train 'env=tank.py'");
    await writePython(page, "def flow(rain):\n    return 20 * rain");
    await page.waitForSelector("#source-use:enabled");
    await page.click("#source-use");
    await untilReturn(page, 80);
    const done = await statusWhen(page, "done");
    const saved = unzipSync(readFileSync(await downloaded(page, "#source-save")));
    assert.deepEqual(Object.keys(saved), await tabs(page));

    const link = await copyLink(page);
    assert.doesNotMatch(unpackedFrom(link)[0], /Ann|private|thesis/);
    const fresh = await open(link.replace("#", "?pace=max#"));
    assert.equal((await statusWhen(fresh, "done")).fingerprint, done.fingerprint);
  });

  it("is dropped as a zip, and offers its other environments", async () => {
    const files = { ...FILES, "weir.py": TANK.replace("Tank", "Weir") };
    const entries = Object.entries(files).map(([path, own]) => [`thesis/${path}`, strToU8(own)]);
    const page = await open(QUICK);
    await drop(page, "thesis.zip", zipSync(Object.fromEntries(entries)));
    await page.waitForSelector("#source-main", { visible: true });
    await page.select("#source-main", "weir.py");
    await untilText(page, "#source-files", /^weir\.py/);
    await page.click("#source-use");
    await untilTrained(page, "Weir");
  });

  it("takes what it lacks one file at a time, and a table as an argument", async () => {
    const cell = TANK.replace("(self):", "(self, table):").replace(/pd\.read_csv\(.*?\)/, "table");
    const page = await open(QUICK);
    await drop(
      page,
      "tank.ipynb",
      JSON.stringify({ cells: [{ cell_type: "code", source: cell }] }),
    );
    await untilText(page, "#source-problem", /table has no default/);
    await drop(page, "valve.py", FILES["physics/valve.py"]);
    await untilText(page, "#source-files", /physics\/valve\.py/);
    await drop(page, "rain.csv", FILES["data/rain.csv"]);
    await page.click("#source-ways ::-p-text(Give its arguments)");
    await untilText(page, "#source-files", /rain\.csv/);
    await page.waitForSelector("#source-use:enabled");
    await page.click("#source-use");
    await untilTrained(page, "Tank");
    await untilReturn(page, 40);
  });
});
