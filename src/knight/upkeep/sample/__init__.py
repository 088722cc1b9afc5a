"""A small made-up workspace, for `knight demo` and for pictures of the dashboard."""

import json
from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta

from knight.errors import RefusedError
from knight.upkeep import configure, gitfiles, scaffold
from knight.upkeep.answers import Answers
from knight.upkeep.knight_os.upgrade import plan_migrations
from knight.upkeep.sample.diary import DAYS, DUE, REFLECTIONS
from knight.upkeep.sample.notes import NOTES
from knight.upkeep.sample.work import plan_conversations
from knight.workspace import conventions, settings
from knight.workspace.disk import Node
from knight.workspace.plan import Plan

ANSWERS = Answers("Knight", "the sample user", "UTC", "en")


def plan_sample(plan: Plan, today: date) -> None:
    """Fill an empty folder with the sample, its last five weeks ending on `today`."""
    if plan.root.exists() and (not plan.root.is_dir() or any(plan.root.iterdir())):
        raise RefusedError(
            f"{plan.root} is not an empty folder.", "The sample needs one of its own."
        )

    def put(name: str, text: str, days_ago: int) -> None:
        saved = datetime.combine(today - timedelta(days_ago), time(), UTC).timestamp()
        plan.put(name, Node("file", text.encode(), mtime_ns=int(saved) * 10**9))

    plan.mkdir(plan.root, mode=0o700)
    for name, (days_ago, text) in NOTES.items():
        put(name, text, days_ago)
    for days_ago, lines in DAYS.items():
        day = today - timedelta(days_ago)
        items = "".join(f"- {line}\n" for line in lines)
        put(conventions.daily_note(day), f"# {day}\n\n{items}", days_ago)
    for days_ago, rows in _reflections(today).items():
        put(
            f"{settings.REFLECTIONS_DIR.default}/{today - timedelta(days_ago)}.jsonl",
            rows,
            days_ago,
        )
    due = "".join(f"- [ ] {text} 📅 {today + timedelta(days)}\n" for days, text in DUE)
    put("memory/errands.md", f"# Errands\n\n{due}", 2)
    plan_conversations(plan, today)
    scaffold.plan_folders(plan)
    scaffold.plan_templates(plan, ANSWERS.placeholders)
    scaffold.plan_scripts(plan)
    plan_migrations(plan, 0, None)
    configure.plan_config(plan, plan.root / conventions.CONFIG, configure.settings_of(ANSWERS))
    for name in gitfiles.LINES:
        gitfiles.plan_lines(plan, name)


def _reflections(today: date) -> dict[int, str]:
    files: dict[int, str] = defaultdict(str)
    for days_ago, context, failed, next_time in REFLECTIONS:
        row = {
            "context": context,
            "what_worked": "",
            "what_failed": failed,
            "next_time": next_time,
            "task_type": "",
            "tags": ["execution"],
            "session_type": "main",
            "confidence": 4,
            "created_at": datetime.combine(today - timedelta(days_ago), time(9), UTC).isoformat(),
        }
        files[days_ago] += json.dumps(row) + "\n"
    return files
