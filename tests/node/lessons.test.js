// Every sentence that a lesson says of its run, checked on that run with the page's own core.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { GALLERY } from "../../www/classroom/gallery.js";
import { LESSONS } from "../../www/classroom/lessons/index.js";
import loadCompiler, { compile } from "../../www/pkg/compiler/evotab.js";
import load, * as core from "../../www/pkg/single/evotab.js";
import { evotab } from "../browser/harness.js";

await load({
  module_or_path: readFileSync(new URL("../../www/pkg/single/evotab_bg.wasm", import.meta.url)),
});

function trained(spec) {
  const trainer = new core.Trainer(spec, 1);
  while (!trainer.done) trainer.advance(2 ** 31);
  const report = trainer.report();
  const { columns, rows } = report.history;
  const column = (name) => rows.map((row) => row[columns.indexOf(name)]);
  function landscape() {
    const survey = trainer.survey(0, false);
    for (;;) {
      const found = survey.advance();
      if (found) return found;
    }
  }
  return {
    ...report,
    spec,
    column,
    landscape,
    last: (name) => column(name).at(-1),
    first: (name, reached) => column(name).findIndex(reached) + 1 || Infinity,
    score: report.ending.score,
    solved: report.ending.solved,
    policy: (iteration = report.iteration) => trainer.earlier(iteration).actors[0].policy,
  };
}

function studied(spec) {
  const work = new core.StudyWork(spec, 1);
  while (!work.done) work.advance();
  return work.report();
}

const near = (value, wanted, tolerance) => Math.abs(value - wanted) <= tolerance;
const best = ({ samples }) => samples.find(({ rank }) => rank === 1).at;
const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const offCentre = ([x, y]) => Math.hypot(x - 0.5, y - 0.5);
const members = (run) => [1, 2, 3, 4, 5].map((member) => run.last(`member_${member}`));
const percent = (interval) => interval.map((share) => Math.round(100 * share)).join();

function turns(path) {
  const angle = ([x, y]) => Math.atan2(y - 0.5, x - 0.5);
  const changes = path.slice(1).map((spot, index) => angle(spot) - angle(path[index]));
  const total = changes.reduce((sum, by) => sum + Math.atan2(Math.sin(by), Math.cos(by)), 0);
  return Math.abs(total) / (2 * Math.PI);
}

function stepsWithPole(run, factor) {
  const playback = new core.Playback(run.spec, run.ending.best, 0);
  playback.setPhysics(new Float32Array([1, 1, 1, factor]));
  return playback.poses(1e6)[0].steps;
}

/** Where the stage leaves each member's best policy. */
const endings = (run) => new core.Playback(run.spec, run.ending.best, 0).poses(1e6);

/** The way from the start to the goal is level, so the trail's middle tells above from below. */
const sideOfWall = ({ trail }) => Math.sign(trail[Math.floor(trail.length / 2)][1] - trail[0][1]);

