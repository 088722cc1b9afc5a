import json
import shutil
import subprocess
import sys

import pytest

from knight.agents import with_adapters
from knight.workspace.text import digest
from tests.context.sample import KEY, MARKERS, counts
from tests.files import put, snapshot

MANIFEST = ".knight/manifest.json"
MEMORY = ".knight/core/memory.md"


def manifest(root):
    return json.loads((root / MANIFEST).read_text())


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


def test_sync_projects_every_source_and_records_the_hashes(knight, root):
    put(root, {"IDENTITY.md": "- emoji-owl", "memory/Food-Patterns.md": "- no-olives"})
    knight("sync", "--all")
    assert counts("".join(p.read_text() for p in root.glob(".knight/core/*.md")), "emoji-owl") == {
        1
    }
    assert "## Source: memory-food-patterns-md (memory/Food" in (root / MEMORY).read_text()
    records = manifest(root)
    assert {record["agent"] for record in records["adapters"]} == {a.name for a in with_adapters()}
    for record in records["projections"] + records["adapters"]:
        assert record["generatedHash"] == digest((root / record["path"]).read_bytes())
        assert (root / record["path"]).stat().st_mode & 0o077 == 0


def test_a_second_sync_writes_nothing_and_a_plan_never_does(knight, root):
    before = snapshot(root)
    assert "CLAUDE.md" in knight("sync", "--all", "--plan").out
    assert snapshot(root) == before
    knight("sync", "--all")
    before = snapshot(root)
    assert knight("sync", "--all", "--json").json["changes"] == []
    assert snapshot(root) == before


def test_a_key_reaches_no_generated_file_and_every_command_says_so(knight, root):
    for words in (["sync", "--all"], ["status"], ["inspect"], ["connect", "claude"]):
        out = knight(*words).out
        assert "Held back from MEMORY.md" in out
        assert KEY not in out
    assert [p for p, data in snapshot(root).items() if KEY.encode() in (data or b"")] == [
        "MEMORY.md"
    ]


def test_private_notes_and_private_projects_stay_out(knight, root):
    private = "---\nprivate: true\n---\nhush"
    put(root, {"USER.md": private, "memory/projects/divorce/main.md": private})
    put(root, {"memory/projects/garden/main.md": "Beans"})
    knight("sync", "--agent", "codex")
    text = (root / "AGENTS.codex.md").read_text()
    assert "garden" in text
    assert "hush" not in text
    assert "divorce" not in text


@pytest.mark.parametrize(
    "change",
    [
        lambda root: append(root / "MEMORY.md", "\n"),
        lambda root: put(root, {"memory/food-patterns.md": "- no olives"}),
        lambda root: (root / "memory/projects/garden").mkdir(parents=True),
        lambda root: (root / "USER.md").unlink(),
        lambda root: (root / "CLAUDE.md").unlink(),
        lambda root: (root / ".opencode/opencode.json").write_text("{}"),
    ],
)
def test_status_sees_each_kind_of_change_and_sync_clears_it(change, knight, root):
    assert "not synced" in knight("status", "--check", status=1).out
    knight("sync", "--all")
    knight("status", "--check")
    change(root)
    assert not knight("status", "--json").json["clean"]
    knight("sync")
    knight("status", "--check")


def test_an_edited_output_is_kept_shown_and_can_be_overwritten(knight, root):
    knight("sync", "--all")
    append(root / MEMORY, "my own line\n")
    append(root / "MEMORY.md", "- newer\n")
    assert "+my own line" in knight("sync").out
    [conflict] = knight("status", "--check", "--json", status=1).json["outputConflicts"]
    assert conflict["path"] == MEMORY
    assert conflict["currentHash"] == digest((root / MEMORY).read_bytes())
    knight("sync", "--force")
    knight("status", "--check")
    assert "- newer" in (root / MEMORY).read_text()
    knight("undo")
    assert "my own line" in (root / MEMORY).read_text()


