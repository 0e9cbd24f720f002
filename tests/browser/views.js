// Every view of the page, and how to bring it about.

import { statusWhen } from "./harness.js";

const HOMEWORK =
  "env=CartPole&algo=es&iterations=9&title=-.57eek-3&prompt=-.42alance-the-pole-.2c-cheaply-.2e&budget=600000&controls=all-run.sigma.population&panels=stage.curve";

const pressing =
  (...selectors) =>
  async (page) => {
    for (const selector of selectors) await page.click(selector);
  };
const done = (then) => async (page) => {
  await statusWhen(page, "done");
  await then?.(page);
};
const unfolded = (page) =>
  page.$$eval("details:not(.menu)", (all) => all.forEach((each) => (each.open = true)));

async function predict(page) {
  await pressing("#guide-options label", "#guide-run")(page);
  await statusWhen(page, "done");
}

async function mark(page) {
  await page.click("#train");
  await statusWhen(page, "done");
  await page.click("#mark-class");
  await page.$eval("#class-list", (list) => {
    const link = document.querySelector("#assignment").value;
    list.value = `Ana Núñez,${link}\nBo Lee,${link.slice(0, -9)}\nCy Okafor,${link.replace("9.8", "2")}\nDi,`;
  });
  await page.click("#check-start");
  await page.waitForSelector("#marks-card[data-state=done]");
}

/** A name, a spec, and what to do once it is open. */
export const VIEWS = [
  ["first visit", "", () => {}],
  [
    "inside",
    "env=MountainCar&algo=cma-es&iterations=20&test=20",
    done(async (page) => {
      await pressing(
        ...["hands", "landscape", "actions", "network", "rule"].map((name) => `#show-${name}`),
      )(page);
      await page.waitForSelector("#landscape svg");
    }),
  ],
  [
    "unfolded",
    "env=Maze&algo=dvd&iterations=3&population=10",
    done(async (page) => {
      await page.click("#share");
      await unfolded(page);
    }),
  ],
  ["gallery", "", pressing("#home-tasks")],
  ["menu", "env=CartPole&iterations=3", done(pressing("#show-episode", "#look-menu summary"))],
  ["projector", "env=CartPole&iterations=3", done(pressing("#projector"))],
  ["game", "env=Climbing&algo=maddpg&iterations=8", done()],
  [
    "comparison",
    "kind=comparison&env=CartPole&seeds=4&budget=30000&test=20&a.algo=es&b.algo=ars",
    done(unfolded),
  ],
  [
    "robustness",
    "kind=robustness&env=CartPole&seeds=2&budget=50000&test-episodes=2&a.algo=es&b.algo=ars",
    done(),
  ],
  ["classroom", "kind=lesson", () => {}],
  ["prediction", "kind=lesson&lesson=robustness&step=1", () => {}],
  ["lesson", "kind=lesson&lesson=es-step&step=3", predict],
  ["study lesson", "kind=lesson&lesson=tuning&step=4", predict],
  [
    "homework",
    HOMEWORK,
    async (page) => {
      await page.click("#train");
      await statusWhen(page, "done");
    },
  ],
  ["marks", HOMEWORK, mark],
  ["refusal", "env=CartPol&sigma=x", () => {}],
];

export const prefer = (page, scheme) =>
  page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: scheme }]);
