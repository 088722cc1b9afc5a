// The notes section: the map, the filter, the list and the preview.

const MAX_LISTED = 50;

function folderOf(path) {
  const folders = path.split("/").slice(0, -1);
  return folders.slice(0, folders[0] === "memory" ? 2 : 1).join("/");
}

const notes = data.notes.map(([path, title, date, text]) => {
  const words = `${title}\n${path}\n${text}`.toLowerCase();
  return { path, title, date, text, words, folder: folderOf(path), linked: [], matches: true };
});
const links = data.links.map(([from, to]) => [notes[from], notes[to]]);
for (const [a, b] of links) {
  a.linked.push(b);
  b.linked.push(a);
}
notes.sort((a, b) => b.linked.length - a.linked.length);

function colourByFolder() {
  const sizes = new Map();
  for (const { folder } of notes) sizes.set(folder, (sizes.get(folder) ?? 0) + 1);
  const largest = [...sizes.keys()].sort((a, b) => sizes.get(b) - sizes.get(a)).slice(0, 7);
  for (const note of notes) note.colour = largest.includes(note.folder) ? largest.indexOf(note.folder) : 7;
  const names = [...largest.map((name) => name || word("topLevel")), ...(sizes.size > 7 ? [word("other")] : [])];
  byId("folders").append(...names.map((name, at) => el("li", dot(at), name)));
}

function picks(some) {
  return some.slice(0, MAX_LISTED).map((note) => {
    const button = Object.assign(el("button", dot(note.colour), note.title), { title: note.path });
    button.addEventListener("click", () => {
      show(note);
      byId("preview").focus({ preventScroll: true });
    });
    return el("li", button);
  });
}

function show(note) {
  map.pick(note);
  byId("preview").hidden = !note;
  byId("matches").hidden = Boolean(note);
  if (!note) return;
  const back = el("button.back", word("back"));
  back.addEventListener("click", backToList);
  byId("preview").replaceChildren(
    back,
    el("h3", note.title),
    el("p.quiet", [note.path, note.date].filter(Boolean).join(" · ")),
    el("p.text", note.text),
    el("ul.picks", picks(note.linked)),
  );
}

function backToList() {
  show(null);
  byId("filter").focus();
}

function applyFilter() {
  const wanted = byId("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const note of notes) note.matches = wanted.every((part) => note.words.includes(part));
  const found = notes.filter((note) => note.matches);
  const inTitle = (note) => wanted.every((part) => note.title.toLowerCase().includes(part));
  byId("found").textContent = word("found", found.length, notes.length);
  byId("matches").replaceChildren(...picks([...found.filter(inTitle), ...found.filter((n) => !inTitle(n))]));
  show(null);
}

function settle(steps) {
  const until = performance.now() + (notes.length < 400 ? 200 : 8);
  let done = false;
  while (!done && performance.now() < until) done = steps.next().done;
  if (done || !matchMedia("(prefers-reduced-motion)").matches) {
    if (map.moved) map.redraw();
    else map.fit();
  }
  if (done) byId("map").dataset.settled = "";
  else requestAnimationFrame(() => settle(steps));
}

colourByFolder();
startPositions(notes);
const map = new NoteMap(byId("map"), notes, links, show);
byId("map").ariaLabel = word("map");
byId("filter").placeholder = byId("filter").ariaLabel = word("filter");
byId("filter").addEventListener("input", applyFilter);
byId("graph").addEventListener("keydown", (event) => event.key === "Escape" && backToList());
applyFilter();
settle(relax(notes, links, Math.min(2, map.width / map.height)));
