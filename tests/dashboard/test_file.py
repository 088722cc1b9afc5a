"""The read-only file."""

import json
import re
import subprocess

import pytest

from knight.conversations.conversation import Conversation
from knight.dashboard import snapshot as file
from tests.dashboard.workspace import KEY
from tests.files import put, snapshot


@pytest.fixture
def page(sample, knight):
    knight("dashboard", "--no-open")
    return sample / "dashboard.html"


def data_of(page):
    return json.loads(re.search(r'application/json">(.*?)</script>', page.read_text())[1])[
        "snapshot"
    ]


def test_the_counts_are_right(root, knight):
    projects = "| Name | Status |\n|---|---|\n| [[a]] | active |\n| Loom | no longer active |\n"
    put(root, {"PROJECTS.md": projects, "memory/ai-patterns.md": "1. Give prices in euros.\n"})
    put(
        root,
        {"memory/a.md": "- [ ] Buy clay [[PROJECTS]]", "memory/b.md": "---\nprivate: yes\n---\n"},
    )
    assert knight("dashboard", "--no-open", "--json").json["counts"] == {
        "notes": 3,
        "links": 1,
        "active_projects": 1,
        "open_tasks": 1,
        "reflections": 0,
        "rules": 1,
    }


def test_secrets_and_private_notes_stay_out(sample, knight):
    put(sample, {"memory/affair.md": f"---\nprivate: true\n: [\n---\nConfidential {KEY} [[Lost]]"})
    knight("dashboard", "--no-open")
    text = (sample / "dashboard.html").read_text()
    assert "Celadon" in text and not re.search(f"{KEY}|diary-entry|Confidential|affair", text)


def test_nothing_of_a_sealed_repository_is_in_it(sample, home, hub, knight):
    folder = home / "florist-shop"
    inside = hub.working_in(folder)
    inside.facts.remember("Tulips come from [[Zwolle]]")
    inside.notes.write("Florist plan", "- [ ] Order tulips, see [[Kiln]] and [[Zwolle]]")
    hub.learning.add("Never mention tulips.", folder)
    hub.conversations.recall(Conversation("claude", "1", folder), "Where are tulips from?")
    hub.conversations.recall(Conversation("claude", "2", home), "What about florist-shop tulips?")
    knight("dashboard", "--no-open")
    assert "Tulips" in (sample / "dashboard.html").read_text()

    knight("seal", folder)
    assert not (sample / "dashboard.html").exists()
    knight("dashboard", "--no-open")
    text = json.dumps(data_of(sample / "dashboard.html"))
    assert "bakery-site" in text and not re.findall(r"(?i).{30}(?:florist|tulip|zwolle)", text)


def test_it_says_how_much_it_holds_whole(sample, knight, monkeypatch):
    monkeypatch.setattr(file, "MOST_WHOLE", 0)
    said = knight("dashboard", "--no-open").out
    data = data_of(sample / "dashboard.html")
    assert f"{len(data['notes'])} of {data['answers']['latest']['total']} notes whole" in said


def test_the_page_is_owner_only_and_ignored_by_git(page, root, knight):
    knight("dashboard", "--no-open", "--output", root / "pages/my [1].html")
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    for path in (page, root / "pages/my [1].html"):
        assert path.stat().st_mode & 0o777 == 0o600
        subprocess.run(["git", "check-ignore", "-q", path], cwd=root, check=True)


def test_a_page_that_knight_did_not_write_is_kept(page, root, knight):
    page.write_text("<h1>Made by hand</h1>")
    said = knight("dashboard", "--no-open").out
    [copy] = root.glob(".knight-backups/*.html")
    assert copy.read_text() == "<h1>Made by hand</h1>" and copy.name in said
    assert "memory/kiln.md" in data_of(page)["notes"]


def test_another_file_is_not_overwritten(page, root, knight):
    before = snapshot(root)
    result = knight("dashboard", "--no-open", "--output", root / "MEMORY.md", status=1)
    assert "not a dashboard" in result.err
    assert snapshot(root) == before
