"""The steps that a request asks for.

A request is cut into clauses. A clause that opens with a step's verb is known by that verb and the
last word of its object, so "update the changelog" and "update @CHANGELOG.md too" are one step.
"""

import re
from functools import cache
from typing import NamedTuple

from knight.language import cues, terms
from knight.language.identify import language_of

_MOST_OBJECT_TERMS = 4
_LONGEST_REPORT = 100
_CLAUSE_ENDS = r"[,;.!?:]+(?=\s|$)|[，。；！？()]|\s[-–—+&]\s"
_UNSPACED = "\u2e80"
"""From here on, scripts are written without spaces."""


class Step(NamedTuple):
    """A clause that asks for something to be done."""

    verb: str
    """The one that stands for its synonyms."""
    object: tuple[str, ...]
    words: str
    is_reported: bool = False
    """Whether the user said that a check fails, and did not ask for it."""

    @property
    def is_routine(self) -> bool:
        """Whether it is a commit, a push or the like."""
        return self.verb in cues.word_set("lessons.ROUTINE")

    @property
    def name(self) -> str:
        """What stays the same however the step is asked for."""
        if self.verb not in ("run", "lint", "typecheck") or not (check := _check_in(self.words)):
            return self.verb if self.is_routine else " ".join((self.verb, *self.object[-1:]))
        return check


def steps_in(text: str) -> list[Step]:
    """The steps that a sentence or two ask for, in order."""
    between = cues.pattern("lessons.BETWEEN_STEPS").pattern
    clauses = re.split(f"{_CLAUSE_ENDS}|{between}", text, flags=re.I)
    steps = [step for clause in clauses if (step := _step(clause.strip(" •*-")))]
    is_report = len(text) <= _LONGEST_REPORT and cues.pattern("lessons.FAILING").search(text)
    if is_report and not steps and (check := _check_in(text)):
        return [Step("run", (), check, is_reported=True)]
    return steps


def _check_in(text: str) -> str:
    """The step that runs the check which a text names, if it names one."""
    checks = (pair for table in cues.cues("lessons.CHECKS").values() for pair in table.items())
    return next((step for step, name in checks if re.search(name, text, re.I)), "")


def _step(clause: str) -> Step | None:
    while lead := cues.pattern("lessons.LEAD_IN").match(clause):
        clause = clause[lead.end() :].lstrip()
    verbs, opening = _verbs()
    *rest, last = clause.split() or [""]
    if not opening.match(clause) and last in cues.word_set("lessons.LAST_VERBS"):
        inverted = _step(" ".join([last, *rest]))
        return inverted and inverted._replace(words=clause)
    if not (found := opening.match(clause)) or not (verb := verbs.get(found[1].lower())):
        return None
    end = cues.pattern("lessons.OBJECT_ENDS").search(clause, found.end())
    phrase = re.sub(r"(?<!\S)@", "", clause[found.end(1) : end.start() if end else None]).rstrip()
    if cues.pattern("lessons.REPORTING").search(phrase):
        return None
    named = _object(phrase[found.end() - found.end(1) :], language_of(clause))
    step = Step(verb, named, found[1].lower() + phrase)
    is_whole = step.is_routine or named or verb in cues.word_set("lessons.ALONE")
    return step if is_whole and len(named) <= _MOST_OBJECT_TERMS else None


def _object(phrase: str, language: str) -> tuple[str, ...]:
    """The terms that say what a step acts on. A file goes by its bare name."""
    phrase = re.sub(r"(?:\S*/)?([\w-]+)\.[a-zA-Z]{1,4}\b", r"\1", phrase)
    return tuple(terms.content_terms(_vague().sub(" ", phrase), language))


@cache
def _verbs() -> tuple[dict[str, str], re.Pattern[str]]:
    """Each verb's class, and what finds a verb with any "to", as in "reply directly to"."""
    tables = cues.cues("lessons.VERBS").values()
    verbs = {
        word: verb for table in tables for verb, some in table.items() for word in some.split()
    }
    spelt = (re.escape(w) + r"(?=\s|$)" * (w < _UNSPACED) for w in sorted(verbs, reverse=True))
    return verbs, re.compile(rf"({'|'.join(spelt)})(?:(?: \w+ly)? to\b)?", re.I)


@cache
def _vague() -> re.Pattern[str]:
    words = sorted(cues.word_set("lessons.VAGUE"))
    return re.compile("|".join(rf"\b{w}\b" if w < _UNSPACED else w for w in words), re.I)
