"""Finding what the user states for keeps, by the shape of the sentence alone.

A language's `statements` module has these expressions, for a sentence in lower case:

- `FILLER` is the words that may open any sentence, and is skipped.
- `UNSURE` opens a question, a guess or a request for text, whatever follows. `ASKS_TO_KEEP` opens
  the few questions that are statements all the same.
- `PASSING`, anywhere in a sentence, limits it to the moment.
- `REMEMBER` makes a fact of whatever follows, if that is nothing more particular.
- `SHAPES` gives the ways in which each category begins. The categories are tried in order.
- `OBJECTION` is a whole sentence that only says no, and `ABBREVIATION` ends no sentence.

A wrong observation costs more than a missed one, whose words are stored and found anyway, so a
shape is listed only if it is seldom used for anything else.
"""

import re
from functools import cache

from knight.language.cues import cues, pattern
from knight.language.identify import possible_languages
from knight.language.terms import words
from knight.workspace.patterns import regex
from knight.workspace.secrets import has_mark

MAX_SENTENCE = 400

_SENTENCE_END = regex(r"[.!?]\s+|[。！？]++(?![”’」）])\s*")
_BULLET = regex(r"(?:[-*+•]|\d{1,3}[.)])[ \t]+")


def category_of(sentence: str) -> str | None:
    """`correction`, `task`, `decision`, `preference`, `fact`, or None for any other sentence."""
    if len(sentence) > MAX_SENTENCE or has_mark(sentence):
        return None
    text = " ".join(sentence.replace("’", "'").lower().split())
    known = (code for code in possible_languages(sentence) if code in cues("statements.SHAPES"))
    return next(filter(None, (_category_in(code, text) for code in known)), None)


def split_statements(line: str) -> list[tuple[str | None, str]]:
    """A line of the user's, cut so that each statement stands alone with its category."""
    bullet = _BULLET.match(line)
    sentences = sentences_of(line[bullet.end() :] if bullet else line)
    # "No." says nothing alone, and makes a correction of what follows it.
    if len(sentences) > 1 and pattern("statements.OBJECTION").fullmatch(sentences[0].strip()):
        joined = "".join(sentences[:2])
        if category_of(joined):
            sentences[:2] = [joined]
    parts: list[tuple[str | None, str]] = []
    quoted = False
    for sentence in sentences:
        category = None if quoted else category_of(sentence)
        quoted ^= sum(map(sentence.count, '"“”')) % 2 == 1
        if parts and category is None and parts[-1][0] is None:
            sentence = parts.pop()[1] + sentence
        parts.append((category, sentence))
    if not any(category for category, _ in parts):
        return [(None, line)]
    return [(category, sentence.rstrip()) for category, sentence in parts]


def sentences_of(text: str) -> list[str]:
    """A text's sentences, each with the space that follows it."""
    short = {match.end() for match in pattern("statements.ABBREVIATION", 0).finditer(text)}
    ends = [match.end() for match in _SENTENCE_END.finditer(text) if match.start() + 1 not in short]
    return [text[a:b] for a, b in zip([0, *ends], [*ends, len(text)], strict=True) if a < b]


def _category_in(code: str, text: str) -> str | None:
    def cue(name: str) -> str:
        return str(cues(f"statements.{name}")[code])

    text = _after(cue("FILLER"), text)
    asked_to_remember = _after(cue("REMEMBER"), text)
    if re.search(cue("PASSING"), text):
        return None
    is_question = text.endswith(("?", "？")) or re.match(cue("UNSURE"), text)
    if is_question and not re.match(cue("ASKS_TO_KEEP"), text):
        return None
    if match := _shapes(code).match(asked_to_remember):
        return match.lastgroup
    return "fact" if asked_to_remember != text and len(words(asked_to_remember)) > 2 else None


def _after(opening: str, text: str) -> str:
    match = re.match(opening, text)
    return text[match.end() :] if match else text


@cache
def _shapes(code: str) -> re.Pattern[str]:
    shapes = cues("statements.SHAPES")[code].items()
    return re.compile("|".join(f"(?P<{name}>{'|'.join(patterns)})" for name, patterns in shapes))
