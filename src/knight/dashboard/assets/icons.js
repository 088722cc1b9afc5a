// Line drawings on a grid of 24.

import { set } from "./dom.js";

const PATHS = {
  review: "M4 13l2.5-8h11l2.5 8v6H4zM4 13h5l1 2.5h4l1-2.5h5",
  search: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0zM15.3 15.3L20 20",
  note: "M6 3h8l4 4v14H6zM14 3v4h4M9 12h6M9 16h6",
  repositories: "M3 6h6l2 2.5h10V19H3z",
  timeline: "M20.5 12a8.5 8.5 0 1 1-17 0 8.5 8.5 0 0 1 17 0zM12 7v5l3 2",
  tasks: "M4 4h16v16H4zM8.5 12.5l2.5 2.5 4.5-5.5",
  map: "M8 7a2 2 0 1 1-4 0 2 2 0 0 1 4 0zM21 9a2 2 0 1 1-4 0 2 2 0 0 1 4 0zM13 18a2 2 0 1 1-4 0 2 2 0 0 1 4 0zM8 7.3l9 1.4M7 9l3 7M17.5 10.5l-5 6",
  health: "M3 12h4l2.5-7 5 14 2.5-7h4",
  conversation: "M4 5h16v11H10l-4 4v-4H4z",
  theme: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.01",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
};

const SVG = "http://www.w3.org/2000/svg";

/** @typedef {keyof typeof PATHS} Icon */

/** @param {Icon} name */
export function icon(name) {
  const drawing = document.createElementNS(SVG, "svg");
  drawing.append(set(document.createElementNS(SVG, "path"), { d: PATHS[name] }));
  return set(drawing, { viewBox: "0 0 24 24", class: "icon", "aria-hidden": true });
}
