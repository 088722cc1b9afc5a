// Questions and actions. The server answers them or, in the file, the snapshot does.

import { snapshot } from "./data.js";
import { answerFromFile } from "./offline.js";
import { _ } from "./words.js";

const token = new URLSearchParams(location.search).get("token");

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Values} [values]
 * @returns {Promise<Answers[Name]>}
 */
export async function ask(name, values = {}) {
  if (snapshot) return /** @type {Answers[Name]} */ (answerFromFile(snapshot, name, values));
  const query = Object.entries(values).map(([key, value]) => [key, String(value)]);
  return request(`${name}?${new URLSearchParams(query)}`);
}

/**
 * @param {string} name
 * @param {Values} values
 * @returns {Promise<Done>}
 */
export function act(name, values) {
  return request(name, { method: "POST", body: JSON.stringify(values) });
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function request(path, options = {}) {
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(`/api/${path}`, { ...options, headers }).catch(() => null);
  if (!response || response.status === 401) {
    throw new Error(_("The dashboard has stopped. Run `knight dashboard` to open it again."));
  }
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.message);
  return answer;
}
