// Building elements. Strings become text nodes, so a note's text is never markup.

/**
 * `el("p.quiet", "text")`
 * @param {string} spec A tag, and any classes.
 * @param {Child[]} children
 */
export function el(spec, ...children) {
  const [tag = "", ...classes] = spec.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  return fill(node, children);
}

/**
 * Put these children in place of an element's own.
 * @template {Element} T
 * @param {T} node
 * @param {Child[]} children
 */
export function fill(node, ...children) {
  node.replaceChildren(...flat(children));
  return node;
}

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
export function flat(child) {
  if (Array.isArray(child)) return child.flatMap(flat);
  if (!child) return [];
  return [typeof child === "number" ? String(child) : child];
}

/**
 * Set attributes, leaving out those that are null or false.
 * @template {Element} T
 * @param {T} node
 * @param {Values} attributes
 */
export function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) node.removeAttribute(name);
    else node.setAttribute(name, String(value));
  }
  return node;
}

/**
 * @param {string} spec
 * @param {string} href
 * @param {Child[]} children
 */
export function link(spec, href, ...children) {
  return set(el(spec, children), { href });
}

/**
 * @param {string} spec
 * @param {Child} label
 * @param {(button: HTMLElement) => unknown} onPress
 */
export function button(spec, label, onPress) {
  const node = set(el(spec, label), { type: "button" });
  node.addEventListener("click", () => onPress(node));
  return node;
}

/**
 * Give an element one of the chart colours, and perhaps a size.
 * @param {HTMLElement} node
 * @param {number} colour
 * @param {Record<string, string>} [style]
 */
export function coloured(node, colour, style = {}) {
  Object.assign(node.style, { background: `var(--c${colour % 8})`, ...style });
  return node;
}
