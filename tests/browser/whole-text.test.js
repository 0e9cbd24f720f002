// The user keeps the whole text of a file, and others get only what training reaches.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import {
  LONG_HEATER,
  SECRET,
  addressOf,
  builtInModel,
  paste,
  pythonOnShow,
  modelOnShow,
} from "./editing.js";
import { unpackedFrom, untilTrained, writeModel, writePython } from "./editing.js";
import { copyLink, downloaded, fill, isShown, needing, openInPlace, pickTask } from "./harness.js";
import { press, reload, statusWhen, text, untilText, useSite, valueOf } from "./harness.js";

const SHORT = "env=Python&iterations=2&test=4";

function assertTrimmed(travelling) {
  const sources = unpackedFrom(travelling);
  assert.ok(sources.length > 0);
  for (const source of sources) assert.ok(source.includes("def step") && !source.includes(SECRET));
}

describe("a file that training reaches only in part", needing("chromium"), () => {
  const open = useSite();

  async function trained() {
    const page = await open(`?pace=max#${SHORT}`);
    await paste(page, LONG_HEATER);
    await untilTrained(page, "Heater");
    return page;
  }

  it("stays whole in the editor through a reload, Back, another task and its own link", async () => {
    const page = await trained();
    const link = await copyLink(page);
    await reload(page);
    await untilTrained(page, "Heater");
    assert.equal(await pythonOnShow(page), LONG_HEATER);

    await pickTask(page, "LQR");
    await page.goBack();
    await untilTrained(page, "Heater");
    assert.equal(await pythonOnShow(page), LONG_HEATER);

    await pickTask(page, "LQR");
    await openInPlace(page, link.split("#")[1]);
    await untilText(page, "#check", /^Verified/);
    assert.equal(await pythonOnShow(page), LONG_HEATER);

    await page.click("#tab-home");
    await reload(page);
    await page.click("#door-own");
    await untilText(page, "#source-note", /Heater/);
    assert.equal(await pythonOnShow(page), LONG_HEATER);
  });

  it("is trimmed in the address of a run or a study that has not finished", async () => {
    const page = await trained();
    await pickTask(page, "LQR");
    await pickTask(page, "Python");
    await untilText(page, "#source-note", /Heater/);
    await statusWhen(page, "idle");
    assertTrimmed(await addressOf(page));
    await reload(page);
    assert.equal(await pythonOnShow(page), LONG_HEATER);

    await page.click("#try-seeds");
    await page.waitForFunction(() => location.hash.includes("kind=comparison"));
    assertTrimmed(await addressOf(page));
    await untilText(page, "#headline", /Finished 20 runs/);
    await page.click("#share");
    await page.click("#carried summary");
    await page.waitForSelector("#carried pre");
    assert.deepEqual(
      [await text(page, "#carried pre")],
      unpackedFrom(await valueOf(page, "#link")),
    );
  });

  it("is whole in a saved run, and trimmed in an exported page, as Share shows", async () => {
    const page = await trained();
    await page.click("#share");
    await page.click("#carried summary");
    await page.waitForSelector("#carried pre");
    const shown = await text(page, "#carried pre");
    assert.deepEqual(unpackedFrom(await valueOf(page, "#link")), [shown]);
    const exported = readFileSync(await downloaded(page, "#save-html"), "utf8");
    assertTrimmed(/id="evotab-export">(.*?)<\/script>/s.exec(exported)[1]);
    assert.ok(exported.includes(/source=\w+/.exec(await valueOf(page, "#link"))[0]));
    assert.ok(!exported.includes(SECRET));
    assert.match(await text(page, "#run-file-note"), /\.evotab file .* whole text/);
    const file = readFileSync(await downloaded(page, "#save-run"), "latin1");
    assert.deepEqual(unpackedFrom(file), [LONG_HEATER.trimEnd()]);

    await fill(page, "#run-name", "Warm");
    await page.waitForSelector("#saved-runs li");
    const other = await open();
    await press(other, "#saved-runs button");
    await untilTrained(other, "Heater");
    assert.equal(await pythonOnShow(other), LONG_HEATER);
  });

  it("does not bring back what was deleted from it", async () => {
    const page = await trained();
    const [reached] = unpackedFrom(await copyLink(page));
    await writePython(page, reached);
    await page.click("#train");
    await untilText(page, "#train", /Train again/);
    await reload(page);
    assert.equal(await pythonOnShow(page), `${reached}\n`);
  });

  it("is shown under Share if it is a model, and a built-in task shows none", async () => {
    const page = await open("?pace=max#env=Hopper-v5&iterations=1&horizon=20&test=2");
    await statusWhen(page, "done");
    await page.click("#share");
    assert.ok(!(await isShown(page, "#carried")));
    const edited = builtInModel("hopper").replace("0.26 0 0", "0.4 0 0");
    await writeModel(page, edited);
    await press(page, "#robot-use");
    await untilText(page, "#robot-note", /your own model/);
    await statusWhen(page, "done");
    await page.click("#share");
    await page.click("#carried summary");
    await untilText(page, "#carried pre", /0\.4 0 0/);
    const carried = unpackedFrom(await valueOf(page, "#link"), "model");
    assert.deepEqual([await text(page, "#carried pre")], carried);
    await reload(page);
    assert.equal(await modelOnShow(page), edited.trimEnd());
  });
});
