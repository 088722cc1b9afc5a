import json

import pytest

from knight.errors import RefusedError
from knight.hub import Caller
from tests.files import put, snapshot
from tests.learning.history import WRONG_PERSON, candidates, lines, only, reflect

KEY = "AKIA" + "Q7RZ4M2XW9TB6KLP"


def stored(root):
    return only(list((root / "memory/reflections").iterdir()))


def test_a_reflection_is_one_line_in_the_format_of_knight_os(knight, root):
    run = knight("reflect", "--context", "部署", "--what_failed", "a\nb", "--tags", "x, y,")
    row = json.loads(only(stored(root).read_text().splitlines()))
    assert str(stored(root)) in run.out
    assert "部署" in stored(root).read_text()
    assert stored(root).stem == row["created_at"][:10]
    assert row.pop("created_at").endswith("+00:00")
    assert row == {
        "context": "部署",
        "what_worked": "",
        "what_failed": "a\nb",
        "next_time": "",
        "task_type": "",
        "tags": ["x", "y"],
        "session_type": "heartbeat",
        "confidence": 3,
    }


@pytest.mark.parametrize("words", [("x", "--confidence", 99), ("x", "--confidence", 0), (" ",)])
def test_a_bad_reflection_is_refused(knight, root, words):
    knight("reflect", "--context", *words, status=2)
    assert snapshot(root) == {}


def test_a_reflection_after_a_line_torn_inside_a_character_is_kept(hub, root, knight):
    reflect(hub, WRONG_PERSON)
    torn = stored(root).read_bytes() + '{"context": "部'.encode()[:-1]
    stored(root).write_bytes(torn)
    reflect(hub, WRONG_PERSON)
    run = knight("rules", "list", "--json")
    assert stored(root).read_bytes().startswith(torn + b"\n")
    assert only(run.json["candidates"])["count"] == 2
    assert f"{stored(root).name}:2" in run.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_rows_are_read_as_people_save_them_and_bad_ones_are_reported(knight, root, encoding):
    row = lines(WRONG_PERSON)
    odd = '[1]\n\n{"what_failed": 7, "next_time": {}, "created_at": 3}\n'
    text = f"{row}{odd}{row}".replace("\n", "\r\n").rstrip()
    put(root, {"memory/reflections/old.jsonl": text.encode(encoding)})
    run = knight("rules", "list", "--json")
    assert only(run.json["candidates"])["count"] == 2
    assert "memory/reflections/old.jsonl:2" in run.err


def test_evidence_is_the_stored_row_with_its_unknown_keys(knight, root):
    row = lines(WRONG_PERSON, mine={"a": [1, None]})
    put(root, {"memory/reflections/2026-01-01.jsonl": row * 2})
    found = knight("rules", "list", "--json").json
    assert list(found) == ["candidates", "rules"]
    assert {"id", "text", "count", "evidence"} <= set(only(found["candidates"]))
    assert found["candidates"][0]["evidence"] == [json.loads(row)] * 2


def test_a_deeply_nested_row_stops_nothing(knight, root):
    row = lines(WRONG_PERSON, deep=0).replace(": 0", ": " + "[" * 700 + "]" * 700)
    put(root, {"memory/reflections/a.jsonl": row * 2})
    assert only(knight("rules", "list", "--json").json["candidates"])["count"] == 2


def test_secrets_are_neither_stored_nor_shown(knight, root):
    failure = f"Printed {KEY} in the build log"
    assert "secret" in knight("reflect", "--context", "CI", "--what_failed", failure).err
    assert KEY not in stored(root).read_text()
    old = lines((failure, "Mask <private>Sam's</private> keys"), context=KEY, password="k9$Tr0ub4d")
    put(root, {"memory/reflections/2026-01-01.jsonl": old * 2})
    for words in (("rules", "list"), ("rules", "list", "--json"), ("heartbeat",)):
        shown = knight(*words).out
        assert "Mask" in shown
        assert not any(secret in shown for secret in (KEY, "Sam's", "k9$Tr0ub4d"))


def test_reflections_are_searchable(hub):
    reflect(hub, WRONG_PERSON)
    assert "wrong person" in only(hub.search.search("recipient")["results"])["content"]


def test_a_remote_store_in_the_config_gets_a_message_and_the_row_stays_local(knight, root):
    put(root, {"knight.config.json": '{"storage": {"backend": "supabase"}}'})
    assert "stores reflections locally" in knight("reflect", "--context", "x").err
    assert stored(root).read_text()


def test_a_shared_conversation_neither_writes_nor_reads_reflections(hub):
    shared = hub.acting_as(Caller.SHARED)
    with pytest.raises(RefusedError):
        reflect(shared, WRONG_PERSON)
    with pytest.raises(RefusedError):
        candidates(shared)
