// Lists that show some rows at a time, and always say how many they leave out.

import { ask } from "./api.js";
import { button, el, fill, set } from "./dom.js";
import { empty, later, notice } from "./parts.js";
import { keep, kept } from "./routes.js";
import { withCode } from "./text.js";
import { _ } from "./words.js";

/**
 * @template T
 * @typedef {object} Options
 * @property {(item: T) => Child} row
 * @property {(item: T) => string} [key] Finds a row again after the list has changed.
 * @property {(item: T) => string} [group] A heading, which is shown where it changes.
 * @property {(offset: number) => Promise<Page<T>>} [more] Asks for what follows.
 * @property {number} [step] How many rows show at first.
 * @property {string} [empty]
 * @property {string} [style] A class in place of `rows`.
 */

const LATER_STEP = 50;

/**
 * @template T
 * @param {string} name Tells it from the screen's other lists.
 * @param {Page<T>} page
 * @param {Options<T>} options
 * @returns {HTMLElement}
 */
export function list(name, page, options) {
  if (!page.items.length) return options.empty ? empty(options.empty) : el("div");
  const items = [...page.items];
  const rows = el(`ul.${options.style ?? "rows"}`);
  const foot = el("div.more");
  let { total, has_more: hasMore } = page;
  let [shown, heading, isExhausted] = [0, "", !options.more];
  const isUnfinished = () => hasMore || items.length < (total ?? 0);

  /** @param {number} wanted */
  async function fetchUpTo(wanted) {
    while (options.more && items.length < wanted && isUnfinished() && !isExhausted) {
      const next = await options.more(items.length);
      items.push(...next.items);
      isExhausted = !next.items.length;
      if (!isExhausted) [total, hasMore] = [next.total ?? total, next.has_more];
    }
  }

  /** @param {number} wanted */
  function reveal(wanted) {
    const added = items.slice(shown, wanted).map((item) => {
      const group = options.group?.(item) ?? "";
      if (group && group !== heading) rows.append(el("li.group", el("h3", group)));
      heading = group;
      const attributes = { tabindex: -1, "data-key": options.key?.(item) };
      return rows.appendChild(set(el("li", options.row(item)), attributes));
    });
    shown += added.length;
    fill(foot, footer());
    return added[0];
  }

  function footer() {
    if (shown === items.length && !isUnfinished()) return null;
    const count = total && el("span.quiet", _("{shown} of {total}", { shown, total }));
    if (shown < items.length || !isExhausted)
      return [count, button("button", _("Show more"), more)];
    return [
      count,
      el("span.quiet", _("This file is abridged here. The live dashboard has the rest.")),
    ];
  }

  /** @param {HTMLElement} pressed */
  async function more(pressed) {
    const wanted = shown + Math.min(LATER_STEP, 2 * shown);
    set(pressed, { disabled: true });
    try {
      await fetchUpTo(wanted);
      reveal(wanted)?.focus({ preventScroll: true });
      keep(name, shown);
    } catch (error) {
      fill(foot, footer(), notice("bad", withCode(/** @type {Error} */ (error).message)));
    }
  }

  const wanted = kept(name) ?? options.step ?? 10;
  reveal(wanted);
  const restoring = shown < wanted && isUnfinished() && kept(name);
  const restored =
    restoring &&
    later(
      fetchUpTo(wanted).then(() => reveal(wanted)),
      () => null,
    );
  return el("div.list", rows, restored, foot);
}

/**
 * What fetches the later pages of a question.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Values} [values]
 */
export const pagesOf =
  (name, values = {}) =>
  (/** @type {number} */ offset) =>
    ask(name, { ...values, offset });
