// What one prompt was given, and for what reason.

import { el, set } from "../dom.js";
import { forgetButton } from "../facts.js";
import { meta, noteLink, split } from "../parts.js";
import { prose } from "../text.js";
import { _, moment, N_, ngettext, size } from "../words.js";

/** @type {Record<string, string>} */
const REASONS = {
  match: _("It matches the prompt, or is the latest word on a line that does"),
  earlier: _("It matches the prompt, but a later word came first"),
  exchange: _("It is part of an exchange that matches the prompt"),
  error: _("The prompt has the same error"),
  files: _("That turn changed the same files"),
  handoff: _("It tells where the work stood"),
  own: _("It is this conversation's own earlier work"),
  rule: _("It is one of the repository's rules"),
  pitfall: _("It was learned from commands that kept failing"),
  task: _("It is an open task"),
  project: _("It is in the notes of this project"),
  recent: _("It was written or said that day or the day before"),
};

// The reasons for silence, which come in English.
N_("A routine request needs no earlier conversation.");
N_("Nothing that the agent lacked bore on it.");

/** @param {Delivery} delivery */
export function deliveryRow(delivery) {
  const { kind, prompt, lines } = delivery;
  const title =
    kind === "brief"
      ? _("The start of a conversation")
      : prompt
        ? `“${prompt}”`
        : _("A prompt that is not stored");
  const amount = lines.length
    ? [ngettext("{count} line", "{count} lines", lines.length), size(delivery.characters)]
    : _(delivery.silence ?? "Nothing that the agent lacked bore on it.");
  const summary = [el("p.clamped", title), meta(moment(delivery.time), delivery.agent, amount)];
  if (!lines.length) return summary;
  const groups = [...Map.groupBy(lines, (line) => REASONS[line.reason] ?? line.explanation)];
  return el(
    "details.fold",
    el("summary", el("div", summary)),
    groups.map((group) => reasonGroup(...group)),
  );
}

/**
 * @param {string} reason
 * @param {GivenLine[]} lines
 */
function reasonGroup(reason, lines) {
  const quoted = lines.flatMap(({ id, text, file_path: path }) => {
    if (!(id && text && path)) return [];
    const line = Number(/:(\d+)[^:]*$/.exec(id)?.[1]);
    const content = [el("p.clamped", prose(text)), meta(noteLink(path, line))];
    return [
      set(el("li.on-hover", split(content, forgetButton(id))), { "data-key": id, tabindex: -1 }),
    ];
  });
  const others = lines.length - quoted.length;
  const composed = ngettext(
    "{count} line that Knight composed, or that has since gone",
    "{count} lines that Knight composed, or that have since gone",
    others,
  );
  return [el("h3", reason), el("ul.given", quoted, others && el("li.quiet", composed))];
}
