// Finds, installs and launches the browsers of the tests and the benchmarks.

import { Stop, attempt, isProgram, which } from "./shell.js";

/**
 * Chromium's headless shell is its engine without the window, and opens a page for much less work.
 * @typedef {"chromium" | "shell" | "firefox"} BrowserName
 */

const PLACES = {
  chromium: {
    variable: "CHROMIUM",
    programs: ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
    paths: [
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      "/Applications/Chromium.app/Contents/MacOS/Chromium",
      "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
    ],
  },
  shell: {
    variable: "CHROMIUM_SHELL",
    programs: ["chromium-headless-shell", "chrome-headless-shell"],
    paths: [],
  },
  firefox: {
    variable: "FIREFOX",
    programs: ["firefox-esr", "firefox"],
    paths: [
      "/Applications/Firefox.app/Contents/MacOS/firefox",
      "C:\\Program Files\\Mozilla Firefox\\firefox.exe",
    ],
  },
};

/** @param {BrowserName} name */
export function findBrowser(name) {
  const { variable, programs, paths } = PLACES[name];
  return process.env[variable] || (programs.map(which).find(Boolean) ?? paths.find(isProgram));
}

/**
 * What to tell someone who lacks a browser; nothing if they have it.
 * @param {BrowserName} name
 */
export function lacking(name) {
  return findBrowser(name)
    ? undefined
    : `${name} was not found: install it, or set ${PLACES[name].variable} to its path`;
}

/** Installs Debian's Chromium and its headless shell if they are lacking and that needs no password. */
export function installChromiumIfPossible() {
  if (process.getuid?.() !== 0 || !which("apt-get")) return;
  const packages = [
    ...(findBrowser("chromium") ? [] : ["chromium"]),
    ...(findBrowser("shell") ? [] : ["chromium-headless-shell"]),
  ];
  const env = { DEBIAN_FRONTEND: "noninteractive" };
  if (packages.length > 0) attempt("apt-get", ["update", "-qq"], env);
  // One at a time, because Ubuntu has no package of the shell.
  for (const name of packages) attempt("apt-get", ["install", "-y", "-qq", name], env);
}

/**
 * @param {BrowserName} name
 * @param {object} [options]
 * @param {boolean} [options.offline] Whether no host can be reached.
 * @param {boolean} [options.networkEnabled] Whether pages tell of their requests, which slows them.
 * @param {string[]} [options.flags] More of Chromium's flags.
 */
export async function launch(name, { offline = false, networkEnabled = true, flags = [] } = {}) {
  const executablePath = findBrowser(name);
  if (!executablePath) throw new Stop(lacking(name));
  const { default: puppeteer } = await import("puppeteer-core");
  // Waiting for a long run is one call of the protocol, and has a limit of its own.
  const options = { executablePath, networkEnabled, timeout: 120_000, protocolTimeout: 3_600_000 };
  const extraPrefsFirefox = offline ? { "network.dns.disabled": true } : {};
  if (name === "firefox")
    return puppeteer.launch({ ...options, browser: "firefox", extraPrefsFirefox });
  const args = ["--disable-gpu", "--disable-quic", "--disable-component-update", ...flags];
  // Made-up host names give the tests other origins without leaving this machine.
  args.push(
    `--host-resolver-rules=MAP ${offline ? "* ~NOTFOUND" : "*.test 127.0.0.1"}`,
    "--no-proxy-server",
  );
  // Chromium refuses to start its sandbox as root.
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  return puppeteer.launch({ ...options, args, headless: name === "shell" ? "shell" : true });
}

/**
 * Waits for `#status` to reach a state, and returns its data. It fails if the page shows an error.
 * @param {import("puppeteer-core").Page} page
 * @param {string} state
 * @param {number} [timeout] In milliseconds.
 * @returns {Promise<Record<string, string>>}
 */
export async function statusWhen(page, state, timeout = 120_000) {
  const selector = `#status[data-state="${state}"], #status[data-state="error"]`;
  await page.waitForSelector(selector, { timeout });
  const status = await page.$eval("#status", (element) => ({
    .../** @type {HTMLElement} */ (element).dataset,
  }));
  if (status.state === state) return /** @type {Record<string, string>} */ (status);
  throw new Error(
    `The page reports: ${await page.$eval("#problem", (element) => element.textContent)}`,
  );
}
