// Every place where agents have worked.

import { el, link } from "../dom.js";
import { icon } from "../icons.js";
import { list } from "../list.js";
import { empty, header, meta, shared, split, tag } from "../parts.js";
import { address } from "../routes.js";
import { _, dayName, ngettext } from "../words.js";

export function repositories() {
  const items = shared.repositories;
  const everywhere = [
    el("p.title", link("a.cover", address("repository"), _("Everywhere"))),
    meta(_("Your own notes and rules, and what is said outside any repository")),
  ];
  return [
    header(
      _("Repositories"),
      _("What is said in a repository stays there, unless you send it further."),
    ),
    el("ul.rows", el("li", everywhere)),
    items.length
      ? list("repositories", { items, total: items.length }, { row, key: (it) => it.id, step: 20 })
      : empty(
          _(
            "No repository yet. One appears when a connected agent works in it, or after `knight import`.",
          ),
        ),
  ];
}

/** @param {Repository} repository */
export const sealedTag = ({ sealed }) => sealed && tag([icon("lock"), _("Sealed")], "warn");

/** @param {Repository} repository */
function row(repository) {
  const { id, name, notes, latest } = repository;
  return split(
    [
      el("p.title", link("a.cover", address("repository", id), name), sealedTag(repository)),
      meta(id, ngettext("{count} note", "{count} notes", notes)),
    ],
    latest && el("span.quiet.small", dayName(latest)),
  );
}
