// What is wrong, and what each agent is given.

import { ask } from "../api.js";
import { changeButton } from "../changes.js";
import { coloured, el, set } from "../dom.js";
import { list, pagesOf } from "../list.js";
import { header, later, meta, noteLink, section, split, tag } from "../parts.js";
import { showCount } from "../shell.js";
import { withCode } from "../text.js";
import { _, N_, size } from "../words.js";

// Why a source is not given. The reasons come in English.
N_("an unedited template");
N_("empty");
N_("marked private");
N_("unreadable");
N_("the agent loads it by another way");
N_("only red lines and rules are given");

/** The colour that is left for the headings which Knight adds. */
const KNIGHTS_OWN = 7;

export function health() {
  const agents = later(ask("agents"), (all) => {
    const rows = { row: agentRow, key: (/** @type {Agent} */ it) => it.name, step: all.length };
    return list("agents", { items: all }, rows);
  });
  return [
    header(_("Health"), _("Whether your agents get what your files say.")),
    later(ask("findings"), findings),
    section("agents", _("What each agent is given"), agents),
  ];
}

/** @param {Answers["findings"]} page */
function findings(page) {
  showCount("health", page.total ?? 0);
  const label = _("Fix {count} safely", { count: page.fixable });
  const fix =
    page.fixable && changeButton("button", label, { action: "fix", values: {}, said: _("Fixed.") });
  const rows = list("findings", page, {
    row: findingRow,
    more: pagesOf("findings"),
    step: 6,
    empty: _("Everything is in order."),
  });
  const facts = el(
    "ul.facts",
    page.facts.map((fact) => el("li", withCode(fact))),
  );
  return section("findings", [_("Problems"), fix], rows, facts);
}

/** @param {Finding} finding */
function findingRow({ severity, message, step, file_path: path, line, is_note }) {
  const place = line ? `${path}:${line}` : path;
  return split(
    [
      el("p", withCode(message)),
      el("p.quiet", step.startsWith("knight ") ? el("code", step) : withCode(step)),
      meta(is_note ? noteLink(path, line, place) : place),
    ],
    severity === "error" ? tag(_("error"), "bad") : tag(_("warning"), "warn"),
  );
}

/** @param {Agent} agent */
function agentRow(agent) {
  const { limit, unit } = agent;
  const given = agent.sources.filter((source) => source.given || source.leftOut.length);
  const added = agent.size - given.reduce((sum, source) => sum + source.given, 0);
  const whole = Math.max(limit ?? 0, agent.size, 1);
  /** @type {(amount: number, colour: number) => Child} */
  const segment = (amount, colour) =>
    amount && coloured(el("span"), colour, { width: `${(100 * amount) / whole}%` });
  const bar = el(
    "div.bar",
    given.map((it, at) => segment(it.given, at % KNIGHTS_OWN)),
    segment(added, KNIGHTS_OWN),
  );
  const used = limit
    ? _("{used} of {limit}", { used: agent.size, limit: size(limit, unit) })
    : size(agent.size, unit);
  const title = el(
    "p.title",
    agent.title,
    agent.connected ? tag(_("connected"), "good") : tag(_("not connected")),
    given.some((source) => source.leftOut.length) && tag(_("cut to fit"), "warn"),
  );
  /** @type {(name: Child, amount: string, colour?: number) => HTMLElement} */
  const row = (name, amount, colour) =>
    el(
      "tr",
      el("td", colour !== undefined && coloured(el("span.dot"), colour), name),
      el("td", amount),
    );
  const table = el(
    "table.sizes",
    given.map((it, at) => row(sourceName(it, unit), size(it.given, unit), at % KNIGHTS_OWN)),
    added && row(_("Headings and notes that Knight adds"), size(added, unit), KNIGHTS_OWN),
    set(row(_("Total"), size(agent.size, unit)), { class: "total" }),
  );
  const skipped = Map.groupBy(
    agent.sources.filter((it) => !given.includes(it)),
    (it) => it.skipped ?? "empty",
  );
  return el(
    "details.fold",
    el("summary", el("div", split(title, el("span.quiet.small", used)), bar)),
    table,
    [...skipped].map(([why, some]) =>
      el(
        "p.quiet.small",
        _("Not given ({why}): {files}", {
          why: _(why),
          files: some.map((it) => it.path).join(", "),
        }),
      ),
    ),
    !agent.connected &&
      el("p.small", withCode(_("`knight connect {name}` connects it.", { name: agent.name }))),
  );
}

/**
 * @param {GivenSource} source
 * @param {string} unit
 */
function sourceName(source, unit) {
  const cut = source.leftOut[0];
  const lost = _("{size} did not fit", { size: size(source.size - source.given, unit) });
  return [
    source.path.endsWith(".md") ? noteLink(source.path, cut?.startLine, source.path) : source.path,
    cut && tag(lost, "warn"),
    source.heldBack.length && tag(_("secrets held back")),
  ];
}
