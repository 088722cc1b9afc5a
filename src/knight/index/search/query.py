"""Query syntax: words, "phrases", AND, OR, NOT, parentheses, `prefix*` and `tag:name`.

Whatever does not parse as that is searched for as plain words, so no query is an error.
"""

from typing import Literal, NamedTuple

from knight.language.terms import words
from knight.workspace.patterns import regex

MAX_DEPTH = 20
SENTENCE_WORDS = 5
_OPERATORS = ("AND", "OR", "NOT")
_TOKEN = regex(r'"[^"]*"|“[^“”]*”|[()]|[^\s()]+')
_TAG = regex(r"(?<!\S)tag:([^\s()\"]+)(?!\S)")


class Clause(NamedTuple):
    """A leaf has `text`; an operator has `parts`. `any` joins words written side by side."""

    kind: Literal["word", "prefix", "phrase", "tag", "and", "or", "not", "any"]
    text: str = ""
    parts: tuple[Clause, ...] = ()

    def wanted(self) -> list[Clause]:
        """The leaves that are not under a NOT."""
        if not self.parts:
            return [self]
        return [] if self.kind == "not" else [c for part in self.parts for c in part.wanted()]


class Query(NamedTuple):
    """`text` is ranked. A note must also have the `tags` and meet the `condition`."""

    text: str
    tags: tuple[str, ...] = ()
    condition: Clause | None = None


def parse_query(text: str) -> Query:
    """Read a query."""
    tokens = _TOKEN.findall(text)
    tags: tuple[str, ...] = ()
    if not any(token in _OPERATORS for token in tokens):
        tags = tuple(tag for found in _TAG.findall(text) for tag in found.split(",") if tag)
        text = _TAG.sub("", text).strip()
        tokens = [token for token in _TOKEN.findall(text) if token not in "()"]
        loose = sum(_leaf(token).kind == "word" for token in tokens)
        # In a sentence, quotation marks are punctuation: they must not rule out the answer.
        if loose == len(tokens) or loose >= SENTENCE_WORDS or text.rstrip('"”').endswith("?"):
            return Query(text, tags)
    parser = _Parser(tokens)
    try:
        condition = parser.either(0)
    except ValueError:
        return Query(text, tags)
    if parser.tokens:
        return Query(text, tags)
    ranked = " ".join(leaf.text for leaf in condition.wanted() if leaf.kind != "tag")
    return Query(ranked, tags, condition)


def _leaf(token: str) -> Clause:
    if len(token) > 2 and token[0] + token[-1] in ('""', "“”") and words(token):
        return Clause("phrase", token[1:-1])
    if token.startswith("tag:") and token[4:]:
        return Clause("tag", token[4:])
    if token.endswith("*") and token[:-1].isalnum():
        return Clause("prefix", token[:-1])
    return Clause("word", token)


class _Parser:
    """OR binds loosest, then AND and NOT, then words side by side."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens[::-1]

    def either(self, depth: int) -> Clause:
        parts = [self._both(depth)]
        while self._take("OR"):
            parts.append(self._both(depth))
        return Clause("or", parts=tuple(parts))

    def _both(self, depth: int) -> Clause:
        parts = [self._negated(depth)]
        while self._take("AND") or self.tokens[-1:] == ["NOT"]:
            parts.append(self._negated(depth))
        return Clause("and", parts=tuple(parts))

    def _negated(self, depth: int) -> Clause:
        if self._take("NOT"):
            excluded = Clause("not", parts=(self._single(depth),))
            if self.tokens and self.tokens[-1] not in (*_OPERATORS, ")"):
                return Clause("and", parts=(excluded, self._run(depth)))
            return excluded
        return self._run(depth)

    def _run(self, depth: int) -> Clause:
        parts = [self._single(depth)]
        while self.tokens and self.tokens[-1] not in (*_OPERATORS, ")"):
            parts.append(self._single(depth))
        return Clause("any", parts=tuple(parts))

    def _single(self, depth: int) -> Clause:
        if not self.tokens or self.tokens[-1] in (*_OPERATORS, ")") or depth > MAX_DEPTH:
            raise ValueError
        if not self._take("("):
            return _leaf(self.tokens.pop())
        inner = self.either(depth + 1)
        if not self._take(")"):
            raise ValueError
        return inner

    def _take(self, token: str) -> bool:
        return self.tokens[-1:] == [token] and bool(self.tokens.pop())
