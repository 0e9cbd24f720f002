// A seeded random walk over the page's controls. After each action the address must open what is
// on show, and nothing that was typed or drawn may be gone.

import assert from "node:assert/strict";
import { pickTask, reach } from "./harness.js";

const TASKS = ["CartPole-v1", "Maze", "Pendulum-v1", "PrisonersDilemma", "Point"];
const LINKS = [
  "env=Maze&algo=ga&iterations=3&walls=20x20x90x90",
  "env=CartPole&iterations=2&test=4&target=20&controls=all-run",
  "v=1&env=CartPole-v1&algo=es&se",
  "kind=comparison&env=CartPole&a.algo=es&b.algo=ars&seeds=2&budget=2000&test=4",
  "kind=robustness&env=CartPole&seeds=1&budget=2000&grid=off&test-episodes=2",
  "kind=lesson&lesson=two-learners&step=1",
  "kind=check",
];
const BUTTONS =
  "#train, #train, #step, #replay, #new-seed, #longer, #reset, #share, #door-novelty, #tab-home, #undo, #clear, " +
  "#try-seeds, #test-robustness, #add-arm, #arms button, #ready-pushes, #loss-undo, #whole-page, " +
  "#add-action, #remove-action, #leave-refused, #presets button, #guide-steps button, #keep, " +
  "#saved-runs button, #open-check, #open-maker, #lessons a, #mark-class, #draw-wall";
const SETTINGS = "#setting-seed, #setting-iterations, #setting-population, #study-seeds, #payoff-0";
const TEXTS = "#maker-title, #maker-prompt, #run-name, #sweep-values, #class-list";

/** In the page: the settings as the controls show them, and as the address gives them. */
async function look() {
  const one = (selector) => document.querySelector(selector);
  const core = await import(new URL("pkg/single/evotab.js", one("script[type=module]").src).href);
  const [spec, { view }] = [location.hash.slice(1), document.body.dataset];
  const guide = one("#guide").hidden
    ? ""
    : `${one("#guide-title").textContent} ${one("#guide-steps [aria-current]").textContent}`;
  const facts = { view, guide, isHome: !spec, key: navigation.currentEntry.key };
  if (document.body.classList.contains("refused")) {
    let opens = true;
    try {
      core.describe(spec);
    } catch {
      opens = false;
    }
    return { ...facts, view: "refused", shown: "refused", addressed: opens ? spec : "refused" };
  }
  if (["classroom", "check"].includes(view))
    return { ...facts, shown: view, addressed: core.kindOf(spec).replace("lesson", "classroom") };
  const isRun = view === "run";
  const inputs = [
    ...document.querySelectorAll(
      `.control > [id^=${isRun ? "setting" : "study"}-]:is(input, select)`,
    ),
  ];
  const pairs = inputs.map(({ id, value }) => `${id.replace(/^\w+-/, "")}=${value}`);
  const arms = [...document.querySelectorAll("#arms li > :is(select, input)")];
  const names = isRun ? [one("#env"), one("#algo")] : [one("#study-env"), ...arms];
  const shown = [...names.map(({ value }) => value), ...pairs.sort()].join("&");
  if (guide)
    return { ...facts, shown, addressed: spec.endsWith(`step=${guide.at(-1)}`) ? shown : spec };
  const read = isRun
    ? core.describe(spec || "env=MazeHard&algo=ns-ga&seed=1")
    : core.describeStudy(spec);
  const own = isRun
    ? [read.algo]
    : read.arms.flatMap((arm) => [arm.algo, arm.settings, arm.ownLabel]);
  const free = read.controls.filter(({ fixed }) => !fixed);
  const given = free.map(({ setting, value }) => `${setting.key}=${value}`).sort();
  return {
    ...facts,
    shown,
    addressed: [read.env, ...own, ...given].join("&"),
    isWhole: !read.fixed?.length,
  };
}

/** A view that has not been loaded yet gets its text when it is. */
const draftIn = (field) =>
  field.checkVisibility()
    ? field.value
    : field.value || sessionStorage.getItem(`evotab-${field.id}`);

/** Mulberry32. */
function randomFrom(seed) {
  return (count) => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % count;
  };
}

class Walk {
  /** What was last on show: in each entry of the history, in each view, and for each task. */
  entries = new Map();
  views = new Map();
  tasks = new Map();
  typed = new Map();

  constructor(page, seed) {
    this.page = page;
    this.below = randomFrom(seed);
  }

  among(list) {
    return list[this.below(list.length)];
  }

  /** One of the matching elements that a user could use now. */
  async usable(selector) {
    const usable = await this.page.evaluateHandle((wanted) => {
      document.querySelectorAll("#settings, #maker, #library").forEach((it) => (it.open = true));
      return [...document.querySelectorAll(wanted)].filter(
        (it) =>
          (it.checkVisibility() ||
            (it.closest(".menu")?.checkVisibility() && getComputedStyle(it).display !== "none")) &&
          !it.disabled &&
          !it.readOnly &&
          it.ariaDisabled !== "true",
      );
    }, selector);
    const count = await usable.evaluate((all) => all.length);
    const control = count ? await usable.getProperty(this.below(count)) : null;
    if (control) await reach(this.page, control);
    return control;
  }

  async press(selector, count = 1) {
    const button = await this.usable(selector);
    await button?.evaluate((it) => it.scrollIntoView({ block: "center" }));
    const [id, box] = [
      await button?.evaluate((it) => it.id || it.textContent),
      await button?.boundingBox(),
    ];
    if (!box) return undefined;
    await this.page.mouse.click(box.x + box.width / 2, box.y + box.height / 2, { count });
    // A double click may land on a link that opens another tab.
    if (count > 1) await this.page.bringToFront();
    // Saving takes the name out of the drafts, and gives it to the run.
    if (id === "keep" || count > 1) this.typed.delete("run-name");
    return { did: `${count} × ${id}` };
  }

