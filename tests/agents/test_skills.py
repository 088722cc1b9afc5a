"""Skills: their copies in agents' folders, and importing those that agents have."""

import os
import shutil

import pytest

from tests.agents.test_connect import AGENTS, settings
from tests.context.sample import KEY
from tests.files import put, snapshot


def skill(name, body="Steep it.", folder="skills"):
    text = f"---\nname: {name}\ndescription: About {name}.\n---\n{body}\n"
    return {f"{folder}/{name}/SKILL.md": text}


def copies(home, name):
    return sorted(str(path.relative_to(home).parents[2]) for path in home.rglob(f"{name}/SKILL.md"))


@pytest.fixture(autouse=True)
def tea(root):
    put(root, skill("tea") | {"skills/tea/scripts/steep.sh": "#!/bin/sh\n"})
    put(root, {"skills/tea/references/pot.png": b"\x89PNG\0\xff"})
    (root / "skills/tea/scripts/steep.sh").chmod(0o755)


def test_a_skill_travels_whole_follows_edits_and_goes_with_disconnect(knight, root, home):
    assert knight("connect", "claude").out.count("(skills)") == 1
    copy = home / ".claude/skills/tea"
    assert snapshot(root / "skills/tea").items() < snapshot(copy).items()
    assert os.access(copy / "scripts/steep.sh", os.X_OK)
    knight("hook", "claude", "--refresh")  # finds nothing to do, and notes that
    shutil.rmtree(root / "skills/tea/references")
    put(root, skill("tea", "Boil it."))
    knight("hook", "claude", stdin='{"hook_event_name": "SessionStart"}')
    assert "Boil it." in (copy / "SKILL.md").read_text() and not (copy / "references").exists()
    knight("disconnect", "claude")
    assert settings(home) == {}


def test_an_agent_that_lists_its_skills_early_is_told_of_a_new_one_once(knight, root):
    start = '{"hook_event_name": "SessionStart"}'
    knight("connect", "codex")
    assert knight("hook", "codex", stdin=start).out == ""
    put(root, skill("coffee"))
    knight("hook", "codex", "--refresh")
    told = knight("hook", "codex", stdin=start).out
    assert "About coffee." in told and "About tea." not in told
    assert knight("hook", "codex", stdin=start).out == ""


def test_an_agent_that_reads_anothers_folder_gets_no_second_copy(knight, home):
    knight("connect", "opencode")
    assert copies(home, "tea") == [".config/opencode"]
    knight("connect", *AGENTS)
    assert copies(home, "tea") == [".claude", ".codex", ".copilot", ".gemini", ".hermes"]
    knight("disconnect", "claude")
    assert ".config/opencode" in copies(home, "tea")


@pytest.mark.parametrize("folder", [".codex/skills", ".agents/skills"])
def test_the_users_own_skill_of_that_name_stays(folder, knight, root, home):
    put(home, skill("tea", "Mine.", folder))
    before = settings(home)
    assert "keeps its own" in knight("connect", "codex").out
    assert len(copies(home, "tea")) == 1
    knight("disconnect", "codex")
    assert settings(home) == before


def test_a_copy_that_was_edited_is_neither_replaced_nor_removed(knight, root, home):
    knight("connect", "hermes")
    put(home, skill("tea", "Improved.", ".hermes/skills"))
    put(root, skill("tea", "Newer."))
    assert "was changed by hand or by the agent" in knight("sync").out
    assert "was edited" in knight("disconnect", "hermes").out
    assert "Improved." in (home / ".hermes/skills/tea/SKILL.md").read_text()


def test_a_skill_with_a_secret_is_named_and_taken_back(knight, root, home):
    knight("connect", "claude")
    put(root, {"skills/tea/scripts/steep.sh": f"export ANTHROPIC_API_KEY={KEY}\n"})
    for command in ("sync", "inspect", "doctor"):
        out = knight(command, status=None).out
        assert "scripts/steep.sh holds" in out and KEY not in out
    assert copies(home, "tea") == []


def test_a_link_out_of_a_skill_holds_it_back(knight, root, home):
    put(home, {"diary.md": "Private."})
    (root / "skills/tea/diary.md").symlink_to(home / "diary.md")
    assert "diary.md is a link" in knight("connect", "claude").out
    assert copies(home, "tea") == []


def test_the_review_skill_is_built_in_unless_the_workspace_has_its_own(knight, root, home):
    knight("connect", "claude")
    copy = home / ".claude/skills/knight-review/SKILL.md"
    assert "propose_rule" in copy.read_text()
    put(root, skill("knight-review", "My way."))
    knight("sync")
    assert "My way." in copy.read_text()


def test_inspect_shows_what_a_skill_costs(knight):
    cost = knight("inspect", "--json").json["skills"][0]
    assert (cost["listed"], cost["used"], cost["files"]) == (len("teaAbout tea."), 10, 3)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Steep it.", "has no name or description"),
        ("---\nname: Tea_Time\ndescription: x\n---\n", "is not a valid one"),
        ("---\nname: coffee\ndescription: x\n---\n", "is not its folder's"),
        (f"---\nname: tea\ndescription: {'x' * 1025}\n---\n", "the limit is 1,024"),
        ("---\nname: tea\ndescription: x\n---\n[a](scripts/gone.sh)", "scripts/gone.sh"),
    ],
    ids=range(5),
)
def test_doctor_holds_a_skill_to_the_specification(text, fault, knight, root):
    put(root, {"skills/tea/SKILL.md": text})
    findings = knight("doctor", "--json", status=None).json["findings"]
    assert [finding for finding in findings if fault in finding["message"]]


def test_import_offers_agents_skills_and_commands_and_copies_them_when_asked(knight, root, home):
    put(home, skill("sweep", folder=".claude/skills") | skill("leaky", KEY, ".codex/skills"))
    put(home, {".claude/commands/git/Ship It.md": "---\nmodel: fast\n---\nShip $ARGUMENTS: now.\n"})
    put(home, {".gemini/commands/plan.toml": 'description = "Plan"\nprompt = "Plan {{args}}."'})
    knight("connect", "claude", "gemini")
    before = snapshot(home / ".claude")
    offered = [offer["name"] for offer in knight("import", "--json").json["offeredSkills"]]
    assert sorted(offered) == ["git-ship-it", "leaky", "plan", "sweep"]
    assert "knight import --skills" in knight("import").out
    knight("import", "--skills", "nothing", status=1)
    knight("import", "--skills", "--plan")
    assert os.listdir(root / "skills") == ["tea"]

    assert "leaky was not imported" in knight("import", "--skills").out
    assert "model: fast\n" in (root / "skills/git-ship-it/SKILL.md").read_text()
    assert (root / "skills/plan/SKILL.md").read_text().endswith("Plan $ARGUMENTS.\n")
    assert (copies(home, "sweep"), copies(home, "plan")) == ([".claude", ".gemini"], [".claude"])
    assert before.items() <= snapshot(home / ".claude").items()
    findings = knight("doctor", "--json", status=None).json["findings"]
    assert [finding for finding in findings if "skill" in str(finding).lower()] == []


def test_an_imported_skill_reaches_its_first_agent_once_the_original_is_deleted(knight, root, home):
    put(home, skill("sweep", folder=".claude/skills"))
    knight("connect", "claude")
    knight("import", "--skills")
    put(root, skill("sweep", "Newer."))
    assert "Rename or delete one of the two" in knight("sync").out
    shutil.rmtree(home / ".claude/skills/sweep")
    knight("sync")
    assert "Newer." in (home / ".claude/skills/sweep/SKILL.md").read_text()
