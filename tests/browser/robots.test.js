import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { builtInModel, drop, writeModel, modelOnShow } from "./editing.js";
import { copyLink, downloaded, evotab, isShown, needing, press, reload } from "./harness.js";
import { scratchFolder, statusWhen, text, untilFingerprint, untilText } from "./harness.js";
import { useSite, valueOf } from "./harness.js";

const SMALL = "algo=es&seed=1&population=8&iterations=2&horizon=40&validation=1&test=2";

describe("a robot of one's own", needing("chromium"), () => {
  const open = useSite();

  it("is edited, refused by line, kept as a draft, trained and shared", async () => {
    const page = await open(`?pace=max#env=Hopper-v5&${SMALL}`);
    await statusWhen(page, "done");
    await page.click("#robot-card summary");
    const standard = await modelOnShow(page);
    const broken = standard.replace('name="knee"', 'name="&lt;b>" type="ball"');
    await writeModel(page, broken);
    await untilText(page, "#robot-problem", /Line 23 of the model: <joint> "<b>" has type="ball"/);
    await reload(page);
    assert.equal(await modelOnShow(page), broken);

    await page.$eval("#robot-card", (card) => (card.open = true));
    await writeModel(page, standard.replace("0.26 0 0", "0.4 0 0"));
    const file = join(scratchFolder(), "robot.xml");
    writeFileSync(file, await modelOnShow(page));
    const there = JSON.parse(evotab("train", `env=${file}&base=Hopper-v5&${SMALL}`, "--json"));
    await press(page, "#robot-use");
    await untilFingerprint(page, there.fingerprint);
    await statusWhen(page, "done");
    assert.ok((await copyLink(page)).replace(/&weights=\w+/, "").endsWith(there.link));
    assert.match(readFileSync(await downloaded(page, "#robot-save"), "utf8"), /0\.4 0 0/);
  });

  it("is dropped on any task, and follows the rules of the robot that it is named after", async () => {
    const page = await open("?pace=max#env=CartPole-v1&iterations=1");
    await statusWhen(page, "done");
    assert.ok(!(await isShown(page, "#robot-card")));
    await drop(page, "Walker.XML", builtInModel("walker").replace("Walker", "Tall walker"));
    await untilText(page, "#robot-note", /your own model, under the rules of Walker/);
    assert.equal(await valueOf(page, "#env"), "Walker2d-v5");
    assert.equal(await text(page, "#problem"), "");
  });

  it("has a ruler whose labels reach the stage's edge and are never cut by it", async () => {
    const page = await open("?pace=max#env=HalfCheetah-v5&seed=1&iterations=20&test=2");
    await statusWhen(page, "done");
    const leastRoom = await page.evaluate(
      () =>
        new Promise((resolve) => {
          const { prototype } = CanvasRenderingContext2D;
          const [plain, rooms] = [prototype.fillText, []];
          prototype.fillText = function (words, x, y) {
            plain.call(this, words, x, y);
            const toEdge = Math.min(x, this.canvas.width - x);
            rooms.push(toEdge - this.measureText(words).width / 2);
            if (rooms.at(-1) < 0.01) resolve(Math.min(...rooms));
          };
        }),
    );
    assert.ok(Math.abs(leastRoom) < 0.01, `${leastRoom} px`);
  });
});
