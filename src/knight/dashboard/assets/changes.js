// Making a change, saying what it did, and offering to undo it.

import { act } from "./api.js";
import { isLive } from "./data.js";
import { button, el, fill, flat, set } from "./dom.js";
import { icon } from "./icons.js";
import { withCode } from "./text.js";
import { _ } from "./words.js";

/**
 * @typedef {object} Wish
 * @property {string} action
 * @property {Values} values
 * @property {string | ((done: Done) => string)} said What to say afterwards.
 */

/** Where the outcome of the last change is told. */
export const toast = set(el("div"), { id: "toast", role: "status" });

/**
 * Make a change. Its row goes at once, and the rest of the screen follows.
 * @param {Wish} wish
 * @param {HTMLElement} origin The control that asked for it.
 */
export async function change({ action, values, said }, origin) {
  const row = origin.closest("li[data-key]");
  const busy = row ?? origin;
  if (busy.ariaBusy) return;
  busy.ariaBusy = "true";
  try {
    const done = await act(action, values);
    origin.closest("form")?.remove();
    if (row) leave(row);
    const text = typeof said === "string" ? said : said(done);
    tell([done.entry ? text : _("Nothing needed changing."), ...done.warnings], done.entry);
    dispatchEvent(new Event("changed"));
  } catch (error) {
    tell([/** @type {Error} */ (error).message], null, "bad");
  } finally {
    busy.ariaBusy = null;
  }
}

/**
 * Remove a row, and hand the keyboard's focus to a neighbour.
 * @param {Element} row
 */
function leave(row) {
  const rows = [...(row.parentElement?.querySelectorAll(":scope > [data-key]") ?? [])];
  const at = rows.indexOf(row);
  const next = rows[at + 1] ?? rows[at - 1] ?? document.querySelector("h1");
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  row.remove();
}

/**
 * @param {number} entry
 * @returns {Wish}
 */
export const undoing = (entry) => ({ action: "undo", values: { entry }, said: _("Undone.") });

/**
 * @param {string[]} lines
 * @param {number | null} entry
 */
function tell(lines, entry, tone = "plain") {
  const isUndo = lines[0] === _("Undone.");
  const undo = entry && !isUndo && changeButton("button.undo", _("Undo"), undoing(entry));
  const close = button("button.bare", icon("close"), () => fill(toast));
  if (undo) set(undo, { "aria-keyshortcuts": "U", title: _("Undo (U)") });
  const text = el(
    "div",
    lines.map((line) => el("p", withCode(line))),
  );
  fill(toast, el(`div.${tone}`, text, undo, set(close, { "aria-label": _("Close") })));
}

/**
 * A button that makes a change. The file has none.
 * @param {string} spec
 * @param {Child} label
 * @param {Wish} wish
 */
export function changeButton(spec, label, wish) {
  return isLive && button(spec, label, (pressed) => change(wish, pressed));
}

/**
 * @typedef {object} Form
 * @property {Child} fields
 * @property {string} submit
 * @property {(entered: Record<string, string>) => Wish} wish
 */

/**
 * A button that opens a form at the end of its row or section. The file has none.
 * @param {string} spec
 * @param {Child} label
 * @param {() => Form} describe
 */
export function formButton(spec, label, describe) {
  return isLive && button(spec, label, (opener) => openForm(opener, describe()));
}

/**
 * @param {HTMLElement} opener
 * @param {Form} form
 */
function openForm(opener, { fields, submit, wish }) {
  const form = document.createElement("form");
  const close = () => {
    form.remove();
    opener.focus();
  };
  const buttons = [el("button.primary", submit), button("button", _("Cancel"), close)];
  form.append(...flat([fields, el("div.actions", buttons)]));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const entered = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
    change(wish(Object.fromEntries(entered)), form);
  });
  form.addEventListener("keydown", (event) => {
    if (event.isComposing) return; // Enter and Escape then belong to the input method.
    if (event.key === "Escape") close();
    if (event.key === "Enter" && event.target instanceof HTMLTextAreaElement) {
      event.preventDefault();
      form.requestSubmit();
    }
  });
  const home = opener.closest("li, section");
  home?.querySelector(":scope > form")?.remove();
  home?.append(form);
  /** @type {HTMLElement | null} */ (form.querySelector("textarea, input, button"))?.focus();
}

/**
 * A field for a sentence.
 * @param {string} name
 * @param {string} label
 * @param {string} value
 */
export function sentenceField(name, label, value = "") {
  return el("label", label, set(el("textarea", value), { name, required: true, rows: 2 }));
}

/**
 * The field for the command that a guard blocks.
 * @param {string} label
 * @param {Values} attributes
 */
export function commandField(label, attributes = {}) {
  const usual = {
    name: "block",
    placeholder: _("such as npm install"),
    spellcheck: "false",
    autocomplete: "off",
  };
  return el("label", label, set(el("input.command"), { ...usual, ...attributes }));
}
