import json
import shutil
import subprocess
import sys
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knight.context.generated import stamp
from knight.conversations import importing
from knight.conversations.conversation import Conversation
from knight.conversations.conversation_notes import marks_in
from knight.conversations.transcripts import claude, codex, copilot, exports, gemini, opencode
from knight.conversations.transcripts.files import zstd
from tests.conversations import histories
from tests.files import put, snapshot

TURN = ("I prefer tabs.", "Noted, café.")
FILES = {
    "claude.jsonl": histories.claude([TURN]),
    "codex.jsonl": histories.codex(*TURN),
    "gemini.jsonl": histories.gemini(*TURN),
    "opencode.json": json.dumps(histories.opencode(*TURN), indent=2, ensure_ascii=False),
    "conversations.json": json.dumps([histories.chatgpt(*TURN)], ensure_ascii=False),
    "claude-export.json": json.dumps([histories.claude_ai(*TURN)]),
}
SESSION = Conversation("claude", "s1")


@pytest.fixture
def machine(home):
    put(
        home,
        {
            ".claude/projects/-work-lantern/s1.jsonl": FILES["claude.jsonl"],
            ".claude/projects/-work-lantern/s2.jsonl.deleted.1": histories.claude([("NOISE", "")]),
            ".claude/projects/-work-lantern/memory/MEMORY.md": "- The lamp ships in May.\n",
            ".claude/CLAUDE.md": "# Mine\n\n- [preference] Sign off as Zebedee\n- [ ] x\n",
            ".claude/rules/knight.md": stamp("adapter", "Knight", "NOISE"),
            ".codex/sessions/2026/05/08/rollout-1.jsonl": FILES["codex.jsonl"],
            ".codex/sessions/rollout-2.jsonl": histories.codex("NOISE", "", {"subagent": "review"}),
            ".gemini/tmp/lantern/chats/session-1.jsonl": FILES["gemini.jsonl"],
            ".gemini/projects.json": '{"projects": {"/work/lantern": "lantern"}}',
        },
    )
    histories.opencode_database(
        home / ".local/share/opencode/opencode.db", histories.opencode(*TURN)
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_turn_and_nothing_else(root, home, knight, stored, name, encoding):
    put(root, {"knight.config.json": '{"timezone": "Asia/Tokyo"}'})
    put(home, {name: FILES[name].replace("\n", "\r\n").rstrip().encode(encoding)})
    assert knight("import", name).err == ""
    assert "date: 2026-05-09\n" in stored()
    assert "\n## 08:30\n" in stored()
    assert "\n\n- [preference] I prefer tabs. (User)\n" in stored()
    assert stored().endswith(": Noted, café.\n")
    assert "NOISE" not in stored()


def test_an_export_is_read_from_its_zip(root, home, knight):
    with zipfile.ZipFile(home / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data/conversations-000.json", FILES["conversations.json"])
        archive.writestr("user.json", "{}")
    assert knight("import", "export.zip", "--json").json["agents"]["chatgpt"]["turns"] == 1


def test_an_export_is_found_in_a_zip_within_a_zip(home, knight, stored):
    with zipfile.ZipFile(home / "inner.zip", "w") as archive:
        archive.writestr("conversations.json", FILES["conversations.json"])
    with zipfile.ZipFile(home / "outer.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(home / "inner.zip", "Activity/Conversations-1.zip")
    knight("import", "outer.zip")
    assert "I prefer tabs" in stored()


def test_a_compressed_rollout_is_read_and_a_damaged_one_reported(home, knight, stored):
    wrapped = "# Files mentioned by the user:\n\n## a.png: /NOISE\n\n## My request:\nLook."
    packed = zstd.compress(histories.codex(wrapped, "Seen.").encode())
    put(home, {".codex/sessions/a.jsonl.zst": packed, "bad.jsonl.zst": packed[:4] + b"x" * 40})
    assert "bad.jsonl.zst is damaged" in knight("import", "codex", "bad.jsonl.zst", status=1).err
    assert stored().endswith("\n\n- User: Look.\n- Codex: Seen.\n")


def test_a_manifest_names_the_next_step(root, home, knight):
    put(home, {"manifest.json": '{"data_files": [{"export_url": "https://example.org/1"}]}'})
    assert "Download each" in knight("import", "manifest.json", status=1).err


def test_names_in_spans_and_answers_to_an_image_are_kept(home, knight, stored):
    reply = 'See \ue200entity\ue202["city","Ghent",0]\ue201, \ue200url\ue202here\ue202https://a.test\ue201.'
    put(home, {"conversations.json": json.dumps([histories.chatgpt("", reply)])})
    knight("import", "conversations.json")
    assert stored().endswith("- User: (an image)\n- ChatGPT: See Ghent, here (https://a.test).\n")


def test_memories_and_instructions_in_exports_come_once(root, home, knight):
    chat = histories.chatgpt(*TURN)
    chat["mapping"]["context"]["message"]["content"] = {
        "user_instructions": "Note: ```Be terse.```"
    }
    with zipfile.ZipFile(home / "export.zip", "w") as archive:
        archive.writestr("conversations.json", json.dumps([chat, chat | {"id": "c2"}]))
        archive.writestr("memories.json", '[{"conversations_memory": "Keeps hens."}]')
        archive.writestr("projects/1.json", '{"name": "Coop", "prompt_template": "Use metres."}')
    for _ in range(2):
        knight("import", "export.zip")
    text = "".join(path.read_text() for path in root.glob("memory/imported/*/*"))
    assert [text.count(f": {w}\n") for w in ("Be terse.", "Keeps hens.", "Use metres.")] == [1] * 3


def test_an_import_leaves_nothing_to_embed(hub, home, knight, with_model):
    put(home, {"s1.jsonl": FILES["claude.jsonl"]})
    knight("import", "s1.jsonl")
    counts = hub.search.statistics()
    assert counts["embedded"] == counts["passages"] > 0


def test_with_no_arguments_everything_on_the_machine_comes_once(
    root, home, machine, knight, stored
):
    originals = snapshot(home)
    report = knight("import", "--json").json
    assert {name: tally["turns"] for name, tally in report["agents"].items()} == dict.fromkeys(
        ("claude", "codex", "gemini", "opencode"), 1
    )
    assert stored().count('project: "lantern"') == 4
    once = snapshot(root)
    assert not any(b"NOISE" in (data or b"") for data in once.values())
    assert "Nothing new" in knight("import").out
    knight("import", "~/.claude", "~/.claude/CLAUDE.md", "codex")
    assert snapshot(root) == once
    assert {k: v for k, v in snapshot(home).items() if not k.startswith((".knight", ".cache"))} == (
        originals
    )


def test_a_plan_gives_totals_and_writes_nothing(tmp_path, root, machine, knight):
    before = snapshot(tmp_path)
    out = knight("import", "--plan").out
    assert "In all, 6 notes:" in out
    assert "claude: 1 turn in 1 conversation (2026-05-0" in out
    assert snapshot(tmp_path) == before


def test_instruction_files_are_data_and_only_new_lines_follow(hub, root, home, machine, knight):
    knight("import", "claude")
    assert hub.graph.tasks() == []
    assert "Zebedee" not in hub.context.text_for().text + json.dumps(hub.graph.observations())
    assert "Zebedee" in hub.conversations.recall(Conversation("codex", "a"), "sign off Zebedee")
    assert hub.conversations.recall(Conversation("claude", "a"), "sign off Zebedee") == ""
    with open(home / ".claude/CLAUDE.md", "a") as file:
        file.write("- Be brief.\n")
    knight("import", "claude")
    (note,) = root.glob("memory/imported/claude/user--*")
    assert (note.read_text().count("Zebedee"), note.read_text().count("Be brief")) == (1, 1)


def test_skipped_folders_stay_out(root, machine, knight, stored):
    put(root, {"knight.config.json": '{"capture": {"skip_folders": ["/work"]}}'})
    assert knight("import", "--json").json["excluded"] == 5
    assert stored() == ""


@pytest.mark.parametrize("with_ids", [True, False])
def test_live_turns_are_not_imported_again_even_in_a_clone(
    tmp_path, root, home, knight, say, with_ids
):
    turns = [("yes", "One."), ("yes", "Two."), ("more", "Three.")]
    put(home, {"s1.jsonl": histories.claude(turns)})
    say(SESSION, "yes", "Two.", histories.claude_id(1) if with_ids else None)
    say(SESSION, "more", "Working. Three.", histories.claude_id(2) if with_ids else None)
    clone = shutil.copytree(root, tmp_path / "clone")
    for added in (1, 0):
        report = knight("import", "s1.jsonl", "--json", "--workspace", clone).json
        assert report["agents"]["claude"]["turns"] == added
    assert "One." in next(clone.glob("memory/conversations/2026-05/*")).read_text()


@pytest.mark.parametrize("turn", [histories.claude_id(0), None])
def test_an_imported_turn_is_not_captured_again(root, home, knight, say, turn):
    put(home, {"s1.jsonl": FILES["claude.jsonl"]})
    knight("import", "s1.jsonl")
    assert say(SESSION, *TURN, turn) is None


def test_a_forked_session_adds_only_its_own_turns(root, home, knight, stored):
    fork = histories.claude([TURN, ("Next", "Fine.")], "s2")
    put(home, {"all/s1.jsonl": FILES["claude.jsonl"], "all/s2.jsonl": fork})
    knight("import", "all")
    assert len(marks_in(stored())) == 2


def test_a_turn_still_running_waits_for_its_reply(root, home, knight, stored):
    whole = FILES["claude.jsonl"].replace(histories.TIME, datetime.now(UTC).isoformat())
    for text in ("".join(whole.splitlines(keepends=True)[:-1]), whole):
        put(home, {"s1.jsonl": text})
        knight("import", "s1.jsonl")
    assert stored().count("I prefer tabs") == stored().count("Noted") == 1


def test_heartbeats_and_command_noise_are_left_out(root, home, knight, stored):
    command = "<command-message>NOISE</command-message>\n<command-name>/fix</command-name>\n"
    turns = [
        (f"{command}<command-args>the login</command-args>", "Fixed."),
        ("Read HEARTBEAT.md if it exists.", "NOISE"),
        ("/model", "NOISE"),
    ]
    put(home, {"s1.jsonl": histories.claude(turns)})
    knight("import", "s1.jsonl")
    assert stored().endswith("\n\n- User: /fix the login\n- Claude: Fixed.\n")


def test_what_was_purged_or_deleted_stays_gone(hub, root, home, knight, stored):
    put(home, {"s1.jsonl": FILES["claude.jsonl"]})
    knight("import", "s1.jsonl")
    (hit,) = hub.search.search("tabs")["results"]
    knight("forget", hit["id"], "--purge", "--yes")
    knight("import", "s1.jsonl")
    assert "tabs" not in stored()
    knight("delete", hit["file_path"], "--yes")
    knight("import", "s1.jsonl")
    assert stored() == ""


def test_an_import_can_be_undone_and_made_again(root, home, knight, stored):
    put(home, {"s1.jsonl": FILES["claude.jsonl"]})
    knight("import", "s1.jsonl")
    knight("undo")
    assert stored() == ""
    knight("import", "s1.jsonl")
    assert "tabs" in stored()


def test_batches_give_the_same_notes_as_one_plan(tmp_path, root, home, knight, monkeypatch):
    put(home, {"s1.jsonl": histories.claude([(f"Ask {n}", "word " * 700) for n in range(30)])})
    knight("import", "s1.jsonl")
    monkeypatch.setattr(importing, "BATCH_CHARACTERS", 10_000)
    (tmp_path / "other").mkdir()
    report = knight("import", "s1.jsonl", "--json", "--workspace", tmp_path / "other").json
    assert len(report["changes"]) > 5
    assert snapshot(tmp_path / "other") == snapshot(root)


def test_bad_lines_and_files_are_reported_and_the_rest_comes_in(root, home, knight, stored):
    files = {
        "a.json": FILES["conversations.json"][:-1] + ', {"mapping": {"cut',
        "b.jsonl": '{"cut\n[1]\n' + "[" * 100_000 + "\n" + FILES["codex.jsonl"],
        "c.txt": "Just words.\n",
        "d.zip": "PK nothing",
    }
    put(home, files)
    err = knight("import", *files, status=1).err
    assert "a.json is damaged or cut short" in err
    assert "b.jsonl:1: skipped this line and 2 later lines" in err
    assert "c.txt holds no conversation" in err
    assert "d.zip is damaged" in err
    assert len(marks_in(stored())) == 2


def test_an_unknown_source_stops_before_anything_is_written(root, machine, knight):
    assert "cluade is no file, folder or agent" in knight("import", "codex", "cluade", status=1).err
    assert snapshot(root) == {}


KEYS = """type sessionId projectHash message content text payload item id info messages parts role
mapping parent author chat_messages uuid timestamp create_time cwd $set source data toolCalls state
parentUuid call_id"""
VALUES = st.recursive(
    st.sampled_from(
        [None, True, 1e308, -1, "", "id", "user", "assistant", "event_msg", "9999-12-31"]
    ),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
    max_leaves=20,
)


@given(st.lists(st.dictionaries(st.sampled_from(KEYS.split()), VALUES), max_size=4))
def test_records_of_any_shape_give_only_text(home, records):
    for reader in (claude, codex, copilot, gemini, opencode, exports):
        assert all(type(said.text) is str for said in reader.messages(records, home / "a.jsonl"))


def test_turns_in_a_skipped_folder_stay_out_of_a_session_that_moved(
    hub, root, home, knight, stored
):
    moved = histories.claude([("NOISE", "NOISE")], folder="/clients/a", first=1)
    put(root, {"knight.config.json": '{"capture": {"skip_folders": ["/clients"]}}'})
    put(home, {"s1.jsonl": FILES["claude.jsonl"] + moved})
    knight("import", "s1.jsonl")
    hub.conversations.recall(SESSION._replace(folder=Path("/clients/a")), "NOISE")
    hub.conversations.capture(SESSION, "NOISE")
    assert "tabs" in stored()
    assert "NOISE" not in stored()


KILLED_AT_THE_SECOND_NOTE = """
import os, sys
from knight.cli import main
replace, written = os.replace, []
def dying(source, path):
    if written:
        os._exit(9)
    replace(source, path)
    written.extend(filter(None, [str(path).endswith(".md")]))
os.replace = dying
main(["import", "all"])
"""


def test_an_import_that_was_killed_is_completed_by_the_next(root, home, knight, stored):
    put(home, {f"all/{n}.jsonl": histories.claude([TURN], f"s{n}", first=n) for n in range(3)})
    assert subprocess.run([sys.executable, "-c", KILLED_AT_THE_SECOND_NOTE]).returncode == 9
    assert len(marks_in(stored())) == 1
    knight("import", "all")
    assert len(marks_in(stored())) == 3
