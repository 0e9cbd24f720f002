// Keeps one whole release for use offline, and adds the headers that threads need.
//
// Every file but index.html lies in a folder named after its release, so no page can mix two.

/** The build fills these in. */
const RELEASE = "";
/** @type {string[]} */
const FILES = [];

/** A first run needs none of these, so each is kept only once it has been asked for. */
const ON_DEMAND =
  /\/(single|compiler)\/.*\.wasm|\/(unpack|standalone)\/|\/(editor|export|module|pdf|zip)[-.]/;
const HOME = new URL(".", location.href).href;
const PREFIX = `evotab ${HOME} `;

/**
 * TypeScript cannot see a document's types and a service worker's at once.
 * @type {any}
 */
const scope = self;

async function install() {
  const page = await fetch(HOME, { cache: "reload" });
  // The host may be in the middle of publishing another release.
  if (!(await page.clone().text()).includes(RELEASE))
    throw new Error("The page is of another release.");
  const cache = await caches.open(PREFIX + RELEASE);
  await cache.addAll(FILES.filter((file) => !ON_DEMAND.test(file)));
  await cache.put(HOME, page);
  await scope.skipWaiting();
}

async function activate() {
  // The release before this one stays, for tabs that are still open on it.
  const others = (await caches.keys()).filter(
    (name) => name.startsWith(PREFIX) && name !== PREFIX + RELEASE,
  );
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await scope.clients.claim();
}

/** @param {Request} request */
async function fetchFile(request) {
  const response = await fetch(request);
  if (response.ok && request.url.startsWith(HOME + RELEASE) && ON_DEMAND.test(request.url)) {
    const copy = response.clone();
    // A full disk must not fail the page.
    caches
      .open(PREFIX + RELEASE)
      .then((cache) => cache.put(request, copy))
      .catch(() => {});
  }
  return response;
}

/** @param {Request} request */
async function find(request) {
  // Options in the address do not change the file.
  const file = request.url.split(/[?#]/)[0];
  if (file !== HOME && file !== `${HOME}index.html`)
    return (await caches.match(file)) ?? fetchFile(request);
  try {
    return await fetch(request);
  } catch (error) {
    return (await caches.match(HOME, { cacheName: PREFIX + RELEASE })) ?? Promise.reject(error);
  }
}

/** @param {Request} request */
async function answer(request) {
  const response = await find(request);
  if (!response.ok) return response;
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  headers.set("Cross-Origin-Resource-Policy", "cross-origin");
  return new Response(response.body, { status: response.status, headers });
}

scope.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
scope.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(activate()));
scope.addEventListener("fetch", (/** @type {any} */ event) => {
  // The site may share its folder with other pages, which are left alone.
  const path = event.request.url.startsWith(HOME)
    ? event.request.url.slice(HOME.length)
    : "elsewhere";
  if (/^(index\.html)?([?#]|$)|^release-/.test(path)) event.respondWith(answer(event.request));
});
