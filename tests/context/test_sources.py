import json
import os

import pytest

from knight.workspace import templates
from tests.files import put

NAMES = {"AI_NAME": "Juniper", "USER_NAME": "Sam", "TIMEZONE": "UTC", "LANGUAGE": "en"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_source_reads_the_same_however_it_was_saved(encoding, hub, root):
    text = "# Me\n\n- café\n- 茶\n"
    put(root, {"USER.md": text})
    clean = hub.context.text_for().text
    put(root, {"USER.md": text.rstrip().replace("\n", "\r\n").encode(encoding)})
    assert hub.context.text_for().text == clean


def test_a_legacy_encoding_is_reported(knight, root):
    put(root, {"USER.md": "\n- café".encode("latin-1")})
    assert "USER.md:2: some characters are not valid UTF-8" in knight("sync").out


def test_links_and_odd_files_are_reported(hub, root, home):
    put(home, {"food.md": "- no-olives"})
    (root / "memory/food-patterns.md").symlink_to(home / "food.md")
    (root / "IDENTITY.md").symlink_to(home / "absent.md")
    os.mkfifo(root / "memory/pipe-patterns.md")
    given = hub.context.text_for()
    assert "no-olives" in given.text
    told = "\n".join(given.notices)
    assert "food-patterns.md is a link to a file outside" in told
    assert "IDENTITY.md is a link to nothing" in told
    assert "pipe-patterns.md is not a file" in told


def test_what_a_template_left_unused_costs_nothing(hub, root):
    put(root, {name: templates.render(name, NAMES) for name in templates.TEMPLATES})
    text = hub.context.text_for().text
    assert "Name: Sam" in text
    assert "Never claim work" in text
    for unused in ("MEMORY.md", "PROJECTS.md", "patterns.md", "## Preferences"):
        assert unused not in text


def test_a_template_keeps_the_parts_in_use_and_the_users_own_headings(hub, root):
    rule = "|---|---|---|---|\n"
    projects = templates.render("PROJECTS.md", NAMES).replace(rule, rule + "| a | b | c | d |\n")
    put(root, {"PROJECTS.md": projects, "MEMORY.md": "# Memory\n## Lasting Facts\n## No npm\n"})
    text = hub.context.text_for().text
    assert "## Active Projects\n\n| Name | Status | Priority | One-liner |\n|---" in text
    assert "## No npm" in text
    assert "Archived" not in text
    assert "Lasting" not in text


def test_a_sidecar_of_knight_os_counts_only_once_it_is_edited(hub, root):
    sidecar = "memory/knight-ai-patterns.md"
    record = {"path": sidecar, "action": "sidecar", "createdAt": "2026-01-01T00:00:00.000Z"}
    put(root, {sidecar: "1. stock-rule", ".knight/manifest.json": json.dumps({"files": [record]})})
    assert "stock-rule" in hub.context.text_for().text
    os.utime(root / sidecar, (1767225600, 1767225600))
    assert "stock-rule" not in hub.context.text_for().text


def test_inspect_lists_what_exists_with_its_owner(knight, root):
    put(root, {"CLAUDE.md": "mine"})
    assert not any(s["registered"] for s in knight("inspect", "--json").json["sources"])
    knight("sync", "--all")
    found = knight("inspect", "--json").json
    assert all(source["registered"] for source in found["sources"])
    assert len(found["projections"]) == 5
    owners = {adapter["path"]: adapter["ownership"] for adapter in found["adapters"]}
    assert (owners["CLAUDE.md"], owners[".hermes.md"]) == ("user", "knight")
