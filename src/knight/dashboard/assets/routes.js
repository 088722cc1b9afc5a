// Addresses: `#/SCREEN/NAME?QUERY`.

/** @returns {Route} */
export function currentRoute() {
  const [, screen = "", name = "", query = ""] =
    /^#\/([^/?]*)\/?([^?]*)\??(.*)/.exec(location.hash) ?? [];
  // Unlike decodeURIComponent, this accepts an address that was cut short in mid-character.
  const decoded = new URLSearchParams(`name=${name.replace(/[&+]/g, encodeURIComponent)}`);
  return { screen, name: decoded.get("name") ?? "", query: new URLSearchParams(query) };
}

/**
 * @param {string} screen
 * @param {string} [name]
 * @param {Values} [values] Empty ones are left out.
 */
export function address(screen, name = "", values = {}) {
  const given = Object.entries(values).flatMap(([key, value]) =>
    value ? [[key, `${value}`]] : [],
  );
  const path = name && `/${name.split("/").map(encodeURIComponent).join("/")}`;
  return `#/${screen}${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

/**
 * @param {string} path
 * @param {number | null} [line]
 */
export const noteAddress = (path, line) => address("note", path, { line });

/**
 * Keep something with this entry of the browser's history, for when Back returns to it.
 * @param {string} key
 * @param {number} value
 */
export function keep(key, value) {
  history.replaceState({ ...history.state, [key]: value }, "");
}

/**
 * @param {string} key
 * @returns {number | undefined}
 */
export const kept = (key) => history.state?.[key];
