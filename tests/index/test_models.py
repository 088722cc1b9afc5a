"""Which models a workspace gets, and how they are downloaded."""

import json
import os
import subprocess
import sys
import time

import pytest

from knight.hub import Hub
from knight.index.embedding import model
from tests.files import put
from tests.index.model_hub import ENGLISH, MULTILINGUAL, model_hub

NOTES = {f"en-{n}.md": f"The tyres of car {n} were changed in spring.\n" for n in range(30)}
GERMAN = {f"de-{n}.md": f"Die Miete ist am {n}. fällig, nicht später.\n" for n in range(1, 6)}


@pytest.fixture
def remote(model_folder):
    with model_hub(model_folder) as state:
        yield state


@pytest.fixture
def start(root, home, remote):
    """Start a command in a process of its own, since the hub's client reads its address once."""
    env = {"HOME": str(home), "HF_ENDPOINT": remote.url, "KNIGHT_WORKSPACE": str(root)}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    env["PATH"] = os.environ["PATH"]
    return lambda *words: subprocess.Popen(
        [sys.executable, "-m", "knight", *words], env=env, text=True, **pipes
    )


def weights(remote):
    return [path.split("/", 5)[-1] for path in remote.fetched if path.endswith(".onnx")]


def indexed(start):
    out, err = start("index", "--json").communicate()
    return json.loads(out), err


def test_english_notes_with_a_foreign_line_keep_the_small_model(root, remote, start):
    put(root, NOTES | {"menu.md": "周五要去图书馆还书。\n"})
    report, err = indexed(start)
    assert (report["model"], report["model_problem"]) == (ENGLISH, None)
    assert weights(remote) == ["onnx/model_quantized.onnx"]
    assert f"Downloading the search model {ENGLISH} (23 MB)" in err


def test_the_users_language_calls_for_the_multilingual_model(root, remote, start):
    put(root, {"knight.config.json": '{"language": "zh"}', "a.md": "周五要去图书馆还书。\n"})
    report, err = indexed(start)
    assert (report["model"], report["embedded"]) == (MULTILINGUAL, 1)
    assert weights(remote) == ["onnx/model_quint8_avx2.onnx"]
    assert f"{MULTILINGUAL} (128 MB), for languages other than English" in err
    assert "Downloading" not in indexed(start)[1]


def test_search_works_while_a_share_of_foreign_notes_brings_the_second_model(root, remote, start):
    put(root, NOTES)
    indexed(start)
    put(root, GERMAN)
    remote.gate.clear()
    remote.waiting.clear()
    indexing = start("index", "--json")
    assert remote.waiting.wait(60)
    out, err = start("search", "Wann ist die Miete fällig?").communicate(timeout=30)
    assert "de-1.md" in out and "still being downloaded" in err
    found = json.loads(start("search", "vehicle wheels", "--json").communicate(timeout=30)[0])
    assert (found["mode"], found["results"][0]["file_path"][:2]) == ("hybrid", "en")
    remote.gate.set()
    report = json.loads(indexing.communicate()[0])
    assert (report["model"], report["embedded"]) == (f"{MULTILINGUAL} + {ENGLISH}", 35)
    assert len(weights(remote)) == 2


def test_a_hook_never_downloads(root, home, remote, start):
    put(root, NOTES | GERMAN)
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": str(home)}
    event["prompt"] = "Wann ist die Miete fällig?"
    assert "Miete" in start("hook", "claude").communicate(json.dumps(event))[0]
    assert remote.fetched == []


def test_a_server_downloads_and_works_off_the_backlog_unasked(root, remote, start, hub):
    put(root, GERMAN | {"log.md": "".join(f"- Invoice {n}\n" for n in range(20))})
    server, deadline = start("watch"), time.monotonic() + 60
    try:
        while json.loads(start("index", "--no-embed", "--json").communicate()[0])["embedded"] < 25:
            assert time.monotonic() < deadline
    finally:
        server.terminate()
        server.communicate()
    assert len(weights(remote)) == 2


def test_a_model_that_the_user_chose_is_not_joined_by_another(root, with_model, hub, model_folder):
    put(root, GERMAN)
    assert hub.search.index()["model"] == str(model_folder)
    found = hub.search.search("Wann ist die Miete fällig?")
    assert found["mode"] == "keyword" and "cannot read this language" in found["notices"][0]


def test_without_a_runtime_search_is_by_keyword(root, monkeypatch):
    monkeypatch.delenv("KNIGHT_MODEL")
    monkeypatch.setattr(model, "_has_runtime", lambda: False)
    put(root, NOTES)
    found = Hub(root).search.search("tyres")
    assert found["results"] and "ONNX Runtime is not installed" in found["notices"][0]
