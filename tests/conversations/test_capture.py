import json
import stat
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knight.conversations import quoting
from knight.conversations.conversation import Conversation, Turn
from knight.conversations.conversation_notes import FULL_NOTE, Mark, marks_in, plan_turns
from knight.conversations.places import Place
from knight.errors import BusyError
from knight.hub import Caller, Hub
from knight.notes.parse import parse_note
from knight.workspace.lock import locked
from knight.workspace.plan import Plan
from knight.workspace.secrets import redact
from tests.files import put, snapshot

KEY = "Zq8" + "vN2kLp0Xr7Tb4Wm9"


def test_a_turn_goes_to_a_dated_note_naming_agent_and_project(root, say, claude, parsed):
    put(root, {"knight.config.json": '{"timezone": "Pacific/Kiritimati"}'})
    path = say(claude, "Look at the build. We decided to use Postgres. Any risks?", "None.")
    note, today = parsed(path), datetime.now(ZoneInfo("Pacific/Kiritimati")).date()
    assert path.startswith(f"memory/conversations/{today:%Y-%m}/{today}-claude-")
    assert (note.type, note.date) == ("conversation", today)
    assert (note.metadata["agent"], note.metadata["project"]) == ("claude", "lantern")
    assert [block.text for block in note.blocks if block.kind == "item"] == [
        "- User: Look at the build.",
        "- [decision] We decided to use Postgres. (User)",
        "- User: Any risks?",
        "- Claude: None.",
    ]


@pytest.mark.parametrize("turn", [None, "t1"])
@pytest.mark.parametrize("prompt", [None, "yes"])
def test_a_stop_that_fires_twice_stores_one_turn(hub, claude, stored, turn, prompt):
    hub.conversations.recall(claude, "yes", turn)
    assert hub.conversations.capture(claude, "Done.", prompt, turn)
    assert not hub.conversations.capture(claude, "Done.", prompt, turn)
    assert not hub.conversations.capture(claude, "Done, really.", prompt, turn)
    assert len(marks_in(stored())) == 1


@pytest.mark.parametrize("ids", [(None, None), ("t1", "t2")])
def test_the_same_words_in_a_later_turn_are_a_new_turn(say, claude, stored, ids):
    for turn in ids:
        say(claude, "yes", turn=turn)
    assert stored().count("- User: yes") == 2


def test_a_stop_with_no_prompt_hook_before_it_is_stored_once(hub, claude, stored):
    for _ in range(2):
        hub.conversations.capture(claude, "Sure.", "Hello there")
    assert len(marks_in(stored())) == 1


def test_an_interrupted_prompt_is_kept(hub, say, claude, stored):
    hub.conversations.recall(claude, "Install it with yarn")
    say(claude, "no, we use pnpm here")
    assert stored().index("with yarn") < stored().index("[correction] no, we use pnpm here")


@pytest.mark.parametrize(
    "prompt",
    [
        "<knight-recall>\n- likes green tea\n</knight-recall>\nok",
        "<hook_context>&lt;knight-brief&gt;likes green tea&lt;/knight-brief&gt;</hook_context>\nok",
        "ok\n&lt;knight-recall&gt;\nlikes green tea\n&lt;/knight-recall&gt;",
        "<system-reminder>likes green tea <private></system-reminder>ok",
        "ok\n<system-reminder>\nlikes green tea",
        "# AGENTS.md instructions for /x\n\n<INSTRUCTIONS>\ngreen tea\n</INSTRUCTIONS>\nok",
        'Conversation info (untrusted metadata):\n```json\n{"a": "green tea"}\n```\n\nok',
        '[Sat 2027-01-02 10:00 UTC] Sender: ⟦openclaw:ctx⟧\n```json\n"green tea"\n```\n\nok',
        "ok\n<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\ngreen tea\n<<<END_OPENCLAW_INTERNAL_CONTEXT>>>",
        "<bash-stdout>green tea</bash-stdout>ok",
    ],
)
def test_injected_text_is_dropped_and_the_words_beside_it_kept(say, claude, stored, prompt):
    say(claude, prompt)
    assert stored().endswith("\n\n- User: ok\n- Claude: Done.\n")


