// The rows that ask for a decision: a candidate, and a fact that has a later word.

import { changeButton, commandField, formButton, sentenceField } from "../changes.js";
import { isLive } from "../data.js";
import { el, flat, set } from "../dom.js";
import { correctButton, correction, forgetButton } from "../facts.js";
import { list } from "../list.js";
import { meta, noteLink, repositoryOf, scopeLink, tag } from "../parts.js";
import { prose, said, withCode } from "../text.js";
import { _, dayName, ngettext } from "../words.js";

/** @type {Record<string, string>} */
const KINDS = {
  rule: _("Rule"),
  preference: _("Preference"),
  fact: _("Fact"),
  change: _("Change"),
  skill: _("Skill"),
};

/** @param {Candidate} candidate */
export function candidateRow(candidate) {
  const { id, guard, count, steps } = candidate;
  const stopped =
    guard &&
    ngettext(
      "Blocking `{command}` would have stopped {count} call.",
      "Blocking `{command}` would have stopped {count} calls.",
      guard.would_have_stopped,
      { command: guard.command },
    );
  const evidence = list(
    `evidence ${id}`,
    { items: candidate.evidence.toReversed(), total: count },
    {
      row: evidenceRow,
      style: "evidence",
      step: count > 3 ? 2 : 3,
    },
  );
  return [
    // What is to be accepted is shown as it will be written, links and all.
    candidate.replaces && el("p.earlier.lines", withCode(candidate.replaces.replace(/^- /, ""))),
    el("p.claim.lines", withCode(candidate.text)),
    meta(
      tag(KINDS[candidate.kind] ?? candidate.kind),
      scopeLink(candidate.repository) ?? _("Everywhere"),
      !candidate.replaces && ngettext("seen {count} time", "seen {count} times", count),
      el("span", _("goes into {file}", { file: candidate.target.split("/").at(-1) })),
    ),
    steps && el("pre", steps),
    evidence,
    stopped && el("p.quiet.small", prose(stopped)),
    el("div.actions", isLive ? decisions(candidate) : el("code", `knight rules accept ${id}`)),
  ];
}

/** @param {Evidence} evidence */
function evidenceRow({ context = "", what_failed, next_time, created_at }) {
  const [, path, line] = /^(.+\.md):(\d+)$/.exec(context) ?? [];
  const source = path
    ? noteLink(path, Number(line), dayName(created_at) || path)
    : dayName(created_at);
  const words = [path ? "" : context, what_failed || next_time].filter(Boolean).join(": ");
  return [el("span.when", source), el("span.clamped", prose(words))];
}

/** @param {Candidate} candidate */
function decisions(candidate) {
  const { id } = candidate;
  const rejected = _("Rejected. It will not be proposed again.");
  return [
    changeButton("button.primary", _("Accept"), acceptance(candidate, {})),
    formButton("button", _("Edit"), () => form(candidate, null, _("Accept"))),
    candidate.kind === "rule" &&
      formButton("button", _("Make a guard"), () => {
        const label = _("The command to refuse before it runs");
        const field = commandField(label, { value: candidate.guard?.command, required: true });
        return form(candidate, field, _("Accept as a guard"));
      }),
    changeButton("button", _("Reject"), { action: "reject", values: { id }, said: rejected }),
  ];
}

/**
 * @param {Candidate} candidate
 * @param {Child} first A field that comes before the wording.
 * @param {string} submit
 * @returns {import("../changes.js").Form}
 */
function form(candidate, first, submit) {
  const { repository, kind } = candidate;
  const mayWiden =
    repository && !repositoryOf(repository)?.sealed && !["change", "skill"].includes(kind);
  const everywhere = set(el("input"), { type: "checkbox", name: "everywhere" });
  return {
    fields: flat([
      first,
      sentenceField("text", _("Wording"), candidate.text),
      mayWiden && el("label.choice", everywhere, _("Everywhere, not only in this repository")),
    ]),
    submit,
    wish: (entered) => acceptance(candidate, entered),
  };
}

/**
 * @param {Candidate} candidate
 * @param {Record<string, string>} entered
 */
function acceptance(candidate, { text, block, everywhere }) {
  const reworded = text === candidate.text ? undefined : text;
  return {
    action: "accept",
    values: { id: candidate.id, text: reworded, block, everywhere: Boolean(everywhere) },
    said: block ? _("Accepted. `{command}` is now blocked.", { command: block }) : _("Accepted."),
  };
}

/** @param {Candidate | Hit} item */
export function contradictionRow(item) {
  if ("evidence" in item) return candidateRow(item);
  const later = item.later ?? item;
  const words = said(later.content);
  /** @param {Passage} passage */
  const dated = (passage) =>
    noteLink(passage.file_path, passage.start_line, dayName(passage.date) || undefined);
  return [
    el("ul.evidence.pair", [
      el("li", el("span.when", dated(item)), el("span.clamped", prose(item.content))),
      el("li", el("span.when", dated(later)), el("span.clamped", prose(words))),
    ]),
    item.repository && meta(scopeLink(item.repository)),
    isLive &&
      el(
        "div.actions",
        changeButton("button", _("Keep the later one"), correction(item.id, words)),
        changeButton("button", _("Both still hold"), {
          action: "keep_both",
          values: { doubt: item.doubt },
          said: _("Both are kept."),
        }),
        correctButton(item.id, words),
        forgetButton(item.id, _("Forget the earlier")),
      ),
  ];
}
