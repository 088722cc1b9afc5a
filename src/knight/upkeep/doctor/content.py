"""Checks of what the always-loaded files say, and how much."""

import re
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

from knight.agents.openclaw.loading import INJECTED
from knight.notes.model import Block
from knight.notes.parse import parse_note
from knight.upkeep.doctor.survey import Finding, Results, Survey
from knight.workspace import conventions, settings, templates
from knight.workspace.translation import N_, _, ngettext

_LINES = {"AGENTS.md": 500, "SOUL.md": 200, "USER.md": 100, "IDENTITY.md": 50, "HEARTBEAT.md": 100}
_STALE_DAYS = 14
_REVIEW_DAYS = 30
_SHORTEST_DUPLICATE = 40
"""In bytes, so that a short sentence counts in any script and a label does not."""
_LONGEST_READ = 200_000
"""Characters of one file that are searched for misplaced text; its size is reported anyway."""

_LEAD = r"[\s#>*_+\[(-]{0,12}"
_DATED = rf"(?i){_LEAD}(?:(?:on )?20\d\d-\d\d-\d\d\b|(?:today|yesterday|last \w+),? (?:i|we) )"
_ORDER = rf"(?i){_LEAD}(?:always|never|do not|don't|you must|you should|make sure) "
_MACHINE = r"\bssh (?:-\w \S+ )*[\w.-]+@[\w.-]+|(?<![\d.])(?:10\.\d+|192\.168)\.\d+\.\d+\b"
_COMMAND = r"(?m)(?:^\s*(?:[-*$] )?|`)(?:sudo|npm|pip|git|docker|kubectl|curl|ssh) [a-z-]"


class Misplacement(NamedTuple):
    """A kind of text, the files it does not belong in, and where it does."""

    what: str
    files: tuple[str, ...]
    home: str
    matches: Callable[[Block], object]
    least: int = 1


def _under(block: Block, pattern: str) -> bool:
    return any(re.search(pattern, heading, re.I) for heading in block.headings)


_MISPLACEMENTS = (
    Misplacement(
        N_("a task list"),
        ("SOUL.md", "IDENTITY.md", "USER.md", "REDLINES.md"),
        N_("PROJECTS.md or a daily note"),
        lambda block: block.kind == "item" and re.match(r"\s*[-*+] \[[ xX]\] ", block.text),
    ),
    Misplacement(
        N_("a memory of what happened"),
        ("SOUL.md", "IDENTITY.md", "AGENTS.md", "TOOLS.md"),
        N_("MEMORY.md or a daily note"),
        lambda block: block.kind != "code" and re.match(_DATED, block.text),
    ),
    Misplacement(
        N_("a technical instruction"),
        ("SOUL.md", "IDENTITY.md"),
        N_("AGENTS.md or a skill"),
        lambda block: re.search(_COMMAND, block.text),
    ),
    Misplacement(
        N_("an instruction"),
        ("IDENTITY.md",),
        "AGENTS.md",
        lambda block: re.match(_ORDER, block.text),
    ),
    Misplacement(
        N_("a machine's address"),
        ("USER.md", "SOUL.md", "AGENTS.md"),
        N_("TOOLS.md, or under `## Tools` in AGENTS.md"),
        lambda block: re.search(_MACHINE, block.text) and not _under(block, r"\btools\b"),
    ),
    Misplacement(
        N_("a full procedure"),
        ("HEARTBEAT.md", "TOOLS.md"),
        N_("a skill, and only its name here"),
        lambda block: re.match(r"(?i)[\s#]*(?:step )?\d+[.):] ", block.text),
        least=8,
    ),
    Misplacement(
        N_("a raw daily log"),
        ("MEMORY.md",),
        N_("the daily notes, keeping only what lasts"),
        lambda block: re.match(
            rf"#+ 20\d\d-\d\d-\d\d\s*$|{_LEAD}(?:20\d\d-\d\d-\d\d[ T])?\d\d:\d\d\b", block.text
        ),
        least=3,
    ),
)


