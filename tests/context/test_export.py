import json
import unicodedata

import pytest

from knight.agents import agent_named, with_adapters
from tests.context.sample import KEY, counts
from tests.files import put, snapshot


@pytest.fixture
def out(tmp_path):
    return tmp_path / "bundle"


def everything(folder):
    return "\n".join(f"{path}\n{(data or b'').decode()}" for path, data in snapshot(folder).items())


@pytest.mark.parametrize("name", [agent.name for agent in with_adapters()])
def test_each_agents_bundle_carries_the_whole_context(name, knight, root, out):
    knight("sync", "--all")
    before = snapshot(root)
    assert "Held back from MEMORY.md" in knight("export", name, "--output", out).out
    manifest = json.loads((out / ".knight/manifest.json").read_text())
    assert manifest["export"]["format"] == f"{name}-handoff"
    assert agent_named(name).title in (out / "README.md").read_text()
    assert counts("".join((out / a["path"]).read_text() for a in manifest["adapters"][-1:])) == {1}
    assert KEY not in everything(out)
    assert snapshot(root) == before


def test_only_chosen_projects_are_named_and_their_notes_are_linked(knight, root, out):
    name = unicodedata.normalize("NFD", "日本 café")
    put(root / "memory/projects", {f"{name}/main.md": f"Plan {KEY}", "divorce/main.md": "hush"})
    knight("export", "claude", "--output", out, "--include-project", "日本 café", "--visible")
    assert f"memory/projects/{name}/main.md" in (out / "CLAUDE.md").read_text()
    assert (out / f"context/projects/{name}/main.md").read_text().startswith("Plan")
    assert (out / "context/core/rules.md").exists()
    assert "divorce" not in everything(out)
    assert KEY not in everything(out)


@pytest.mark.parametrize("name", ["typo", "..", "../..", ""])
def test_an_unknown_project_is_an_error(name, knight, out):
    knight("export", "claude", "--output", out, "--include-project", name, status=1)
    assert not out.exists()


def test_a_link_out_of_the_workspace_is_left_out_and_reported(knight, root, home, out):
    put(home, {"diary.md": "hush"})
    (root / "IDENTITY.md").symlink_to(home / "diary.md")
    assert "IDENTITY.md is a link" in knight("export", "hermes", "--output", out).out
    assert "hush" not in everything(out)


def test_the_output_is_outside_the_workspace_and_empty(knight, root, home):
    (home / "door").symlink_to(root)
    put(home, {"full/file": "x"})
    before = snapshot(root)
    for output in (root / "..x", home / "door/new", root, home / "full", home / "full/file"):
        knight("export", "claude", "--output", output, status=1)
    assert snapshot(root) == before


def test_a_bundle_is_not_synced(knight, out):
    knight("export", "claude", "--output", out)
    before = snapshot(out)
    assert "is an export" in knight("sync", "--all", "--workspace", out, status=1).err
    assert snapshot(out) == before
