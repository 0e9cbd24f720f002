import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import jsQR from "jsqr";
import { serve } from "../../scripts/lib/server.js";
import { assemble } from "../../scripts/lib/dist.js";
import { ROOT } from "../../scripts/lib/shell.js";
import { DIST } from "../../scripts/lib/site.js";
import { frameOf } from "./frames.js";
import {
  GOLDEN_LINKS,
  copyLink,
  needing,
  openInPlace,
  scratchFolder,
  statusWhen,
  text,
  untilFingerprint,
  untilText,
  useSite,
} from "./harness.js";

const [LINK] = GOLDEN_LINKS;
const FINGERPRINT = LINK.slice(-16);

/** Serves a folder for the length of one test, under a made-up host name if one is given. */
async function host(test, folder, name = "127.0.0.1", options = {}) {
  const server = await serve(folder, options);
  test.after(server.close);
  return { ...server, address: server.address.replace("127.0.0.1", name) };
}

async function scannedCode(page) {
  await page.waitForSelector("#qr svg", { visible: true });
  const pixels = await page.$eval("#qr svg", async (svg) => {
    const image = Object.assign(new Image(), {
      src: `data:image/svg+xml,${encodeURIComponent(svg.outerHTML)}`,
    });
    await image.decode();
    const context = new OffscreenCanvas(400, 400).getContext("2d");
    context.drawImage(image, 0, 0, 400, 400);
    return [...context.getImageData(0, 0, 400, 400).data];
  });
  return jsQR(Uint8ClampedArray.from(pixels), 400, 400)?.data;
}

