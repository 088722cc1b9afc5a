// The pieces that screens are made of.

import { el, flat, link, set } from "./dom.js";
import { icon } from "./icons.js";
import { address, noteAddress } from "./routes.js";
import { withCode } from "./text.js";
import { _ } from "./words.js";

/** What the screens share. It is asked for again whenever one is drawn. */
export const shared = {
  about: /** @type {About} */ ({}),
  /** @type {Repository[]} */
  repositories: [],
};

/** @type {Set<Promise<unknown>>} */
const pending = new Set();

/**
 * A placeholder that gives way to what is made of an answer, or to the reason why there is none.
 * @template T
 * @param {Promise<T>} answer
 * @param {(answer: T) => Child} render
 */
export function later(answer, render) {
  const place = set(el("div.loading"), { role: "img", "aria-label": _("Loading") });
  const work = answer
    .then(render)
    .catch((error) => notice("bad", withCode(error.message)))
    .then((content) => {
      place.replaceWith(...flat(content));
      pending.delete(work);
    });
  pending.add(work);
  return place;
}

/** Stop waiting for the placeholders so far, whose screen has been left. */
export const abandon = () => pending.clear();

/** Resolves when every placeholder has been filled. */
export async function settled() {
  while (pending.size) await Promise.race(pending);
}

/**
 * @param {string} title
 * @param {Child} lead
 * @param {Child[]} actions
 */
export function header(title, lead, ...actions) {
  const heading = set(el("h1", title), { tabindex: -1 });
  return el("header.heading", el("div", heading, el("div.quiet", lead)), actions);
}

/**
 * @param {string} id
 * @param {Child} title
 * @param {Child[]} children
 */
export function section(id, title, ...children) {
  return set(el("section", el("h2", title), children), { id });
}

/**
 * @param {"" | "warn" | "bad"} tone
 * @param {Child[]} children
 */
export function notice(tone, ...children) {
  return el(`div.notice.${tone || "plain"}`, tone && icon("warning"), el("div", children));
}

/**
 * @param {Child} text
 * @param {"plain" | "good" | "warn" | "bad"} [tone]
 */
export const tag = (text, tone = "plain") => el(`span.tag.${tone}`, text);

/** @param {string} text */
export const empty = (text) => el("p.empty", withCode(text));

/**
 * A row's small print.
 * @param {Child[]} parts
 */
export const meta = (...parts) =>
  el(
    "p.meta",
    flat(parts).map((part) => el("span", part)),
  );

/**
 * A row with its main content on the left and its buttons on the right.
 * @param {Child} content
 * @param {Child[]} buttons
 */
export function split(content, ...buttons) {
  return el("div.split", el("div", content), flat(buttons).length && el("div.actions", buttons));
}

/**
 * @param {string} path
 * @param {number | null} [line]
 * @param {Child} [label]
 */
export function noteLink(path, line, label) {
  return set(link("a", noteAddress(path, line), label ?? path.split("/").at(-1)), { title: path });
}

/**
 * A file's path on one line.
 * @param {string} path
 */
export const pathOf = (path) => set(el("span.path", path), { title: path });

/** @param {string} scope */
export function repositoryOf(scope) {
  return shared.repositories.find((it) => it.id === scope || it.scopes.includes(scope));
}

/**
 * Where something holds, as a link to that repository. Nothing for everywhere.
 * @param {string | null | undefined} scope
 */
export function scopeLink(scope) {
  const repository = scope ? repositoryOf(scope) : undefined;
  if (!repository) return scope;
  const mark = icon(repository.sealed ? "lock" : "repositories");
  const to = address("repository", repository.id);
  return set(link("a.scope", to, mark, repository.name), { title: repository.id });
}
