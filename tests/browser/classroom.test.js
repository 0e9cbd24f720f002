import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { LESSONS } from "../../www/classroom/lessons/index.js";
import { ASSIGNMENT, makeClass, savedLists } from "./class-list.js";
import {
  EVOTAB,
  PHONE,
  downloaded,
  fill,
  isShown,
  needing,
  openInPlace,
  overflow,
  scratchFolder,
  setSetting,
  statusWhen,
  text,
  untilText,
  unzipped,
  useSite,
} from "./harness.js";

const MARKUP = '=<img src=x onerror="throw 1"></text>&amp;';
const hash = (page) => page.evaluate(() => location.hash);
const paste = (page, selector, value) =>
  page.$eval(
    selector,
    (field, pasted) => Object.assign(field, { value: pasted }).dispatchEvent(new Event("input")),
    value,
  );

async function sharedLink(page) {
  await page.waitForSelector("#link", { visible: true });
  return page.$eval("#link", (input) => input.value);
}

async function check(page) {
  await page.click("#check-start");
  await page.waitForSelector("#marks-card[data-state=done]");
}

describe("the classroom", needing("chromium"), () => {
  const open = useSite();

  it("walks through every lesson by touch at 360 px, on one thread", async () => {
    const page = await open("?threads=1&pace=max", { ...PHONE, deviceScaleFactor: 1 });
    await page.tap("#tab-classroom");
    await page.tap("#lessons a");
    for (const { id, steps } of LESSONS) {
      for (const [index, { question, answer, seen }] of steps.entries()) {
        const where = `#kind=lesson&lesson=${id}&step=${index + 1}`;
        assert.deepEqual(
          [await hash(page), await text(page, "#guide-question")],
          [where, question],
        );
        assert.equal(await isShown(page, "#guide-result"), false);
        await page.tap(`#guide-options label:nth-child(${answer + 1})`);
        await page.tap("#guide-run");
        await statusWhen(page, "done");
        assert.match(await text(page, "#guide-answer"), /^As you predicted/);
        assert.equal(await text(page, "#guide-seen"), seen.join(""));
        if (await isShown(page, "#landscape")) await page.waitForSelector("#landscape svg");
        assert.deepEqual([await hash(page), await overflow(page, PHONE)], [where, 0]);
        await page.tap("#guide-next");
      }
    }
    assert.ok(await isShown(page, "#gallery"));
  });

  it("goes back through a lesson, leaves it for the whole page, and names a wrong address", async () => {
    const page = await open("#kind=lesson&lesson=luck&step=2");
    await page.click("#guide-steps button:nth-child(3)");
    await page.goBack();
    await untilText(page, "#guide-intro", /seed is now 1/);
    await page.click("#tab-run");
    for (const [selector, shown] of Object.entries({
      "#guide": false,
      "#test-menu": true,
      "#env": true,
    }))
      assert.equal(await isShown(page, selector), shown, selector);
    await openInPlace(page, "kind=lesson&lesson=luck&step=9");
    assert.match(await text(page, "#classroom-problem"), /step must be from 1 to 4/);
  });

  it("takes homework from the teacher's form to a student and back to a mark", async () => {
    const teacher = await open("?pace=max#env=CartPole&algo=es&iterations=30&test=50");
    await statusWhen(teacher, "done");
    await teacher.click("#maker summary");
    await teacher.waitForSelector("#maker-controls [value=lr]");
    await teacher.click("#maker-controls [value=lr]");
    await teacher.click("#maker-panels [value=network]");
    for (const [key, value] of Object.entries({
      title: MARKUP,
      prompt: `${MARKUP}\nTwo`,
      target: "100",
      budget: "200000",
    }))
      await paste(teacher, `#maker-${key}`, value);
    await teacher.click("#maker-make");
    const assignment = await sharedLink(teacher);

    const student = await open(assignment.replace("#", "?pace=max#"));
    await statusWhen(student, "idle");
    assert.deepEqual(
      [await text(student, "#title"), await text(student, "#prompt")],
      [MARKUP, `${MARKUP}\nTwo`],
    );
    assert.equal(await student.$("#setting-lr, #setting-gravity, main img"), null);
    assert.deepEqual(
      [await isShown(student, "#network"), await isShown(student, "#downloads")],
      [true, false],
    );
    await student.click("#train");
    await statusWhen(student, "done");
    assert.match(await text(student, "#check"), /^Verified/);
    assert.match(await text(student, "#requirements"), /too many/);
    await setSetting(student, "population", "32");
    await statusWhen(student, "done");
    await student.click("#trim");
    await student.waitForFunction(
      () => document.querySelectorAll("#requirements .met").length === 2,
    );
    await student.click("#hand-in");
    const [handedIn, address] = [await sharedLink(student), student.url()];
    assert.doesNotMatch(handedIn, /prompt/);

    await teacher.bringToFront();
    await openInPlace(teacher, assignment.split("#")[1]);
    await teacher.click("#mark-class");
    await paste(
      teacher,
      "#class-list",
      `${MARKUP}\t${handedIn}\nBo\t${address}\nCy\t${assignment}`,
    );
    await check(teacher);
    const rows = await teacher.$$eval("#marks tbody tr", (all) =>
      all.map((row) => [1, 2, 7, 8].map((at) => row.cells[at].textContent)),
    );
    assert.deepEqual(rows.slice(0, 2), [
      [MARKUP.replace("&amp;", "&"), "pass", "", "same as row 2"],
      ["Bo", "pass", "", "same as row 1"],
    ]);
    assert.match(rows[2].join(), /^Cy,fail,over/);
    assert.match(readFileSync(await downloaded(teacher, "#save-marks"), "utf8"), /\n1,"'=<img/);
    await teacher.reload();
    await teacher.waitForSelector("#train:enabled");
    assert.match(await teacher.$eval("#class-list", (list) => list.value), /\nBo\t/);
  });

  it("gives a class of 80 the command line's marks, in every encoding", async () => {
    const [lists, folder] = [savedLists(await makeClass()), scratchFolder()];
    const page = await open("?threads=2#kind=check");
    const [list, marks] = [join(folder, "list.csv"), join(folder, "marks.csv")];
    spawnSync(EVOTAB, ["verify", ASSIGNMENT, "-", "--out", marks], {
      input: lists[0][1],
    });
    await paste(page, "#assignment", ASSIGNMENT);
    for (const [how, bytes] of lists.filter((_, index) => index % 4 === 0)) {
      writeFileSync(list, bytes);
      await paste(page, "#class-list", "");
      await (await page.$("#list-file")).uploadFile(list);
      await page.waitForFunction(() => document.querySelector("#class-list").value);
      await check(page);
      assert.equal(
        readFileSync(await downloaded(page, "#save-marks"), "utf8"),
        readFileSync(marks, "utf8"),
        how,
      );
    }
    await paste(page, "#class-list", "Ann, Bo and Cy");
    await page.click("#check-start");
    await untilText(page, "#check-problem", /no evotab link/);
  });

  it("keeps markup in a run's name and an arm's label as text, on the page and in exports", async () => {
    const page = await open("?pace=max#env=CartPole&iterations=2&test=5");
    await statusWhen(page, "done");
    await fill(page, "#run-name", MARKUP);
    await page.waitForSelector("#saved-runs input");
    assert.equal(await page.$eval("#saved-runs input", (input) => input.value), MARKUP);

    const spelled = [...Buffer.from(MARKUP)].map((byte) => `-.${byte.toString(16)}`).join("");
    await openInPlace(
      page,
      `kind=comparison&env=CartPole&seeds=2&budget=2000&test=5&a.algo=es&a.label=${spelled}&title=${spelled}&y-label=${spelled}`,
    );
    await statusWhen(page, "done");
    await page.hover("#median-curves");
    assert.ok((await text(page, "#median-curves .readout")).includes(MARKUP));
    const files = unzipped(await downloaded(page, "#study-export"));
    const drawn = await page.evaluate((svg) => {
      const picture = new DOMParser().parseFromString(svg, "image/svg+xml");
      return [...picture.querySelectorAll("text, img, parsererror")].map(
        (each) => each.tagName + each.textContent.trim(),
      );
    }, files["figure.svg"]);
    assert.ok(drawn.includes(`text${MARKUP}`) && drawn.every((each) => each.startsWith("text")));
    assert.ok(
      files["summary.csv"].includes(`"'=<img`) &&
        !/(^|[,;])"?=/m.test(files["summary.csv"] + files["checkpoints.csv"]),
    );
    assert.equal(await page.$("main img"), null);
  });
});