def test_an_edited_output_can_be_taken_over_and_given_back(knight, root):
    knight("sync", "--agent", "claude")
    append(root / "CLAUDE.md", "my own line\n")
    knight("sync", "--keep")
    knight("sync", "--force")
    assert knight("status", "--check", "--json").json["kept"] == ["CLAUDE.md"]
    assert "my own line" in (root / "CLAUDE.md").read_text()
    knight("sync", "--force", "CLAUDE.md")
    assert "my own line" not in (root / "CLAUDE.md").read_text()
    knight("sync", "--force", "MEMORY.md", status=2)


def test_the_users_files_and_links_are_never_written(knight, root, home):
    put(root, {"AGENTS.md": "mine", ".hermes.md": "mine too"})
    (root / "CLAUDE.md").symlink_to(home / "absent.md")
    (home / "dotfiles").mkdir()
    (root / ".gemini").symlink_to(home / "dotfiles")
    (root / ".cursor").symlink_to(home / "dotfiles")
    conflicts = knight("sync", "--all", "--force", "--json").json["conflicts"]
    assert [c["path"] for c in conflicts] == [".cursor/rules/knight.mdc", ".hermes.md"]
    assert (root / "AGENTS.md").read_text() + (root / ".hermes.md").read_text() == "minemine too"
    assert (root / "CLAUDE.knight.md").exists()
    assert not (home / "absent.md").exists()
    assert snapshot(home / "dotfiles") == {}


def test_line_ends_are_no_conflict(knight, root):
    knight("sync", "--all")
    for record in manifest(root)["files"]:
        path = root / record["path"]
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    knight("status", "--check")
    append(root / "MEMORY.md", "- newer\n")
    assert knight("sync", "--json").json["conflicts"] == []
    assert "- newer" in (root / MEMORY).read_text()


@pytest.mark.parametrize("damage", [b'{"schemaVersion": 2, "sour', b"null", b"", b'{"files": [1]}'])
def test_a_damaged_manifest_is_reported_kept_and_rebuilt(damage, knight, root):
    knight("sync", "--all")
    names = set(snapshot(root))
    put(root, {MANIFEST: damage})
    append(root / "MEMORY.md", "- newer\n")
    append(root / ".hermes.md", "my own line\n")
    assert "damaged" in knight("status", "--check", status=1).out
    assert [c["path"] for c in knight("sync", "--json").json["conflicts"]] == [".hermes.md"]
    [kept] = set(snapshot(root)) - names
    assert (root / kept).read_bytes() == damage
    assert "- newer" in (root / "AGENTS.codex.md").read_text()
    assert "my own line" in (root / ".hermes.md").read_text()


def knight_os_workspace(root):
    pointer = "# Claude\n\n<!-- Knight-managed adapter. Agent: claude. -->\n\n## Load Order\n"
    projection = "# Memory\n\n<!-- Knight-managed projection. Domain: memory. -->\n"
    seen = [{"path": p, "lastSeenHash": digest((root / p).read_bytes())} for p in MARKERS]
    records = {
        "schemaVersion": 2,
        "theirs": "stays",
        "sources": seen,
        "projections": [{"path": MEMORY, "hash": digest(projection.encode())}],
        "adapters": [
            {"path": "CLAUDE.md", "agent": "claude", "generatedHash": digest(pointer.encode())}
        ],
    }
    put(root, {"CLAUDE.md": pointer, MEMORY: projection, MANIFEST: json.dumps(records)})


def test_files_of_knight_os_are_owned_through_its_manifest(knight, root):
    knight_os_workspace(root)
    assert "only point at the context" in knight("status", "--check").out
    append(root / MEMORY, "my own line\n")
    assert [c["path"] for c in knight("sync", "--json").json["conflicts"]] == [MEMORY]
    assert counts((root / ".claude/rules/knight.md").read_text()) == {1}
    assert manifest(root)["theirs"] == "stays"


def test_files_of_knight_os_without_a_manifest_are_replaced_and_a_copy_kept(knight, root):
    knight_os_workspace(root)
    append(root / MEMORY, "my own line\n")
    put(root, {MANIFEST: "{"})
    knight("sync", "--all")
    knight("status", "--check")
    assert not (root / "CLAUDE.knight.md").exists()
    assert "my own line" in next(root.glob(".knight/recovered/memory*")).read_text()


