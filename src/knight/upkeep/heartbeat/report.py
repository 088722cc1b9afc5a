"""What a heartbeat has to say. It is `HEARTBEAT_OK` or an alert, never both."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from textwrap import shorten
from typing import TYPE_CHECKING

from knight.errors import explain
from knight.workspace.notices import Listener, Notice
from knight.workspace.secrets import redact
from knight.workspace.text import plural

if TYPE_CHECKING:
    from knight.index.graph.tasks import Task
    from knight.learning.candidates import Candidate, Rule

ALL_IS_WELL = "HEARTBEAT_OK"
TASKS = ANALYSIS, MEMORY_SCAN, LOG_ARCHIVE = "reflection_analysis", "memory_scan", "log_compress"

_SHOWN = 10
_WIDTH = 300


@dataclass
class Report(Listener):
    """What one heartbeat found. As a listener, it takes warnings for problems."""

    candidates: list[Candidate] = field(default_factory=list)
    recurring: list[Rule] = field(default_factory=list)
    due: list[Task] = field(default_factory=list)
    """The tasks that are due today, or overdue."""
    problems: list[str] = field(default_factory=list)
    tasks: dict[str, bool] = field(default_factory=dict)
    """Each task that ran, and whether it succeeded."""

    def warn(self, notice: Notice) -> None:
        self.problems.append(redact(notice).text)

    @contextmanager
    def task(self, name: str) -> Iterator[None]:
        """Run a task. Nobody is watching, so any failure is noted and the next task goes ahead."""
        self.tasks[name] = False
        try:
            yield
        except Exception as error:
            self.warn(Notice.of(explain(error), f"The {name} task failed:"))
        else:
            self.tasks[name] = True

    def news(self) -> dict[str, str]:
        """Each due task, candidate and recurring rule as a message, under a name that lasts."""
        due = {f"task {task['due']} {task['text']}": f"Due: {_task(task)}" for task in self.due}
        proposed = {
            f"candidate {c.id}": f"Knight proposes, for {c.target}:\n{_proposal(c)}\n"
            f"Decide with: knight rules review"
            for c in self.candidates
        }
        return due | proposed | {f"recurring {r.id}": _recurrence(r) for r in self.recurring}

    def text(self) -> str:
        """The reply."""
        lines = _listed("task", "due", [_task(task) for task in self.due])
        proposals = [_proposal(candidate) for candidate in self.candidates]
        lines += _listed("candidate", "for `knight rules review`", proposals)
        lines += [*map(_recurrence, self.recurring), *self.problems]
        # A host drops a reply that has the token in it, and a user's words might.
        return "\n".join(lines).replace(ALL_IS_WELL, "heartbeat OK") or ALL_IS_WELL


def _listed(noun: str, what: str, items: list[str]) -> list[str]:
    more = [f"and {len(items) - _SHOWN:,} more"] if len(items) > _SHOWN else []
    lines = [f"- {item}" for item in items[:_SHOWN] + more]
    return [f"{plural(len(items), noun)} {what}:", *lines] if items else []


def _task(task: Task) -> str:
    return f"{task['text']} ({task['due']}, {task['id']})"


def _proposal(candidate: Candidate) -> str:
    if candidate.replaces:
        old, new = (
            shorten(text.lstrip("-* "), _WIDTH) for text in (candidate.replaces, candidate.text)
        )
        return f"In {candidate.target}, replace “{old}” with “{new}” ({candidate.id})"
    if not candidate.evidence:
        return f"{shorten(candidate.text, _WIDTH)} ({candidate.id})"
    return f"{candidate.text} ({candidate.id}, seen {plural(len(candidate.evidence), 'time')})"


def _recurrence(rule: Rule) -> str:
    return (
        f"A rule is not working: {rule.line.text} ({rule.id}). Its failure keeps recurring, "
        f"{plural(len(rule.after), 'time')} since you accepted it; reword or retire it."
    )
