import shutil

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from knight.errors import RefusedError
from knight.hub import Caller, Hub
from knight.learning.evidence import said_in
from knight.learning.rules import one_line, plan_addition
from knight.notes.parse import parse_note
from knight.workspace.conventions import DECISIONS_DIR, RULES
from knight.workspace.plan import Plan
from tests.files import put, snapshot
from tests.learning.history import UNTESTED, WRONG_COLUMN, WRONG_PERSON, candidates, only, reflect

OWN_RULES = (
    "\ufeff# Patterns\r\n\r\n<!-- mine -->\r\n1. Speak plainly\r\n\r\n"
    "| Habit | Cure |\r\n|---|---|\r\n| Guessing | Ask |\r\n\r\n## Scene: chat\r\n- Be kind"
)


@pytest.fixture
def name(hub):
    reflect(hub, WRONG_PERSON, WRONG_PERSON)
    return only(candidates(hub))["id"]


def test_accepting_adds_one_line_and_disturbs_nothing(knight, root, name):
    put(root, {RULES: OWN_RULES})
    knight("rules", "accept", name)
    added = "\r\n\r\n## Learned Rules\r\n\r\n- Check the recipient\r\n"
    assert (root / RULES).read_bytes() == (OWN_RULES + added).encode()
    found = knight("rules", "list", "--json").json
    texts = ["Speak plainly", "Guessing; Ask", "Be kind", "Check the recipient"]
    assert ([rule["text"] for rule in found["rules"]], found["candidates"]) == (texts, [])
    assert found["rules"][-1]["id"] == name


def test_accepting_twice_or_as_a_plan_changes_nothing_and_undo_reverses_it(knight, root, name):
    before = snapshot(root)
    knight("rules", "accept", name, "--plan")
    assert snapshot(root) == before
    knight("rules", "accept", name)
    after = snapshot(root)
    knight("rules", "accept", name)
    assert snapshot(root) == after
    knight("undo")
    assert snapshot(root) == before


def test_an_accepted_rule_is_in_the_projection_at_once(knight, root, name):
    put(root, {"SOUL.md": "# Soul\n\nCalm.\n"})
    knight("sync", "--agent", "claude")
    knight("rules", "accept", name)
    assert WRONG_PERSON[1] in (root / ".knight/core/rules.md").read_text()


@pytest.mark.parametrize("action", ["accept", "reject", "retire"])
def test_only_the_user_decides(hub, name, action):
    with pytest.raises(RefusedError, match="Only the user"):
        getattr(hub.acting_as(Caller.AGENT).learning, action)(name)


PIECES = ["# ", "- ", "1. ", "> ", "[x] ", "```", "<!--", "[[a]]", "\n", "**", "~~~", " @f", "a b"]


@given(st.lists(st.sampled_from([*PIECES, "<b>", "\\", "|", "_", "+ ", ": ", "\u2028"])))
def test_any_wording_stays_one_plain_item(tmp_path, pieces):
    assume("a b" in pieces)
    plan, text = Plan(tmp_path, ""), one_line("".join(pieces))
    plan_addition(plan, RULES, text)
    written = plan.read_text(RULES)
    note = parse_note(RULES, written)
    assert [(block.kind, block.quoted) for block in note.blocks[1:]] == [("item", False)]
    assert said_in(note.blocks[1]) == text
    assert not (note.relations or note.checkboxes or " @" in written.replace("` @", ""))


@pytest.mark.parametrize("ending", ["```\ncode\n", "<private>\nmine\n"])
def test_a_rule_that_no_agent_would_see_is_refused(knight, root, name, ending):
    put(root, {RULES: f"# Rules\n\n{ending}"})
    assert "would not reach" in knight("rules", "accept", name, status=1).err


def test_a_rejection_holds_for_paraphrases_even_without_the_old_evidence(with_model, hub, root):
    reflect(hub, *UNTESTED[:2])
    hub.learning.reject(only(candidates(hub))["id"])
    later = [UNTESTED[2], ("Deployed with no test run", "Make sure the tests pass before a deploy")]
    reflect(hub, *later)
    assert candidates(hub) == []
    shutil.rmtree(root / "memory/reflections")
    reflect(hub, *later, WRONG_PERSON, WRONG_PERSON)
    assert only(candidates(hub))["text"] == WRONG_PERSON[1]


