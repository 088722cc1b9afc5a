// What can be done with a fact, wherever it is shown.

import { changeButton, formButton, sentenceField } from "./changes.js";
import { _, ngettext } from "./words.js";

/**
 * @param {string} id
 * @param {string} [label]
 */
export function forgetButton(id, label = _("Forget")) {
  /** @param {Done} done */
  const said = ({ echoes }) =>
    echoes
      ? ngettext(
          "Forgotten, with {count} line that repeated it.",
          "Forgotten, with {count} lines that repeated it.",
          echoes,
        )
      : _("Forgotten.");
  return changeButton("button", label, { action: "forget", values: { id }, said });
}

/**
 * @param {string} id
 * @param {string} text
 * @param {string} [category]
 */
export const correction = (id, text, category) => ({
  action: "correct",
  values: { id, text, category },
  said: _("Corrected. The earlier fact is kept as history."),
});

/**
 * @param {string} id
 * @param {string} text
 * @param {string} [category]
 */
export function correctButton(id, text, category) {
  return formButton("button", _("Correct"), () => ({
    fields: sentenceField("text", _("What is true now"), text),
    submit: _("Save"),
    wish: (entered) => correction(id, entered.text ?? "", category),
  }));
}
