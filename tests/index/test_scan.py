import json
import os

import pytest

from knight.workspace import conventions, templates
from knight.workspace.listing import Scanner
from tests.files import put


def indexed(hub):
    return sorted(note.path for note in hub.graph.notes())


def test_what_is_not_the_users_writing_is_skipped(root, hub):
    kept = ["build/a.md", "env/a.md", "b.markdown", "PROJECTS.knight.md", "C.MD"]
    skipped = [".git/a.md", ".knight-backups/1/a.md", "x/node_modules/a.md", ".a.md", "a.md.bak"]
    put(root, dict.fromkeys(kept + skipped, "text"))
    put(root, {"CLAUDE.md": f"{conventions.GENERATED_MARK}adapter -->\ntext"})
    names = {"AI_NAME": "Knight", "USER_NAME": "User", "TIMEZONE": "", "LANGUAGE": "en"}
    put(root, {"AGENTS.knight.md": templates.render("AGENTS.md", names)})
    assert indexed(hub) == sorted(kept)


def test_ignore_patterns_apply_as_in_git_and_take_effect_at_once(root, hub, home):
    names = ["a.md", "x.draft.md", "keep.draft.md", "out/a.md", "sub/a.md", "sub/b.md", "tmp.md"]
    put(root, dict.fromkeys([*names, "build/a.md", "memory/day.md", "memory/old/a.md"], "text"))
    put(root, {".gitignore": "*.draft.md\n!keep.draft.md\nout/\nmemory/\nold/\n\\\n"})
    put(root, {"sub/.bmignore": "/a.md\r\n"})
    put(home, {".basic-memory/.bmignore": "build\ntmp.md\n"})
    assert indexed(hub) == ["a.md", "build/a.md", "keep.draft.md", "memory/day.md", "sub/b.md"]
    put(root, {".gitignore": "a.md\nmemory/day.md\n*.draft.md"})
    assert indexed(hub) == ["sub/b.md"]


def test_a_link_out_of_the_workspace_is_reported_and_not_followed(root, tmp_path, knight, hub):
    put(tmp_path, {"outside/a.md": "text"})
    put(root, {"own.md": "text", ".env": "KEY=text"})
    (root / "door").symlink_to(tmp_path / "outside")
    (root / "env.md").symlink_to(root / ".env")
    (root / "loop").symlink_to(root)
    os.mkfifo(root / "pipe.md")
    assert knight("index").err.count("leads outside the workspace") == 1
    hub.index.changed(["door/a.md", "env.md", "pipe.md", "../outside/a.md"])
    assert indexed(hub) == ["own.md"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_gives_the_same_results(root, hub, encoding):
    text = "---\ntitle: Café\nplace: Porto\n---\n# Menu\n\n- flat white\n  and cake\n"
    answers = []
    for data in (text.encode(), text.replace("\n", "\r\n").encode(encoding)):
        put(root, {"a.md": data})
        hits = hub.search.search("cake porto")["results"]
        answers.append([{**hit, "updated_at": ""} for hit in hits])
    assert answers[0] == answers[1] != []


def test_a_bad_file_is_named_and_stops_nothing(root, knight, hub):
    files = {
        "latin.md": "caf\xe9 menu".encode("latin-1"),
        "yaml.md": "---\ntitle: a: b\n---\nmenu",
        "half.md": '---\ntitle: "\\ud800"\naliases: ["\\udc00"]\n"\\ud800": "[[x]]"\n---\nmenu',
        "binary.md": bytes(range(256)),
        os.fsdecode(b"\xff.md"): "menu",
    }
    put(root, files)
    warnings = knight("index").err
    assert all(cue in warnings for cue in ("latin.md:1", "yaml.md", "name is not UTF-8"))
    assert len(hub.search.search("menu")["results"]) == 3


def test_extra_folders_are_searched_and_linked(root, tmp_path, hub):
    put(tmp_path, {"vault/Kiln.md": "glaze [x](/Clay.md)", "vault/Clay.md": "mud"})
    put(root, {"knight.config.json": json.dumps({"search": {"extra_folders": ["../vault"]}})})
    put(root, {"a.md": "[[Kiln]]"})
    (hit,) = hub.search.search("glaze")["results"]
    assert Scanner(hub.workspace).file_of(hit["file_path"]) == tmp_path / "vault/Kiln.md"
    links = hub.graph.links("Kiln")
    assert links["backlinks"][0]["from_path"] == "a.md"
    assert links["outgoing"][0]["to_path"] == "@vault/Clay.md"


def test_a_named_project_can_be_selected(root, tmp_path, home, knight):
    put(tmp_path, {"bm/one.md": "tea", "old/two.md": "tea", "mine/three.md": "tea"})
    theirs = {"research": {"path": str(tmp_path / "bm")}, "old": str(tmp_path / "old")}
    put(home, {".basic-memory/config.json": json.dumps({"projects": theirs})})
    put(root, {"knight.config.json": json.dumps({"projects": {"mine": "../mine"}})})
    for name, path in {"Research": "one.md", "old": "two.md", "mine": "three.md"}.items():
        assert path in knight("search", "tea", "--project", name).out
    assert "mine, old, research" in knight("search", "tea", "--project", "x", status=1).err