describe("sharing and hosting", needing("chromium"), () => {
  const open = useSite();

  it("says on loopback that a link works only here, and uses a base address if built with one", async (test) => {
    const local = await open(`?pace=max#${LINK}`);
    await statusWhen(local, "done");
    await local.click("#share");
    assert.match(
      await text(local, "#link-note"),
      /works only on this computer.*export it as a web page/,
    );

    const folder = scratchFolder();
    assemble(folder, "https://example.org/evotab/");
    const page = await open(`${(await host(test, folder)).address}?pace=max#${LINK}`);
    await statusWhen(page, "done");
    await page.click("#share");
    assert.doesNotMatch(await text(page, "#link-note"), /only on this computer/);
    assert.equal(await scannedCode(page), `https://example.org/evotab/#${LINK}`);
    assert.equal(
      await text(page, "#command"),
      `evotab verify "https://example.org/evotab/#${LINK}"`,
    );
  });

  it("has threads in an isolated page of another origin, and fills a phone with its code", async (test) => {
    const page = await open(`?pace=max&threads=2#${LINK}`);
    await statusWhen(page, "done");
    await page.click("#share");
    await page.waitForSelector("#qr", { visible: true });
    await page.$eval("#qr", (code) => (code.requestFullscreen = undefined));
    await page.click("#qr");
    assert.ok(await page.$eval("#qr", (code) => code.offsetHeight === innerHeight));

    const folder = scratchFolder();
    const snippet = (await text(page, "#embed")).replace("#", "?pace=max&threads=2#");
    writeFileSync(join(folder, "index.html"), `<!doctype html>${snippet}`);
    await page.goto((await host(test, folder, "localhost")).address, { waitUntil: "networkidle0" });
    const frame = await frameOf(page, await page.$("iframe"));
    await frame.untilShown('#status[data-state=done][data-threads="2"]');
  });

  it("trains five of its own embeds on a page of another origin, each only while in view", async (test) => {
    const site = await host(test, DIST, "evotab.test", { isolated: false });
    const page = await open(`${site.address}?pace=max`);
    const snippets = [];
    for (const link of GOLDEN_LINKS.slice(0, 5)) {
      await openInPlace(page, link);
      await statusWhen(page, "done");
      await page.click("#share");
      // The shortest is pasted as it comes, and so takes its time.
      const options = link === GOLDEN_LINKS[3] ? "" : "?pace=max";
      const snippet = (await text(page, "#embed")).replace("#", `${options}#`);
      snippets.push(`${snippet}<div style="height: 1000px"></div>`);
    }
    // A run that cannot end before it is scrolled away, however slow the test is.
    const endless = snippets[3].replace(/#[^"]*/, "#env=Pendulum-v1&iterations=1000000");
    const folder = scratchFolder();
    const listener = "<script>told = []; onmessage = (event) => told.push(event.data)</script>";
    writeFileSync(
      join(folder, "index.html"),
      `<!doctype html>${listener}${[endless, ...snippets].join("").replaceAll('loading="lazy"', "")}`,
    );
    await page.goto((await host(test, folder, "course.test", { isolated: false })).address);
    const entries = await page.evaluate(() => history.length);
    const [first, ...elements] = await page.$$("iframe");
    const frames = await Promise.all(elements.map((element) => frameOf(page, element)));
    const until = (frame, state) => frame.untilShown(`#status[data-state=${state}]`);
    const long = await frameOf(page, first);
    await long.untilShown("#accept");
    await long.evaluate(() => document.querySelector("#accept").click());
    for (const [shown, state] of [
      [first, "running"],
      [elements[0], "paused"],
      [first, "running"],
    ]) {
      await shown.evaluate((element) => element.scrollIntoView());
      await until(long, state);
    }
    await until(frames[4], "idle");
    for (const [index, frame] of frames.entries()) {
      await elements[index].evaluate((element) => element.scrollIntoView());
      const scrolled = await page.evaluate(() => scrollY);
      await until(frame, "done");
      const [fingerprint, check, whole] = await frame.evaluate(() => [
        document.querySelector("#status").dataset.fingerprint,
        document.querySelector("#check").textContent,
        document.querySelector("#open-in-full").href,
      ]);
      assert.equal(fingerprint, GOLDEN_LINKS[index].slice(-16));
      assert.match(check, /^Verified/);
      assert.ok(whole.endsWith(GOLDEN_LINKS[index]));
      assert.deepEqual(await frame.evaluate(() => indexedDB.databases()), []);
      assert.equal(await page.evaluate(() => scrollY), scrolled);
    }
    await page.waitForFunction(
      (last) => window.told.some(({ fingerprint }) => fingerprint === last),
      {},
      GOLDEN_LINKS[4].slice(-16),
    );
    const { type, state, height } = await page.evaluate(() =>
      window.told.findLast(({ fingerprint }) => fingerprint),
    );
    assert.ok(type === "evotab" && state === "done" && height > 300 && height <= 500, `${height}`);
    assert.equal(await page.evaluate(() => history.length), entries);
  });

  it("gets threads on a host with no headers, under a sub-path, with one reload", async (test) => {
    const { address } = await host(test, DIST, "127.0.0.1", { isolated: false, base: "/a/b/" });
    const page = await open.newPage();
    await page.evaluateOnNewDocument(() => {
      if (location.host) sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1;
    });
    await page.goto(`${address}?threads=2&pace=max#${LINK}`);
    await untilFingerprint(page, FINGERPRINT);
    const loads = await page.evaluate(() => sessionStorage.loads);
    assert.deepEqual([(await statusWhen(page, "done")).threads, loads], ["2", "2"]);
  });

  it("serves on the address that --host names", async (test) => {
    const args = [
      join(ROOT, "bin", "serve.js"),
      "--host",
      "127.0.0.2",
      "--base-url",
      "http://class.test/",
    ];
    const server = spawn(process.execPath, args, { env: { ...process.env, PORT: "0" } });
    test.after(() => server.kill());
    const [address] = /http:\/\/127\.0\.0\.2:\d+\//.exec((await once(server.stdout, "data"))[0]);
    const page = await open(`${address}?pace=max#${LINK}`);
    await statusWhen(page, "done");
    assert.equal(await copyLink(page), `http://class.test/#${LINK}`);
  });

  it("trains, shares and saves in an insecure context", async (test) => {
    const { address } = await host(test, DIST, "plain.test");
    const page = await open(`${address}?pace=max#${LINK}`);
    assert.equal(await page.evaluate(() => isSecureContext), false);
    await untilFingerprint(page, FINGERPRINT);
    assert.equal(await copyLink(page), `${address}#${LINK}`);
    await untilText(page, "#link-note", /Copy it from the box/);
    await page.click("#library summary");
    await page.type("#run-name", "kept\n");
    await page.waitForSelector("#saved-runs li");
  });

  it("works offline after one visit, and after a new release with that release alone", async (test) => {
    const [source, folder] = [scratchFolder(), scratchFolder()];
    cpSync(join(ROOT, "www"), source, { recursive: true });
    assemble(folder, "", source);
    const site = await host(test, folder, "127.0.0.1", { base: "/course/" });
    const first = await open(site.address);
    await first.waitForFunction(() => navigator.serviceWorker.controller);
    await first.evaluate(
      () => void (navigator.serviceWorker.oncontrollerchange = () => (window.replaced = true)),
    );

    appendFileSync(join(source, "main.js"), "window.release = 2;");
    appendFileSync(join(source, "training", "worker.js"), "self.release = 2;");
    assemble(folder, "", source);
    await first.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    await first.waitForFunction(() => window.replaced);
    site.close();

    const page = await open(`${site.address}?threads=2&pace=max#${LINK}`);
    await untilFingerprint(page, FINGERPRINT);
    assert.equal((await statusWhen(page, "done")).threads, "2");
    const worker = page.workers().find((each) => each.url().includes("/worker.js"));
    assert.deepEqual(
      [await page.evaluate(() => window.release), await worker.evaluate(() => self.release)],
      [2, 2],
    );
  });

  it("runs the package's module", async () => {
    const page = await open("?threads=1");
    assert.equal(
      await page.evaluate(
        async (link) => (await (await import("/api/evotab.js")).train(link, { threads: 2 })).link,
        LINK,
      ),
      LINK,
    );
    // One worker is the page's own.
    assert.equal(page.workers().filter((each) => each.url().endsWith("/worker.js")).length, 4);
  });

  it("verifies a mangled link, from the address and from the box, and goes back and forward", async () => {
    const page = await open("?pace=max");
    await page.click("#library summary");
    const mangled = [
      LINK.replaceAll("&", "%26").replaceAll("=", "%3D"),
      LINK.replaceAll("&", "&amp;"),
      `${LINK}.`,
      `${LINK})`,
      `${LINK.slice(0, 60)}\n  ${LINK.slice(60, 130)} ${LINK.slice(130)} `,
      `${LINK}&utm_source=chat&fbclid=IwAR0`,
      LINK.toUpperCase(),
      LINK.replace("sigma=0.1", "sigma=0,1"),
      LINK.replace("lr-decay=0.01", "lr-decay=1e-2"),
    ];
    const verified = async (link) => {
      assert.equal((await statusWhen(page, "done")).fingerprint, FINGERPRINT, link);
      assert.match(await text(page, "#check"), /^Verified/, link);
    };
    for (const link of mangled) {
      assert.notEqual(link, LINK);
      await openInPlace(page, link);
      await verified(link);
    }
    for (const link of [
      ...mangled.map((spec) => `https://elsewhere.example/a/#${spec}`),
      `https://elsewhere.example/%23${LINK}`,
      LINK,
    ]) {
      await page.$eval(
        "#open-link",
        (input, value) => ((input.value = value), input.form.requestSubmit()),
        link,
      );
      // A refused link leaves the last run on show, and that one is verified too.
      assert.equal(await text(page, "#link-problem"), "", link);
      await verified(link);
    }
    await openInPlace(page, GOLDEN_LINKS[1]);
    await page.goBack();
    await untilFingerprint(page, FINGERPRINT);
    await page.goForward();
    await untilFingerprint(page, GOLDEN_LINKS[1].slice(-16));

    await page.type("#open-link", `${LINK.replace("v=1", "v=99")}\n`);
    assert.match(await text(page, "#link-problem"), /newer release/);
  });

  it("keeps the address that Back went to, if a run ends before the page hears of it", async () => {
    const page = await open.newPage();
    await page.evaluateOnNewDocument(() =>
      addEventListener("hashchange", (event) => window.late && event.stopImmediatePropagation()),
    );
    await page.goto(`?pace=watch#${LINK}`);
    await statusWhen(page, "running");
    await openInPlace(page, "env=CartPole-v1&iterations=40");
    await page.evaluate(() => (window.late = true));
    await page.goBack();
    await page.$eval("input[name=pace][value=max]", (choice) => choice.click());
    await statusWhen(page, "done");
    assert.equal(await page.evaluate(() => location.hash), `#${LINK}`);
    await page.evaluate(() => {
      window.late = false;
      dispatchEvent(new HashChangeEvent("hashchange"));
    });
    await untilFingerprint(page, FINGERPRINT);
  });
});
