// The Check view: choosing a class list's columns, and the file of marks.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { downloaded, evotab, needing, text, untilText, useSite } from "./harness.js";

const RUN = "env=CartPole&algo=es&iterations=2&population=4&test=4";
const paste = (page, selector, value) =>
  page.$eval(
    selector,
    (field, pasted) => Object.assign(field, { value: pasted }).dispatchEvent(new Event("input")),
    value,
  );
const rowsOf = (page, card) =>
  page.$$eval(`${card} tbody tr`, (rows) =>
    rows.map((row) => [1, 2].map((at) => row.cells[at].textContent)),
  );

describe("marking on the page", needing("chromium"), () => {
  const open = useSite();
  const linkOf = (seed) =>
    `https://class.test/#${JSON.parse(evotab("train", `${RUN}&seed=${seed}`, "--json")).link}`;

  async function openWith(list) {
    const page = await open("#kind=check");
    await page.waitForSelector("#check-start", { visible: true });
    await paste(page, "#assignment", `${RUN}&target=1`);
    await paste(page, "#class-list", list);
    return page;
  }

  it("marks the columns that the teacher chose, also after a reload", async () => {
    const link = linkOf(1);
    const page = await openWith(`ID,Pupil,Draft,Final\n7,Ann,,${link}\n8,Bo,${link},`);
    await untilText(page, "#list-cautions", /choose the column of links/);
    await page.select("#list-link", "4");
    await page.select("#list-second-name", "1");
    await page.reload();
    await untilText(page, "#preview", /links from column 4 \("Final"\)/);
    await page.click("#check-start");
    await untilText(page, "#tally", /^1 of 2 passed/);
    assert.deepEqual(await rowsOf(page, "#marks"), [
      ["Ann 7", "pass"],
      ["Bo 8", "fail"],
    ]);
    await page.select("#list-link", "3");
    assert.equal(await page.$("#marks table"), null);
    assert.deepEqual((await rowsOf(page, "#preview"))[0], ["Ann 7", "no link"]);
  });

  it("refuses names and links on separate lines, and says what to do", async () => {
    const page = await openWith(`Ann\n${linkOf(1)}\nBo`);
    await page.click("#check-start");
    await untilText(page, "#check-problem", /Put each student on one row/);
    assert.equal(await text(page, "#marks"), "");
  });

  it("marks on a double click, and saves each link as it was handed in", async () => {
    const [whole, cut] = [linkOf(1), linkOf(2).slice(0, 70)];
    const page = await openWith(`Ann ${whole}\nBo ${cut}`);
    await page.click("#check-start", { count: 2 });
    await untilText(page, "#tally", /^1 of 2 passed/);
    const rows = readFileSync(await downloaded(page, "#save-marks"), "utf8").split("\n");
    assert.deepEqual(
      rows.slice(1, 3).map((row) => row.split(",").at(-1)),
      [whole, cut],
    );
  });
});