def sizes(survey: Survey) -> Results:
    """Each file is within the conventions, and within what OpenClaw puts in a prompt."""
    host, total = survey.openclaw, 0
    for name, saved in survey.sources.items():
        text = saved.replace("\r\n", "\n")
        step = _("Move the detail to a note under memory/, where search still finds it.")
        cap = host.cap(name)
        total += min(len(text), cap) if name in INJECTED else 0
        if name in INJECTED and len(text) > cap:
            message = _(
                "It has {count:,} characters; past {cap:,}, OpenClaw cuts its middle."
            ).format(count=len(text), cap=cap)
            yield Finding("size", name, message, step, text.count("\n", 0, cap) + 1)
        # The frontmatter is not given to the model.
        lines = len(text.rstrip().split("\n")) - parse_note(name, text[:2000]).body_line + 1
        if lines > (most := _LINES.get(name, lines)):
            message = _(
                "It has {lines:,} lines, paid for in every conversation; aim for {most}."
            ).format(lines=lines, most=most)
            yield Finding("size", name, message, step, most + 1)
    if total > host.total_cap:
        largest = max(INJECTED, key=lambda name: len(survey.sources.get(name, "")))
        message = _(
            "OpenClaw's files come to {total:,} characters; it loads {total_cap:,}."
        ).format(total=total, total_cap=host.total_cap)
        yield Finding("size", largest, message, _("Shorten this one, the largest, first."))


def placement(survey: Survey) -> Results:
    """Each kind of text is in the file meant for it, and is said once."""
    blocks = {
        name: parse_note(name, text[:_LONGEST_READ]).blocks for name, text in survey.sources.items()
    }
    for kind in _MISPLACEMENTS:
        for name in kind.files:
            found = [block for block in blocks.get(name, ()) if kind.matches(block)]
            if len(found) >= kind.least:
                message = _("This looks like {what}.")
                if len(found) > 1:
                    message = _("This looks like {what} ({count:,} places).")
                message = message.format(what=_(kind.what), count=len(found))
                step = _("Move it to {home}.").format(home=_(kind.home))
                yield Finding("wrong-file", name, message, step, found[0].start_line)
    yield from _duplicates(blocks)


def _duplicates(blocks: dict[str, list[Block]]) -> Iterator[Finding]:
    first: dict[str, tuple[str, int]] = {}
    repeats: dict[tuple[str, str], list[tuple[int, int]]] = {}
    for name, leaves in blocks.items():
        for block in leaves:
            if block.kind not in ("paragraph", "item") or re.match(r"[\s*+-]*\[.*\)$", block.text):
                continue
            words = " ".join(re.findall(r"\w+", re.sub(r"^\s*\d+[.)]", "", block.text.casefold())))
            if len(words.encode()) >= _SHORTEST_DUPLICATE:
                other, line = first.setdefault(words, (name, block.start_line))
                if other != name:
                    repeats.setdefault((name, other), []).append((block.start_line, line))
    for (name, other), pairs in repeats.items():
        message = _("This repeats {place}, so agents read it twice.")
        if more := len(pairs) - 1:
            message = ngettext(
                "This repeats {place}, as does {more:,} more line, so agents read it twice.",
                "This repeats {place}, as do {more:,} more lines, so agents read it twice.",
                more,
            )
        message = message.format(place=f"{other}:{pairs[0][1]}", more=more)
        yield Finding("duplicates", name, message, _("Keep it in one of the two."), pairs[0][0])


def review(survey: Survey) -> Results:
    """What the daily notes hold finds its way into long-term memory."""
    name = survey.workspace.config[settings.MEMORY_FILE]
    text = survey.text(name)
    if text is None:
        return
    now = survey.workspace.now()
    saved = datetime.fromtimestamp((survey.root / name).stat().st_mtime, now.tzinfo).date()
    reviewed = date.min if templates.is_blank("MEMORY.md", text) else saved
    days = sorted(_days(survey))
    old = [day for day in days if reviewed < day < now.date() - timedelta(_REVIEW_DAYS)]
    if old:
        message = ngettext(
            "Never reviewed into {name}: {count:,} daily note, from this one on.",
            "Never reviewed into {name}: {count:,} daily notes, from this one on.",
            len(old),
        ).format(name=name, count=len(old))
        step = _("Read them, and add what lasts to {name}.").format(name=name)
        yield Finding("unreviewed", conventions.daily_note(old[0]), message, step)
    if (age := (now.date() - saved).days) > _STALE_DAYS:
        step = _("Bring it up to date; if it still is, save it again as it stands.")
        yield Finding(
            "stale-memory", name, _("It has not changed for {age} days.").format(age=age), step
        )


def _days(survey: Survey) -> Iterator[date]:
    for name in survey.names_in("memory"):
        if conventions.is_daily_note(f"memory/{name}"):
            try:
                yield date.fromisoformat(name[:10])
            except ValueError:  # reported with the other bad names
                continue
