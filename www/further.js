// Puts together the views that are loaded later.

import { showMarking } from "./classroom/check.js";
import { showShelves } from "./classroom/shelves.js";
import { showActions } from "./inside/actions.js";
import { showLandscape } from "./inside/landscape.js";
import { showComparison } from "./study/comparison.js";
import { showRobustness } from "./study/robustness.js";
import { showStudies } from "./study/view.js";

/**
 * @param {import("./router.js").Router} router
 * @param {import("./pkg/single/evotab.js").Catalogue} known
 * @param {import("./views/layout.js").Layout} layout
 * @param {import("./stage/stages.js").MainStage} stage
 */
export function showFurther(router, known, layout, { stage, staging }) {
  const session = router.activities.run;
  showLandscape(session, layout, staging);
  showActions(session, layout, stage);
  showStudies(router, known);
  showShelves(router, known);
  return {
    trySeeds: showComparison(router),
    ...showRobustness(router, known, staging),
    check: showMarking(router),
  };
}