  async travel(way) {
    const moved = await this.page.evaluate(async (step) => {
      const can = step === "back" ? navigation.canGoBack : navigation.canGoForward;
      if (can) await navigation[step]().finished;
      return can;
    }, way);
    return moved && { did: way, expected: (now) => this.entries.get(now.key) };
  }

  actions = {
    press: () => this.press(BUTTONS),
    pressAgain: () => this.press(BUTTONS),
    train: () => this.press("#train"),
    doubleClick: () => this.press(BUTTONS, 2),
    back: () => this.travel("back"),
    forward: () => this.travel("forward"),
    tab: async () => {
      const view = this.among(["run", "run", "run", "comparison", "robustness", "classroom"]);
      await this.press(`#tab-${view}`);
      return { did: `tab ${view}`, expected: () => this.views.get(view) };
    },
    choose: async (before, task = this.among(TASKS)) => {
      const select = await this.usable("#env, #home-tasks, #study-env");
      if (!select || before.shown.startsWith(`${task}&`)) return undefined;
      if (before.view !== "run") return { did: `study ${await select.select(task)}` };
      await pickTask(this.page, task);
      return { did: `task ${task}`, expected: () => this.tasks.get(task) };
    },
    chooseAndReturn: async (before) => {
      const select = await this.usable("#env");
      if (!select || !before.isWhole) return undefined;
      const [task] = before.shown.split("&");
      await pickTask(this.page, task === "LQR" ? "Acrobot-v1" : "LQR");
      await pickTask(this.page, task);
      return { did: "another task and back", expected: () => before.shown };
    },
    method: async () => {
      const select = await this.usable("#algo, #arms select");
      return select && { did: `method ${await select.select(this.among(["es", "ga", "ars"]))}` };
    },
    set: async () => {
      const input = await this.usable(SETTINGS);
      if (!input) return undefined;
      await input.evaluate((it) => (it.focus(), it.select()));
      await this.page.keyboard.type(`${4 + 2 * this.below(8)}\n`);
      return { did: `set ${await input.evaluate((it) => it.id)}` };
    },
    type: async () => {
      const input = await this.usable(TEXTS);
      if (!input) return undefined;
      await input.type(String(this.below(100)));
      this.typed.set(...(await input.evaluate(({ id, value }) => [id, value])));
      return { did: "type" };
    },
    draw: async (before) => {
      if (before.view === "run" && !before.shown.startsWith("Maze&") && this.below(2))
        return this.actions.choose(before, "Maze");
      const canvas = await this.usable("#stage.drawing");
      if (!canvas) return undefined;
      await canvas.evaluate((it) => it.scrollIntoView({ block: "center" }));
      const { x, y, width, height } = await canvas.boundingBox();
      const spot = () => [
        x + (width * (30 + this.below(40))) / 100,
        y + (height * (20 + this.below(60))) / 100,
      ];
      await this.page.mouse.move(...spot());
      await this.page.mouse.down();
      await this.page.mouse.move(...spot());
      await this.page.mouse.up();
      return { did: "draw" };
    },
    paste: async () => {
      if (this.below(2)) return undefined;
      const link = this.among(LINKS);
      await this.page.evaluate((hash) => (location.hash = hash), link);
      // A teacher's own link fills the form that made it.
      if (link.includes("controls="))
        ["maker-title", "maker-prompt"].forEach((id) => this.typed.delete(id));
      return { did: `paste ${link}` };
    },
    reload: async (before) => {
      if (this.below(3)) return undefined;
      await this.page.bringToFront();
      await this.page.reload();
      await this.page.waitForSelector("#train:enabled");
      return { did: "reload", expected: () => before.shown };
    },
  };

  /** Opening a saved run and its like take a moment, so a mismatch counts only if it lasts. */
  async settled(expected) {
    for (let tries = 0; ; tries++) {
      const now = await this.page.evaluate(look);
      const wanted = expected?.(now) ?? now.shown;
      if (tries === 1200 || (now.addressed === now.shown && wanted === now.shown))
        return [now, wanted];
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }

  async check(expected, story) {
    await new Promise((resolve) => setTimeout(resolve, 30));
    const [now, wanted] = await this.settled(expected);
    assert.equal(now.addressed, now.shown, `The address opens something else after ${story}`);
    assert.equal(now.shown, wanted, `A draft was lost after ${story}`);
    for (const [id, text] of this.typed)
      assert.equal(await this.page.$eval(`#${id}`, draftIn), text, `${id} after ${story}`);
    this.entries.set(now.key, now.shown);
    const isWork = ["run", "comparison", "robustness"].includes(now.view) && !now.guide;
    if (!isWork || now.isHome) return now;
    this.views.set(now.view, now.shown);
    if (now.view === "run")
      this.tasks.set(now.shown.split("&")[0], now.isWhole ? now.shown : undefined);
    return now;
  }
}

/** Gives how often each kind of action was taken. The caller watches for uncaught errors. */
export async function walk(page, seed, length) {
  const [walker, story, counts] = [new Walk(page, seed), [], {}];
  let now = await walker.check(undefined, "opening");
  while (story.length < length) {
    const kind = walker.among(Object.keys(walker.actions));
    const { did, expected } = (await walker.actions[kind](now)) || {};
    if (!did) continue;
    story.push(did);
    counts[kind] = (counts[kind] ?? 0) + 1;
    now = await walker.check(expected, `action ${story.length}: ${story.slice(-8).join(", ")}`);
  }
  return counts;
}
