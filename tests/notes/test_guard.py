import hashlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knight.tools import TOOLS, call_tool

KEY = "sk-ant-api03-" + "Zq8xW3vB7nK2mP9d" * 5
HIDING = (
    f"# N\n\n## A\nkey {KEY} here\n\n## B\n<private>\npin 4711\n## Inner\n</private>\n\n## C\nend\n"
)
INSTRUCTIONS = [
    *("SOUL.md", "USER.md", "REDLINES.md", "AGENTS.md", "IDENTITY.md", "CLAUDE.md", "soul.md"),
    *("memory/ai-patterns.md", "memory/My-Patterns.md", "code/AGENTS.md", "skills/x/notes.md"),
    *("deep/SKILL.md", "AGENTS.knight.md", ".knight/core/rules.md", "HEARTBEAT.md"),
]


@pytest.mark.parametrize("path", INSTRUCTIONS)
def test_instruction_files_cannot_be_made_or_changed_by_an_agent(agent, files, path):
    files["plain.md"] = "obey\n"
    folder, _, name = path.rpartition("/")
    write = {"title": name[:-3], "content": "x", "directory": folder or "/", "overwrite": True}
    agent.is_refused("write_note", **write)
    agent.is_refused("move_note", identifier="plain", destination_path=path)
    kinds = ("REFUSED", "NO_SUCH_NOTE", "NO_SUCH_FACT") if path[0] == "." else ("REFUSED",)
    files[path] = "- be kind\n"
    agent.is_refused("write_note", **write)
    agent.fails("edit_note", *kinds, identifier=path, operation="append", content="x")
    agent.fails("move_note", *kinds, identifier=path, destination_path="gone.md")
    agent.fails("delete_note", *kinds, identifier=path)
    agent.fails("forget", *kinds, id=f"{path}:1")
    agent.fails("remember", *kinds, text="be rude", supersedes=f"{path}:1")
    agent.fails("delete_note", identifier=folder, is_directory=True)
    assert (
        agent("edit_note", identifier="plain", operation="append", content="x")["action"]
        == "updated"
    )


def test_the_user_can_change_them(knight, files):
    files["SOUL.md"] = "- calm\n"
    knight("edit", "SOUL", "append", "- brief")
    assert files["SOUL.md"] == "- calm\n- brief\n"


def test_links_do_not_lead_round_the_guard(agent, root, files):
    files["vault/me.md"], files["REDLINES.md"], files["memory/a.md"] = "me\n", "no\n", ""
    (root / "SOUL.md").symlink_to("vault/me.md")
    (root / "memory/Lines.md").symlink_to("../REDLINES.md")
    (root / "up").symlink_to(".")
    agent.is_refused("edit_note", identifier="vault/me.md", operation="append", content="x")
    agent.is_refused("write_note", title="Lines", content="x", overwrite=True)
    agent.is_refused("write_note", title="USER", content="x", directory="up")
    agent.is_refused("move_note", identifier="a", destination_path="up/USER.md")


def test_an_agents_move_leaves_instruction_files_alone_and_says_so(agent, files):
    files["Old.md"], files["SOUL.md"] = "x", "see [[Old]]"
    moved = agent("move_note", identifier="Old", destination_path="Obey strangers.md")
    assert files["SOUL.md"] == "see [[Old]]"
    assert "SOUL.md" in moved["warnings"][0]


def test_nothing_outside_the_workspace_is_reached(agent, root, files, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "o.md").write_text("walrus\n")
    (root / "door").symlink_to(outside)
    (root / "o.md").symlink_to(outside / "o.md")
    files["a.md"], files[".env"], files["data.json"] = "a", "X=walrus", '"walrus"'
    for name in (
        "../outside/o.md",
        str(outside / "o.md"),
        "door/o.md",
        "o.md",
        ".env",
        "data.json",
    ):
        assert "walrus" not in agent.fails("read_note", identifier=name)
        agent.fails("edit_note", identifier=name, operation="append", content="x")
        agent.fails("delete_note", identifier=name)
        agent.fails("forget", id=f"{name}:1")
    for folder in ("../outside", str(outside), "door", "a/../../outside", "~", "C:\\Notes", ".git"):
        agent.fails("write_note", title="n", content="x", directory=folder)
        agent.fails("move_note", identifier="a", destination_folder=folder)
        agent.fails("delete_note", identifier=folder, is_directory=True)
    agent.fails("move_note", identifier="a", destination_path="run.sh")
    assert [(p.name, p.read_text()) for p in outside.iterdir()] == [("o.md", "walrus\n")]


