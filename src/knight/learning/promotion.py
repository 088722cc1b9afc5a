"""Which lines of a daily note or log could be lasting facts and preferences."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, tzinfo

from knight.learning.evidence import PREFERENCE, Evidence, said_in, statement
from knight.notes import inline
from knight.notes.model import Block, Note
from knight.workspace.patterns import regex
from knight.workspace.secrets import has_mark

DAYS = 3
"""On this many different days, a statement becomes a candidate."""

_PASSING = frozenset(("task", "todo", "status", "question", "event", "done", "log", "command"))
_ACTIVITY_HEADING = regex(r"(?i)\W*+(?:done|next|to-?dos?|tasks?|tomorrow|agenda|heartbeat)\b")
_CLOCK = regex(r"\[?\d\d?:\d\d(?::\d\d)?\]?[\s:—–-]*+")
_LABEL = regex(r"(?i)\**+(lesson|learned|fact|preference|decision|note)\**+:\**+\s++")
_PREFERS = regex(r"(?i)\b(?:prefer|(?:dis)?likes?\b|loves?\b|hates?\b|favou?rite|would rather)")
_ACTIVITY = regex(
    r"(?i)(?:(?:i|we) )?(?:\w{2,}(?<!e)ed|ran|did|had|went|sent|wrote|read|met|made|took|woke|got"
    r"|spent|nothing|no (?:new|changes?|updates?))\b"
)
_LASTING_PAST = regex(r"(?i)(?:(?:i|we) )?(?:decided|learned|agreed|noticed|moved|based)\b")
_COMMAND = regex(
    r"`[^`]*+`\W*+$|[$>#] |[.~]?/|.*?(?:\s--?[a-z]|\s(?:&&|\|\||\||>>?)\s)"
    r"|(?:sudo|git|npm|pnpm|npx|yarn|pip3?|uv|python3?|node|cd|ls|cat|rm|cp|mv|grep|curl|ssh|make"
    r"|docker|kubectl|brew|apt|cargo|pytest|export|echo|knight)\s(?!is\b|has\b)"
)
_KNIGHTS_OWN = regex(r"HEARTBEAT_OK|knight rules|\bscore\s?[=:]|\.md[:#]L?\d")


def from_note(note: Note, zone: tzinfo | None, today: date) -> Iterator[Evidence]:
    """The statements of a dated note: not its tasks, commands or the record of what was done."""
    if note.date is None:
        return
    when = datetime.combine(note.date, time.max, zone)
    observed = {seen.line: seen for seen in note.observations}
    passed_over = {box.line for box in note.checkboxes} | {
        line for line, seen in observed.items() if seen.is_superseded(today)
    }
    for block in note.blocks:
        is_prose = block.kind in ("item", "paragraph") and not block.quoted
        if not is_prose or block.start_line in passed_over:
            continue
        text, category = said_in(block), ""
        if inline.category(text) and (seen := observed.get(block.start_line)):
            text, category = seen.text, seen.category.casefold()
        text = text[clock.end() :] if (clock := _CLOCK.match(text)) else text
        if label := _LABEL.match(text):
            text, category = text[label.end() :], category or label[1].casefold()
        if _is_statement(text, category, block):
            kind = PREFERENCE if category == PREFERENCE or _PREFERS.search(text) else "fact"
            yield statement(text, kind, (note.path, block.start_line), when)


def _is_statement(text: str, category: str, block: Block) -> bool:
    if not 4 <= len(text) <= 400 or has_mark(text) or _KNIGHTS_OWN.search(text):
        return False
    if category:
        return category not in _PASSING
    is_sentence = len(text.split()) >= 3 if text.isascii() else len(text) >= 6
    return is_sentence and not (
        text.endswith((":", "?"))
        or _COMMAND.match(re.sub(r"(?<=\w )`[^`]*+`", "it", text))
        or (_ACTIVITY.match(text) and not _LASTING_PAST.match(text))
        or any(map(_ACTIVITY_HEADING.match, block.headings[-1:]))
    )
