// The first screen: what is wrong, what to do next, and what waits for a decision.

import { ask } from "../api.js";
import { isLive } from "../data.js";
import { el, fill, link } from "../dom.js";
import { correctButton, forgetButton } from "../facts.js";
import { icon } from "../icons.js";
import { list, pagesOf } from "../list.js";
import {
  header,
  later,
  meta,
  noteLink,
  notice,
  scopeLink,
  section,
  shared,
  split,
} from "../parts.js";
import { address } from "../routes.js";
import { showCount } from "../shell.js";
import { prose, withCode } from "../text.js";
import { _, dayName, moment, ngettext } from "../words.js";
import { candidateRow, contradictionRow } from "./candidates.js";

export function review() {
  const [agents, tasks, remembered] = [ask("agents"), ask("tasks"), ask("remembered")];
  const [candidates, contradictions] = [ask("candidates"), ask("contradictions")];

  const waiting = later(Promise.all([candidates, contradictions]), (both) => {
    showCount(
      "",
      both.reduce((sum, page) => sum + (page.total ?? 0), 0),
    );
    return null;
  });
  return [
    header(_("Review"), [summary(tasks), waiting]),
    !isLive &&
      notice(
        "",
        withCode(
          _(
            "This is a read-only, abridged copy from {time}, without sealed repositories. Run `knight dashboard` in a terminal to see everything and make changes.",
            { time: moment(shared.about.now) },
          ),
        ),
      ),
    problems(agents),
    el(
      "div.unseen",
      later(Promise.all([agents, remembered]), (both) => firstSteps(...both)),
    ),
    section(
      "candidates",
      _("Candidates"),
      later(candidates, (page) =>
        list("candidates", page, {
          row: candidateRow,
          key: (it) => it.id,
          more: pagesOf("candidates"),
          step: 5,
          empty: _(
            "Nothing waits. A correction or a failure that recurs will be proposed here as a rule.",
          ),
        }),
      ),
    ),
    el("div.unseen", later(contradictions, contradicted)),
    section(
      "remembered",
      _("Remembered lately"),
      later(remembered, (page) =>
        list("remembered", page, {
          row: factRow,
          key: (it) => it.id,
          more: pagesOf("remembered"),
          empty: _("Nothing yet. Tell an agent to remember something, and it will show here."),
        }),
      ),
    ),
  ];
}

/** @param {Promise<Answers["tasks"]>} tasks */
function summary(tasks) {
  const notes = ngettext("{count} note", "{count} notes", shared.about.notes);
  const places = shared.repositories.length;
  return meta(
    link("a", address("search"), notes),
    places &&
      link(
        "a",
        address("repositories"),
        ngettext("{count} repository", "{count} repositories", places),
      ),
    later(tasks, ({ due, total = 0 }) => {
      showCount("tasks", due);
      const open = ngettext("{count} open task", "{count} open tasks", total);
      return link("a", address("tasks"), due ? _("{open}, {due} due", { open, due }) : open);
    }),
  );
}

/** @type {Answers["findings"] | undefined} */
let lastFindings;

/**
 * The doctor is slow in a large workspace, so its last report stands in until the new one comes.
 * @param {Promise<Agent[]>} agents
 */
function problems(agents) {
  const fresh = Promise.all([ask("findings"), agents]);
  const first = lastFindings ? Promise.all([lastFindings, agents]) : fresh;
  const place = el(
    "div.attention",
    later(first, (both) => attention(...both)),
  );
  fresh.then(
    (both) => {
      [lastFindings] = both;
      fill(place, attention(...both));
    },
    (error) => fill(place, notice("bad", withCode(error.message))),
  );
  return place;
}

/**
 * @param {Answers["findings"]} findings
 * @param {Agent[]} agents
 */
function attention({ items, total = 0, errors }, agents) {
  showCount("health", total);
  const cuts = agents.flatMap((agent) => {
    const cut = agent.sources.filter((source) => source.leftOut.length).map((it) => it.path);
    const counts = agent.connected || !shared.about.is_connected;
    return counts && cut.length ? [{ agent: agent.title, files: cut.join(", ") }] : [];
  });
  const first = items[0];
  const lines = [
    first && [
      el("b", ngettext("{count} problem", "{count} problems", total)),
      " · ",
      withCode(`${first.file_path}: ${first.message}`),
    ],
    ...[...Map.groupBy(cuts, (it) => it.files)].map(([files, some]) => [
      el("b", _("Cut to fit")),
      " · ",
      _("Only part of {files} reaches {agents}.", {
        files,
        agents: some.map((it) => it.agent).join(", "),
      }),
    ]),
  ].filter(Boolean);
  if (!lines.length)
    return el("p.fine", icon("check"), _("No problems, and no source is cut to fit."));
  const details = link("a.button", address("health"), _("See health"));
  return notice(
    errors ? "bad" : "warn",
    split(
      lines.map((line) => el("p", line)),
      details,
    ),
  );
}

/**
 * @param {Agent[]} agents
 * @param {Page<Fact>} remembered
 */
function firstSteps(agents, remembered) {
  const { is_set_up, is_connected, conversations } = shared.about;
  const knowsUser =
    remembered.items.length > 0 ||
    agents.some(({ sources }) => sources.some((it) => it.path === "MEMORY.md" && it.given));
  if (is_set_up && is_connected && (conversations || knowsUser)) return null;
  /** @type {[isDone: boolean, title: string, how: string][]} */
  const steps = [
    [is_set_up, _("Set up the workspace"), _("`knight setup` adds the files that agents load.")],
    [
      is_connected,
      _("Connect your agents"),
      _("`knight connect --all` gives each of them your context and memory."),
    ],
    [
      conversations > 0,
      _("Bring in your past conversations"),
      _("`knight import` reads what your agents have kept."),
    ],
    [
      knowsUser,
      _("Give them something to remember"),
      _("Write a few lines in `MEMORY.md`, or tell an agent to remember something."),
    ],
  ];
  const rows = steps
    .filter(([isDone]) => !isDone)
    .map(([, title, how], at) =>
      el("li", el("span.number", at + 1), el("div", el("p", title), el("p.quiet", withCode(how)))),
    );
  return section("steps", _("Next steps"), el("ol.rows.steps", rows));
}

/** @param {Answers["contradictions"]} page */
function contradicted(page) {
  const options = { row: contradictionRow, more: pagesOf("contradictions"), step: 5 };
  const rows = list("contradictions", page, { ...options, key: (it) => `later ${it.id}` });
  return page.items.length && section("contradictions", _("May be out of date"), rows);
}

/** @param {Fact} fact */
function factRow(fact) {
  const source = fact.is_captured ? _("said in a conversation") : _("in the daily note");
  const place = noteLink(fact.file_path, fact.start_line, source);
  return split(
    [
      el("p.clamped", prose(fact.text)),
      meta(dayName(fact.date), place, scopeLink(fact.repository)),
    ],
    correctButton(fact.id, fact.text, fact.category),
    forgetButton(fact.id),
  );
}
