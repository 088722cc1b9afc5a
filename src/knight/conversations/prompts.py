"""Reading a prompt for recall: what to search for, and what kind of request it is."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from knight.conversations import quoting
from knight.language.cues import pattern, word_set
from knight.language.terms import content_terms, terms
from knight.workspace.patterns import regex
from knight.workspace.secrets import without_marks

_QUERY_CHARACTERS = 600
_ERROR_CHARACTERS = 200
_MOST_ERRORS = 2
_OUTPUT_LINES = 4
_OUTPUT_LANGUAGES = ("", "text", "txt", "log", "console", "sh", "bash", "shell", "zsh", "output")
_MOST_FILES = 20
_TERSE = 3
"""A prompt with no more terms of its own than this may lean on what was said before it."""

_ERROR = regex(
    r"\b[A-Z]\w{2,40}(?:Error|Exception)\b|\b(?:E[A-Z]{4,12}:|ERR[!_]|ERROR\b|FATAL\b|FAIL(?:ED)?\b)"
    r"|(?i:\b(?:error(?:\[\w+\]| \w+\d)?|fatal|panic|exception):"
    r"|(?:\S{1,60}: )?(?:command not found|no such file|permission denied|connection refused)"
    r"|\b(?:segmentation fault|undefined reference|cannot find|failed to|unable to|could not) )"
    r"|(?<=\d:\d: )\S|(?<=\d:\d\d: )(?<!\d\d:\d\d:\d\d: )\S"  # after a compiler's line and column
)
_COUNT_OR_HASH = regex(r"[0-9a-f]*\d[0-9a-f]*")
_NO_SUBJECT = regex(
    r"https?://\S+|^/[\w:-]+(?!\S)|(?<![\w.-])\d{1,2}(?![\w-]|\.\d)|(?<!\S)(?:[^\s/]*+/){3,}+"
)
"""Addresses, slash commands, the numbers of a list's items, and the folders of a long path."""
_SOURCE_CODE = regex(r"^\W*(?:return|raise|throw|except|catch|if)\b|%[svwd]\b")
_FILE = regex(r"(?<![\w./@-])@?((?:[\w.@-]*+/)*+[\w.-]*\w\.[A-Za-z]\w{0,9})\b")


class Prompt(NamedTuple):
    """What the user just sent."""

    query: str
    subject: frozenset[str]
    """The query's terms, less courtesies and the words of routine chores."""
    errors: list[str]
    """The error messages that were pasted into it."""
    files: list[str]
    """What it names that may be a file, as it spells them."""
    is_question: bool
    """Whether it asks for knowledge, rather than for something to be done."""
    is_long: bool
    """Whether the query is only a part of it."""

    @property
    def is_routine(self) -> bool:
        """Whether old conversations cannot help: `commit and push`, or `why does this fail?`"""
        if self.subject or self.errors:
            return False
        points = pattern("requests.POINTS").search(self.query) and not self.looks_back
        return bool(points) or not self.is_question

    @property
    def is_terse(self) -> bool:
        """Whether it may not say what it is about."""
        return len(self.subject) <= _TERSE and not (self.errors or self.is_long)

    @property
    def may_change_code(self) -> bool:
        """Whether it is more than a chore with a word or two added."""
        is_chore = self.is_terse and pattern("requests.CHORE").search(self.query)
        return not (self.is_routine or is_chore)

    @property
    def looks_back(self) -> bool:
        """Whether it refers to an earlier conversation."""
        return not self.is_long and pattern("requests.PAST").search(self.query) is not None

    @property
    def asks(self) -> bool:
        """Whether it wants to know something, of the past or otherwise."""
        return self.is_question or self.looks_back

    @property
    def asks_where_we_were(self) -> bool:
        """Whether it asks where the work stood."""
        return not self.is_long and pattern("requests.LEFT_OFF").search(self.query) is not None

    @property
    def asks_to_go_on(self) -> bool:
        """Whether it is only a word such as `continue`."""
        return pattern("requests.GO_ON").fullmatch(self.query.strip(" .!?。！？")) is not None


def read_prompt(words: str) -> Prompt:
    """Read a clean prompt. The request in a long one is at its start or end, not in its code."""
    text = without_marks(words)
    pieces = list(quoting.pieces(text))
    prose = [piece for piece in pieces if piece.language is None] or pieces
    query, third = " ".join(piece.text for piece in prose), _QUERY_CHARACTERS // 3
    if is_long := len(query) > _QUERY_CHARACTERS:
        query = f"{query[: 2 * third]} {query[-third:]}"
    return Prompt(
        query,
        subject_of(query if is_long else pattern("requests.LEFT_OFF").sub(" ", query)),
        errors_in(text) or _error_in_output(pieces),
        list(dict.fromkeys(_FILE.findall(text)))[:_MOST_FILES],
        not is_long and pattern("requests.QUESTION").search(query) is not None,
        is_long,
    )


def is_question(text: str) -> bool:
    """Whether a line is put as a question, whatever it asks for."""
    return text.endswith(("?", "？")) or pattern("requests.QUESTION").match(text) is not None


def possible_names(text: str) -> str:
    """A text less its everyday words: `the garden` is not the repository called garden."""
    return pattern("requests.EVERYDAY").sub(" ", text)


def subject_of(text: str) -> frozenset[str]:
    """The terms that say what a text is about."""
    idle = _terms_of("COURTESIES", "requests.ROUTINE", "requests.CHATTER")
    return frozenset(content_terms(_NO_SUBJECT.sub(" ", text))) - idle


def substance_of(reply: str) -> frozenset[str]:
    """The terms by which a reply says more than that the work is done."""
    found = subject_of(reply) - _terms_of("requests.PLEASANTRIES")
    return frozenset(term for term in found if not _COUNT_OR_HASH.fullmatch(term))


def errors_in(text: str) -> list[str]:
    """A text's first and last error message, each from its first telling word."""
    found = [
        line[match.start() : match.start() + _ERROR_CHARACTERS].strip()
        for line in text.split("\n")
        if (match := _ERROR.search(line)) and not _SOURCE_CODE.search(line)
    ]
    telling = list(dict.fromkeys(error for error in found if len(error.split()) > 2))
    return telling if len(telling) <= _MOST_ERRORS else [telling[0], telling[-1]]


def _error_in_output(pieces: Sequence[quoting.Piece]) -> list[str]:
    """The telling line of a prompt that is mostly a program's output, in any words."""
    prose = [piece.text for piece in pieces if piece.language is None]
    output = [piece.text for piece in pieces if piece.language in _OUTPUT_LANGUAGES]
    if len(prose) >= _OUTPUT_LINES:
        is_written = (line[:1] in "#*-•" or line[-1:] in ".?!:" for line in prose)
        output = prose if sum(is_written) < len(prose) / 2 else []
    if not output:
        return []
    from knight.conversations.error_lines import error_line

    line = error_line("\n".join(output))[:_ERROR_CHARACTERS]
    return [line] if len(line.split()) > 2 else []


@cache
def _terms_of(*cues: str) -> frozenset[str]:
    return frozenset(term for cue in cues for term in terms(" ".join(word_set(cue))))
