// Nothing travels from the page that training does not need. tests/rust/secrets.rs has the command line.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { inflateRawSync } from "node:zlib";
import {
  evotab,
  copyLink,
  downloaded,
  fixture,
  needing,
  scratchFolder,
  statusWhen,
  unzipped,
  useSite,
} from "./harness.js";

const SOURCE = fixture("file_with_secrets.txt");
const SMALL = "algo=es&policy=linear&population=4&validation=1&test=2";

/** @param {string} word In base 32. */
function inflated(word) {
  const bits = [...word].map((it) => parseInt(it, 32).toString(2).padStart(5, "0")).join("");
  return String(
    inflateRawSync(Uint8Array.from(bits.match(/.{8}/g) ?? [], (it) => parseInt(it, 2))),
  );
}

/** The text, followed by every source that is packed in it. @param {string} text */
const unpacked = (text) =>
  [text, ...(text.match(/(?<=source=)[0-9a-v]{40,}/g) ?? []).map(inflated)].join("\n");

/** @param {string} text */
function assertHoldsOnlyWhatIsReached(text) {
  assert.match(unpacked(text), /REACHED: the cart/);
  assert.deepEqual(unpacked(text).match(/secret[_-]in[\w-]+/gi), null);
}

/** The pairs of a task with the whole file, as a saved run has them. */
function wholeTask() {
  const folder = scratchFolder();
  writeFileSync(join(folder, "rail.py"), SOURCE);
  evotab("train", `env=${join(folder, "rail.py")}&${SMALL}&iterations=1`, "--out", folder);
  const [source] = readFileSync(join(folder, "run.evotab"), "latin1").match(/source=\w+/) ?? [];
  assert.match(unpacked(String(source)), /SECRET_in_the_main_block/);
  return `env=Python&${source}&${SMALL}`;
}

describe("a file with secrets in it", needing("chromium"), () => {
  const open = useSite();

  /** The finished page, after its address, its link and its export were searched. @param {string} spec */
  async function searched(spec) {
    const page = await open(`?pace=max#${spec}`);
    await statusWhen(page, "done");
    assertHoldsOnlyWhatIsReached(await copyLink(page));
    assertHoldsOnlyWhatIsReached(await page.evaluate(() => location.href));
    await page.click("#share");
    assertHoldsOnlyWhatIsReached(readFileSync(await downloaded(page, "#save-html"), "utf8"));
    return page;
  }

  it("keeps them out of a run's link and its exported page", () =>
    searched(`${wholeTask()}&iterations=2`));

  it("keeps them out of a study's link, its exported page and its files", async () => {
    const page = await searched(`kind=comparison&seeds=2&budget=2&unit=iterations&${wholeTask()}`);
    assertHoldsOnlyWhatIsReached(
      Object.values(unzipped(await downloaded(page, "#study-export"))).join("\n"),
    );
  });
});
