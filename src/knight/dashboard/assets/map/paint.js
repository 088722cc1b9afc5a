// One frame of the map.

const MOST_LABELS = 40;
const LONGEST_LABEL = 26;

/**
 * @typedef {object} Scene
 * @property {Dot[]} dots The best linked first.
 * @property {[Dot, Dot][]} links
 * @property {Dot | null} focus
 * @property {number} scale
 * @property {(dot: Dot) => [number, number]} place Where a note is on the canvas.
 */

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Scene} scene
 */
export function paint(pen, scene) {
  const { dots, links, focus } = scene;
  const colour = palette(pen.canvas);
  const near = new Set(focus ? [focus, ...focus.linked] : []);
  const lit = focus ? [...near] : dots.filter((dot) => dot.matches);
  const isDimmed = lit.length < dots.length;
  lines(pen, scene, links, colour("quiet"), isDimmed || links.length > 800 ? 0.14 : 0.4);
  if (focus)
    lines(
      pen,
      scene,
      focus.linked.map((dot) => [focus, dot]),
      colour("text"),
      0.6,
    );
  const fills = Array.from({ length: 8 }, (_, at) => colour(`c${at}`));
  if (isDimmed) discs(pen, scene, dots, fills, 0.22);
  discs(pen, scene, lit, fills, 1);
  Object.assign(pen, { fillStyle: colour("text"), strokeStyle: colour("card"), globalAlpha: 1 });
  labels(pen, scene, lit);
}

/**
 * A canvas cannot read `light-dark()`, so each of the theme's colours is resolved through CSS.
 * @param {HTMLCanvasElement} canvas
 */
function palette(canvas) {
  return (/** @type {string} */ name) => {
    canvas.style.color = `var(--${name})`;
    return getComputedStyle(canvas).color;
  };
}

/**
 * @param {Dot} dot
 * @param {number} scale
 */
function radius(dot, scale) {
  return Math.max(
    1.5,
    Math.min(13, 3.5 + 1.4 * Math.sqrt(dot.linked.length)) * Math.min(1.1, scale * 1.4),
  );
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Scene} scene
 * @param {[Dot, Dot][]} links
 * @param {string} strokeStyle
 * @param {number} globalAlpha
 */
function lines(pen, { place }, links, strokeStyle, globalAlpha) {
  Object.assign(pen, { strokeStyle, globalAlpha, lineWidth: 1 / devicePixelRatio });
  for (const [a, b] of links) {
    pen.beginPath();
    pen.moveTo(...place(a));
    pen.lineTo(...place(b));
    pen.stroke();
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Scene} scene
 * @param {Dot[]} dots
 * @param {string[]} fills
 * @param {number} opacity
 */
function discs(pen, { place, scale }, dots, fills, opacity) {
  pen.globalAlpha = opacity;
  for (const dot of dots) {
    pen.fillStyle = fills[dot.colour] ?? "";
    pen.beginPath();
    pen.arc(...place(dot), radius(dot, scale), 0, 2 * Math.PI);
    pen.fill();
  }
}

/**
 * Earlier notes get their labels first. One that would overlap another is left out.
 * @param {CanvasRenderingContext2D} pen
 * @param {Scene} scene
 * @param {Dot[]} dots
 */
function labels(pen, { place, scale }, dots) {
  const { clientWidth: width, clientHeight: height } = pen.canvas;
  const font = `12px ${getComputedStyle(pen.canvas).fontFamily}`;
  Object.assign(pen, { font, textAlign: "center", lineWidth: 3, lineJoin: "round" });
  /** @type {{x: number, y: number, half: number}[]} */
  const placed = [];
  const inView = dots.filter((dot) => {
    const [x, y] = place(dot);
    return x > 0 && y > 0 && x < width && y < height;
  });
  for (const dot of inView.slice(0, 3 * MOST_LABELS)) {
    const text =
      dot.title.length > LONGEST_LABEL ? `${dot.title.slice(0, LONGEST_LABEL - 1)}…` : dot.title;
    const [[left, top], half] = [place(dot), pen.measureText(text).width / 2 + 6];
    const [x, y] = [Math.min(Math.max(left, half), width - half), top + radius(dot, scale) + 13];
    if (placed.some((it) => Math.abs(it.y - y) < 18 && Math.abs(it.x - x) < it.half + half))
      continue;
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
    if (placed.push({ x, y, half }) === MOST_LABELS) return;
  }
}
