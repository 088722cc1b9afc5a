// Where each note sits: linked notes pull together, and near ones push apart.

const SPACING = 26;

/** Start on a spiral in an order that keeps linked notes near each other. */
function startPositions(notes) {
  const seen = new Set();
  let rank = 0;
  for (const start of [...notes].sort((a, b) => b.linked.length - a.linked.length || a.colour - b.colour)) {
    if (seen.has(start)) continue;
    seen.add(start);
    const queue = [start];
    for (const note of queue) {
      const radius = SPACING * 0.6 * Math.sqrt(++rank);
      Object.assign(note, { x: radius * Math.cos(rank * 2.4), y: radius * Math.sin(rank * 2.4), dx: 0, dy: 0 });
      for (const next of note.linked) if (!seen.has(next) && seen.add(next)) queue.push(next);
    }
  }
}

/** Only notes in adjoining cells of a grid repel, so a step is linear in the number of notes. */
function repel(notes, reach) {
  const cells = new Map();
  const key = (note) => Math.floor(note.x / reach) * 4096 + Math.floor(note.y / reach);
  for (const note of notes) cells.get(key(note))?.push(note) ?? cells.set(key(note), [note]);
  for (const [at, cell] of cells) {
    for (const offset of [0, 1, 4095, 4096, 4097]) {
      const others = cells.get(at + offset) ?? [];
      for (let i = 0; i < cell.length; i++) {
        const first = offset ? 0 : i + 1;
        for (let j = first; j < Math.min(others.length, first + 24); j++) {
          const [a, b] = [cell[i], others[j]];
          const gap = Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2) + 0.01;
          if (gap < reach) nudge(a, b, (-8 * (1 - gap / reach) ** 2) / gap);
        }
      }
    }
  }
}

function nudge(a, b, strength) {
  const [x, y] = [(b.x - a.x) * strength, (b.y - a.y) * strength];
  a.dx += x;
  a.dy += y;
  b.dx -= x;
  b.dy -= y;
}

/** Yields after each step, so that the caller can keep the page responsive. */
function* relax(notes, links, aspect) {
  const small = notes.length < 400;
  const steps = small ? 300 : 60;
  for (let step = 0; step < steps; step++) {
    repel(notes, SPACING * (small ? 4 : 1.5));
    for (const [a, b] of links) {
      const gap = Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2) + 0.01;
      const pull = Math.min(gap * 0.03, small ? 6 : 2) / Math.sqrt(Math.min(a.linked.length, b.linked.length));
      nudge(a, b, pull / gap);
    }
    const heat = 1 - step / steps;
    const gravity = 0.1 / Math.sqrt(notes.length);
    for (const note of notes) {
      note.x += (note.dx - (note.x * gravity) / aspect) * heat;
      note.y += (note.dy - note.y * gravity * aspect) * heat;
      note.dx *= 0.5;
      note.dy *= 0.5;
    }
    yield;
  }
}
