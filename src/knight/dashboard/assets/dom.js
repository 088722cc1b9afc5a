// Building elements. Strings become text nodes, so a note's text is never markup.

const byId = (id) => document.getElementById(id);

/** `el("p.quiet", "text")` */
function el(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat().filter(Boolean));
  return node;
}

function coloured(node, colour, style = {}) {
  Object.assign(node.style, { background: `var(--c${colour % 8})`, ...style });
  return node;
}

const dot = (colour) => coloured(el("span.dot"), colour);

/** A list that shows its first items and folds the rest. */
function rows(items, render, empty, shown = 6) {
  if (!items.length) return el("p.quiet", empty);
  const list = (part) => el("ul.rows", part.map((item) => el("li", render(item))));
  const rest = items.slice(shown);
  const folded = rest.length && el("details", el("summary.more", word("more", rest.length)), list(rest));
  return el("div", list(items.slice(0, shown)), folded);
}
