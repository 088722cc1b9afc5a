"""The journal and the other state: what a purge leaves of them, and where they go in a move."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from knight.hub import Hub
from knight.workspace import journal
from knight.workspace.erasing import Eraser
from tests.files import put, snapshot


def holders(home, words):
    return [p for p in home.rglob("*") if p.is_file() and words.encode() in p.read_bytes().lower()]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("a\n- [fact] Ines  PRADO #people\nb\n", "a\nb\n"),
        ("Lunch with Ines Prado on Monday.\n", "Lunch with on Monday.\n"),
        ("> met Ines\n> Prado today\n", "> met today\n"),
        ("<private>Ines Prado\nmore</private>\n", "<private>\nmore</private>\n"),
        ("Gines Pradon\n", "Gines Pradon\n"),
        ("- 555 0100 Ines Prado\n", "- 555 0100 \n"),
    ],
)
def test_erasing_takes_the_words_and_no_others(text, left):
    assert Eraser(["Ines Prado"]).erase(text) == left


def test_a_purge_leaves_other_changes_undoable(knight, root, home):
    put(root, {"trips/rome.md": "Fly in May.\nInes Prado drives the van\nPack light.\n"})
    put(root, {"trips/map.bin": b"\0\xff\x01"})
    knight("delete", "trips", "-r", "--yes")
    for fact in ("Tea at four", "Ines Prado drives the van", "Boots are size 44"):
        knight("remember", fact)
    knight("forget", "Ines Prado drives the van", "--purge")
    assert holders(home, "ines prado") == []

    for _ in range(4):
        knight("undo")
    assert snapshot(root)["trips/rome.md"] == b"Fly in May.\nPack light.\n"
    assert snapshot(root)["trips/map.bin"] == b"\0\xff\x01"
    assert not any(b"Tea at" in (data or b"") for data in snapshot(root).values())


def test_a_purge_reaches_every_record_and_leaves_json_readable(hub, home):
    record = hub.workspace.state.folder / "anything" / "new.json"
    put(record.parent, {record.name: json.dumps({"prompt": 'Ask Zoë "Z" Marsh about it', "n": 1})})
    hub.writer.scrub(['zoë "z" marsh'])
    assert json.loads(record.read_text()) == {"prompt": "Ask about it", "n": 1}


def test_a_large_change_stays_undoable_and_costs_no_other_its_undo(knight, root, monkeypatch):
    monkeypatch.setattr(journal, "MAX_BYTES", 1000)
    monkeypatch.setattr(journal, "_CHUNK_BYTES", 700)
    put(root, {"films/clip.mov": bytes(range(256)) * 20, "films/a.md": "A"})
    before = snapshot(root)
    knight("remember", "Tea at four")
    knight("delete", "films", "-r", "--yes")
    knight("remember", "Boots are size 44")
    for _ in range(3):
        knight("undo")
    assert snapshot(root) == before


def test_removed_lines_come_back_after_others_were_added(hub, root):
    put(root, {"a.md": "one\n\ntwo\nthree\n"})
    hub.writer.commit("cut", lambda plan: plan.write_text("a.md", "one\n\nthree\n"))
    put(root, {"a.md": "zero\n\none\n\nthree\nfour\n"})
    hub.history.undo()
    assert (root / "a.md").read_text() == "zero\n\none\n\ntwo\nthree\nfour\n"


def across_disks(old, new):
    shutil.copytree(old, new)
    shutil.rmtree(old)


@pytest.mark.parametrize("move", [shutil.move, across_disks])
@pytest.mark.parametrize("recorded", [True, False], ids=["now", "as 1.0 left it"])
def test_state_follows_a_moved_workspace(knight, root, home, monkeypatch, move, recorded):
    knight("remember", "Ines Prado drives the van")
    knight("remember", "Boots are size 44")
    if not recorded:
        next(home.rglob("location.json")).unlink()
    move(root, new := root.with_name("elsewhere"))
    monkeypatch.setenv("KNIGHT_WORKSPACE", str(new))

    knight("undo")
    assert holders(new, "boots") == [] and not root.exists()
    knight("forget", "Ines Prado drives the van", "--purge")
    assert holders(home, "ines prado") == []
    assert len(list((home / ".cache/knight").iterdir())) == 1


def test_a_copy_has_state_of_its_own(hub, root):
    hub.facts.remember("Tea at four")
    shutil.copytree(root, copy := root.with_name("copy"))
    assert Hub(copy).history.entries() == []
    assert len(Hub(root).history.entries()) == 1


def test_a_purge_reaches_what_a_deleted_original_left(knight, root, home, monkeypatch):
    knight("remember", "Ines Prado drives the van")
    shutil.copytree(root, copy := root.with_name("copy"))
    monkeypatch.setenv("KNIGHT_WORKSPACE", str(copy))
    knight("remember", "Boots are size 44")
    shutil.rmtree(root)
    knight("forget", "Ines Prado drives the van", "--purge")
    assert holders(home, "ines prado") == []


def test_a_journal_of_format_1_opens_with_its_undo(knight, hub, root):
    knight("remember", "Tea at four")
    with closing(sqlite3.connect(hub.workspace.state.journal)) as db:
        db.executescript("DROP TABLE overflow; DROP INDEX deltas_by_path; PRAGMA user_version = 1")
    knight("undo")
    assert holders(root, "tea at four") == []
