// A line of Markdown as it reads, in lists and search results.

import { el } from "./dom.js";

/**
 * The words without their list marker, category, validity and link syntax.
 * @param {string} markdown
 */
export function plain(markdown) {
  return markdown
    .replace(/^\s*(?:#{1,6} |(?:[-*+]|\d+[.)]) +(?:\[[\w -]+\] )?(?:@effective\S+ )?)/gm, "")
    .replace(/ \(User\)$/, "")
    .replace(/^\s*```.*$/gm, "")
    .split(/(`[^`\n]+`)/)
    .map((part, at) => (at % 2 ? part : withoutMarks(part)))
    .join("")
    .trim();
}

/**
 * What the user said in a passage, which may be a line of a conversation.
 * @param {string} markdown
 */
export const said = (markdown) => plain(markdown).replace(/^User: /, "");

/** @param {string} prose */
function withoutMarks(prose) {
  return prose
    .replace(/\\([^\w\s]|_)/g, "$1")
    .replace(/\[\[(?:[^\][|]*\|)?([^\][]*)\]\]|\[([^\][]+)\]\([^()\s]*\)/g, "$1$2")
    .replace(/\*\*([^*\n]+)\*\*/g, "$1");
}

/**
 * Text in which backticks set off code, with any of the `words` highlighted.
 * @param {string} text
 * @param {string[]} [words]
 * @returns {Child}
 */
export function withCode(text, words = []) {
  return text
    .split(/`([^`\n]+)`/)
    .map((part, at) => (at % 2 ? el("code", marked(part, words)) : marked(part, words)));
}

/**
 * @param {string} markdown
 * @param {string[]} [words]
 */
export const prose = (markdown, words) => withCode(plain(markdown), words);

/**
 * @param {string} text
 * @param {string[]} words Letters and digits only.
 */
function marked(text, words) {
  if (!words.length) return text;
  const parts = text.split(new RegExp(`(?<![a-z])(${words.join("|")})`, "iu"));
  return parts.map((part, at) => (at % 2 ? el("mark", part) : part));
}

/**
 * The words of a query that are worth highlighting.
 * @param {string} query
 */
export const wordsOf = (query) =>
  query.match(/[\p{L}\p{N}]{4,}|\p{sc=Han}+|^[\p{L}\p{N}]+$/gu) ?? [];
