// Light or dark: as the system has it, until the user chooses.

import { isLive } from "./data.js";

const KEY = "knight-theme";
const TEN_YEARS = 315_360_000;
const page = document.documentElement.dataset;

/** The live page has a new port each time, and only a cookie is shared between ports. */
export function restoreTheme() {
  const stored = isLive ? document.cookie.match(`${KEY}=(\\w+)`)?.[1] : localStorage.getItem(KEY);
  if (stored) page.theme = stored;
}

export function toggleTheme() {
  const isDark = page.theme
    ? page.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  page.theme = isDark ? "light" : "dark";
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API cannot be read before the first paint
  if (isLive) document.cookie = `${KEY}=${page.theme}; max-age=${TEN_YEARS}; samesite=strict`;
  else localStorage.setItem(KEY, page.theme);
  dispatchEvent(new Event("theme"));
}