/** For each step: words of each sentence under `seen`, and its check. `answer` is the option that they bear out. */
const CLAIMS = {
  "es-step": [
    {
      answer: "better ranks",
      "down and to the left": (run) => {
        const landscape = run.landscape();
        return [...landscape.to, ...best(landscape)].every((weight) => weight < 0);
      },
      "did not land": (run) => gap(run.landscape().to, best(run.landscape())) > 0.1,
      "top right": (run) => {
        const { returns } = run.landscape();
        const [side, top] = [Math.sqrt(returns.length), returns.indexOf(Math.max(...returns))];
        return top % side > side / 2 && top / side > side / 2;
      },
    },
    {
      answer: "wide hill",
      "just below 0": (run) => run.score < 0 && run.score > -0.5,
      "first five iterations": (run) => Math.max(...run.column("population_max").slice(5)) <= 0,
    },
    {
      answer: "tall",
      "twice as tall": (run) => {
        const [wide, , tall] = run.landscape().noise[1].map(Math.sqrt);
        return tall > 2 * wide;
      },
      "reaches the flag": (run) => run.solved,
    },
  ],
  tuning: [
    {
      answer: "Not at all",
      "scored −200": (run) => run.column("population_max").every((score) => score === -200),
      "Not one weight": (run) => String(run.policy().weights) === String(run.policy(0).weights),
    },
    {
      answer: "It reaches",
      "fewer than 130 steps": (run) => run.score > -130,
      "first ten iterations": (run) => run.first("population_max", (score) => score > -200) <= 10,
    },
    {
      answer: "Overshoot",
      "five times as far": (run) =>
        run.landscape().path[1].every((weight) => weight < 5 * Math.atanh(-0.5)),
      "worse off": (run) => run.iteration === 30 && run.score < run.column("return")[0],
      "learning rate of 0.1": (run) =>
        near(trained(run.spec.replace("lr=3", "lr=0.1")).score, 0, 0.2),
    },
    {
      answer: "64",
      "all 10 seeds": ({ rows }) => rows[1].solved === 10,
      "in 2.": ({ rows }) => rows[0].solved === 2,
    },
  ],
  ars: [
    { answer: "No", "still scores −200": (run) => run.iteration === 60 && run.score === -200 },
    {
      answer: "Yes",
      "within 15 iterations": (run) => run.first("return", (score) => score > -200) <= 15,
      "over ten times": (run) => {
        const [position, speed] = run.policy().scaling.scale;
        return speed > 10 * position;
      },
    },
    {
      answer: "Nothing",
      "within 0.001": (run) => {
        const [usual] = trained(run.spec.replaceAll("000", "")).paths;
        return (
          run.paths[0].every((spot, at) => gap(spot, usual[at]) < 0.001) &&
          gap(usual[0], usual[19]) > 0.3
        );
      },
    },
  ],
  luck: [
    {
      answer: "No",
      "about −773": (run) => near(run.score, -773, 1),
      "bit for bit": (run) => trained(run.spec).fingerprint === run.fingerprint,
    },
    { answer: "gets round", "above −600": (run) => run.score > -600 },
    {
      answer: "11 to 17",
      "14 of the 20": ({ rows }) => rows[0].solved === 14 && rows[0].seeds.length === 20,
      "48% to 85%": ({ rows }) => percent(rows[0].success.interval) === "48,85",
    },
    {
      answer: "No",
      "2 seeds and ARS 1": ({ rows }) => rows[0].solved === 2 && rows[1].solved === 1,
      "includes one half": ({ rows }) =>
        rows[0].beats[1].interval[0] < 0.5 && rows[0].beats[1].interval[1] > 0.5,
    },
  ],
  novelty: [
    {
      answer: "stuck",
      "never reached": (run) =>
        run.episodes === 50_000 && Math.max(...run.column("population_max")) < 295,
      "after iteration 30": (run) =>
        Math.max(...run.column("population_max")) - run.column("population_max")[29] < 1,
    },
    {
      answer: "Yes",
      "within 10,000": (run) =>
        run.column("episodes")[run.first("population_max", (score) => score >= 295) - 1] <= 10_000,
    },
    {
      answer: "stand still",
      "return is 0": (run) => near(run.score, 0, 0.05),
      "No candidate ever": (run) => Math.max(...run.column("population_max")) <= 0,
      "sigma of 1 and the filter on": (run) =>
        trained(run.spec.replace("sigma=0.02", "sigma=1").replace("filter=off", "filter=on"))
          .solved,
    },
  ],
  volume: [
    {
      answer: "No",
      "in the cup": (run) =>
        run.map.members.length === 5 && members(run).every((score) => near(score, -775, 10)),
      "below 0.001": (run) => run.last("determinant") < 0.001,
    },
    {
      answer: "some get round",
      "above 0.5": (run) => run.last("determinant") > 0.5 && run.last("determinant") < 0.8,
      "one on each side": (run) => {
        const sides = endings(run)
          .filter(({ earned }) => earned > -740)
          .map(sideOfWall);
        return String(sides.sort()) === "-1,1";
      },
      "other three": (run) =>
        endings(run).filter(({ earned }) => near(earned, -785, 15)).length === 3,
    },
    {
      answer: "Worse",
      "above 0.8": (run) => run.last("determinant") > 0.8,
      "below the −773": (run) => run.score < -773,
    },
  ],
  robustness: [
    {
      answer: "perfect",
      "every test episode": (run) => run.score === 1000,
      "within 50 steps": (run) => stepsWithPole(run, 4) < 50 && stepsWithPole(run, 1) === 1000,
    },
    {
      answer: "heavy, long",
      "heaviest and longest": ({ profiles: [{ cells }] }) =>
        cells.slice(-121).every(([mean]) => mean >= cells.at(-1)[0]),
      "below −400": ({ profiles: [{ cells, grid }] }) =>
        cells.at(-1)[0] < -400 && grid.value > -250,
      "target of −200": ({ profiles }) => profiles[0].cells[0][0] > -200,
    },
    {
      answer: "not prove it",
      "both kinds score 1,000": ({ profiles }) =>
        profiles.every(({ cells }) => cells[0][0] === 1000),
      "last longer": ({ profiles: [calm, pushed] }) =>
        pushed.cells.at(-1)[0] > calm.cells.at(-1)[0] + 100,
      "intervals overlap": ({ conclusion }) =>
        conclusion.startsWith("No arm's interval lies clear"),
    },
  ],
  "two-learners": [
    {
      answer: "Both tell",
      "learned to tell": (run) => run.paths[0].at(-1).every((quiet) => quiet < 0.01),
      "Each gets 2": (run) =>
        near(run.last("agent_1"), 2, 0.01) && near(run.last("agent_2"), 2, 0.01),
    },
    {
      answer: "circle",
      "more than twice": (run) => turns(run.paths[0]) > 2,
      "further from it": ({ paths: [path] }) => offCentre(path.at(-1)) > offCentre(path[0]),
    },
    { answer: "settle", "within 0.1": (run) => offCentre(run.paths[0].at(-1)) < 0.1 },
  ],
  filter: [
    {
      answer: "No",
      "below 500": (run) => run.episodes === 2400 && Math.max(...run.column("return")) < 500,
    },
    {
      answer: "Yes",
      "passes 2,500": (run) => run.score > 2500,
      "over ten times": (run) => {
        const { scale } = run.policy().scaling;
        return scale[1] > 10 * Math.min(...scale.slice(8));
      },
    },
    {
      answer: "Never",
      "over five times": ({ rows }) => {
        const [off, on] = rows.map(({ seeds }) => seeds.map(({ score }) => score));
        return Math.min(...on) > 5 * Math.max(...off);
      },
    },
  ],
  repertoire: [
    {
      answer: "Much slower",
      "over half of the 400": ({ map }) => map.side === 20 && map.marks.length > 200,
      "less than half": ({ map }) => {
        const scores = map.marks.map(({ score }) => score);
        return scores.filter((it) => it < Math.max(...scores) / 2).length > scores.length / 2;
      },
    },
    {
      answer: "other gaits",
      "no longer": ({ profiles: [{ harms }] }) =>
        harms[0].name === "back hip locked" && near(harms[0].champion.value, 0, 10),
      "nearly half": ({ profiles: [{ harms, nominal }] }) =>
        harms.every(({ gait }) => gait.value >= 0.48 * nominal.value),
    },
    {
      answer: "some of them",
      "one and a half": ({ profiles: [map, ars] }) => ars.nominal.value > 1.5 * map.nominal.value,
      "ahead at three": ({ profiles: [map, ars] }) =>
        map.harms
          .slice(0, 6)
          .filter(({ gait }, joint) => gait.value > ars.harms[joint].champion.value).length === 3,
      "within a tenth": ({ profiles: [map, ars] }) =>
        near(map.harms[6].gait.value / ars.harms[6].champion.value, 1, 0.1),
      "under 50": ({ profiles: [map, ars] }) =>
        ars.harms.some(({ champion }) => champion.value < 50) &&
        map.harms.every(({ gait }) => gait.value > 150),
    },
  ],
};

