// Who is on the main stage when the user has chosen: a member, an archived policy or an earlier iteration.

import { EMBEDDED } from "../address.js";
import { element, options, typed } from "../views/dom.js";
import { formatReturn } from "../views/format.js";

/** @import { StagedEpisodes } from "../pkg/single/evotab.js" */
/** @typedef {{ member?: number, place?: number, iteration?: number }} Choice Empty follows the run. */

/** Fires `change` when the choice has changed, or the run has gone on. */
export class Staging extends EventTarget {
  /** @type {Choice} */
  choice = {};
  #errand = 0;
  #listed = "";
  #cast = typed("cast", HTMLSelectElement);
  #slider = typed("timeline", HTMLInputElement);

  /**
   * @param {import("../session.js").Session} session
   * @param {import("./stage.js").Stage} stage
   * @param {() => void} followRun
   */
  constructor(session, stage, followRun) {
    super();
    this.session = session;
    this.stage = stage;
    this.followRun = followRun;
    // Dragging shows the nearest snapshot at once; letting go fills in the exact iteration.
    const scrub = (/** @type {boolean} */ exact) =>
      this.choose({ member: this.choice.member, iteration: this.#slider.valueAsNumber }, exact);
    this.#slider.addEventListener("input", () => scrub(false));
    this.#slider.addEventListener("change", () => scrub(true));
    this.#cast.addEventListener("change", () => {
      const [member, { iteration }] = [this.#cast.selectedIndex - 1, this.choice];
      this.choose(member < 0 ? {} : { member, iteration });
    });
  }

  get following() {
    return Object.values(this.choice).every((value) => value === undefined);
  }

  reset() {
    this.choice = {};
    this.#errand++;
  }

  /** @param {Choice} choice */
  async choose(choice, exact = true) {
    const before = this.choice;
    const errand = ++this.#errand;
    this.choice = choice;
    if (this.following) return this.followRun();
    this.showControls();
    const { member, place, iteration } = choice;
    const ask = async (
      /** @type {"member" | "archived" | "earlier" | "replayed"} */ what,
      /** @type {number} */ index,
    ) => {
      const staged = await this.session.job.ask("staged", what, index);
      return errand === this.#errand ? staged : null;
    };
    if (iteration !== undefined) {
      const stored = await ask("earlier", iteration);
      const gap = stored !== null && stored.iteration !== iteration;
      if (stored)
        this.#playEarlier(
          stored,
          member,
          gap && exact ? ` Training up to ${iteration} again…` : "",
        );
      const replayed = gap && exact && (await ask("replayed", iteration));
      if (gap && exact && errand === this.#errand)
        this.#playEarlier(
          replayed || stored,
          member,
          replayed ? "" : " A tab has no room to replay the gap.",
        );
      return;
    }
    const staged = await (place === undefined
      ? ask("member", member ?? 0)
      : ask("archived", place));
    if (errand !== this.#errand) return;
    if (!staged) {
      this.choice = before;
      return this.showControls();
    }
    const mark = this.session.progress?.main.map?.marks.find((each) => each.place === place);
    const who = place === undefined ? `Member ${(member ?? 0) + 1}` : "A policy in the archive";
    const score = mark ? `, where it scored ${formatReturn(mark.score)}` : "";
    this.stage.play({ staged, caption: `${who}, from iteration ${staged.iteration}${score}.` });
    if (!EMBEDDED) this.stage.painter.canvas.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {StagedEpisodes} staged
   * @param {number | undefined} member
   * @param {string} remark
   */
  #playEarlier(staged, member, remark) {
    const actors = staged.actors.filter((actor) => member === undefined || actor.member === member);
    // The first actor is the one that is scored and exported, so it should be the best member.
    const report = this.session.progress?.main;
    const best = (report?.ending?.best ?? report?.staged)?.actors[0].member;
    actors.sort((a, b) => Number(b.member === best) - Number(a.member === best));
    const who =
      member !== undefined
        ? `Member ${member + 1}`
        : actors.length > 1
          ? "The members"
          : "The policy";
    this.stage.play({
      staged: { ...staged, actors },
      caption: `${who} after iteration ${staged.iteration}.${remark}`,
    });
  }

  showControls() {
    const reached = this.session.progress?.main.iteration ?? 0;
    const shown = this.choice.iteration ?? reached;
    Object.assign(this.#slider, { max: reached, value: shown, disabled: reached === 0 });
    element("timeline-value").textContent = String(shown);
    this.#showCast();
    this.dispatchEvent(new Event("change"));
  }

  #showCast() {
    const count = this.session.progress?.main.map?.members.length ?? 1;
    const { member, place } = this.choice;
    const members = Array.from({ length: count > 1 ? count : 0 }, (_, at) => `Member ${at + 1}`);
    const chosen =
      this.following || member !== undefined
        ? []
        : [place === undefined ? "An earlier policy" : "From the archive"];
    const names = [this.following ? "All members" : "Back to the run", ...members, ...chosen];
    if (this.#listed !== (this.#listed = names.join()))
      this.#cast.replaceChildren(...options(names));
    const wanted = chosen.length ? names.length - 1 : (member ?? -1) + 1;
    if (this.#cast.selectedIndex !== wanted) this.#cast.selectedIndex = wanted;
    this.#cast.hidden = count < 2 && this.following;
  }
}
