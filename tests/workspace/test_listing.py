"""Whatever Knight writes, it finds; what the user left out, it does not."""

import json
import os

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from knight.workspace import ignoring
from knight.workspace.listing import Scanner, _signature
from knight.workspace.location import Workspace, locate
from tests.files import put


def found(knight, word):
    return sorted(hit["file_path"] for hit in knight("search", word, "--json").json["results"])


def say_and_remember(knight):
    turn = {"hook_event_name": "Stop", "session_id": "s", "prompt": "Where does the walrus sleep?"}
    knight("hook", "claude", stdin=json.dumps(turn | {"last_assistant_message": "On ice."}))
    knight("remember", "The lantern is green")


@pytest.mark.parametrize(
    "files",
    [
        {".gitignore": "memory/conversations/\nmemory/20*.md\n"},
        {".gitignore": "*\n"},
        {"memory/.gitignore": "*.md\n"},
        {".obsidian/app.json": '{"userIgnoreFilters": ["memory/"]}'},
    ],
)
def test_knights_own_files_are_found_whatever_git_or_obsidian_leave_out(knight, root, files):
    put(root, files)
    say_and_remember(knight)
    assert found(knight, "walrus") and found(knight, "lantern")


@pytest.mark.parametrize("name", ["memory", "memory/conversations"])
def test_a_link_that_stands_for_one_of_knights_folders_is_followed(knight, root, tmp_path, name):
    (tmp_path / "synced").mkdir()
    (root / name).parent.mkdir(exist_ok=True)
    (root / name).symlink_to(tmp_path / "synced")
    say_and_remember(knight)
    assert found(knight, "walrus")[0].startswith("memory/conversations/")
    knight("forget", "The lantern is green")
    assert found(knight, "lantern") == []


def test_a_note_about_secrets_is_found_and_a_file_of_them_is_not(knight, root):
    put(root, {".gitignore": "**/secrets*\n", "secrets.md": "walrus", "secrets rota.md": "walrus"})
    assert found(knight, "walrus") == ["secrets rota.md"]
    assert ".gitignore" in Scanner(Workspace(root)).why_unlisted("secrets.md")
    assert Scanner(Workspace(root)).why_unlisted("new/note.md") is None


def test_what_obsidian_excludes_is_left_out(knight, root):
    put(root, dict.fromkeys(("Old/a.md", "b.draft.md", "c.md"), "walrus"))
    assert len(found(knight, "walrus")) == 3
    filters = {"userIgnoreFilters": ["Old/", "/\\.draft\\.md$/", "/(/"]}
    put(root, {".obsidian/app.json": json.dumps(filters)})
    assert found(knight, "walrus") == ["c.md"]


def test_openclaws_extra_paths_are_searched(knight, root, home):
    put(home, dict.fromkeys(("team/a.md", "loose/b.md", "loose/c.md", "loose/d/e.md"), "walrus"))
    defaults = {"workspace": str(root), "memorySearch": {"extraPaths": ["~/team", "~/loose/b.md"]}}
    put(home, {".openclaw/openclaw.json": json.dumps({"agents": {"defaults": defaults}})})
    assert found(knight, "walrus") == ["@loose/b.md", "@team/a.md"]


@pytest.mark.parametrize("sign", [".git/HEAD", "package.json"])
def test_a_code_repository_with_a_soul_is_not_the_workspace(home, monkeypatch, sign):
    put(home / "bot", {"SOUL.md": "a", "AGENTS.md": "b", sign: ""})
    monkeypatch.chdir(home / "bot")
    assert locate().root == home / "knight"


@pytest.mark.parametrize(
    ("text", "word", "encoding"),
    [
        ("Herr Müller wohnt in Zürich – seit 2020.", "Müller", "cp1252"),
        ("Врач сказал прийти завтра утром.", "врач", "cp1251"),
        ("我对青霉素过敏，请记住这一点。", "青霉素", "gbk"),
    ],
)
def test_a_note_in_a_legacy_encoding_is_found_and_read(knight, root, text, word, encoding):
    put(root, {"old.md": f"{text}\n".encode(encoding)})
    assert text in knight("search", word).out
    assert "read as" in knight("doctor", status=None).out


@pytest.mark.filterwarnings("ignore::FutureWarning")  # from pathspec, on "[[" in a pattern
@example(["[b-a]", "b"], ["b"], False)
@given(
    st.lists(st.text("ab/*?![]\\ #-", max_size=6), max_size=4),
    st.lists(st.text("ab !#", min_size=1, max_size=3), min_size=1, max_size=3),
    st.booleans(),
)
def test_the_quick_test_before_pathspec_changes_no_verdict(lines, names, is_folder):
    path = "/".join(names) + "/" * is_folder
    rules = ignoring.Rules("", lines, lines, [], None)
    assert rules.ignore(path, own=False) == bool(ignoring.spec_of(lines).check_file(path).include)


def test_swapping_two_files_names_changes_the_sum_of_their_signatures():
    for number in range(2000):
        one, other = (os.stat_result((0, number + n, *[0] * 8)) for n in (0, 1))
        before = _signature("a.md", one, 0) + _signature("b.md", other, 0)
        assert before != _signature("b.md", one, 0) + _signature("a.md", other, 0)
