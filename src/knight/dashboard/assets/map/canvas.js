// The map's camera, and moving it by pointer or keyboard.

import { startLayout } from "./layout.js";
import { paint } from "./paint.js";

/** @typedef {{x: number, y: number, scale: number}} Camera */

const LAYOUT_MILLISECONDS = 24;
const PICKING_PIXELS = 16;

export class MapCanvas {
  element = document.createElement("canvas");
  /** @type {Camera} */
  #camera = { x: 0, y: 0, scale: 1 };
  /** Where the camera is heading. It is asked anew each frame, since the notes may still move. */
  #aim = () => this.#whole();
  /** @type {Dot | null} */
  #picked = null;
  /** @type {Dot | null} */
  #hovered = null;
  #frame = 0;
  #isPlaced = false;
  #dots;
  #links;
  #layOut;

  /**
   * @param {Dot[]} dots
   * @param {(dot: Dot | null) => void} onPick
   */
  constructor(dots, onPick) {
    this.#dots = dots;
    this.#links = dots.flatMap((a) =>
      a.linked.filter((b) => a.path < b.path).map((b) => /** @type {[Dot, Dot]} */ ([a, b])),
    );
    this.#layOut = startLayout(dots, this.#links);
    const left = new AbortController();
    const redraw = () => this.#redraw();
    new ResizeObserver(redraw).observe(this.element);
    addEventListener("theme", redraw, left);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw, left);
    addEventListener("hashchange", () => left.abort(), left);
    this.#listenToPointer(onPick);
    this.#listenToKeys();
  }

  fit() {
    this.#head(() => this.#whole());
  }

  /** @param {number} factor */
  zoom(factor) {
    const aim = this.#aim();
    this.#head(() => ({ ...aim, scale: bounded(aim.scale * factor) }));
  }

  /**
   * Mark a note and move to it.
   * @param {Dot | null} dot
   */
  pick(dot) {
    this.#picked = dot;
    const scale = Math.max(this.#camera.scale, 1.2);
    this.#head(dot ? () => ({ x: dot.x, y: dot.y, scale }) : this.#aim);
  }

  /** @param {() => Camera} aim */
  #head(aim) {
    this.#aim = aim;
    this.#redraw();
  }

  /** @returns {Camera} */
  #whole() {
    /** @param {number[]} values */
    const span = (values) =>
      /** @type {const} */ ([Math.min(-1, ...values), Math.max(1, ...values)]);
    const [left, right] = span(this.#dots.map((dot) => dot.x));
    const [top, bottom] = span(this.#dots.map((dot) => dot.y));
    const { clientWidth: width, clientHeight: height } = this.element;
    const scale = bounded(
      Math.min(1.6, (width - 70) / (right - left), (height - 60) / (bottom - top)),
    );
    return { x: (left + right) / 2, y: (top + bottom) / 2, scale };
  }

  /**
   * Shift at once by some pixels, and zoom about a point that is measured from the centre.
   * @param {number} dx
   * @param {number} dy
   * @param {[number, number]} about
   */
  #move(dx, dy, factor = 1, about = [0, 0]) {
    const [aboutX, aboutY] = about;
    const { x, y, scale: before } = this.#camera;
    const scale = bounded(before * factor);
    const camera = {
      x: x + (aboutX - dx) / before - aboutX / scale,
      y: y + (aboutY - dy) / before - aboutY / scale,
      scale,
    };
    this.#camera = camera;
    this.#head(() => camera);
  }

  #redraw() {
    this.element.removeAttribute("data-settled");
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.element.isConnected) this.#step();
    });
  }

  #step() {
    const isLaidOut = this.#layOut(LAYOUT_MILLISECONDS);
    const hasArrived = this.#glide();
    const { element } = this;
    element.width = element.clientWidth * devicePixelRatio;
    element.height = element.clientHeight * devicePixelRatio;
    const pen = element.getContext("2d");
    if (!pen) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const [focus, scale] = [this.#hovered ?? this.#picked, this.#camera.scale];
    paint(pen, { dots: this.#dots, links: this.#links, focus, scale, place: this.#placer() });
    if (isLaidOut && hasArrived) element.setAttribute("data-settled", "");
    else this.#redraw();
  }

  /** Take the camera part of the way to its aim, and say whether it is there. */
  #glide() {
    const [from, to] = [this.#camera, this.#aim()];
    const isNear =
      Math.hypot(to.x - from.x, to.y - from.y) * to.scale < 1 &&
      Math.abs(to.scale / from.scale - 1) < 0.005;
    const jumps =
      isNear || !this.#isPlaced || matchMedia("(prefers-reduced-motion: reduce)").matches;
    /** @param {keyof Camera} key */
    const between = (key) => from[key] + (to[key] - from[key]) * 0.25;
    this.#camera = jumps ? to : { x: between("x"), y: between("y"), scale: between("scale") };
    this.#isPlaced = true;
    return jumps;
  }

  /** @returns {(dot: Dot) => [number, number]} */
  #placer() {
    const { x, y, scale } = this.#camera;
    const [middle, centre] = [this.element.clientHeight / 2, this.element.clientWidth / 2];
    return (dot) => [(dot.x - x) * scale + centre, (dot.y - y) * scale + middle];
  }

  /** @param {MouseEvent} event */
  #dotAt({ offsetX, offsetY }) {
    const place = this.#placer();
    let [nearest, least] = [/** @type {Dot | null} */ (null), PICKING_PIXELS];
    for (const dot of this.#dots) {
      const [x, y] = place(dot);
      const gap = Math.hypot(x - offsetX, y - offsetY);
      if (gap < least) [nearest, least] = [dot, gap];
    }
    return nearest;
  }

  /** @param {Dot | null} dot */
  #hover(dot) {
    if (dot === this.#hovered) return;
    this.#hovered = dot;
    this.element.style.cursor = dot ? "pointer" : "";
    this.#redraw();
  }

  /** @param {(dot: Dot | null) => void} onPick */
  #listenToPointer(onPick) {
    const { element } = this;
    /** @type {(event: MouseEvent) => [number, number]} */
    const about = (event) => [
      event.offsetX - element.clientWidth / 2,
      event.offsetY - element.clientHeight / 2,
    ];
    /** @type {Map<number, PointerEvent>} */
    const down = new Map();
    let travelled = 0;
    element.addEventListener("pointerdown", (event) => {
      element.setPointerCapture(event.pointerId);
      down.set(event.pointerId, event);
      travelled = 0;
    });
    element.addEventListener("pointermove", (event) => {
      const last = down.get(event.pointerId);
      if (!last) return this.#hover(this.#dotAt(event));
      const other = [...down.values()].find((pointer) => pointer !== last);
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      const pinch = other ? apart(event, other) / apart(last, other) : 1;
      travelled += Math.hypot(dx, dy);
      down.set(event.pointerId, event);
      this.#move(dx / down.size, dy / down.size, pinch, about(event));
    });
    element.addEventListener("pointerup", (event) => {
      if (down.delete(event.pointerId) && travelled < 5) onPick(this.#dotAt(event));
    });
    element.addEventListener("pointercancel", (event) => down.delete(event.pointerId));
    element.addEventListener("pointerleave", () => this.#hover(null));
    element.addEventListener(
      "wheel",
      (event) => {
        if (!event.ctrlKey && !event.metaKey) return; // A plain wheel scrolls the page.
        event.preventDefault();
        this.#move(0, 0, Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 120), about(event));
      },
      { passive: false },
    );
  }

  #listenToKeys() {
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => this.#move(40, 0),
      ArrowRight: () => this.#move(-40, 0),
      ArrowUp: () => this.#move(0, 40),
      ArrowDown: () => this.#move(0, -40),
      "+": () => this.zoom(1.3),
      "=": () => this.zoom(1.3),
      "-": () => this.zoom(1 / 1.3),
      0: () => this.fit(),
    };
    this.element.addEventListener("keydown", (event) => {
      const act = keys[event.key];
      if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    });
  }
}

/** @param {number} scale */
const bounded = (scale) => Math.min(8, Math.max(0.05, scale));

/**
 * @param {PointerEvent} a
 * @param {PointerEvent} b
 */
const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;