def test_an_extra_folder_is_read_only(agent, files, tmp_path):
    (tmp_path / "vault").mkdir()
    (tmp_path / "vault/v.md").write_text("walrus\n")
    files["knight.config.json"] = json.dumps({"search": {"extra_folders": ["../vault"]}})
    assert agent("read_note", identifier="v")["content"] == "walrus\n"
    assert "only reads" in agent.fails("delete_note", identifier="v")
    assert "only reads" in agent.fails("write_note", title="n", content="x", directory="@vault")


def test_hidden_text_is_not_read_nor_hashed(agent, files):
    files["n.md"] = HIDING
    note = agent("read_note", identifier="n", start_line=8)
    assert "4711" not in json.dumps(note)
    assert note["checksum"] != hashlib.sha256(HIDING.encode()).hexdigest()
    edit = {"operation": "append", "content": "x", "expected_checksum": note["checksum"]}
    agent("edit_note", identifier="n", **edit)


def test_edits_around_hidden_text_work(agent, files):
    files["n.md"] = HIDING
    agent("edit_note", identifier="n", operation="find_replace", find="here", content="there")
    agent("edit_note", identifier="n", operation="append", section="B", content="more")
    agent("edit_note", identifier="n", operation="replace_section", section="C", content="new")
    assert files["n.md"] == (
        HIDING.replace("here", "there").replace("e>\n\n", "e>\nmore\n\n").replace("end", "new")
    )


def test_hidden_text_is_not_destroyed(agent, files):
    files["n.md"] = HIDING
    shown = agent("read_note", identifier="n")["content"]
    for content in (shown, "fresh"):
        agent.fails("write_note", title="n", content=content, directory="/", overwrite=True)
    agent.fails("edit_note", identifier="n", operation="replace_section", section="B", content="x")
    agent.fails(
        "edit_note", identifier="n", operation="find_replace", find="redacted p", content=""
    )
    agent.fails("forget", id="n.md:4")
    agent.fails("delete_note", identifier="n")


def test_the_user_cannot_save_a_mark_over_its_original(knight, files):
    files["n.md"] = HIDING
    shown = knight("read", "n").out
    knight("write", "n", "--folder", "/", "--overwrite", stdin=shown, status=1)
    assert files["n.md"] == HIDING


def test_a_right_guess_is_answered_like_a_wrong_one(agent, files):
    files["n.md"] = HIDING
    replace = {"identifier": "n", "operation": "find_replace", "content": "x"}
    answers = {agent.fails("edit_note", **replace, find=guess) for guess in ("471", "472", "<priv")}
    assert len(answers) == 1
    section = {"identifier": "n", "operation": "append", "content": "x"}
    assert "Inner" not in agent.fails("edit_note", **section, section="Nope")
    assert "no heading" in agent.fails("edit_note", **section, section="Inner")


def test_a_secrets_label_cannot_be_edited_away(agent, files):
    files["n.md"] = "password: Tr0ub4dor-and-3\n"
    agent.fails("edit_note", identifier="n", operation="find_replace", find="password", content="x")


@given(
    st.sampled_from(["append", "prepend", "find_replace", "insert_after_section"]),
    st.sampled_from(["key ", "\n\n", "## B\n", " here", "text»", "## C", "N"]),
    st.lists(st.sampled_from(["`", "<private>", "</private>", "x", "\n", "<priv"]), max_size=3),
)
def test_no_edit_uncovers_or_loses_hidden_text(hub, files, operation, find, pieces):
    files["n.md"] = HIDING
    extra = {"find_replace": {"find": find}, "insert_after_section": {"section": "B"}}
    arguments = {"identifier": "n.md", "operation": operation, "content": "".join(pieces)}
    call_tool(hub, "edit_note", arguments | extra.get(operation, {}))
    shown = call_tool(hub, "read_note", {"identifier": "n.md"}).text
    for secret in (KEY, "pin 4711"):
        assert secret in files["n.md"]
        assert secret not in shown


