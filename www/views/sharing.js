// The shared link of what is on show: to copy, to scan, to embed and to verify.

import { linkTo } from "../address.js";
import { addressOf } from "../classroom/places.js";
import { core } from "../core.js";
import { EXPORTED, fetching } from "../files.js";
import { showCarried } from "./carried.js";
import { button, downloadButton, element, setText, typed } from "./dom.js";

const LOCAL =
  "This address works only on this computer. To show anyone else, export it as a web page, or " +
  "have them paste it into “Open a link” on any copy of evotab.";

const LONGEST_ADDRESS = 8000;
const TOO_LONG = "It is longer than mail and chat keep whole, so export it as a web page.";
/** A run that may take longer than this gets its policy into the link unless that is declined. */
const SLOW_SECONDS = 15;
/** While the link changes with each iteration, a QR code stays for long enough to be scanned. */
const SCANNING_MS = 3000;

/** @param {string} link */
function showCode(link) {
  const code = core.qrCode(link);
  element("qr").innerHTML = code ?? "";
  element("qr").hidden = !code;
  setText(
    "qr-note",
    code ? "Click the code to fill the screen." : "This link is too long for a QR code.",
  );
}

/**
 * @param {string} link
 * @param {Ways["opens"]} opens
 */
function showOtherWays(link, opens) {
  const source = link.replaceAll("&", "&amp;").replaceAll('"', "%22");
  const height = opens ? 800 : 500;
  element("embed").textContent =
    `<iframe src="${source}" title="An evotab run" width="100%" height="${height}" style="border: 0" allow="clipboard-write; cross-origin-isolated" loading="lazy"></iframe>`;
  // Double quotes are the ones that cmd.exe has too. Within them, shells still act on these.
  const inert = link.replace(/["$`!\\]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  element("command").textContent = `evotab verify "${inert}"`;
  element("command-way").hidden = opens === "lesson";
}

/**
 * Shows a link. With `everything` the other ways are shown too, and it is not copied unless `copies`
 * says so. `playable` is the same link with its policy. `opens` says that it shows more than a run.
 * @typedef {{ everything?: boolean, playable?: string, copies?: boolean, opens?: "lesson" | "brief" }} Ways
 * @typedef {(link: string | null, note: string, ways?: Ways) => Promise<void>} Share
 */

/**
 * @param {import("../router.js").Router} router
 * @returns {Share}
 */
export function showSharing(router) {
  const [box, field] = [element("link-box"), typed("link", HTMLInputElement)];
  field.addEventListener("focus", () => field.select());
  // An iPhone has no full screen for an element, so there the code fills the window.
  const code = button("qr", () => {
    if (code.classList.toggle("filling")) code.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  });
  const shrink = () => code.classList.remove("filling");
  code.addEventListener("fullscreenchange", () => document.fullscreenElement || shrink());
  code.addEventListener("keydown", ({ key }) => key === "Escape" && shrink());
  const withPolicy = typed("with-policy", HTMLInputElement);
  /** What is on offer, and the same with its policy. */
  let offered = { link: "", playable: "", note: "" };
  /** @type {Ways["opens"]} */
  let opens;
  /** Whether that is the link of the work on show, and so goes on with it. */
  let isFollowing = false;
  /** Whether Share was pressed for an edit, whose first iteration is still to come. */
  let isAwaited = false;
  let codeShownAt = 0;
  const showCarriedBy = showCarried();
  const chosenLink = () => linkTo((withPolicy.checked && offered.playable) || offered.link);

  function close() {
    if (box.contains(document.activeElement)) opener.focus({ preventScroll: true });
    [box.hidden, opener.ariaExpanded] = [true, "false"];
  }
  button("close-share", close);
  addEventListener(
    "keydown",
    ({ key }) => key === "Escape" && !code.matches(".filling") && close(),
    { capture: true },
  );
  addEventListener("pointerdown", ({ target }) => {
    if (target instanceof Element && !target.closest("#link-box, #share")) close();
  });

  /** @param {boolean} copies */
  async function showLink(copies) {
    field.value = chosenLink();
    if (document.activeElement === field) field.select();
    showCarriedBy(offered.link);
    Object.assign(element("link-open"), { href: field.value });
    showOtherWays(field.value, opens);
    const notes = [
      offered.note,
      field.value.length > LONGEST_ADDRESS ? TOO_LONG : "",
      core.isLocal(field.value) ? LOCAL : "",
    ];
    setText("link-note", notes.join(" "));
    if (copies) setText("link-note", [await copy(), ...notes].join(" "));
  }
  withPolicy.addEventListener("change", () => showLink(true));

  /** @type {Share} */
  async function share(link, note, ways = {}) {
    const { everything = false, playable = "", copies = !everything } = ways;
    if (!link) return;
    [offered, opens, isFollowing] = [{ link, playable, note }, ways.opens, false];
    [box.hidden, opener.ariaExpanded] = [false, "true"];
    element("share-ways").hidden = !everything;
    element("with-policy-row").hidden = !playable;
    element("downloads").hidden = link !== router.active.status.link;
    setText("download-problem", "");
    box.dispatchEvent(new Event("open"));
    element("link-copy").focus({ preventScroll: true });
    // Without the policy, its squares are large enough for a hall.
    element("qr").hidden = true;
    codeShownAt = performance.now();
    if (everything) showCode(linkTo(link));
    await showLink(copies);
  }

  /** An insecure page has no clipboard, and a browser may refuse it. */
  async function copy() {
    const copied = await navigator.clipboard?.writeText(field.value).then(
      () => true,
      () => false,
    );
    if (!copied) field.focus();
    return copied ? "Copied." : "Copy it from the box above.";
  }
  button("link-copy", () => showLink(true));

  element("page-way").hidden = Boolean(EXPORTED);
  downloadButton("save-html", async () => {
    const { exportPage } = await fetching(import("../standalone/export.js"));
    return exportPage(router, offered.link);
  });

  /** The link with the policy in it, which only a finished run has. */
  function playableLink() {
    const { run } = router.activities;
    const isPlain = router.kind === "run" && run.state === "done" && !run.isHandedOut;
    const playable = (isPlain && run.progress?.main.ending?.playable) || "";
    if (playable !== offered.playable) {
      const { isRobot, cost, carried } = run.description;
      const fits = linkTo(playable).length <= LONGEST_ADDRESS;
      withPolicy.checked = fits && (isRobot || cost.seconds > SLOW_SECONDS || Boolean(carried));
    }
    return playable;
  }

  /** @param {boolean} copies */
  function shareWork(copies) {
    const { link, linkNote } = router.active.status;
    const { prompt, panels } = router.activities.run.description.brief;
    const opens = router.kind === "run" && (prompt || panels) ? "brief" : undefined;
    share(link, linkNote, { everything: true, playable: playableLink(), copies, opens });
    isFollowing = true;
  }

  function followWork() {
    const { state, status } = router.active;
    const [{ link, linkNote: note }, playable] = [status, playableLink()];
    if (!link) return;
    if (state !== "running" || performance.now() > codeShownAt + SCANNING_MS) {
      codeShownAt = performance.now();
      showCode(linkTo(link));
    }
    if (link === offered.link && playable === offered.playable) return;
    offered = { link, playable, note };
    element("with-policy-row").hidden = !playable;
    showLink(false);
  }

  const opener = button("share", () => {
    const { lesson, active } = router;
    const { run } = router.activities;
    if (!box.hidden) return close();
    if (lesson)
      return share(addressOf(lesson.lesson, lesson.number), "It opens this part of the lesson.", {
        everything: true,
        copies: true,
        opens: "lesson",
      });
    if (!active.isEdited) return shareWork(true);
    // A link stands for a result, so the editor's text has to be trained first.
    run.withEdits(() => {
      run.train();
      isAwaited = true;
    });
  });
  router.follow(["spec", "relabel", "restart"], () => {
    isAwaited = false;
    close();
  });
  router.follow(["progress"], () => {
    const { status, isEdited } = router.active;
    opener.disabled = !status.link && !router.lesson && !isEdited;
    if (isAwaited && status.link) {
      isAwaited = false;
      shareWork(false);
    } else if (isFollowing && !box.hidden) {
      followWork();
    }
  });
  return share;
}
