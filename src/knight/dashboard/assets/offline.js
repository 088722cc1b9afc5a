// The file's answers: those that were given ahead of time, and a search of the text that it holds.

import { _ } from "./words.js";

const EXCERPT = 240;

/** @type {{note: Listed, blocks: {line: number, text: string, isOver: boolean}[], all: string}[]} */
let searchable;

/**
 * @param {Snapshot} file
 * @param {string} name
 * @param {Values} values
 * @returns {unknown}
 */
export function answerFromFile(file, name, values) {
  if (values.offset) return { items: [] };
  if (name === "search") return search(file, String(values.query));
  if (name === "note") return note(file, String(values.name));
  return file.answers["scope" in values ? `${name} ${values.scope}` : name] ?? missing();
}

/** @returns {never} */
function missing() {
  throw new Error(_("That is not in this file. Run `knight dashboard` in a terminal to see it."));
}

/** @param {Snapshot} file */
const listed = (file) => /** @type {Page<Listed>} */ (file.answers.latest);

/**
 * @param {Snapshot} file
 * @param {string} path
 */
function note(file, path) {
  if (Object.hasOwn(file.notes, path)) return file.notes[path];
  return listed(file).items.find((it) => it.file_path === path) ?? missing();
}

/**
 * The notes that have every word, each by its block that has the most of them.
 * @param {Snapshot} file
 * @param {string} query
 * @returns {Answers["search"]}
 */
function search(file, query) {
  searchable ??= listed(file).items.map((it) => readable(it, file.notes[it.file_path]?.html));
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  /** @param {{text: string}} block */
  const found = ({ text }) => words.filter((word) => text.toLowerCase().includes(word));
  const items = searchable
    .filter(({ all }) => words.every((word) => all.includes(word)))
    .map(({ note, blocks }) => {
      const best = blocks.reduce((a, b) => (found(b).length > found(a).length ? b : a));
      const from = Math.max(0, best.text.toLowerCase().indexOf(found(best)[0] ?? "") - EXCERPT / 2);
      const content = `${from ? "…" : ""}${best.text.slice(from)}`;
      return {
        ...note,
        id: "",
        date: note.updated_at,
        start_line: best.line,
        content,
        superseded: best.isOver,
      };
    });
  const whole = Object.keys(file.notes).length;
  const total = listed(file).total ?? 0;
  const reach =
    whole < total
      ? _(
          "This file matches exact words in the {whole} notes that it holds whole, and in the openings of {listed} of all {total}. The live dashboard searches everything, by meaning too.",
          { whole, listed: searchable.length, total },
        )
      : _("This file matches exact words. The live dashboard searches by meaning too.");
  return { items, total: items.length, notices: [reach] };
}

/**
 * @param {Listed} note
 * @param {string | undefined} html
 */
function readable(note, html) {
  const page = html && new DOMParser().parseFromString(html, "text/html");
  const blocks = [...(page ? page.querySelectorAll("[data-line]") : [])].map((block) => ({
    line: Number(block.getAttribute("data-line")),
    text: block.textContent ?? "",
    isOver: Boolean(block.closest("[data-until]")),
  }));
  if (!blocks.length) blocks.push({ line: 0, text: note.opening, isOver: false });
  const all = [note.title, note.file_path, ...blocks.map((block) => block.text)].join("\n");
  return { note, blocks, all: all.toLowerCase() };
}