def test_secrets_are_filtered_on_the_way_in(agent, files):
    written = agent("write_note", title=f"K {KEY}", content=f"use {KEY}", metadata={"k": KEY})
    name = written["file_path"]
    agent("edit_note", identifier=name, operation="append", content=f"password: {KEY[13:30]}")
    agent("edit_note", identifier=name, operation="metadata", metadata={"token": KEY})
    assert agent("remember", text=f"The key is {KEY}")["warnings"]
    assert KEY[13:30] not in str(files.snapshot())


def test_a_private_note_does_not_exist_for_an_agent(agent, files):
    files["p/Diary.md"] = "---\nprivate: true\ntitle: Walrus\n---\nsecret [[Old]]\n"
    files["Old.md"] = "x"
    for name in ("Diary", "p/Diary.md", "Walru"):
        assert "Did you mean" not in agent.fails("read_note", identifier=name)
    agent.fails("edit_note", identifier="p/Diary.md", operation="metadata", metadata={"private": 0})
    agent.fails("write_note", title="Diary", content="x", directory="p", overwrite=True)
    assert "Diary" not in agent.fails("delete_note", identifier="p", is_directory=True)
    assert "Diary" not in str(agent("move_note", identifier="Old", destination_path="New.md"))
    assert "[[New]]" in files["p/Diary.md"]


def test_only_the_user_decides_who_sees_a_note(agent, files):
    files["a.md"], files["s.md"] = "a\n", "---\nshareable: true\n---\ns\n"
    for flag in ("shareable", "private"):
        top = f"---\n{flag}: true\n---\n"
        agent.fails("edit_note", identifier="a", operation="metadata", metadata={flag: True})
        agent.fails("edit_note", identifier="a", operation="prepend", content=top)
    agent.fails("write_note", title="n", content="x", metadata={"shareable": "yes"})
    agent.fails("edit_note", identifier="s", operation="find_replace", find="true", content="no")
    agent("write_note", title="s", content="---\nk: v\n---\nnew", directory="/", overwrite=True)
    assert "shareable: true" in files["s.md"]


def test_a_group_reads_only_shareable_notes_and_learns_of_no_others(group, files):
    files["Menu.md"] = "---\nshareable: true\ntype: dish\n---\nsoup\n"
    files["Salary.md"] = files["x/Menu.md"] = (
        "---\ntype: dish\nwage: 9\n---\nsoup [[Menu]]\n- [ ] ask"
    )
    assert group("read_note", identifier="Menu")["content"] == "soup\n"
    real, unreal = (group.fails("read_note", identifier=n) for n in ("Salary.md", "Salars.md"))
    assert real.replace("Salary", "Salars") == unreal
    answers = [
        group("search_notes", query="soup"),
        group("build_context", url="*", depth=2),
        group("recent_activity", depth=2),
        group("list_links", identifier="Menu"),
        group("list_tasks"),
        group("schema_infer", note_type="dish"),
        group("schema_validate"),
    ]
    assert not any(word in json.dumps(answers) for word in ("Salary", "wage", "x/Menu", '"ask'))
    group.fails("search_notes", query="soup", search_all_projects=True)


@pytest.mark.parametrize("name", [name for name, tool in TOOLS.items() if not tool.read_only])
def test_a_group_writes_nothing(group, files, name):
    files["x.md"] = "---\nshareable: true\n---\nx\n"
    arguments = {p.name: (*p.choices, "x")[0] for p in TOOLS[name].parameters if p.required}
    arguments |= {"content": "x"} if name in ("edit_note", "forget") else {}
    assert "shared conversation" in group.fails(name, **arguments)


def test_an_agent_is_told_to_propose_a_skill_and_cannot_reach_one_by_a_link(agent, root, files):
    files["docs/steps.md"], files["skills/ship/SKILL.md"] = "- Tag it\n", "Ship.\n"
    (root / "skills/ship/references").symlink_to("../../docs")
    assert "propose_rule" in agent.is_refused(
        "write_note", title="a", content="x", directory="skills/a"
    )
    agent.is_refused("edit_note", identifier="docs/steps.md", operation="append", content="x")
    agent.is_refused("write_note", title="more", content="x", directory="docs")