def test_a_file_that_adopt_added_is_the_users(knight, root):
    added = {"path": "AGENTS.md", "action": "add", "managedByKnight": True}
    put(root, {"AGENTS.md": "A template", MANIFEST: json.dumps({"version": 1, "files": [added]})})
    assert knight("sync", "--all", "--json").json["conflicts"] == []
    assert (root / "AGENTS.md").read_text() == "A template"
    assert (root / "AGENTS.openclaw.md").exists()
    assert added in manifest(root)["files"]


@pytest.mark.parametrize("files", [{MANIFEST: '{"schemaVersion": 7}'}, {".knight-version": "9\n"}])
def test_a_newer_format_is_refused(files, knight, root):
    put(root, files)
    before = snapshot(root)
    assert "newer" in knight("sync", "--all", status=1).err
    assert "newer" in knight("status", status=1).err
    assert snapshot(root) == before


def test_a_copy_of_a_synced_workspace_is_clean(knight, root, tmp_path):
    knight("sync", "--all")
    assert not any(str(tmp_path).encode() in (data or b"") for data in snapshot(root).values())
    shutil.copytree(root, tmp_path / "copy")
    knight("status", "--check", "--workspace", tmp_path / "copy")


def test_syncs_at_once_lose_no_record(root):
    names = ["claude", "codex", "gemini", "hermes"]
    command = [sys.executable, "-m", "knight", "sync", "--agent"]
    running = [subprocess.Popen([*command, name], stdout=subprocess.DEVNULL) for name in names]
    assert [process.wait() for process in running] == [0] * 4
    assert {record["agent"] for record in manifest(root)["adapters"]} == set(names)


def test_an_automatic_sync_generates_nothing_unasked(hub, root):
    before = snapshot(root)
    hub.context.sync(automatic=True)
    assert snapshot(root) == before


def test_a_removed_adapter_stays_away(knight, root):
    knight("sync", "--agent", "codex")
    knight("sync", "--remove", "codex")
    knight("sync")
    assert list(root.glob("AGENTS*")) == []


def test_one_agents_broken_settings_stop_no_other(knight, root):
    put(root, {".gemini/settings.json": "{oops"})
    [conflict] = knight("sync", "--all", "--json").json["conflicts"]
    assert "settings.json is not valid JSON" in conflict["reason"]
    assert (root / ".gemini/settings.json").read_text() == "{oops"
    assert counts((root / ".hermes.md").read_text()) == {1}


def test_gemini_keeps_the_file_names_that_the_user_chose(knight, root, home):
    put(home, {".gemini/settings.json": '{"context": {"fileName": "AGENTS.md"}}'})
    knight("sync", "--agent", "gemini")
    settings = json.loads((root / ".gemini/settings.json").read_text())
    assert settings["context"]["fileName"] == ["AGENTS.md", "GEMINI.knight.md"]


def test_hermes_gets_the_file_that_its_adapter_hides(knight, root):
    put(root, {"CLAUDE.md": "own-words"})
    knight("sync", "--all")
    assert counts((root / ".hermes.md").read_text(), "own-words") == {1}


def test_undoing_a_change_to_a_source_takes_it_out_of_the_projections(knight, root):
    put(root, {"MEMORY.md": "- Likes tea\n"})
    knight("sync")
    knight("edit", "MEMORY.md", "append", "- Likes coffee")
    edit = knight("history", "--json").json["entries"][0]["id"]
    knight("sync")
    knight("undo", edit)
    assert "coffee" not in (root / ".knight/core/memory.md").read_text()
    knight("status", "--check")


def test_a_plan_shows_the_changes_without_the_bookkeeping(knight, root):
    put(root, {"MEMORY.md": "- Likes tea\n"})
    knight("sync")
    put(root, {"MEMORY.md": "- Likes coffee\n"})
    shown = knight("sync", "--agent", "cursor", "--plan").out
    assert "+- Likes coffee" in shown
    assert "create .cursor/rules/knight.mdc" in shown
    assert "generatedHash" not in shown
    assert "create .cursor/\n" not in shown
