// A colour for each of the main folders. One that holds much of the map gives way to its subfolders.

const COLOURS = 7;
const LARGE = 0.4;

/**
 * Set each note's colour, and return the folder that each colour stands for. Null is all the rest.
 * @param {Dot[]} dots
 * @param {string} top The folder that they are all in.
 * @returns {(string | null)[]}
 */
export function colourByFolder(dots, top) {
  const groups = divide(dots, top, dots.length * LARGE).sort((a, b) => b[1].length - a[1].length);
  groups.forEach(([, members], at) => {
    for (const dot of members) dot.colour = Math.min(at, COLOURS);
  });
  const names = groups.slice(0, COLOURS).map(([name]) => name);
  return groups.length > COLOURS ? [...names, null] : names;
}

/**
 * A folder's own notes and each of its subfolders, with those of more than `most` divided again.
 * @param {Dot[]} dots
 * @param {string} folder
 * @param {number} most
 * @returns {[string, Dot[]][]}
 */
function divide(dots, folder, most) {
  const parts = Map.groupBy(dots, ({ path }) => {
    const end = path.indexOf("/", folder.length + 1);
    return end < 0 ? folder : path.slice(0, end);
  });
  return [...parts].flatMap(([name, members]) =>
    name !== folder && members.length > most ? divide(members, name, most) : [[name, members]],
  );
}
