// A lesson's step: predict, run, and see why.

import { EMBEDDED } from "../address.js";
import { bringIntoView, button, element, make, makeButton, setText } from "../views/dom.js";
import { LESSONS } from "./lessons/index.js";
import { CLASSROOM, addressOf } from "./places.js";

/** @param {import("./places.js").Place} place */
function onwards({ lesson, number }) {
  if (number < lesson.steps.length)
    return { label: "Next question", spec: addressOf(lesson, number + 1) };
  const next = LESSONS[LESSONS.indexOf(lesson) + 1];
  return next
    ? { label: `Next lesson: ${next.title}`, spec: addressOf(next) }
    : { label: "All lessons", spec: CLASSROOM };
}

/** @param {import("../router.js").Router} router */
export function showGuide(router) {
  /** @type {import("./places.js").Place | null} */
  let shown = null;
  /** @type {number | null} */
  let guess = null;
  let revealed = false;
  /** Whether the step's own run has been seen, so that a prediction can be judged. */
  let judged = false;
  /** The step's own settings, which its findings are about. */
  let original = "";
  button("guide-restore", () => {
    router.active.open(original, false);
    router.active.train();
  });

  const run = button("guide-run", () => {
    const starting = router.active.state === "idle";
    element("train").click();
    // On a phone the question fills the screen, and what it is about lies below.
    const bar = element("runbar");
    const { top } = bar.getBoundingClientRect();
    if (starting && top > innerHeight / 3) scrollBy(0, top);
  });
  const next = button("guide-next", () => shown && router.visit(onwards(shown).spec));

  /** @param {import("./places.js").Place} place */
  function begin(place) {
    const { lesson, number, step } = place;
    [guess, revealed, judged] = [null, false, false];
    original = router.describe(step.spec)?.typed ?? "";
    setText("guide-title", lesson.title);
    const steps = lesson.steps.map((_, index) => {
      const own = index + 1;
      const visit = () => own === number || router.visit(addressOf(lesson, own));
      const ariaCurrent = own === number ? "step" : null;
      return makeButton(String(own), visit, { ariaLabel: `Question ${own}`, ariaCurrent });
    });
    element("guide-steps").replaceChildren(...steps);
    setText("guide-intro", step.intro);
    setText("guide-question", step.question);
    const options = step.options.map((text, index) => {
      const onchange = () => {
        guess = index;
        show();
      };
      const input = make("input", { type: "radio", name: "guess", onchange });
      return make("label", { className: "tick" }, input, text);
    });
    element("guide-options").replaceChildren(...options);
    element("guide-seen").replaceChildren(...step.seen.map((text) => make("li", {}, text)));
    setText("guide-why", step.why);
    next.textContent = onwards(place).label;
  }

  /** @param {import("./types.js").Step} step */
  function reveal({ answer, options }) {
    revealed = true;
    judged = router.active.description.typed === original;
    const verdict = guess === answer ? "As you predicted" : "The answer";
    const opening = judged ? verdict : "Your run is not the lesson’s. In the lesson’s own";
    setText("guide-answer", `${opening}: ${options[answer]}.`);
    element("guide-options")
      .querySelectorAll("input")
      .forEach((input, index) => {
        input.disabled = true;
        input.parentElement?.classList.toggle("right", index === answer);
      });
  }

  function show() {
    const [{ lesson: place, active }, before] = [router, { shown, revealed }];
    const hadFocus = element("guide").contains(document.activeElement);
    shown = place;
    if (place && place !== before.shown) begin(place);
    const isOwn = active.description.typed === original;
    const isNews = !revealed || judged !== isOwn;
    if (place && active.state === "done" && active.status.link && isNews) reveal(place.step);
    element("guide").hidden = !place;
    element("guide-result").hidden = !revealed;
    element("guide-changed").hidden = isOwn;
    document.body.classList.toggle("guided", Boolean(place));
    document.body.classList.toggle("predicting", Boolean(place) && !revealed);
    const waiting = guess === null && active.state === "idle";
    const labels = {
      idle: "Run it",
      running: "Pause",
      paused: "Resume",
      done: "",
      error: "Run it",
    };
    setText("guide-run", revealed ? "" : waiting ? "Predict first" : labels[active.state]);
    run.disabled = waiting;
    if (place && place !== before.shown && !EMBEDDED)
      element("guide-title").focus({ preventScroll: true });
    else if (revealed && !before.revealed && hadFocus)
      element("guide-answer").focus({ preventScroll: true });
    if (revealed && !before.revealed) bringIntoView(element("guide-result"));
  }
  router.follow(["spec", "progress"], show);
}
