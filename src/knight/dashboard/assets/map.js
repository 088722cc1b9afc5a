// The canvas: drawing the notes, and moving over them by pointer or keyboard.

const MAX_LINKS_DRAWN = 3000;

class NoteMap {
  constructor(canvas, notes, links, onPick) {
    Object.assign(this, { canvas, notes, links, onPick, x: 0, y: 0, scale: 1, picked: null, hovered: null });
    this.resize();
    addEventListener("resize", () => this.resize());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.resize());
    this.listenToPointer();
    this.listenToKeys();
  }

  resize() {
    ({ width: this.width, height: this.height } = this.canvas.getBoundingClientRect());
    this.canvas.width = this.width * devicePixelRatio;
    this.canvas.height = this.height * devicePixelRatio;
    const resolved = (name) => {
      this.canvas.style.color = `var(--${name})`;
      return getComputedStyle(this.canvas).color;
    };
    this.colours = Array.from({ length: 8 }, (_, at) => resolved(`c${at}`));
    [this.ink, this.faint, this.paper] = ["text", "quiet", "page"].map(resolved);
    if (this.moved) this.redraw();
    else this.fit();
  }

  fit() {
    const span = (axis) =>
      this.notes.reduce(([low, high], note) => [Math.min(low, note[axis]), Math.max(high, note[axis])], [-1, 1]);
    const [[left, right], [top, bottom]] = [span("x"), span("y")];
    const scale = Math.min(2, (this.width - 110) / (right - left), (this.height - 60) / (bottom - top));
    Object.assign(this, { x: (left + right) / 2, y: (top + bottom) / 2, scale, moved: false });
    this.redraw();
  }

  /** Shift by screen pixels, and zoom about a point measured from the centre. */
  move(dx, dy, factor = 1, [aboutX, aboutY] = [0, 0]) {
    const scale = Math.min(8, Math.max(0.02, this.scale * factor));
    this.x += (aboutX - dx) / this.scale - aboutX / scale;
    this.y += (aboutY - dy) / this.scale - aboutY / scale;
    Object.assign(this, { scale, moved: true });
    this.redraw();
  }

  pick(note) {
    this.picked = note;
    if (note && this.notes.length > 150) {
      Object.assign(this, { x: note.x, y: note.y, scale: Math.max(this.scale, 1), moved: true });
    }
    this.redraw();
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      this.draw();
    });
  }

  draw() {
    const pen = this.canvas.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    for (const note of this.notes) {
      note.left = (note.x - this.x) * this.scale + this.width / 2;
      note.top = (note.y - this.y) * this.scale + this.height / 2;
      note.inView = note.left > -9 && note.top > -9 && note.left < this.width + 9 && note.top < this.height + 9;
    }
    const focus = this.hovered ?? this.picked;
    const near = new Set(focus ? [focus, ...focus.linked] : []);
    const inView = this.notes.filter((note) => note.inView);
    const lit = (note) => (focus ? near.has(note) : note.matches);
    const links = this.links.filter(([a, b]) => a.inView && b.inView && a.matches && b.matches);
    const stride = Math.ceil(links.length / MAX_LINKS_DRAWN);
    const thinned = links.filter((_, at) => at % stride === 0);
    this.drawLinks(pen, thinned, this.faint, focus || links.length > 800 ? 0.1 : 0.35);
    if (focus) this.drawLinks(pen, [...near].map((note) => [focus, note]), this.ink, 0.6);
    this.drawNotes(pen, inView.filter((note) => !lit(note)), 0.18);
    this.drawNotes(pen, inView.filter(lit), 1);
    this.drawLabels(pen, [...near, ...(focus ? [] : inView.filter(lit))].slice(0, 150));
  }

  drawLinks(pen, links, colour, opacity) {
    Object.assign(pen, { strokeStyle: colour, globalAlpha: opacity, lineWidth: 1 / devicePixelRatio });
    for (const [a, b] of links) {
      pen.beginPath();
      pen.moveTo(a.left, a.top);
      pen.lineTo(b.left, b.top);
      pen.stroke();
    }
  }

  radius(note) {
    return Math.max(0.9, Math.min(13, 3.5 + 1.4 * Math.sqrt(note.linked.length)) * Math.min(1.1, this.scale * 1.3));
  }

  drawNotes(pen, notes, opacity) {
    pen.globalAlpha = opacity;
    this.colours.forEach((colour, at) => {
      pen.fillStyle = colour;
      for (const note of notes) {
        if (note.colour !== at) continue;
        const radius = this.radius(note);
        if (radius < 2) {
          pen.fillRect(note.left - radius, note.top - radius, 2 * radius, 2 * radius);
          continue;
        }
        pen.beginPath();
        pen.arc(note.left, note.top, radius, 0, 7);
        pen.fill();
      }
    });
  }

  /** Earlier notes get their labels first; one that would overlap another is left out. */
  drawLabels(pen, notes) {
    Object.assign(pen, { font: "12px system-ui, sans-serif", textAlign: "center", lineWidth: 3, lineJoin: "round" });
    Object.assign(pen, { fillStyle: this.ink, strokeStyle: this.paper, globalAlpha: 1 });
    const placed = [];
    for (const note of notes) {
      const text = note.title.length > 26 ? `${note.title.slice(0, 25)}…` : note.title;
      const [x, y, half] = [note.left, note.top + this.radius(note) + 13, pen.measureText(text).width / 2 + 5];
      if (placed.some((p) => Math.abs(p.y - y) < 15 && Math.abs(p.x - x) < p.half + half)) continue;
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
      if (placed.push({ x, y, half }) === 40) return;
    }
  }

  noteAt({ offsetX, offsetY }) {
    let [nearest, least] = [null, 16 ** 2];
    for (const note of this.notes) {
      const gap = (note.left - offsetX) ** 2 + (note.top - offsetY) ** 2;
      if (gap < least) [nearest, least] = [note, gap];
    }
    return nearest;
  }

  listenToPointer() {
    const on = (name, listener) => this.canvas.addEventListener(name, listener, { passive: false });
    const about = (event) => [event.offsetX - this.width / 2, event.offsetY - this.height / 2];
    const down = new Map();
    let travelled = 0;
    on("pointerdown", (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      down.set(event.pointerId, event);
      travelled = 0;
    });
    on("pointermove", (event) => {
      const last = down.get(event.pointerId);
      if (!last) return this.hover(this.noteAt(event));
      const other = [...down.values()].find((pointer) => pointer !== last);
      const gap = (from) => Math.hypot(from.clientX - other.clientX, from.clientY - other.clientY) || 1;
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      travelled += Math.hypot(dx, dy);
      down.set(event.pointerId, event);
      this.move(dx / down.size, dy / down.size, other ? gap(event) / gap(last) : 1, about(event));
    });
    on("pointerup", (event) => down.delete(event.pointerId) && travelled < 5 && this.onPick(this.noteAt(event)));
    on("pointercancel", (event) => down.delete(event.pointerId));
    on("pointerleave", () => this.hover(null));
    on("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return; // a plain wheel scrolls the page
      event.preventDefault();
      this.move(0, 0, Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 120), about(event));
    });
  }

  hover(note) {
    if (note === this.hovered) return;
    this.hovered = note;
    this.canvas.style.cursor = note ? "pointer" : "";
    this.redraw();
  }

  listenToKeys() {
    const moves = {
      ArrowLeft: [40, 0],
      ArrowRight: [-40, 0],
      ArrowUp: [0, 40],
      ArrowDown: [0, -40],
      "+": [0, 0, 1.3],
      "=": [0, 0, 1.3],
      "-": [0, 0, 1 / 1.3],
    };
    this.canvas.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === "0") this.fit();
      else if (moves[event.key]) this.move(...moves[event.key]);
      else return;
      event.preventDefault();
    });
  }
}
