"""Reading the word lists and patterns of every language.

A language is one file, such as `ru.py`, or a package, such as `en/`, with a module for each topic.
A cue is a constant in one of them. It is named `STOP_WORDS` if it stands in the language's own
module, and `dates.MONTHS` if it stands in a topic's. A topic is imported only when it is asked for.
"""

import os
import re
from functools import cache
from importlib import import_module
from typing import Any

from knight.workspace.patterns import regex

ENGLISH = "en"

_MODULE = regex(r"([a-z]{2})(\.py)?")


def codes() -> list[str]:
    """The code of every language that has a module, English first."""
    return list(_languages())


@cache
def cues(name: str) -> dict[str, Any]:
    """A cue's value in each language that has it, by the language's code, English first."""
    topic, _, constant = name.rpartition(".")
    modules = {
        code: import_module(".".join(filter(None, (__package__, code, topic))))
        for code, topics in _languages().items()
        if not topic or f"{topic}.py" in topics
    }
    found = {code: getattr(it, constant) for code, it in modules.items() if hasattr(it, constant)}
    if not found:
        raise LookupError(f"No language has the cue {name}.")
    return found


@cache
def word_set(name: str, code: str | None = None) -> frozenset[str]:
    """The words of a cue that is a string of them, in one language or in all."""
    lists = cues(name).values() if code is None else [cues(name).get(code, "")]
    return frozenset(" ".join(lists).split())


@cache
def pattern(name: str, flags: int = re.IGNORECASE) -> re.Pattern[str]:
    """One expression that matches a cue in any language. It is compiled on first use."""
    return re.compile("|".join(f"(?:{source})" for source in cues(name).values()), flags)


@cache
def _languages() -> dict[str, list[str]]:
    """Each language's code, with the files of its topics."""
    folder = os.path.dirname(__file__)
    found: dict[str, list[str]] = {ENGLISH: []}
    for name in sorted(os.listdir(folder)):
        if match := _MODULE.fullmatch(name):
            found[match[1]] = [] if match[2] else os.listdir(os.path.join(folder, name))
    return found
