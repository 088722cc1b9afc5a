// One repository, or everywhere: where it stands, its rules and pitfalls, and what agents got.

import { ask } from "../api.js";
import { changeButton, commandField, formButton, sentenceField } from "../changes.js";
import { isLive } from "../data.js";
import { el } from "../dom.js";
import { icon } from "../icons.js";
import { list, pagesOf } from "../list.js";
import {
  empty,
  header,
  later,
  meta,
  noteLink,
  notice,
  repositoryOf,
  section,
  split,
  tag,
} from "../parts.js";
import { prose, withCode } from "../text.js";
import { _, dayName, ngettext } from "../words.js";
import { deliveryRow } from "./given.js";
import { sealedTag } from "./repositories.js";

const FILES_SHOWN = 8;

/** @param {Route} route */
export function repository({ name }) {
  const found = repositoryOf(name);
  if (name && !found) return notice("bad", _("There is no repository {name}.", { name }));
  const scope = found?.id ?? "";
  const standing = later(ask("standing", { scope }), (last) =>
    last.length
      ? el("ul.rows", last.map(standingRow))
      : empty(_("No conversation is stored here.")),
  );
  const rules = later(ask("rules", { scope }), (page) =>
    list("rules", page, {
      row: ruleRow,
      key: (rule) => rule.id,
      more: pagesOf("rules", { scope }),
      empty: _("No rules yet."),
    }),
  );
  const pitfalls = later(ask("pitfalls", { scope }), (page) =>
    list("pitfalls", page, {
      row: pitfallRow,
      more: pagesOf("pitfalls", { scope }),
      step: 5,
      empty: _("No command keeps failing here."),
    }),
  );
  const given = () =>
    later(ask("given", { scope }), (page) =>
      list("given", page, {
        row: deliveryRow,
        key: (it) => `${it.time} ${it.prompt}`,
        more: pagesOf("given", { scope }),
        empty: _("No agent has been given anything here on this machine."),
      }),
    );
  return [
    found
      ? heading(found)
      : header(_("Everywhere"), _("What holds in every repository, and outside them.")),
    section("standing", _("Where it stands"), standing),
    section(
      "rules",
      [_("Rules"), (!found || found.folders[0]) && addButton(found?.folders[0])],
      rules,
    ),
    section("pitfalls", _("Pitfalls"), pitfalls),
    section(
      "given",
      _("What recent prompts were given"),
      isLive ? given() : empty(_("Only the live dashboard shows this.")),
    ),
  ];
}

/** @param {Repository} found */
function heading(found) {
  const folder = found.folders[0] ?? (/^[~/]/.test(found.id) ? found.id : undefined);
  const [action, label, said] = found.sealed
    ? ["unseal", _("Unseal"), _("Unsealed.")]
    : ["seal", _("Seal"), _("Sealed. No agent outside it can learn anything of it.")];
  const toggle =
    folder && changeButton("button", [icon("lock"), label], { action, values: { folder }, said });
  const places = new Set([found.id, ...found.folders]);
  return header(found.name, meta(sealedTag(found), [...places]), toggle);
}

/** @param {Standing} last */
function standingRow(last) {
  const { changed, left, outcome } = last;
  /** @param {string[]} names */
  const files = (names) =>
    el(
      "p.files",
      names.map((name) => el("code", name)),
    );
  const rest = changed.slice(FILES_SHOWN);
  const others = el(
    "details",
    el("summary", _("{count} more", { count: rest.length })),
    files(rest),
  );
  /** @type {[string, Child][]} */
  const fields = [
    [_("Began with"), last.began && el("p.clamped", prose(last.began))],
    [last.began ? _("Last asked") : _("Asked"), last.asked && el("p.clamped", prose(last.asked))],
    [_("Outcome"), outcome.length && outcome.map((line) => el("p", prose(line)))],
    [_("Left to do"), left.length && left.map((line) => el("p", prose(line)))],
    [_("Changed"), changed.length && [files(changed.slice(0, FILES_SHOWN)), rest.length && others]],
  ];
  const when = noteLink(last.file_path, last.line, `${dayName(last.date)} ${last.time}`);
  return el(
    "li",
    meta(when, last.agent, last.branch && el("code", last.branch)),
    el(
      "dl.fields",
      fields.map(([name, value]) => value && [el("dt", name), el("dd", value)]),
    ),
  );
}

/** @param {string | undefined} folder */
function addButton(folder) {
  return formButton("button", [icon("plus"), _("Add a rule")], () => ({
    fields: [
      sentenceField("text", _("The rule")),
      commandField(_("A command to refuse before it runs (optional)")),
    ],
    submit: _("Add"),
    wish: ({ text, block }) => ({
      action: "add_rule",
      values: { text, block, folder },
      said: _("Added."),
    }),
  }));
}

/** @param {Rule} rule */
function ruleRow(rule) {
  const { id, before, after, stopped } = rule;
  const details = meta(
    rule.recurring && tag(_("keeps being broken"), "bad"),
    rule.blocks.map((command) => tag(withCode(_("blocks `{command}`", { command })), "good")),
    rule.blocks_writes.map((path) =>
      tag(withCode(_("blocks writes to `{path}`", { path })), "good"),
    ),
    stopped && ngettext("stopped {count} call", "stopped {count} calls", stopped),
    (before || after) && _("came up {before}× before, {after}× since", { before, after }),
    noteLink(rule.file_path, rule.line),
  );
  const retire = changeButton("button", _("Retire"), {
    action: "retire",
    values: { id },
    said: _("Retired."),
  });
  return split([el("p", prose(rule.text)), details], retire);
}

/** @param {Pitfall} pitfall */
function pitfallRow(pitfall) {
  const times = ngettext(
    "failed in {count} conversation",
    "failed in {count} conversations",
    pitfall.conversations,
  );
  return [
    el("p", pitfall.tool && `${pitfall.tool} `, el("code", pitfall.command)),
    el("p.quiet.small.clamped", pitfall.error),
    pitfall.fix &&
      el(
        "p.small",
        pitfall.fix_comes_first ? _("It worked after:") : _("What worked:"),
        " ",
        el("code", pitfall.fix),
      ),
    meta(noteLink(pitfall.file_path, pitfall.line, times)),
  ];
}
