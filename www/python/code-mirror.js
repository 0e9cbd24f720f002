// A field for Python or MJCF, on CodeMirror. The build bundles this file with its packages.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { xmlLanguage } from "@codemirror/lang-xml";
import {
  HighlightStyle,
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null, tags.tagName], color: "var(--accent)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--rival-ink)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.className], fontWeight: "600" },
]);

const THEME = EditorView.theme({
  "&": {
    maxHeight: "min(560px, 70vh)",
    border: "1px solid var(--line)",
    borderRadius: "8px",
    overflow: "hidden",
  },
  "&.cm-focused": { outline: "2px solid var(--accent)" },
  ".cm-scroller": { font: "13px/1.55 ui-monospace, monospace" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-content, .cm-gutter": { minHeight: "200px" },
  ".cm-gutters": { background: "var(--page)", color: "var(--muted)", border: "0" },
  // Lines are measured only once the field is on screen, and a printed page never is.
  ".cm-lineNumbers .cm-gutterElement + *": { minHeight: "1.55em" },
  ".cm-tooltip": { background: "var(--paper)", border: "1px solid var(--line)", maxWidth: "60ch" },
  ".cm-lintRange-error": { backgroundColor: "var(--bad-wash)" },
});

const LANGUAGES = {
  python: { label: "The task’s Python", extension: [pythonLanguage, indentUnit.of("    ")] },
  mjcf: { label: "The robot’s model, as MJCF", extension: [xmlLanguage, indentUnit.of("  ")] },
};

export class CodeField {
  #language = "";

  /**
   * @param {HTMLElement} parent
   * @param {string} problem The id of the element that says what is wrong with the text.
   * @param {{ change: () => void, submit: () => void }} on
   */
  constructor(parent, problem, on) {
    const submit = () => (on.submit(), true);
    const keys = ["Ctrl-Enter", "Mod-Enter"].map((key) => ({ key, run: submit }));
    this.extensions = [
      keymap.of([...keys, ...defaultKeymap, ...historyKeymap, indentWithTab]),
      [history(), lintGutter(), lineNumbers(), bracketMatching(), indentOnInput()],
      [syntaxHighlighting(COLOURS), THEME],
      EditorView.contentAttributes.of({ "aria-describedby": problem, tabindex: "0" }),
      EditorView.lineWrapping,
      EditorView.updateListener.of(({ docChanged }) => docChanged && on.change()),
    ];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /**
   * Shows another file, with a history of its own.
   * @param {string} doc
   * @param {keyof LANGUAGES} language
   */
  show(doc, language) {
    if (doc === this.text && language === this.#language) return;
    const { label, extension } = LANGUAGES[(this.#language = language)];
    const named = EditorView.contentAttributes.of({ "aria-label": label });
    this.view.setState(
      EditorState.create({ doc, extensions: [this.extensions, extension, named] }),
    );
  }

  /**
   * As an edit, which can be undone.
   * @param {string} insert
   */
  replace(insert) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  /**
   * @param {{ line: number, message: string }[]} marks
   * @param {"error" | "warning"} severity
   */
  mark(marks, severity) {
    const { state } = this.view;
    const diagnostics = marks.map(({ line, message }) => {
      const { from, to, text } = state.doc.line(Math.min(line, state.doc.lines));
      return { from: from + text.length - text.trimStart().length, to, message, severity };
    });
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }

  /** @param {number} line */
  reveal(line) {
    const { doc } = this.view.state;
    const { to } = doc.line(Math.min(line, doc.lines));
    this.view.dispatch({
      selection: { anchor: to },
      effects: EditorView.scrollIntoView(to, { y: "center" }),
    });
  }
}
