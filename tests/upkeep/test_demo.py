import os
import re
import tempfile

import pytest

from knight.hub import Hub
from tests.files import put, snapshot


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def test_the_demo_syncs_and_searches_and_leaves_the_home_alone(knight, home, root, monkeypatch):
    put(home, {".knight/config.json": "{broken"})
    monkeypatch.setenv("KNIGHT_CACHE_DIR", str(home / "cache"))
    before, environment = snapshot(home), dict(os.environ)

    shown = knight("demo").out

    assert "sample" in shown and "create CLAUDE.md" in shown and "blue flowerpot" in shown
    assert (snapshot(home), snapshot(root), dict(os.environ)) == (before, {}, environment)


def test_with_a_model_it_finds_an_answer_that_shares_no_word(knight, with_model):
    assert re.search(r"leg is sore.*knee", knight("demo").out, re.S)


def test_it_never_builds_among_other_files(knight, root):
    put(root, {"mine.md": "mine"})
    knight("demo", "--workspace", root, status=1)
    assert snapshot(root) == {"mine.md": b"mine"}


def test_the_sample_is_healthy_and_has_something_for_every_view(root):
    hub = Hub(root)
    hub.upkeep.sample()

    assert hub.health.doctor().findings == []
    assert hub.graph.tasks() and hub.search.statistics()["relations"] > 30
    assert "This is a sample" in (root / "USER.md").read_text()


def test_the_demo_shows_handoff_the_latest_word_scope_and_a_guard(knight, with_model):
    steps = re.split(r"\n(?:Handoff|The latest word|Scope|Guards)\. ", knight("demo").out)
    _, handoff, latest, scope, guard = steps
    assert "Send the refund" in handoff and "src/cancel.js" in handoff
    assert re.search(r"Mailcart.*decided to send order emails with Postbox", latest, re.S)
    assert "own mail server" in scope and "Mailcart" not in scope
    assert "Run pnpm check" in guard.partition("is told")[2]
