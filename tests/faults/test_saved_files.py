"""Files as editors save them, and text that no editor would."""

import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knight.errors import KnightError
from knight.workspace import settings
from tests.conversations import histories
from tests.faults.parsers import ODD, PARSERS
from tests.files import put
from tests.learning.history import lines

SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "NFD": lambda text: unicodedata.normalize("NFD", text).encode(),
    "no final newline": lambda text: text.rstrip().encode(),
}
FILES = {
    "note.md": "---\ndate: 2026-05-08\n---\n\n- [likes] tea at the café\n- something else\n",
    "diary.md": "---\nprivate: true\n---\n\nThe café is a secret.\n",
    "REDLINES.md": "# Red lines\n\n- Never wake the walrus\n",
    "knight.config.json": '{\n  "user_name": "Sam"\n}\n',
    ".env": "# keys\nFIRST=one\nSECOND='two'\n",
    "memory/reflections/2026-05-08.jsonl": lines(*[("Forgot the tests", "")] * 3),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_kind_of_file_reads_the_same_however_it_is_saved(root, home, hub, knight, way):
    put(root, {name: SAVED[way](text) for name, text in FILES.items()})
    (hit,) = knight("search", "cafe", "--json").json["results"]
    assert (hit["file_path"], hit["start_line"], hit["date"]) == ("note.md", 5, "2026-05-08")
    assert "- Never wake the walrus\n" in hub.context.text_for().text
    assert hub.workspace.config[settings.USER_NAME] == "Sam"
    assert [hub.workspace.secret(name) for name in ("FIRST", "SECOND")] == ["one", "two"]
    assert knight("rules", "list", "--json").json["candidates"][0]["count"] == 3
    put(home, {"chat.jsonl": SAVED[way](histories.claude([("Where is the lantern?", "Here.")]))})
    knight("import", home / "chat.jsonl", "--yes")
    assert knight("search", "lantern", "--json").json["results"]


def test_a_file_with_bare_carriage_returns_is_not_rewritten(root, knight):
    put(root, {"a.md": b"one\rtwo\r"})
    assert "CR" in knight("edit", "a.md", "--operation", "append", "--content", "x", status=1).err
    assert (root / "a.md").read_bytes() == b"one\rtwo\r"


def test_a_private_note_with_mixed_line_ends_stays_private(root, knight):
    put(root, {"a.md": b"---\rprivate: true\r---\rA walrus.\n"})
    assert not knight("search", "walrus", "--json").json["results"]


@pytest.mark.parametrize("name", PARSERS)
@given(data=st.data())
def test_a_parser_answers_or_refuses_whatever_it_is_given(name, data):
    parse, pieces = PARSERS[name]
    runs = st.tuples(st.sampled_from(pieces + ODD), st.sampled_from([1, 1, 1, 2, 300]))
    text = "".join(piece * times for piece, times in data.draw(st.lists(runs, max_size=12)))
    with suppress(KnightError):
        assert parse(text) == parse(text)
