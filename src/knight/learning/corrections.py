"""Keeping long-term memory true: what the user's later words contradict."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, time
from functools import partial

from knight.index import Index
from knight.index.time.links import SURE
from knight.index.time.statements import Statement
from knight.index.time.threads import Step, Threads, reading
from knight.language.claims import Claim
from knight.learning.evidence import Evidence
from knight.learning.proposals import Proposal
from knight.workspace import conventions, settings
from knight.workspace.location import Workspace
from knight.workspace.scope import Viewer
from knight.workspace.secrets import has_mark

SOURCES = ("USER.md", "TOOLS.md", "PROJECTS.md", conventions.USER_PATTERNS, conventions.RULES)
"""With the memory file, the sources that hold facts. What the agent is like is no such fact."""

_BATCH = 40
"""After so many lines, other questions get their turn at the index."""

_LAST_NAMES = r"(?<!\w)(?:[A-Z]\w*(?:[ .-][A-Z]\w*)*)"


def corrections(index: Index, workspace: Workspace) -> list[Proposal]:
    """A proposal for each line of a source that the user's latest word seems to contradict."""

    def lines(threads: Threads) -> list[Statement]:
        names = dict.fromkeys((workspace.config[settings.MEMORY_FILE], *SOURCES))
        return [line for name in names for line in threads.statements.of_file(name)]

    def find(some: Sequence[Statement], threads: Threads) -> list[Proposal]:
        now = (threads.statements.on_line(it.note.path, it.passage.start_line) for it in some)
        steps = ((line, threads.contradiction(line)) for line in now if line)
        return [_proposal(it, step) for it, step in steps if step and _is_worth_proposing(it, step)]

    every, viewer = index.ask(reading(index, lines)), Viewer(workspace)
    batches = (every[at : at + _BATCH] for at in range(0, len(every), _BATCH))
    found = (index.peek(reading(index, partial(find, batch)), viewer) for batch in batches)
    return [proposal for proposals in found for proposal in proposals or ()]


def outdated(index: Index, evidence: Sequence[Evidence]) -> bool:
    """Whether the newest of this evidence has since been contradicted or superseded."""
    dated = [(item.time, str(item.record.get("context"))) for item in evidence if item.time]
    path, _, line = max(dated)[1].rpartition(":") if dated else ("", "", "")
    if not line.isdecimal():
        return False

    def check(threads: Threads) -> bool:
        said = threads.statements.on_line(path, int(line))
        step = threads.contradiction(said) if said else None
        return bool(step and step.chance >= SURE) or bool(said and threads.has_ended(said))

    return index.ask(reading(index, check, history=True))


def _is_worth_proposing(line: Statement, step: Step) -> bool:
    later = step.statement
    if not later.day or has_mark(line.passage.content + step.claim.text):
        return False
    if later.note.scope:  # What is said in a repository may hold only there.
        return step.is_plain
    return step.chance >= SURE


def _proposal(line: Statement, step: Step) -> Proposal:
    later, old = step.statement, line.passage.content
    assert later.day
    return Proposal(
        line.note.path,
        _with_new_name(old, step.earlier, step.claim) or _with_new_sentence(line, step),
        old,
        later.note.scope,
        why=f"You said otherwise on {later.day}.",
        quotation=step.claim.text,
        source=f"{later.note.path}:{later.passage.start_line}",
        time=datetime.combine(later.day, time(), UTC),
    )


def _with_new_name(lines: str, old: Claim, new: Claim) -> str:
    """ "Lives in Berlin" as "Lives in Munich", where nothing but the name at its end can differ."""
    before = re.search(rf"({_LAST_NAMES})\.?$", lines)
    found = [name for name in re.findall(rf"(?<= ){_LAST_NAMES}", new.text) if name != "I"]
    after = [name for name in found if name not in lines]
    is_one_place = "home" in old.subjects & new.subjects and not new.left - old.names
    if not (before and is_one_place and len(after) == 1 and len(old.frame) <= 2):
        return ""
    return f"{lines[: before.start(1)]}{after[0]}{lines[before.end(1) :]}"


def _with_new_sentence(line: Statement, step: Step) -> str:
    """The user's own sentence, dated, since it may say "last week"."""
    lines, words = line.passage.content, f"{step.claim.text} ({step.statement.day})"
    if len(line.claims) > 1 and step.earlier.text in lines:
        return lines.replace(step.earlier.text, words, 1)
    opening = re.match(r"\s*(?:(?:[-*+]|\d+[.)]) +)?(?:\[\w+\] |\*\*[^*\n]+\*\*:? )?", lines)
    return f"{opening[0] if opening else ''}{words}"
