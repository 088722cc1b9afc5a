// Search results or, with no query, every note.

import { ask } from "../api.js";
import { el } from "../dom.js";
import { correctButton, forgetButton } from "../facts.js";
import { list, pagesOf } from "../list.js";
import { header, later, meta, noteLink, notice, pathOf, scopeLink, split, tag } from "../parts.js";
import { plain, prose, said, withCode, wordsOf } from "../text.js";
import { _, dayName, ngettext } from "../words.js";

/** @param {Route} route */
export function search({ query }) {
  const asked = query.get("q");
  return asked ? results(asked) : later(ask("latest"), everyNote);
}

/** @param {Answers["latest"]} page */
function everyNote(page) {
  const lead = ngettext(
    "{count} note, the latest changed first",
    "{count} notes, the latest changed first",
    page.total ?? 0,
  );
  const rows = list("notes", page, {
    row: (note) => [
      el("p.title", noteLink(note.file_path, null, note.title)),
      el("p.clamped.quiet", withCode(plain(note.opening).replace(/\s*\n\s*/g, " · "))),
      meta(dayName(note.updated_at), scopeLink(note.repository), pathOf(note.file_path)),
    ],
    key: (note) => note.file_path,
    more: pagesOf("latest"),
    step: 25,
    empty: _("There are no notes yet."),
  });
  return [header(_("Notes"), lead), rows];
}

/** @param {string} query */
function results(query) {
  const words = wordsOf(query);
  const found = later(ask("search", { query }), (page) => [
    page.notices.map((text) => notice("", withCode(text))),
    list("hits", page, {
      row: (hit) => hitRow(hit, words),
      key: (hit) => hit.id,
      group: (hit) => (hit.is_weak ? _("Less likely") : ""),
      more: pagesOf("search", { query }),
      step: 20,
      empty: _("Nothing matches. Try fewer words, or other ones."),
    }),
  ]);
  return [header(_("Search"), _("Results for “{query}”", { query })), found];
}

/**
 * @param {Hit} hit
 * @param {string[]} words
 */
function hitRow(hit, words) {
  const { later } = hit;
  const title = noteLink(hit.file_path, hit.start_line, hit.title);
  const content = [
    el("p.title", title, hit.superseded && tag(_("superseded"), "warn")),
    el(hit.superseded ? "p.clamped.earlier" : "p.clamped", prose(hit.content, words)),
    later &&
      el(
        "p.later",
        noteLink(
          later.file_path,
          later.start_line,
          _("Said later ({day})", { day: dayName(later.date) }),
        ),
        " ",
        withCode(said(later.content), words),
      ),
    meta(dayName(hit.date), scopeLink(hit.repository), pathOf(hit.file_path)),
  ];
  const isFact = hit.type === "observation" || /^(MEMORY|USER)\.md$/.test(hit.file_path);
  const correct = isFact && !hit.superseded && correctButton(hit.id, said(hit.content));
  return el("div.on-hover", split(content, correct, forgetButton(hit.id)));
}