def test_a_rule_written_by_hand_covers_its_lesson_only(with_model, hub, root):
    put(root, {RULES: "## Code\n\n1. Always run the tests before shipping anything.\n"})
    reflect(hub, *UNTESTED, WRONG_PERSON, WRONG_PERSON)
    assert only(candidates(hub))["text"] == WRONG_PERSON[1]


def test_a_rule_is_flagged_when_its_failure_keeps_coming(knight, hub, name):
    knight("rules", "accept", name, "--text", "Read every address aloud")
    seen = []
    for _ in range(3):
        rule = only(hub.learning.rules()["rules"])
        seen.append((rule["before"], rule["after"], rule["recurring"]))
        reflect(hub, WRONG_PERSON)
    assert seen == [(2, 0, False), (2, 1, False), (2, 2, True)]
    assert "came up 2 times before, 3 since" in knight("rules").out
    assert "keeps recurring" in knight("heartbeat").out
    assert candidates(hub) == []


def test_a_rule_reworded_by_hand_keeps_its_record(hub, root, name):
    hub.learning.accept(name)
    put(root, {RULES: "- Always check each recipient twice\n"})
    rule = only(hub.learning.rules()["rules"])
    assert (rule["id"], rule["before"]) == (name, 2)


def test_retiring_takes_out_only_that_rule_and_accepting_brings_it_back(knight, hub, root, name):
    put(root, {RULES: OWN_RULES})
    knight("rules", "retire", name, status=1)
    knight("rules", "accept", name)
    knight("rules", "reject", name, status=1)
    knight("rules", "retire", name)
    knight("rules", "retire", hub.learning.rules()["rules"][0]["id"])
    left = OWN_RULES.replace("1. Speak plainly\r\n", "") + "\r\n\r\n## Learned Rules\r\n\r\n"
    assert (root / RULES).read_bytes() == left.encode()
    assert candidates(hub) == []
    assert f"Retired {name}" in knight("rules", "list", "--all").out
    knight("rules", "accept", name)
    assert hub.learning.rules()["rules"][-1]["id"] == name


def test_retiring_never_uncovers_private_text(knight, hub, root):
    put(root, {RULES: "- Be discreet <private>about\n\nthe move</private>\n"})
    assert (
        "by hand" in knight("rules", "retire", hub.learning.rules()["rules"][0]["id"], status=1).err
    )


def test_two_machines_decisions_merge_by_copying_files(hub, root, tmp_path):
    reflect(hub, *[WRONG_PERSON] * 3, *[WRONG_COLUMN] * 2)
    other = Hub(shutil.copytree(root, tmp_path / "laptop"))
    first, second = candidates(hub)
    hub.learning.reject(first["id"])
    other.learning.reject(second["id"])
    shutil.copytree(tmp_path / "laptop" / DECISIONS_DIR, root / DECISIONS_DIR, dirs_exist_ok=True)
    assert candidates(hub) == []


def test_a_damaged_decision_is_named_and_stops_nothing(knight, root, name):
    put(root, {f"{DECISIONS_DIR}/torn.json": '{"id": ', f"{DECISIONS_DIR}/list.json": "[]"})
    run = knight("rules", "list")
    assert name in run.out
    assert "torn.json" in run.err and "list.json" in run.err


def test_a_review_accepts_edits_rejects_and_skips(knight, hub, root):
    advice = ["Water the ferns", "Lock the shed", "Charge the torch", "Label the jars"]
    for count, text in enumerate(advice):
        reflect(hub, *[("", text)] * (5 - count))
    run = knight("rules", "review", stdin="a\nwhat?\ne\nBolt the shed door\nr\ns\n")
    assert (root / RULES).read_text().endswith("- Water the ferns\n- Bolt the shed door\n")
    assert only(candidates(hub))["text"] == "Label the jars"
    assert "1 candidate left" in run.out
    assert "1 candidate left" in knight("rules", "review").out


def test_an_unknown_id_fails_with_the_next_step(knight, root):
    assert "knight rules list" in knight("rules", "accept", "0000", status=1).err
