import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "../../scripts/lib/browsers.js";
import { serve } from "../../scripts/lib/server.js";
import { ROOT } from "../../scripts/lib/shell.js";
import { makeVenv, pipInstall } from "../../scripts/lib/toolchain.js";
import { withPythonPackage } from "../../scripts/lib/wheel.js";
import { GOLDEN_LINKS, scratchFolder, statusWhen } from "../browser/harness.js";

const [LINK] = GOLDEN_LINKS;
const GIT_URL = pathToFileURL(ROOT).href;
const sh = (cwd, program, ...args) =>
  execFileSync(program, args, {
    cwd,
    encoding: "utf8",
    // Only evotab itself is built anew; its libraries are those of the other builds.
    env: { ...process.env, CARGO_TARGET_DIR: join(ROOT, "target") },
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();

async function servesThePage(project) {
  const program = join(project, "node_modules", ".bin", "evotab-serve");
  const server = spawn(program, {
    env: { ...process.env, PORT: "0" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const browser = await launch("chromium");
  try {
    const [printed] = await once(server.stdout, "data");
    const page = await browser.newPage();
    await page.goto(`${/http\S+/.exec(printed)[0]}?threads=2&pace=max#${LINK}`);
    const status = await statusWhen(page, "done");
    assert.deepEqual([status.fingerprint, status.threads], [LINK.slice(-16), "2"]);
  } finally {
    await browser.close();
    server.kill();
  }
}

function trainsFromNode(project) {
  cpSync(join(project, "node_modules", "evotab", "examples"), project, { recursive: true });
  for (const example of ["train.js", "own-environment.js"])
    assert.match(sh(project, "node", example), /solved: true/);
  const script = `console.log((await (await import("evotab")).train("${LINK}")).link)`;
  assert.equal(sh(project, "node", "--input-type=module", "-e", script), LINK);
  const tsc = join(ROOT, "node_modules", "typescript", "bin", "tsc");
  sh(
    project,
    "node",
    tsc,
    ..."--noEmit --strict --allowJs --checkJs --module nodenext --target es2022 train.js".split(
      " ",
    ),
  );
}

/** An old Vite, whose dev server needs what the manual says. */
async function trainsWhenBundled(project) {
  sh(project, "npm", "install", "vite@5", "webpack@5", "webpack-cli");
  const script = `import { train } from "evotab";
    train("${LINK}").then((it) => it.link, String).then((said) => (document.title = said));`;
  writeFileSync(join(project, "app.js"), script);
  writeFileSync(join(project, "index.html"), '<script type="module" src="/app.js"></script>');
  sh(
    project,
    "npx",
    "webpack",
    "./app.js",
    "--mode=development",
    "--fail-on-warnings",
    "-o",
    "out",
  );
  writeFileSync(join(project, "out", "index.html"), '<script src="main.js"></script>');
  const vite = await import(pathToFileURL(join(project, "node_modules/vite/dist/node/index.js")));
  const options = { optimizeDeps: { exclude: ["evotab"] }, server: { host: "127.0.0.1" } };
  const developing = await (await vite.createServer({ root: project, ...options })).listen();
  await vite.build({ root: project, build: { outDir: "built" } });
  const [packed, built] = await Promise.all(["out", "built"].map((it) => serve(join(project, it))));
  const browser = await launch("chromium");
  try {
    for (const address of [packed.address, built.address, developing.resolvedUrls.local[0]]) {
      const page = await browser.newPage();
      await page.goto(address);
      await page.waitForFunction(() => document.title);
      assert.deepEqual([await page.title(), page.workers().length > 0], [LINK, true]);
    }
  } finally {
    await Promise.all([browser.close(), developing.close(), packed.close(), built.close()]);
  }
}

describe("the npm package", () => {
  const sources = {
    "a tarball": (project) =>
      `./${sh(ROOT, "npm", "pack", "--silent", "--pack-destination", project).split("\n").at(-1)}`,
    "a git URL": () => `git+${GIT_URL}`,
  };
  for (const [name, source] of Object.entries(sources)) {
    it(`serves the page and trains from Node when installed from ${name}`, async () => {
      const project = scratchFolder();
      writeFileSync(join(project, "package.json"), '{ "type": "module" }');
      sh(project, "npm", "install", source(project));
      trainsFromNode(project);
      await servesThePage(project);
      if (name === "a tarball") await trainsWhenBundled(project);
    });
  }
});

describe("the Python package", () => {
  it("trains a class, a robot and a link when installed from a git URL", async () => {
    process.env.CARGO_TARGET_DIR = join(ROOT, "target");
    const script = `import evotab, runpy
BallBeam = runpy.run_path("${join(ROOT, "crates/compiler/src/templates/ball_beam.py")}")["BallBeam"]
for task, size in [(BallBeam, 4), ("Hopper-v5", 11)]:
    run = evotab.train(task, seed=1, iterations=2, test=2)
    assert run.link and len(run.history["return"]) == 2 and len(run.policy.predict([0] * size)[0])
print(evotab.train("${LINK}").link)`;
    const how = { from: `git+${GIT_URL}`, quick: true, beside: ["gymnasium"] };
    assert.equal(
      await withPythonPackage(how, (python) => sh(scratchFolder(), python, "-c", script)),
      LINK,
    );
  });

  it("builds from its source distribution, with the page", async () => {
    process.env.CARGO_TARGET_DIR = join(ROOT, "target");
    const folder = scratchFolder();
    const builder = makeVenv(join(folder, "venv"));
    pipInstall(builder, ["build"]);
    sh(ROOT, builder, "-m", "build", "--sdist", "--outdir", folder);
    const archive = readdirSync(folder).find((name) => name.endsWith(".tar.gz"));
    const script = `import evotab, pathlib
assert pathlib.Path(evotab.__file__).with_name("page").joinpath("index.html").exists()
print(evotab.train("${LINK}").link)`;
    const how = { from: join(folder, archive), quick: true };
    assert.equal(await withPythonPackage(how, (python) => sh(folder, python, "-c", script)), LINK);
  });
});

describe("the crate", () => {
  const sources = {
    "its package": (folder) => {
      const metadata = sh(ROOT, "cargo", "metadata", "--no-deps", "--format-version=1");
      const crates = JSON.parse(metadata).packages.filter(({ publish }) => publish === null);
      const chosen = crates.map(({ name }) => `--package=${name}`);
      const unverified = ["--locked", "--no-verify", "--allow-dirty", "--target-dir", folder];
      sh(ROOT, "cargo", "package", ...chosen, ...unverified);
      // None of the crates is in a registry, so each is found where it was unpacked.
      return crates.map(({ name, version }) => {
        sh(folder, "tar", "xf", join("package", `${name}-${version}.crate`));
        const unpacked = join(folder, `${name}-${version}`);
        return name === "evotab"
          ? `--path=${unpacked}`
          : `--config=patch.crates-io.${name}.path=${JSON.stringify(unpacked)}`;
      });
    },
    "a git URL": () => ["--git", GIT_URL, "evotab"],
  };
  for (const [name, source] of Object.entries(sources)) {
    it(`trains when installed from ${name}`, () => {
      const folder = scratchFolder();
      sh(
        folder,
        "cargo",
        "install",
        "--locked",
        "--debug",
        "--config=profile.dev.opt-level=0",
        "--root",
        folder,
        ...source(folder),
      );
      assert.equal(
        JSON.parse(sh(folder, join(folder, "bin", "evotab"), "train", LINK, "--json")).link,
        LINK,
      );
    });
  }

  it("has examples that run", () => {
    const expected = {
      train: /solved: true/,
      own_environment: /solved: true/,
      ask_tell: /\[(0\.99|1\.0)\d*, (0\.99|1\.0)\d*\]/,
    };
    for (const [name, pattern] of Object.entries(expected))
      assert.match(sh(ROOT, "cargo", "run", "--locked", "--example", name), pattern);
  });
});
