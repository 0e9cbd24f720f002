// The one script of an exported page. It unpacks the page's files, and starts it.

/** @param {string} packed Gzipped, in base 64. */
async function unpacked(packed) {
  const bytes = new Blob([Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0))]);
  const stream = bytes.stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function start() {
  const exported = JSON.parse(document.getElementById("evotab-export")?.textContent ?? "");
  for (const [path, packed] of Object.entries(exported.files))
    exported.files[path] = await unpacked(packed);
  Reflect.set(globalThis, "evotabExport", exported);
  if (!location.hash) history.replaceState(null, "", `#${exported.link}`);
  const text = new TextDecoder().decode(exported.files["standalone/main.js"]);
  document.head.append(Object.assign(document.createElement("script"), { text }));
}

start();

export {};