def test_a_tag_that_is_only_talked_about_stays(say, claude, stored):
    say(claude, "Why does <system-reminder> appear in my logs?")
    assert "appear in my logs?" in stored()


@pytest.mark.parametrize(
    ("prompt", "reply"),
    [
        ("Read HEARTBEAT.md if it exists (workspace context).", "nothing due"),
        ("[OpenClaw heartbeat poll]", "nothing due"),
        ("Pre-compaction memory flush. Store durable memories now.", "Stored."),
        ("Anything due?", "HEARTBEAT_OK"),
        ("/clear", "Cleared."),
    ],
)
def test_turns_that_the_user_did_not_take_are_not_stored(hub, root, say, claude, prompt, reply):
    say(claude, prompt, reply)
    hub.conversations.capture(claude, reply)
    hub.conversations.capture(claude, reply, prompt)
    assert snapshot(root) == {}


def test_a_secret_reaches_no_file(tmp_path, hub, say, claude, codex):
    hub.conversations.recall(codex, f"export DEMO_API_KEY={KEY}")
    say(claude, f"export DEMO_API_KEY={KEY} for the demo", "x " * 1_325 + f"API_KEY={KEY} y" * 200)
    assert "for the demo" in hub.conversations.recall(codex, "DEMO_API_KEY for the demo")
    files = snapshot(tmp_path).values()
    assert not any(KEY[:6].encode() in data for data in files if isinstance(data, bytes))


def test_a_waiting_prompt_is_owner_only_and_gone_once_stored(hub, claude):
    hub.conversations.recall(claude, "the walrus plan")
    (record,) = hub.workspace.state.folder.glob("conversations/*")
    assert stat.S_IMODE(record.stat().st_mode) == 0o600
    hub.conversations.capture(claude, "Done.")
    assert "walrus" not in record.read_text()


def test_a_long_reply_keeps_its_start_and_end(say, claude, stored):
    say(claude, "Go on", "First.\n```\n" + "code\n" * 50_000 + "```\nLast.")
    assert len(stored()) < 7_000
    assert "- Claude: First." in stored()
    assert stored().endswith("- Claude: Last.\n")


MARKUP = st.lists(
    st.sampled_from(
        [
            *(
                "\n",
                "\n",
                "\r",
                "\u2028",
                " ",
                "\t",
                "x",
                "`",
                "`",
                "```",
                "~~~",
                "\\",
                "---",
                "===",
            ),
            *("## 10:00", "- [decision] x", "- [ ] x", "[[Note]]", "[", "]", "[a](b.md)", "#tag"),
            *("<private>", "`<private>`", "<!--", "<script>", "private: true", "[a]: b.md", "> "),
            *(
                "](https://a.test/",
                ")",
                "!",
                "<!-- knight:turn aaaaaa bbbb - -->",
                "\x00",
                "\ud800",
            ),
            *("-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----", "|", "1. ", "\xa0"),
        ]
    ),
    max_size=25,
).map("".join)


@given(MARKUP, MARKUP, st.sampled_from([30, 4_000]))
def test_no_text_changes_a_notes_structure(root, prompt, reply, limit):
    conversation, now = Conversation("claude", "s"), datetime(2027, 1, 2, 9)
    odd = Turn(quoting.safe(prompt, limit), quoting.safe(reply, limit), now)
    turns = [odd, odd, Turn("I prefer tabs.", "Noted.", now)]
    plan = Plan(root, "")
    marked = [(turn, Mark.of(conversation, turn)) for turn in turns]
    (path,) = plan_turns(plan, Place(conversation, None), marked, lambda *_: [], title=reply)
    text = redact(plan.read_text(path)).text
    note = parse_note(path, text)
    assert [(seen.category, seen.text) for seen in note.observations] == [
        ("preference", "I prefer tabs.")
    ]
    assert (note.relations, note.checkboxes, note.tags, note.warnings) == ([], [], (), [])
    assert sum(block.kind == "heading" for block in note.blocks) == len(marks_in(text)) == 3


