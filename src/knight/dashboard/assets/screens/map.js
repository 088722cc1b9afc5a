// The notes as a map, beside a list that does the same by keyboard.

import { ask } from "../api.js";
import { button, coloured, el, fill, link, set } from "../dom.js";
import { icon } from "../icons.js";
import { list } from "../list.js";
import { MapCanvas } from "../map/canvas.js";
import { colourByFolder } from "../map/folders.js";
import { header, later, meta } from "../parts.js";
import { address, noteAddress } from "../routes.js";
import { _, ngettext } from "../words.js";

/** @param {Route} route */
export function map({ query }) {
  const [folder, around] = [query.get("folder") ?? "", query.get("note") ?? ""];
  return later(ask("note_map", { folder, around }), (graph) => {
    const dots = dotsOf(graph, folder);
    const links = dots.reduce((sum, dot) => sum + dot.linked.length, 0) / 2;
    const isAbridged = graph.notes.length < graph.total;
    const lead = meta(
      folder && link("a", address("map"), _("All folders")),
      folder,
      isAbridged
        ? _("The {shown} best linked of {total} notes", { shown: dots.length, total: graph.total })
        : ngettext("{count} note", "{count} notes", dots.length),
      ngettext("{count} link", "{count} links", links),
    );
    return [header(_("Map"), lead), explorer(dots, folder, around)];
  });
}

/**
 * A folder's notes, the best linked first. The file has one graph for every folder.
 * @param {Graph} graph
 * @param {string} folder
 */
function dotsOf(graph, folder) {
  /** @type {(Dot | null)[]} */
  const dots = graph.notes.map(([path, title]) =>
    !folder || path.startsWith(`${folder}/`)
      ? { path, title, colour: 0, linked: [], matches: true, x: Number.NaN, y: Number.NaN }
      : null,
  );
  for (const [a, b] of graph.links.map((ends) => ends.map((end) => dots[end]))) {
    if (a && b) {
      a.linked.push(b);
      b.linked.push(a);
    }
  }
  return dots.filter((dot) => dot !== null).sort((a, b) => b.linked.length - a.linked.length);
}

/**
 * @param {Dot[]} dots
 * @param {string} folder
 * @param {string} around
 */
function explorer(dots, folder, around) {
  const legend = colourByFolder(dots, folder).map((name, at) => {
    const label = name === null ? _("other") : name || _("top level");
    const narrower = name && name !== folder && address("map", "", { folder: name });
    return el("li", coloured(el("span.dot"), at), narrower ? link("a", narrower, label) : label);
  });
  const panel = el("div.picks");
  const filter = document.createElement("input");
  const canvas = new MapCanvas(dots, pick);

  /** @param {Dot | null} dot */
  function pick(dot) {
    const hadFocus = panel.contains(document.activeElement);
    history.replaceState(null, "", address("map", "", { folder, note: dot?.path }));
    canvas.pick(dot);
    fill(panel, dot ? picked(dot, pick) : matching(dots, filter.value, pick));
    if (hadFocus)
      (panel.querySelector("a.primary") ? panel.querySelector("a") : filter)?.focus({
        preventScroll: true,
      });
  }

  const label = _("Find a name on the map");
  set(filter, { type: "search", placeholder: label, "aria-label": label, autocomplete: "off" });
  filter.addEventListener("input", () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const dot of dots) dot.matches = `${dot.title} ${dot.path}`.toLowerCase().includes(wanted);
    pick(null);
  });
  pick(dots.find((dot) => dot.path === around) ?? null);

  /** @type {[import("../icons.js").Icon, string, () => void][]} */
  const controls = [
    ["plus", _("Zoom in"), () => canvas.zoom(1.5)],
    ["minus", _("Zoom out"), () => canvas.zoom(1 / 1.5)],
    ["fit", _("Show the whole map"), () => canvas.fit()],
  ];
  const zoom = controls.map(([mark, title, act]) =>
    set(button("button", icon(mark), act), { title, "aria-label": title }),
  );
  const hint = _(
    "A map of the notes and their links. The arrow keys move it, + and - zoom, and 0 fits it.",
  );
  set(canvas.element, { id: "map", tabindex: 0, role: "img", "aria-label": hint });
  const drawing = el(
    "div.card.drawing",
    canvas.element,
    el("div.zoom", zoom),
    el("ul.legend", legend),
  );
  return el("div.explorer", drawing, el("div.card.finder", filter, panel));
}

/**
 * @param {string} name
 * @param {Dot[]} items
 * @param {(dot: Dot) => void} pick
 */
function picks(name, items, pick) {
  /** @param {Dot} dot */
  const row = (dot) =>
    button("button.bare", [coloured(el("span.dot"), dot.colour), el("span", dot.title)], () =>
      pick(dot),
    );
  return list(name, { items, total: items.length }, { row, style: "choices", step: 30 });
}

/**
 * @param {Dot[]} dots
 * @param {string} query
 * @param {(dot: Dot) => void} pick
 */
function matching(dots, query, pick) {
  const search = link("a", address("search", "", { q: query }), _("Search the text of every note"));
  return [
    query && el("p.small", search),
    picks(
      "matching",
      dots.filter((dot) => dot.matches),
      pick,
    ),
  ];
}

/**
 * @param {Dot} dot
 * @param {(dot: Dot | null) => void} pick
 */
function picked(dot, pick) {
  const open = link("a.button.primary", noteAddress(dot.path), _("Open"));
  return [
    el("h2", dot.title),
    meta(dot.path),
    el(
      "div.actions",
      open,
      button("button", _("All notes"), () => pick(null)),
    ),
    el("h3", ngettext("{count} link", "{count} links", dot.linked.length)),
    picks("linked", dot.linked, pick),
  ];
}
