// What is due, and the projects.

import { ask } from "../api.js";
import { changeButton } from "../changes.js";
import { el, set } from "../dom.js";
import { icon } from "../icons.js";
import { list, pagesOf } from "../list.js";
import { header, later, meta, noteLink, pathOf, scopeLink, section, split, tag } from "../parts.js";
import { showCount } from "../shell.js";
import { plain, prose } from "../text.js";
import { _, dayName, daysFromToday } from "../words.js";

export function tasks() {
  const open = later(ask("tasks"), (page) => {
    showCount("tasks", page.due);
    return list("tasks", page, {
      row: taskRow,
      key: (task) => task.id,
      group: urgency,
      more: pagesOf("tasks"),
      step: 25,
      empty: _("Nothing is open. Write `- [ ] a task` in any note, or ask an agent to remind you."),
    });
  });
  const projects = later(ask("projects"), (page) => {
    const active = _("{count} active", { count: page.active });
    const rows = list("projects", page, {
      row: projectRow,
      more: pagesOf("projects"),
      empty: _("`PROJECTS.md` lists no projects."),
    });
    return section("projects", [_("Projects"), el("span.quiet.small", active)], rows);
  });
  return [
    header(_("Tasks"), _("From your notes, and from what you told your agents.")),
    open,
    projects,
  ];
}

/** @param {Task} task */
function urgency({ due }) {
  if (!due) return _("No date");
  const away = daysFromToday(due);
  if (away < 0) return _("Overdue");
  if (away === 0) return _("Today");
  return away <= 7 ? _("Within a week") : _("Later");
}

/** @param {Task} task */
function taskRow(task) {
  const { id, due } = task;
  /** @param {Done} done */
  const said = ({ next_due }) =>
    next_due ? _("Done. Next due: {day}.", { day: dayName(next_due) }) : _("Done.");
  const tick = changeButton("button.tick", icon("check"), {
    action: "close_task",
    values: { id },
    said,
  });
  const details = meta(
    due && tag(dayName(due), daysFromToday(due) < 0 ? "bad" : "plain"),
    task.recurrence,
    task.next_step && _("next: {step}", { step: plain(task.next_step) }),
    scopeLink(task.repository),
    pathOf(task.file_path),
  );
  // The due date and the recurrence are shown below.
  const words = task.text
    .replace(/\s*📅 ?\d{4}-\d\d-\d\d/u, "")
    .replace(`🔁 ${task.recurrence}`, "");
  return el(
    "div.task",
    tick && set(tick, { "aria-label": _("Mark as done: {task}", { task: plain(words) }) }),
    el("div", el("p", noteLink(task.file_path, task.line, prose(words))), details),
  );
}

/** @param {Project} project */
function projectRow({ name, status, summary, active, line, link }) {
  const title = link ? noteLink(link, null, name) : noteLink("PROJECTS.md", line, name);
  const worded = status.replace(/^[^\p{L}\p{N}]+/u, "") || (active ? _("active") : _("not active"));
  return split(
    [el("p.title", title), el("p.quiet", summary)],
    tag(worded, active ? "good" : "plain"),
  );
}
