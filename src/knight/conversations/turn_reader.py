"""A conversation note's text as typed turns. People edit these notes, so any text is accepted."""

from dataclasses import dataclass, field
from datetime import time
from typing import Literal

from knight.conversations import quoting
from knight.conversations.work import Call, Failure, Work
from knight.workspace.conventions import RECORD_MARK
from knight.workspace.patterns import regex

Kind = Literal[
    "user", "pasted", "plan", "program", "refused", "asked", "reply", "changed", "failed", "left"
]

_PROMPT_KINDS = ("user", "pasted", "plan", "program")
_KINDS: dict[str, Kind] = {
    "User": "user",
    "Pasted": "pasted",
    "Plan": "plan",
    "Program": "program",
    "Refused": "refused",
    "Asked": "asked",
    "Changed": "changed",
    "Failed": "failed",
    "Left": "left",
}
_SPAN = r"(?:`[^`]++`|(?P<{0}>``++) .+? (?P={0})(?!`))"
_CALL = r"(?:[^\s`]++ )?" + _SPAN
_HEADING = regex(rf"## ([01]\d|2[0-3]):([0-5]\d)(?: on (?P<branch>{_SPAN.format('a')}))?")
_ITEM = regex(r"- (?:([\w.-]+): ?(.*)|\[(\w+)\] (.*) \(User\))")
_FILE = regex(_SPAN.format("a"))
_FAILURE = regex(
    rf"(?P<call>{_CALL.format('a')}) → (?P<error>{_SPAN.format('b')})"
    rf"(?: → (?:worked: (?P<worked>{_CALL.format('c')})|(?P<passed>passed later)))?"
)
_RAN = f"{RECORD_MARK}ran "


@dataclass(slots=True)
class Line:
    """One list item, with any code blocks that hang from it. Line numbers count from 1."""

    kind: Kind
    text: str
    """Its words as they were said, without the label."""
    start: int
    end: int
    category: str | None = None
    """What kind of statement it is, if the user said something meant to last."""
    code: str = ""
    """The blocks below it, with their fences and without the list's indent."""
    answers: Line | None = None
    """For words typed in mid-turn, the `refused` or `asked` line that they respond to."""

    @property
    def call(self) -> Call | None:
        """The call on a `refused` line."""
        return _call(self.text) if self.kind == "refused" else None

    @property
    def failure(self) -> Failure | None:
        """What a `failed` line records."""
        found = _FAILURE.match(self.text) if self.kind == "failed" else None
        if not found:
            return None
        call = _call(found["call"])
        worked = _call(found["worked"]) if found["worked"] else None
        return Failure(call, _inside(found["error"]), call if found["passed"] else worked)


@dataclass(slots=True)
class StoredTurn:
    """A turn of a note, from its heading to its last line. The note's name has the day."""

    start: int
    end: int
    time: time
    branch: str = ""
    lines: list[Line] = field(default_factory=list)
    ran: list[str] = field(default_factory=list)

    def of(self, *kinds: Kind) -> list[Line]:
        """Its lines of these kinds, in order. `user` gives all that the user typed."""
        return [line for line in self.lines if line.kind in kinds]

    @property
    def prompt(self) -> list[Line]:
        """The lines that began the turn, whoever wrote them."""
        return [line for line in self.lines if line.kind in _PROMPT_KINDS and not line.answers]

    @property
    def by_person(self) -> bool:
        """Whether a person began the turn, rather than a program. Approving a plan counts."""
        return not self.of("program")

    @property
    def statements(self) -> list[Line]:
        """What the user said that is meant to last."""
        return [line for line in self.lines if line.category]

    @property
    def interjections(self) -> list[Line]:
        """What the user typed on refusing a call or answering a question."""
        return [line for line in self.of("user") if line.answers]

    @property
    def reply(self) -> list[Line]:
        """The agent's final reply."""
        return self.of("reply")

    @property
    def work(self) -> Work:
        """What was done."""
        spans = (span for line in self.of("changed") for span in _FILE.finditer(line.text))
        return Work(
            self.branch,
            tuple(_inside(span[0]) for span in spans),
            tuple(filter(None, (line.failure for line in self.of("failed")))),
            tuple(self.ran),
            tuple(line.text for line in self.of("left")),
        )


def read_turns(text: str, first_line: int = 1) -> list[StoredTurn]:
    """The turns in a note, or in a part of one that begins at `first_line`."""
    turns: list[StoredTurn] = []
    turn, line, subject, blanks = None, None, None, 0
    for number, row in enumerate(text.replace("\r\n", "\n").split("\n"), first_line):
        if not row:
            blanks += 1
            continue
        if row[0] == "#" and (heading := _HEADING.match(row)):
            at = time(int(heading[1]), int(heading[2]))
            turn = StoredTurn(number, number, at, _inside(heading["branch"] or ""))
            turns.append(turn)
            line = subject = None
        if turn is None:
            continue
        if row[0] == " " and line:
            line.code += ("\n" * (blanks + 1) if line.code else "") + row.removeprefix("  ")
            line.end = number
        elif line := _line(row, number):
            turn.lines.append(line)
            if line.kind in _PROMPT_KINDS:
                line.answers = subject
            else:
                subject = line if line.kind in ("refused", "asked") else None
        elif row.startswith(_RAN):
            turn.ran.append(row[len(_RAN) :].removesuffix(" -->"))
        turn.end, blanks = number, 0
    return turns


def turn_at(text: str, line: int) -> StoredTurn | None:
    """The turn that holds a line, without reading the others."""
    rows = text.split("\n")
    start, end = min(line, len(rows)) - 1, line
    while start > 0 and not _HEADING.match(rows[start]):
        start -= 1
    while end < len(rows) and not _HEADING.match(rows[end]):
        end += 1
    return next(iter(read_turns("\n".join(rows[start:end]), start + 1)), None)


def _line(row: str, number: int) -> Line | None:
    item = _ITEM.fullmatch(row)
    if not item:
        return None
    kind = _KINDS.get(item[1] or "User", "reply")
    words = item[4] or item[2] or ""
    if "\\" in words and kind not in ("refused", "changed", "failed"):
        words = quoting.unescape(words)
    return Line(kind, words, number, number, item[3])


def _call(text: str) -> Call:
    tool = text.partition("`")[0]
    return Call(_inside(text[len(tool) :]), tool.strip())


def _inside(span: str) -> str:
    ticks = len(span) - len(span.lstrip("`"))
    return span[ticks : len(span) - ticks].strip()
