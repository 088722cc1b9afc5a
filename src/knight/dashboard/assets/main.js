// Draws the screen that the address names, and keeps it current.

import { ask } from "./api.js";
import { isLive } from "./data.js";
import { el, fill } from "./dom.js";
import { abandon, later, notice, settled, shared } from "./parts.js";
import { currentRoute, keep, kept } from "./routes.js";
import { health } from "./screens/health.js";
import { map } from "./screens/map.js";
import { note } from "./screens/note.js";
import { repositories } from "./screens/repositories.js";
import { repository } from "./screens/repository.js";
import { review } from "./screens/review.js";
import { search } from "./screens/search.js";
import { tasks } from "./screens/tasks.js";
import { timeline } from "./screens/timeline.js";
import { buildShell, main, showAbout, showRoute } from "./shell.js";
import { restoreTheme } from "./theme.js";
import { _, clock } from "./words.js";

const POLL_MILLISECONDS = 3000;

/** @type {Map<string, (route: Route) => Child>} */
const SCREENS = new Map(
  Object.entries({ search, note, repositories, repository, timeline, tasks, map, health }),
);

let drawing = 0;
/** The version of the workspace that is on the screen. */
let version = "";
let ready = load();

async function load() {
  [shared.about, shared.repositories, version] = await Promise.all([
    ask("about"),
    ask("repositories"),
    isLive ? ask("version") : "",
  ]);
  clock.today = shared.about.now.slice(0, 10);
  showAbout(shared.about);
}

/**
 * A screen that is `opened` shows its parts as they come. One that is `typed` or `refreshed` takes
 * the place of the last only when it is whole, so that nothing flickers.
 * @param {"opened" | "typed" | "refreshed"} cause
 */
async function draw(cause) {
  const [mine, route] = [++drawing, currentRoute()];
  abandon();
  showRoute(route, cause !== "opened");
  const screen = el(
    "div.screen",
    later(ready, () => [
      shared.about.is_indexing &&
        notice("", _("Your notes are being indexed, so some are still missing.")),
      (SCREENS.get(route.screen) ?? review)(route),
    ]),
  );
  main.ariaBusy = "true";
  if (cause === "opened") show(screen);
  await settled();
  if (mine !== drawing) return;
  if (cause === "refreshed") swap(screen);
  else if (cause === "typed") show(screen);
  if (cause !== "refreshed") arrive(screen, cause === "opened" && mine > 1);
  main.ariaBusy = null;
}

/** @param {HTMLElement} screen */
function show(screen) {
  fill(main, screen);
  scrollTo(0, 0);
}

/**
 * Go to where the user was, or to the line that the address names.
 * @param {HTMLElement} screen
 * @param {boolean} takesFocus
 */
function arrive(screen, takesFocus) {
  const [heading, target] = [screen.querySelector("h1"), screen.querySelector(".target")];
  document.title = [heading?.textContent, "Knight"].filter(Boolean).join(" · ");
  const scroll = kept("scroll");
  if (scroll === undefined) target?.scrollIntoView({ block: "center" });
  else if (!scrollY) scrollTo(0, scroll);
  if (takesFocus && document.activeElement === document.body)
    heading?.focus({ preventScroll: true });
}

/**
 * Put a fresh copy in place of the screen, keeping its open rows and the keyboard's place.
 * @param {HTMLElement} screen
 */
function swap(screen) {
  if (main.querySelector("form")) {
    version = ""; // What the user is typing comes first. A later poll tries again.
    return;
  }
  /** @param {Element | null | undefined} node */
  const twin = (node) => {
    const key = node?.closest("[data-key]")?.getAttribute("data-key");
    return key ? screen.querySelector(`[data-key="${CSS.escape(key)}"]`) : null;
  };
  for (const open of main.querySelectorAll("details[open]")) {
    twin(open)?.querySelector("details")?.setAttribute("open", "");
  }
  const focused = main.contains(document.activeElement) && document.activeElement;
  const [next, scroll] = [focused && (twin(focused) ?? screen.querySelector("h1")), scrollY];
  fill(main, screen);
  scrollTo(0, scroll);
  if (next instanceof HTMLElement) next.focus({ preventScroll: true });
}

function refresh() {
  ready = load();
  return draw("refreshed");
}

/** Follow changes that agents and editors make. The map holds still, as its layout would jump. */
async function poll() {
  const isIdle = () => !document.hidden && !main.ariaBusy && !main.querySelector("form, canvas");
  const now = isIdle() && (await ask("version").catch(() => version));
  if (now && now !== version && isIdle()) await refresh();
  setTimeout(poll, POLL_MILLISECONDS);
}

restoreTheme();
buildShell(() => draw("typed"));
history.scrollRestoration = "manual";
addEventListener("click", () => keep("scroll", scrollY), { capture: true });
addEventListener("hashchange", () => draw("opened"));
addEventListener("changed", refresh);
draw("opened");
if (isLive) setTimeout(poll, POLL_MILLISECONDS);
