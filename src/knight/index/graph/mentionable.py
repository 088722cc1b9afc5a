"""The names by which a conversation may mention a note, found by their first word."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from knight.index.store.database import EACH, each, hash64
from knight.index.store.view import View
from knight.workspace.conventions import PROJECTS_DIR
from knight.workspace.patterns import regex

WORD = regex(r"[^\W_\u3400-\u9fff]+[+#]*|[\u3400-\u9fff]")


class Name(NamedTuple):
    """A note's title, one of its aliases, or the name of its project's folder."""

    text: str
    path: str
    title: str

    @property
    def words(self) -> list[str]:
        """Its words, in lower case."""
        return WORD.findall(self.text.lower())


def keys_of(path: str, title: str, aliases: Iterable[str]) -> set[str]:
    """What the table of names holds for a note, so that `starting_with` finds it."""
    return {_key(word) for name in _names(path, title, aliases) for word in name.words[:1]}


def starting_with(view: View, words: Iterable[str]) -> list[Name]:
    """Every name of the notes that have a name which starts with one of these lower-case words."""
    rows = view.db.execute(
        f"""SELECT path, title, aliases FROM notes n
        WHERE id IN (SELECT note FROM names WHERE name IN {EACH}) AND {view.visible} AND markdown
        AND type NOT IN ('conversation', 'imported') AND title NOT GLOB '[12][0-9][0-9][0-9]-*'""",
        each(hash64(_key(word)) for word in words),
    )
    return [name for path, title, more in rows for name in _names(path, title, json.loads(more))]


def _names(path: str, title: str, aliases: Iterable[str]) -> Iterator[Name]:
    yield from (Name(text, path, title) for text in (title, *aliases))
    if path.endswith("/main.md") and path.startswith(PROJECTS_DIR):
        yield Name(path.split("/")[-2], path, title)


def _key(word: str) -> str:
    return f"opening:{word}"
