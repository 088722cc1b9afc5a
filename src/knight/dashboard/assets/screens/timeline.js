// What changed, by day, and the changes that can be undone.

import { ask } from "../api.js";
import { formButton, undoing } from "../changes.js";
import { isLive } from "../data.js";
import { coloured, el, set } from "../dom.js";
import { icon } from "../icons.js";
import { list, pagesOf } from "../list.js";
import { header, later, meta, noteLink, scopeLink, section, split, tag } from "../parts.js";
import { plain } from "../text.js";
import { _, dayAt, dayName, moment, ngettext } from "../words.js";

const CHART_DAYS = 60;

/** @type {["notes" | "conversations" | "reflections", (count: number) => string][]} */
const KINDS = [
  ["notes", (n) => ngettext("{count} note", "{count} notes", n)],
  ["conversations", (n) => ngettext("{count} conversation", "{count} conversations", n)],
  ["reflections", (n) => ngettext("{count} log", "{count} logs", n)],
];

export function timeline() {
  const days = later(ask("days"), (page) => [
    chart(page.chart),
    isLive && section("changes", _("Changes made through Knight"), later(ask("changes"), changes)),
    section(
      "days",
      _("By day"),
      list("days", page, {
        row: dayRow,
        key: (day) => day.day,
        more: pagesOf("days"),
        step: 7,
        empty: _("Nothing has changed yet."),
      }),
    ),
  ]);
  return [header(_("Timeline"), _("A note counts on the day of its last edit.")), days];
}

/** @param {Day} day */
const totalOf = (day) => day.notes + day.conversations + day.reflections;

/** @param {Day} day */
const counts = (day) => KINDS.flatMap(([kind, worded]) => (day[kind] ? [worded(day[kind])] : []));

/** @param {Day[]} known */
function chart(known) {
  const days = Array.from({ length: CHART_DAYS }, (_item, at) => {
    const day = dayAt(at + 1 - CHART_DAYS);
    return (
      known.find((it) => it.day === day) ?? { day, notes: 0, conversations: 0, reflections: 0 }
    );
  });
  const most = Math.max(1, ...days.map(totalOf));
  const bars = days.map((day) => {
    const parts = KINDS.map(
      ([kind], at) =>
        day[kind] && coloured(el("span"), at, { height: `${(100 * day[kind]) / most}%` }),
    );
    return set(el("div", parts), { title: [dayName(day.day), ...counts(day)].join(" · ") });
  });
  const legend = KINDS.map(([kind, worded], at) => {
    const sum = days.reduce((sum, day) => sum + day[kind], 0);
    return el("li", coloured(el("span.dot"), at), worded(sum));
  });
  const period = _("The last {count} days", { count: CHART_DAYS });
  return el(
    "figure.card",
    el("figcaption", el("b", period), el("ul.legend", legend)),
    set(el("div.chart", bars), { role: "img", "aria-label": period }),
    el("p.axis", el("span", dayName(days[0]?.day)), el("span", dayName(dayAt(0)))),
  );
}

/** @param {Day & Page<Changed>} day */
function dayRow(day) {
  const names = list(
    `day ${day.day}`,
    { items: day.items, total: totalOf(day) },
    {
      row: (it) => [
        icon(it.opening === null ? "note" : "conversation"),
        noteLink(it.file_path, null, plain(it.opening ?? "").replace(/^\w+: /gm, "") || it.title),
        el("span.small.quiet", scopeLink(it.repository)),
      ],
      more: pagesOf("day", { day: day.day }),
      style: "names",
      step: 6,
    },
  );
  return el(
    "div.day",
    el(
      "div",
      el("h3", dayName(day.day)),
      counts(day).map((text) => el("p.small.quiet", text)),
    ),
    names,
  );
}

/** @param {Answers["changes"]} page */
function changes(page) {
  return list("changes", page, {
    row: (it) => {
      const paths = it.changes.map((change) => change.path);
      const rest = paths.length > 2 && _("{count} more", { count: paths.length - 2 });
      return split(
        [el("p", el("code", it.title)), meta(moment(it.time), paths.slice(0, 2), rest)],
        it.undone
          ? tag(_("undone"))
          : formButton("button", _("Undo"), () => ({
              fields: [
                el("p", _("These will be put back as they were:")),
                el(
                  "p.files",
                  paths.map((path) => el("code", path)),
                ),
              ],
              submit: _("Undo this change"),
              wish: () => undoing(it.id),
            })),
      );
    },
    key: (it) => `change ${it.id}`,
    more: pagesOf("changes"),
    step: 3,
    empty: _("There is nothing to undo."),
  });
}