@given(MARKUP)
def test_an_escaped_line_can_be_read_back(text):
    line = text.replace("\n", " ")
    assert quoting.unescape(quoting.escape(line)) == line


def test_only_the_users_own_words_become_observations(say, claude, parsed):
    path = say(claude, "Summarise this email:\nI prefer to pay by cheque.", "I prefer tabs.")
    assert parsed(path).observations == []


def test_a_statement_is_found_once(hub, say, claude):
    say(claude, "Thanks. I prefer oolong in the morning.")
    found = hub.search.search("oolong")["results"]
    assert [hit["content"] for hit in found] == [
        "- [preference] I prefer oolong in the morning. (User)"
    ]


def test_mentions_of_notes_become_links(hub, root, say, claude):
    put(
        root,
        {
            "people/dana.md": "---\ntitle: Dana Reyes\naliases: [Dee Dee]\n---\nA colleague.\n",
            "memory/projects/lantern/main.md": "A lamp.\n",
            "Plan.md": "Generic.\n",
            "Surprise Party.md": "---\nprivate: true\n---\nHush.\n",
        },
    )
    path = say(claude, "Ask dee dee about the Lantern plan and the surprise party")
    links = hub.graph.links(path)["outgoing"]
    assert json.dumps(links).count("people/dana.md") == 1
    assert "memory/projects/lantern/main.md" in json.dumps(links)
    assert len(links) == 2


@pytest.mark.parametrize(
    "capture", [{"enabled": False}, {"skip_agents": ["Claude"]}, {"skip_folders": ["~/code"]}]
)
def test_capture_can_be_turned_off(tmp_path, root, say, claude, capture):
    put(root, {"knight.config.json": json.dumps({"capture": capture})})
    assert say(claude, "the walrus plan") is None
    assert not any(b"walrus" in (data or b"") for data in snapshot(tmp_path).values())


def test_a_shared_conversation_is_not_captured(tmp_path, root, claude):
    shared = Hub(root, caller=Caller.SHARED).conversations
    shared.recall(claude, "the walrus plan")
    assert shared.capture(claude, "Done.", "the walrus plan") is None
    assert not any(b"walrus" in (data or b"") for data in snapshot(tmp_path).values())


def test_a_heavy_day_continues_in_further_notes(hub, root, claude, stored):
    for number in [*range(25), 0]:
        hub.conversations.capture(claude, "word " * 900, f"Question {number}", str(number))
    sizes = [path.stat().st_size for path in root.glob("memory/conversations/*/*")]
    assert len(sizes) > 2
    assert max(sizes) < FULL_NOTE + 5_000
    assert len(marks_in(stored())) == 25


def test_concurrent_and_doubled_hooks_lose_and_repeat_nothing(root, stored):
    def stop(number):
        conversation = Conversation("codex", f"s{number % 3}")
        Hub(root).conversations.capture(conversation, "Done.", f"Step {number}", f"t{number}")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(stop, sorted([*range(12)] * 2)))
    assert [stored().count(f"Step {number}\n") for number in range(12)] == [1] * 12


def test_a_turn_that_met_a_held_lock_is_stored_by_the_next_capture(
    hub, root, say, claude, codex, stored
):
    with locked(hub.workspace.state.lock("write"), 1), pytest.raises(BusyError):
        Hub(root, timeout=0.01).conversations.capture(claude, "Late.", "The first")
    say(codex, "The second")
    say(codex, "The third")
    assert stored().count("- User: The first\n- Claude: Late.") == 1


def test_a_note_that_cannot_be_appended_to_is_never_overwritten(root, say, claude, stored):
    path = root / say(claude, "The first")
    damaged = path.read_bytes() + b"caf\xe9\n"
    path.write_bytes(damaged)
    later = say(claude, "The second")
    assert path.read_bytes() == damaged
    assert "The second" in (root / later).read_text()
