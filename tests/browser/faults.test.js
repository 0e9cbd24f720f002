import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { DIST } from "../../scripts/lib/site.js";
import {
  GOLDEN_LINKS,
  copyLink,
  evotab,
  fill,
  inRelease,
  needing,
  openPaused,
  passDeadlines,
  press,
  scratchFolder,
  siteWithout,
  statusWhen,
  text,
  untilFingerprint,
  untilText,
  useOwnSite,
  useSite,
  pickTask,
} from "./harness.js";

const [LINK] = GOLDEN_LINKS;
const FINGERPRINT = LINK.slice(-16);
const WATCHED = "env=CartPole&algo=es&iterations=4&test=10";
const fingerprintOf = (spec) => JSON.parse(evotab("train", spec, "--json")).fingerprint;

/** A copy of the site in which one file is changed. */
function siteWith(path, change) {
  const folder = scratchFolder();
  cpSync(DIST, folder, { recursive: true });
  const file = join(folder, inRelease(path));
  writeFileSync(file, change(readFileSync(file, "utf8")));
  return folder;
}

const STARTING_THE_POOL = /[\w$]+\.initThreadPool\([\w$]+\)/;
const NO_SHARED_MEMORY = `WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct() { throw new RangeError("could not allocate memory"); },
});`;

/** A site whose pool stalls so many times, and notes each in a cache. */
const siteThatStalls = (times) =>
  siteWith("worker.js", (code) => {
    assert.match(code, STARTING_THE_POOL);
    const stalls = `caches.keys().then((names) => {
      const count = names.filter((name) => name.startsWith("stall ")).length;
      return count < ${times} && caches.open("stall " + count).then(() => new Promise(() => {}));
    })`;
    return code.replace(STARTING_THE_POOL, `(await ${stalls}, $&)`);
  });

async function outwaitStalls(page, times) {
  for (let count = 0; count < times; count++) {
    await page.waitForFunction((name) => caches.has(name), {}, `stall ${count}`);
    await passDeadlines(page);
  }
}

const WITHOUT_THREADS = {
  "the threaded build is missing": [
    () => siteWithout(join("threads", "evotab_bg.wasm")),
    /threads did not start/,
  ],
  "shared memory is refused": [
    () => siteWith("worker.js", (code) => NO_SHARED_MEMORY + code),
    /could not allocate/,
  ],
  "the pool never starts": [() => siteThatStalls(Infinity), /took too long/, 2],
};

for (const [fault, [folder, cause, stalls = 0]] of Object.entries(WITHOUT_THREADS)) {
  describe(`when ${fault}`, needing("chromium"), () => {
    const open = useOwnSite({ folder });

    it("the page trains on one thread to the same bits, and says why", async () => {
      const page = await open(`?threads=2&pace=max#${LINK}`);
      await outwaitStalls(page, stalls);
      const status = await statusWhen(page, "done");
      assert.deepEqual([status.threads, status.fingerprint], ["1", FINGERPRINT]);
      assert.match(await text(page, "#figures"), cause);
    });
  });
}

describe("when the pool stalls once", needing("chromium"), () => {
  const open = useOwnSite({ folder: () => siteThatStalls(1) });

  it("the page tries again, and gets its threads", async () => {
    const page = await open(`?threads=2&pace=max#${LINK}`);
    await outwaitStalls(page, 1);
    const status = await statusWhen(page, "done");
    assert.deepEqual([status.threads, status.fingerprint], ["2", FINGERPRINT]);
  });
});

describe("when the worker fails to load", needing("chromium"), () => {
  const open = useOwnSite({ folder: () => siteWithout("worker.js") });

  it("the page says so, and keeps the link", async () => {
    const page = await open(`?threads=2#${LINK}`);
    await untilText(page, "#problem", /the worker did not load/);
    assert.ok(page.url().endsWith(LINK));
  });
});

describe("other faults", needing("chromium"), () => {
  const open = useSite();

  it("a browser without SIMD is told what it needs", async () => {
    const page = await open.newPage();
    await page.evaluateOnNewDocument(() => {
      WebAssembly.instantiate = WebAssembly.instantiateStreaming = () =>
        Promise.reject(new WebAssembly.CompileError("Wasm SIMD unsupported"));
    });
    await page.goto("");
    await untilText(page, "#problem", /needs WebAssembly with SIMD/);
  });

  it("a panic is named, and leaves the link and the saved run to go on from", async () => {
    const page = await open("?threads=2");
    await pickTask(page, "CartPole-v1");
    await page.click("#step");
    const paused = await statusWhen(page, "paused");
    await fill(page, "#run-name", "kept");
    await page.waitForSelector("#saved-runs li");
    const worker = page.workers().find((each) => each.url().includes("worker.js"));
    await worker.evaluate(async () => {
      const core = await import(new URL("pkg/threads/evotab.js", location.href));
      const trainer = new core.Trainer("env=CartPole", 1);
      // The core takes its stagings on trust, and one without actors makes it panic.
      const staged = { ...trainer.report().staged, actors: [] };
      setTimeout(() =>
        Promise.try(() => new core.Playback("env=CartPole", staged, 0)).catch(() => {}),
      );
    });
    await untilText(page, "#problem", /Training stopped: panicked/);
    assert.ok((await copyLink(page)).endsWith(paused.fingerprint));
    await page.click("#saved-runs button");
    await page.waitForSelector("#status[data-state=paused]");
    await page.click("#pace [value=max]");
    await page.click("#train");
    await untilFingerprint(page, fingerprintOf("env=CartPole&seed=1"));
  });
});

describe("a tab in the background", needing("chromium"), () => {
  // The headless shell has no tabs, and so hides no page.
  const open = useOwnSite({ browser: "chromium" });

  it("goes on where it was after it was frozen", async () => {
    const page = await open("?threads=2");
    const session = await page.createCDPSession();
    await openPaused(page, WATCHED);
    await page.evaluate(() => void (document.onresume = () => (self.wasFrozen = true)));
    await press(page, "#train");
    await session.send("Page.setWebLifecycleState", { state: "frozen" });
    await new Promise((resolve) => setTimeout(resolve, 1000));
    await session.send("Page.setWebLifecycleState", { state: "active" });
    await untilFingerprint(page, fingerprintOf(WATCHED));
    assert.ok(await page.evaluate(() => self.wasFrozen));
  });

  it("trains to the end while it is hidden", async () => {
    const page = await open("?threads=2");
    await openPaused(page, WATCHED);
    await open.newPage();
    await page.waitForFunction(() => document.hidden, { polling: 50 });
    await press(page, "#train");
    await untilFingerprint(page, fingerprintOf(WATCHED));
    assert.equal(await page.evaluate(() => document.visibilityState), "hidden");
  });
});