for (const { id, steps } of LESSONS) {
  describe(`the lesson ${id}`, () => {
    steps.forEach(({ spec, options, answer, seen }, index) =>
      it(`shows what step ${index + 1} says`, () => {
        const { answer: right, ...claims } = CLAIMS[id][index];
        const result = core.kindOf(spec) === "run" ? trained(spec) : studied(spec);
        assert.ok(options[answer].includes(right));
        assert.equal(seen.length, Object.keys(claims).length);
        Object.entries(claims).forEach(([words, holds], at) => {
          assert.ok(seen[at].includes(words), `No check for: ${seen[at]}`);
          assert.ok(holds(result), `False: ${seen[at]}`);
        });
      }),
    );
  });
}

describe("the gallery", () => {
  for (const { title, spec } of GALLERY) {
    it(`has "${title}" reach its target`, () => {
      assert.match(String(evotab("train", spec)), /^Solved|has no target/);
    });
  }
});

describe("the papers' experiments", () => {
  it("all fit in a tab, in both sizes", async () => {
    const path = new URL("../../www/pkg/compiler/evotab_bg.wasm", import.meta.url);
    await loadCompiler({ module_or_path: readFileSync(path) });
    core.useCompiler(compile);
    const specs = core.catalogue().experiments.flatMap(({ robots }) => robots.map((it) => it[1]));
    assert.ok(specs.length >= 20);
    for (const spec of specs)
      for (const size of ["", "-full"]) assert.ok(core.describeStudy(spec + size).ready.claims[0]);
  });
});
