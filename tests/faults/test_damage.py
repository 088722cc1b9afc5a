"""Knight's own records, damaged, and files that no reader expects."""

import json
import os
import random
import shutil

import pytest

from knight.hub.search import Search
from knight.notes.parse import parse_note
from knight.tools import call_tool
from knight.workspace.secrets import redact
from tests.files import put
from tests.learning.history import lines

NOTES = {f"n{number}.md": f"- walrus {number} " + "tusk " * 200 for number in range(12)}


def scribble(data):
    chance = random.Random(1)
    return data[:4096] + chance.randbytes(max(0, len(data) - 4096))


DAMAGE = {
    "emptied": lambda data: b"",
    "cut in half": lambda data: data[: len(data) // 2],
    "overwritten past its header": scribble,
    "replaced by text": lambda data: b"not what was here\n" * 20,
}


def found(knight, words):
    return [hit["file_path"] for hit in knight("search", words, "--json").json["results"]]


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("victim", ["index", "journal", "lock", "manifest"])
def test_a_damaged_record_stops_no_command(root, hub, knight, victim, damage):
    put(root, {**NOTES, "SOUL.md": "Be kind.\n"})
    knight("sync", "--agent", "codex")
    knight("remember", "The lantern is green")
    hub.index.refresh()
    hub.index.close()
    path = {
        "index": hub.index.store.db.path,
        "journal": hub.workspace.state.journal,
        "lock": hub.workspace.state.lock("write"),
        "manifest": root / ".knight/manifest.json",
    }[victim]
    data = DAMAGE[damage](path.read_bytes())
    path.unlink()  # a new file, which connections left open by the commands above do not share
    path.write_bytes(data)

    knight("remember", "The kettle is blue")
    knight("undo")
    put(root, {"SOUL.md": "Be brief.\n"})
    knight("sync")
    assert "Be brief." in (root / "AGENTS.codex.md").read_text()
    assert found(knight, "lantern") and found(knight, "walrus") and not found(knight, "kettle")


def test_a_running_server_outlives_the_deletion_of_its_index_and_journal(root, hub):
    hub.facts.remember("The lantern is green")
    shutil.rmtree(hub.workspace.cache_dir)
    shutil.rmtree(hub.workspace.state.folder)
    assert not call_tool(hub, "remember", {"text": "The kettle is blue"}).is_error
    assert len(call_tool(hub, "search_notes", {"query": "lantern kettle"}).data["results"]) == 2


def test_strange_files_stop_nothing_else(root, knight):
    decision = {"id": "a", "verdict": "accepted", "time": "0001-01-01T00:00:00+14:00"}
    files = {
        "good.md": "A walrus.\n",
        "d/" * 400 + "deep.md": "A walrus.\n",
        "half.md": '---\ntitle: "\\ud800"\ntags: ["\\ud800"]\n---\ntext\n',
        "memory/9999-12-31.md": "- [fact] tea is a drink\n",
        "memory/2026-01-01.md/inside": "",
        "memory/reflections/2026-01-01.jsonl": lines(*[("Half a \ud800 letter", "")] * 3),
        "memory/rule-decisions/a.json": json.dumps(decision),
        ".knight/manifest.json": '{"adapters": [{"path": "a", "agent": []}]}',
    }
    put(root, files)
    for name in ("pipe.md", "memory/reflections/pipe.jsonl", "memory/rule-decisions/pipe.json"):
        os.mkfifo(root / name)
    indexed = knight("index")
    assert "folders deep" in indexed.out + indexed.err
    assert found(knight, "walrus") == ["good.md"]
    assert knight("rules", "list", "--json").json["candidates"][0]["count"] == 3
    knight("sync")
    knight("heartbeat")


def test_a_name_that_is_not_utf8_reaches_no_answer_raw(root, hub, knight):
    try:
        put(root, {"bad\udcff.md": "A walrus.\n", "good.md": "A walrus.\n"})
    except OSError, UnicodeError:
        pytest.skip("this file system takes only UTF-8 names")
    assert found(knight, "walrus") == ["good.md"]
    knight("forget", "half a \udcff letter in these words", "--purge")
    answer = call_tool(hub, "remember", {"text": "Tea is hot", "category": "a\ud800"})
    assert "Tea is hot" in answer.text.encode().decode()


@pytest.mark.parametrize("text", ["[" * 5000, '{"a": ' + "9" * 5000 + "}"], ids=["deep", "long"])
def test_a_config_past_the_parsers_limits_is_refused_by_name(root, knight, text):
    put(root, {"knight.config.json": text})
    assert "knight.config.json" in knight("search", "x", status=1).err


@pytest.mark.parametrize("failure", [MemoryError, RecursionError, UnicodeError, KeyError])
def test_an_unforeseen_failure_is_a_message_that_quotes_nothing(hub, knight, monkeypatch, failure):
    def fail(*_, **__):
        raise failure("words from a note")

    monkeypatch.delenv("KNIGHT_DEBUG")
    monkeypatch.setattr(Search, "search", fail)
    shown = knight("search", "x", status=1).err
    assert shown.startswith("error: ") and "from a note" not in shown
    answer = call_tool(hub, "search_notes", {"query": "x"})
    assert answer.is_error and "from a note" not in answer.text
    event = {"hook_event_name": "UserPromptSubmit", "prompt": "Where does the walrus sleep?"}
    assert not knight("hook", "claude", stdin=json.dumps(event)).out


def test_a_note_that_defeats_the_parser_is_named_and_tried_again(root, knight, monkeypatch):
    def parse(path, text):
        if path == "bad.md":
            raise MemoryError
        return parse_note(path, text)

    put(root, {"bad.md": "A walrus.\n", "good.md": "A walrus.\n"})
    with monkeypatch.context() as patch:
        patch.delenv("KNIGHT_DEBUG")
        patch.setattr("knight.index.store.documents.parse_note", parse)
        indexed = knight("index")
        assert "bad.md" in indexed.out + indexed.err and found(knight, "walrus") == ["good.md"]
    assert len(found(knight, "walrus")) == 2


def test_a_variable_in_a_url_is_no_secret_but_a_value_beside_it_is():
    url = "https://api.example.com/1/cards?token=$TRELLO_TOKEN&fields=x"
    assert redact(url).text == url
    assert "k3J9x0Qm2LpZ" not in redact(f"{url}&secret=k3J9x0Qm2LpZ").text
