// What surrounds every screen: the navigation, the search field and the theme's switch.

import { toast } from "./changes.js";
import { isLive } from "./data.js";
import { button, el, fill, link, set } from "./dom.js";
import { icon } from "./icons.js";
import { address, currentRoute } from "./routes.js";
import { toggleTheme } from "./theme.js";
import { _, number } from "./words.js";

const TYPING_PAUSE = 120;

/** @type {[screen: string, icon: import("./icons.js").Icon, label: string][]} */
const TABS = [
  ["", "review", _("Review")],
  ["search", "note", _("Notes")],
  ["repositories", "repositories", _("Repositories")],
  ["timeline", "timeline", _("Timeline")],
  ["tasks", "tasks", _("Tasks")],
  ["map", "map", _("Map")],
  ["health", "health", _("Health")],
];
/** @type {Record<string, string>} */
const TAB_OF = { note: "search", repository: "repositories" };

export const main = el("main");
const footer = el("footer.quiet");
const field = document.createElement("input");
const tabs = new Map(
  TABS.map(([screen, mark, label]) => [
    screen,
    link("a", address(screen), icon(mark), el("span.label", label), el("span.badge")),
  ]),
);

/** @param {() => void} onSearch Draws the screen for an address that was changed in place. */
export function buildShell(onSearch) {
  const skip = button("button.skip", _("Skip to the content"), () =>
    main.querySelector("h1")?.focus(),
  );
  const brand = link(
    "a.brand",
    address(""),
    set(el("span", "♞"), { "aria-hidden": true }),
    el("b", "Knight"),
  );
  const theme = button("button.bare", icon("theme"), toggleTheme);
  const top = el(
    "div.top",
    searchForm(onSearch),
    !isLive && el("span.tag.plain", _("Read-only")),
    theme,
  );
  set(theme, { id: "theme", "aria-label": _("Light or dark"), title: _("Light or dark") });
  const side = el("div.side", brand, el("nav", [...tabs.values()]), footer);
  document.body.append(skip, side, set(top, { role: "banner" }), main, toast);
  addEventListener("keydown", onShortcut);
}

/** @param {() => void} onSearch */
function searchForm(onSearch) {
  const label = _("Search your notes");
  set(field, {
    id: "search",
    type: "search",
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
  });
  const form = set(el("form", icon("search"), field, el("kbd", "/")), { role: "search" });
  let timer = 0;
  const search = () => {
    clearTimeout(timer);
    const to = address("search", "", { q: field.value.trim() });
    // Typing leaves one entry in the history, not one for each letter.
    history[currentRoute().screen === "search" ? "replaceState" : "pushState"](null, "", to);
    onSearch();
  };
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_PAUSE);
  });
  field.addEventListener("keydown", (event) => {
    if (event.key === "ArrowDown" && !event.isComposing) {
      event.preventDefault();
      /** @type {HTMLElement | null} */ (main.querySelector("li a"))?.focus();
    }
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search();
  });
  addEventListener("hashchange", () => clearTimeout(timer));
  return form;
}

/** @param {KeyboardEvent} event */
function onShortcut(event) {
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/") {
    event.preventDefault();
    field.select();
    field.focus();
  }
  if (event.key === "u") /** @type {HTMLElement | null} */ (toast.querySelector(".undo"))?.click();
}

/**
 * @param {Route} route
 * @param {boolean} isTyped Whether the address came from the search field.
 */
export function showRoute({ screen, query }, isTyped) {
  const current = TAB_OF[screen] ?? screen;
  for (const [name, tab] of tabs) set(tab, { "aria-current": name === current && "page" });
  if (!isTyped) field.value = screen === "search" ? (query.get("q") ?? "") : "";
}

/** @param {About} about */
export function showAbout(about) {
  const written =
    !isLive && _("Written {time}", { time: about.now.slice(0, 16).replace("T", " ") });
  const lines = [about.folder, written, `Knight ${about.knight_version}`];
  fill(
    footer,
    lines.map((line) => line && el("p", line)),
  );
}

/**
 * Put a count beside a tab.
 * @param {string} screen
 * @param {number} count
 */
export function showCount(screen, count) {
  const badge = tabs.get(screen)?.lastElementChild;
  if (badge) badge.textContent = count ? number(count) : "";
}
