// One note, whole, with what links to it.

import { ask } from "../api.js";
import { el, link, set } from "../dom.js";
import { icon } from "../icons.js";
import { list } from "../list.js";
import { header, later, meta, noteLink, notice, scopeLink, section, tag } from "../parts.js";
import { address } from "../routes.js";
import { prose, withCode } from "../text.js";
import { _, dayName, moment } from "../words.js";

/** @param {Route} route */
export function note({ name, query }) {
  return later(ask("note", { name }), (found) => {
    const lead = meta(found.file_path, moment(found.updated_at), scopeLink(found.repository));
    const onMap = address("map", "", { note: found.file_path });
    return [
      header(found.title, lead, link("a.button", onMap, icon("map"), _("Show on the map"))),
      found.html === undefined ? opening(found) : [body(found, query), backlinks(found)],
    ];
  });
}

/** @param {Note} found */
function opening(found) {
  const abridged = _(
    "This file has only the opening of this note, so later lines may correct it. Run `knight dashboard` in a terminal to read it whole.",
  );
  return [
    notice("warn", withCode(abridged)),
    el("article.note", el("p.lines", prose(found.opening ?? ""))),
  ];
}

/**
 * @param {Note} found
 * @param {URLSearchParams} query
 */
function body(found, query) {
  const article = el("article.note");
  article.innerHTML = found.html ?? "";
  const first = article.firstElementChild;
  if (first?.matches("h1") && first.textContent === found.title) first.remove();
  for (const line of article.querySelectorAll("[data-until]")) {
    const day = dayName(line.getAttribute("data-until"));
    const mark = tag(_("superseded · {day}", { day }), "warn");
    const words = line.querySelector(":scope > p") ?? line;
    const own = [...words.childNodes].filter((child) => !["UL", "OL"].includes(child.nodeName));
    words.prepend(el("del", own), " ", mark);
  }
  for (const speaker of article.querySelectorAll("li + li .speaker")) {
    const before = speaker.closest("li")?.previousElementSibling?.querySelector(".speaker");
    speaker.toggleAttribute("hidden", before?.textContent === speaker.textContent);
  }
  for (const dead of article.querySelectorAll("a:not([href])")) {
    set(dead, { title: _("This is not a note that can be shown here.") });
  }
  wanted(article, query)?.classList.add("target");
  if (!article.children.length) article.append(el("p.quiet", _("This note has no text.")));
  const properties = Object.entries(found.properties ?? {});
  const terms = properties.map(([key, value]) => el("div", el("dt", key), el("dd", value)));
  return [properties.length && el("dl.properties", terms), article];
}

/**
 * The block at the line, or the heading, that the address names.
 * @param {HTMLElement} article
 * @param {URLSearchParams} query
 */
function wanted(article, query) {
  /** @param {string | null} text */
  const bare = (text) => text?.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const [line, heading] = [Number(query.get("line")), bare(query.get("heading"))];
  const blocks = [...article.querySelectorAll("[data-line]")];
  return heading
    ? blocks.find((it) => /^H\d/.test(it.tagName) && bare(it.textContent) === heading)
    : blocks.findLast((it) => Number(it.getAttribute("data-line")) <= line);
}

/** @param {Note} found */
function backlinks(found) {
  const rows = list("backlinks", found.backlinks ?? { items: [] }, {
    row: (it) => [el("p", noteLink(it.file_path, it.line, it.title)), meta(it.file_path)],
    empty: _("No note links here."),
  });
  return section("backlinks", _("Linked from"), rows);
}
