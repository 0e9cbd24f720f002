// Who imports whom, among the Rust files and among the page's modules. Tests are left out.

import { readFileSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { ROOT } from "../../scripts/lib/shell.js";

const filesIn = (folder, pattern) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => pattern.test(path));

/** From `a::{b, c::{d as e}}` to the paths a::b and a::c::d, each with the name that it brings in. */
function paths(tree) {
  let flat = tree.replace(/\s+as\s+/g, "@").replace(/\s/g, "");
  const group = /([\w:]*)\{([^{}]*)\}/;
  while (group.test(flat))
    flat = flat.replace(group, (_, lead, items) =>
      items
        .split(",")
        .filter(Boolean)
        .map((item) => lead + item)
        .join(","),
    );
  return flat.split(",").map((item) => {
    const [path, alias] = item.split("@");
    const parts = path.split("::").filter((part, index) => index === 0 || part !== "self");
    return { parts, name: alias ?? parts.at(-1) };
  });
}

/** For each module, those that define what it names. A name that is only passed on is no import. */
export function rustImports() {
  const modules = new Map();
  for (const path of filesIn("src", /\.rs$/).filter((it) => !/\btests\b|main\.rs/.test(it))) {
    const text = readFileSync(join(ROOT, "src", path), "utf8")
      .split(/#\[cfg\((?:all\()?test.*\nmod tests \{/)[0]
      .replace(/"(?:\\[^]|[^"\\])*"|'(?:\\.|[^'\\])'|\/\/.*/g, "");
    const uses = [...text.matchAll(/\buse ([^;]+);/g)].flatMap((found) => paths(found[1]));
    const body = text.replace(/\buse [^;]+;|\bmod \w+;|pub\([^)]*\)/g, "");
    modules.set(path.replace(/\/?(mod|^lib)?\.rs$/, "").replaceAll("/", "::"), { uses, body });
  }
  const child = (module, name) => (module ? `${module}::${name}` : name);
  function definer(module, [first, ...rest], isStart = true) {
    if (first === undefined) return module;
    if (first === "crate") return definer("", rest, false);
    if (first === "super") return definer(module.replace(/(::)?\w+$/, ""), rest, false);
    if (modules.has(child(module, first)) && (rest.length > 0 || !isStart))
      return definer(child(module, first), rest, false);
    const brings = ({ name, parts }) => name === first && parts[0] !== first;
    const { uses, body } = modules.get(module);
    const isOwn = new RegExp(`(macro_rules!|fn|struct|enum|trait|type) ${first}\\b`).test(body);
    const passed = !isOwn && uses.find(brings);
    if (passed) return definer(module, [...passed.parts, ...rest]);
    return isStart ? undefined : module;
  }
  const named = ({ body }) =>
    [...body.matchAll(/(?<![.\w:])\w+(?:::\w+)*/g)].map(([it]) => it.split("::"));
  return new Map(
    [...modules].map(([module, own]) => {
      // A bare word may be a variable that has a module's name, and a trait is used without its name.
      const traits = own.uses.filter(({ parts }) => ["crate", "super"].includes(parts[0]));
      const words = named(own).filter((it) => it.length > 1 || !modules.has(child(module, it[0])));
      const all = [...words, ...(own.body.trim() ? traits.map((it) => it.parts) : [])];
      const found = all.map((parts) => definer(module, parts));
      return [module, new Set(found.filter((it) => it !== undefined && it !== module))];
    }),
  );
}

/** Types in comments do not count. */
export function pageImports() {
  const files = filesIn("www", /^(?!pkg\/).*\.js$/);
  const imported = (path) =>
    [
      ...readFileSync(join(ROOT, "www", path), "utf8").matchAll(
        /^(?:import|export|\}).*from "(.*)"/gm,
      ),
    ]
      .map((found) => posix.join(posix.dirname(path), found[1]))
      .filter((it) => files.includes(it));
  return new Map(files.map((path) => [path, new Set(imported(path))]));
}

/** The same, between the folders at the top. */
export function amongFolders(imports) {
  const [folders, top] = [new Map(), (module) => module.split("::")[0]];
  for (const [module, others] of imports) {
    const own = folders.get(top(module)) ?? new Set();
    [...others].filter((it) => top(it) !== top(module)).forEach((it) => own.add(top(it)));
    folders.set(top(module), own);
  }
  return folders;
}

/** Each with the way there from one of `starts`. */
export function reachable(imports, starts) {
  const ways = new Map(
    starts.flatMap((it) => [...imports.get(it)].map((next) => [next, [it, next]])),
  );
  for (const [module, way] of ways)
    for (const next of imports.get(module)) if (!ways.has(next)) ways.set(next, [...way, next]);
  return ways;
}

export const circles = (imports) =>
  [...imports.keys()].map((it) => reachable(imports, [it]).get(it)?.join(" > ")).filter(Boolean);
