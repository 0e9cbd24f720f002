// docs/ as pages of the site.

import { readFileSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { ROOT } from "./shell.js";

const DOCS = join(ROOT, "docs");

/** As GitHub makes a heading's anchor. @param {string} heading */
const slug = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

/** @param {string} name */
const published = (name) =>
  name.replace(/^README\.md/, "index.html").replace(/\.md(?=#|$)/, ".html");

/**
 * @param {string} markdown
 * @param {string} release
 */
function pageOf(markdown, release) {
  // A fresh machine installs it after this module has loaded.
  const { Marked } = /** @type {import("marked")} */ (createRequire(import.meta.url)("marked"));
  const marked = new Marked({
    walkTokens(token) {
      if (token.type === "link" && !token.href.includes(":")) token.href = published(token.href);
    },
    renderer: {
      heading({ tokens, depth, text }) {
        return `<h${depth} id="${slug(text)}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
    },
  });
  const body = marked.parse(markdown, { async: false });
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${/<h1.*?>(.*)<\/h1>/.exec(body)?.[1]} · evotab</title>
<link rel="icon" href="../${release}/icon.svg">
<link rel="stylesheet" href="manual.css">
<nav><a href="../">evotab</a> <a href="index.html">Manual</a></nav>
<main>${body.replaceAll("<table>", '<table tabindex="0">').replaceAll("<pre>", '<pre tabindex="0">')}</main>
</html>
`;
}

/**
 * @param {string} release
 * @returns {[string, string | Uint8Array][]} Paths and contents.
 */
export function manualFiles(release) {
  return readdirSync(DOCS).map((name) => {
    const contents = readFileSync(join(DOCS, name));
    return [
      `manual/${published(name)}`,
      name.endsWith(".md") ? pageOf(String(contents), release) : contents,
    ];
  });
}
