import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { ROOT } from "../../scripts/lib/shell.js";
import { DIST } from "../../scripts/lib/site.js";

const MANUAL = join(DIST, "manual");

function isDead(page, link) {
  const [path, anchor] = link.split("#");
  const file = join(MANUAL, path || page);
  return (
    !existsSync(file) || Boolean(anchor && !readFileSync(file, "utf8").includes(` id="${anchor}"`))
  );
}

const localLinks = (text, pattern) =>
  [...text.matchAll(pattern)].map(([, link]) => link).filter((link) => !link.includes(":"));

describe("the manual", () => {
  const pages = readdirSync(MANUAL).filter((name) => name.endsWith(".html"));
  const linksOf = (page) =>
    localLinks(readFileSync(join(MANUAL, page), "utf8"), /(?:href|src)="([^"]+)"/g);

  it("has no dead link or anchor, and one would be found", () => {
    assert.ok(isDead("index.html", "methods.html#none") && isDead("index.html", "none.html"));
    const dead = pages.flatMap((page) =>
      linksOf(page)
        .filter((link) => isDead(page, link))
        .map((link) => `${page}: ${link}`),
    );
    assert.deepEqual(dead, []);
  });

  it("lists every page on its first", () => {
    const listed = linksOf("index.html").map((link) => link.split("#")[0]);
    assert.deepEqual(
      pages.filter((page) => !listed.includes(page)),
      [],
    );
  });

  it("is linked from the README without a dead end", () => {
    const links = localLinks(readFileSync(join(ROOT, "README.md"), "utf8"), /\]\(([^)]+)\)/g);
    const published = (link) =>
      link.slice(5).replace("README.md", "index.html").replace(".md", ".html");
    const isLost = (link) =>
      link.startsWith("docs/") ? isDead("", published(link)) : !existsSync(join(ROOT, link));
    assert.ok(links.length > 5);
    assert.deepEqual(links.filter(isLost), []);
  });
});
