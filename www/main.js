// Loads the core and puts the page together.

import { EMBEDDED, RETURNING, readOptions, specInAddress } from "./address.js";
import { showBrief } from "./classroom/brief.js";
import { showMarking } from "./classroom/check.js";
import { showGuide } from "./classroom/guide.js";
import { showMaker } from "./classroom/maker.js";
import { showShelves } from "./classroom/shelves.js";
import { catalogue, compiler, loadCore } from "./core.js";
import { Router } from "./router.js";
import { draftOf, keepDraft } from "./drafts.js";
import { embed } from "./embedding.js";
import { EXPORTED, fetching } from "./files.js";
import { showActions } from "./inside/actions.js";
import { showEpisode } from "./inside/episode.js";
import { showLandscape } from "./inside/landscape.js";
import { showNetwork } from "./inside/network.js";
import { showRule } from "./inside/rule.js";
import { reloadsForThreads } from "./isolation.js";
import { Journal } from "./journal.js";
import { Library } from "./saved/library.js";
import { Session } from "./session.js";
import { showHands } from "./stage/hands.js";
import { showPhysics } from "./stage/physics.js";
import { showStages } from "./stage/stages.js";
import { showComparison } from "./study/comparison.js";
import { showRobustness } from "./study/robustness.js";
import { Study } from "./study/study.js";
import { showStudies } from "./study/view.js";
import { Pool } from "./training/pool.js";
import { showCharts } from "./views/charts.js";
import { element, setText } from "./views/dom.js";
import { showDownloads } from "./views/downloads.js";
import { fitFirstScreen } from "./views/first-screen.js";
import { showFrame } from "./views/frame.js";
import { showHome } from "./views/home.js";
import { Layout } from "./views/layout.js";
import { showMenus } from "./views/menus.js";
import { showContinuing } from "./views/continuing.js";
import { showNotices } from "./views/notices.js";
import { showPayoffs } from "./views/payoffs.js";
import { showPickers } from "./views/pickers.js";
import { offerProjector } from "./views/projector.js";
import { showRobotEditor } from "./views/robot-editor.js";
import { showRunControls } from "./views/run-controls.js";
import { showSavedRuns } from "./views/saved-runs.js";
import { showSettings } from "./views/settings.js";
import { showSharing } from "./views/sharing.js";
import { showSource } from "./views/source.js";
import { takeTaskFiles } from "./views/task-files.js";
import { showTasks } from "./views/tasks.js";
import { showUndo } from "./views/undo.js";

const FIRST_COMPARISON =
  "kind=comparison&env=PointWide&a.algo=dvd&b.algo=nsr-es&c.algo=es&budget=2500000";

async function start() {
  const { threads, pace, complaints } = readOptions(catalogue.mostThreads);
  const pool = new Pool(threads, { compiles: () => compiler.isLoaded });
  const kept = RETURNING ? draftOf("pace") : null;
  if (!kept) keepDraft("pace", pace);
  const session = new Session(pool, kept === "max" || kept === "watch" ? kept : pace);
  const activities = {
    run: session,
    comparison: new Study(pool, "comparison", FIRST_COMPARISON),
    robustness: new Study(pool, "robustness", catalogue.studies[0][2]),
  };
  const router = new Router(activities);
  showMenus();
  showFrame(router, complaints);
  showUndo(router);
  const share = showSharing(router);
  showPickers(session);
  showTasks(router);
  showHome(router);
  showSettings(session);
  showPayoffs(session);
  const source = showSource(router);
  takeTaskFiles(router, showRobotEditor(router, source.take), source);
  showNotices(router);
  showContinuing(router.activities.run);
  const stage = showStages(session);
  showRunControls(router, stage.staging);
  showCharts(session, stage);
  showDownloads(session, stage.stage);
  const layout = new Layout(session);
  showLandscape(session, layout, stage.staging);
  showActions(session, layout, stage.stage);
  showEpisode(layout, stage.stage);
  fitFirstScreen(router);
  offerProjector(router);
  showHands(session, layout, stage.stage);
  showPhysics(session, layout, stage.stage);
  showNetwork(layout, stage.stage);
  showRule(session);
  showStudies(router);
  showComparison(router);
  showRobustness(router);
  showShelves(router);
  showGuide(router);
  showMaker(router, layout, share);
  showBrief(router, share, showMarking(router));
  await router.prepare(specInAddress());
  if (EMBEDDED) embed(router, specInAddress());
  else await followAddress(router);
  // Only now, so that nothing is pressed before the address has been read.
  document.querySelectorAll("[data-waits]").forEach((each) => each.removeAttribute("disabled"));
  document.body.classList.remove("loading");
  router.tell("progress");
}

/** @param {Router} router */
async function followAddress(router) {
  router.active.pool.start();
  const library = new Library(router.activities.run);
  router.useLibrary(library);
  showSavedRuns(router, library);
  const journal = new Journal((entry) => router.open(entry));
  await library.refresh();
  router.journal = journal;
  if (EXPORTED?.pieces.length && EXPORTED.link === specInAddress())
    return router.openResults(EXPORTED.link, EXPORTED.pieces);
  await router.open(journal.read(RETURNING));
}

/** @param {unknown} error */
function refuse(error) {
  const needs = "It needs WebAssembly with SIMD: Chrome 105, Firefox 121, Safari 16.4 or later.";
  setText("problem", `evotab could not start (${error}). ${needs}`);
  setText("headline", "");
  setText("home-loading", "");
  element("status").dataset.state = "error";
}

async function load() {
  // The start page needs no core to be read. Its buttons wait, and a line says what for.
  document.body.classList.toggle("home", !specInAddress() && !EMBEDDED);
  if (await reloadsForThreads()) return false;
  await fetching(loadCore(crossOriginIsolated && readOptions(Infinity).threads > 1));
  return true;
}

load().then((loaded) => (loaded ? start() : undefined), refuse);
