// Runs in JavaScriptCore's shell, and prints the link that each golden one trains to.
/* global readFile */

// The shell has no text coders. Links are ASCII.
globalThis.TextDecoder = class {
  decode = (bytes = []) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
};
globalThis.TextEncoder = class {
  encode = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));
};

const core = await import("../../www/pkg/single/evotab.js");
core.initSync({ module: readFile("www/pkg/single/evotab_bg.wasm", "binary") });
const compiler = await import("../../www/pkg/compiler/evotab.js");
compiler.initSync({ module: readFile("www/pkg/compiler/evotab_bg.wasm", "binary") });
core.useCompiler(compiler.compile);
for (const link of readFile("target/golden-links.txt").split("\n")) {
  const work =
    core.kindOf(link) === "run" ? new core.Trainer(link, 1) : new core.StudyWork(link, 1);
  while (!work.done) work.advance(2 ** 31);
  print(work.report().link);
}
