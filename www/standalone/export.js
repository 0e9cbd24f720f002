// Makes one .html file that holds the page, its core, and a link with its result.

import { linkTo } from "../address.js";
import { core } from "../core.js";
import { fetching } from "../files.js";
import { fileNameOf } from "../views/dom.js";

const FILES = [
  "standalone/main.js",
  "standalone/worker.js",
  "pkg/single/evotab_bg.wasm",
  "pkg/compiler/evotab_bg.wasm",
];

/** @param {string} path */
async function fetched(path) {
  const response = await fetching(fetch(new URL(path, import.meta.url)));
  if (!response.ok) throw new Error(`${path} did not load.`);
  return response.blob();
}

/**
 * @param {string} path
 * @returns {Promise<[string, string]>} With the file gzipped, in base 64.
 */
async function packed(path) {
  const stream = (await fetched(path)).stream().pipeThrough(new CompressionStream("gzip"));
  const reader = new FileReader();
  reader.readAsDataURL(await new Response(stream).blob());
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return [path, String(reader.result).split(",")[1]];
}

/**
 * @param {import("../router.js").Router} router
 * @param {string} link
 * @returns {Promise<[name: string, page: string]>}
 */
export async function exportPage({ active, activities, study, lesson }, link) {
  const isResult = link === active.status.link && active.state === "done";
  const pieces = isResult && study ? study.results : [];
  if (isResult && !study) link = String(await activities.run.job.ask("linkForAFile"));
  const site = core.isLocal(linkTo("")) ? "" : linkTo("").slice(0, -1);
  const task = fileNameOf(active.description.ownName ?? active.description.env);
  const name = lesson ? `lesson-${lesson.lesson.id}` : `${task}-${core.kindOf(link)}`;
  const files = Object.fromEntries(await Promise.all(FILES.map(packed)));
  const contents = JSON.stringify({ link, site, pieces, files }).replaceAll("<", "\\u003c");
  const page = await (await fetched("standalone/page.html")).text();
  return [`${name}.html`, page.replace("EVOTAB_EXPORT", () => contents)];
}
