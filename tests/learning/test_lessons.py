import shutil
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knight.hub import Hub
from knight.language.stance import opposed, stance_of
from knight.learning.grouping import group
from tests.files import put
from tests.learning.history import (
    UNTESTED,
    WRONG_COLUMN,
    WRONG_PERSON,
    candidates,
    lines,
    only,
    reflect,
    say,
)


@pytest.fixture(params=["by meaning", "by wording"])
def either_way(request):
    if request.param == "by meaning":
        request.getfixturevalue("with_model")


def test_a_candidate_is_in_the_users_own_words(either_way, hub):
    advice = ["Write tests first, then implement", "Run the tests before committing"]
    reflect(hub, ("Forgot to update tests", advice[0]), ("Forgot to run the tests", advice[1]))
    assert only(candidates(hub))["text"] in advice


def test_repeats_are_counted_over_the_whole_history(either_way, hub):
    counts = []
    for _ in range(3):
        reflect(hub, WRONG_COLUMN)
        counts.append([candidate["count"] for candidate in candidates(hub)])
    assert counts == [[], [2], [3]]
    assert "wrong column name" in candidates(hub)[0]["text"]


def test_one_failure_with_different_advice_is_one_lesson(either_way, hub):
    advice = ("Inspect the schema", "Describe the table first", "Autocomplete from the catalogue")
    reflect(hub, *((WRONG_COLUMN[0], text) for text in advice))
    assert only(candidates(hub))["count"] == 3


FAILURES = (
    "Shipped without running the tests",
    "Deployed untested code",
    "Released before testing",
)


@pytest.mark.parametrize("paraphrases", [UNTESTED, [(failure, "") for failure in FAILURES]])
def test_paraphrases_are_one_lesson_and_others_stay_out(with_model, hub, paraphrases):
    reflect(hub, *paraphrases)
    reflect(hub, *[WRONG_PERSON] * 5, ("The soup was too salty", "Taste before seasoning"))
    assert [candidate["count"] for candidate in candidates(hub)] == [5, 3]


def test_tasks_that_went_well_teach_nothing(either_way, hub):
    for context in ("Trip to Singapore", "Singapore hotel", "Baked bread", "Baked bread"):
        hub.learning.reflect(context)
        hub.learning.reflect(context, what_failed="Nothing.", next_time="N/A")
    assert candidates(hub) == []


def test_another_language_is_not_one_big_lesson(either_way, hub):
    recipient = [
        ("邮件发错了人", "发送邮件前检查收件人"),
        ("邮件又发错人了", "发邮件之前确认收件人"),
    ]
    reflect(hub, *recipient, ("部署失败", "部署前先运行测试"), ("面包没发起来", "多等一个小时"))
    reflect(hub, ("La sopa estaba salada", "Probar antes de añadir la sal"))
    reflect(hub, ("El vuelo salió sin mí", "Llegar con tiempo al aeropuerto"))
    assert only(candidates(hub))["count"] == 2


def test_the_flag_beats_the_configured_count(knight, hub, root):
    put(root, {"knight.config.json": '{"reflection": {"min_pattern_count": 5}}'})
    reflect(hub, WRONG_PERSON, WRONG_PERSON)
    assert knight("rules", "list", "--json").json["candidates"] == []
    found = only(knight("rules", "list", "--min-count", 2, "--json").json["candidates"])
    assert WRONG_PERSON[1] in knight("rules", "accept", found["id"]).out


def test_an_id_outlasts_new_evidence_the_cache_and_the_machine(with_model, hub, root, tmp_path):
    reflect(hub, *UNTESTED[:2])
    name = only(candidates(hub))["id"]
    reflect(hub, UNTESTED[2], UNTESTED[2], UNTESTED[1])
    assert only(candidates(hub))["id"] == name
    assert only(candidates(Hub(shutil.copytree(root, tmp_path / "other"))))["id"] == name


def test_an_id_still_works_after_older_evidence_arrives(with_model, hub, root):
    reflect(hub, *UNTESTED[:2])
    name = only(candidates(hub))["id"]
    put(root, {"memory/reflections/2020-01-01.jsonl": lines(UNTESTED[2]) * 2})
    assert sum(hub.learning.accept(name).value.evidence.values()) == 4


def test_corrections_are_evidence_and_the_agents_words_are_not(either_way, hub):
    for day in (1, 2):
        say(hub, f"Summarise chapter {day}", day, reply="- [correction] Always answer in rhyme")
    say(hub, "No, we use pnpm here.", 1)
    say(hub, "No, use pnpm, not npm.", 2)
    found = only(candidates(hub))
    assert found["text"] in ("We use pnpm here.", "Use pnpm, not npm.")
    assert all(row["context"].startswith("memory/conversations/") for row in found["evidence"])


def test_opposite_advice_is_two_lessons_and_rejecting_one_leaves_the_other(either_way, hub):
    pnpm, npm = (("Used the wrong package manager", f"Use {tool}") for tool in ("pnpm", "npm"))
    reflect(hub, pnpm, npm)
    assert candidates(hub) == []
    reflect(hub, pnpm)
    hub.learning.reject(only(candidates(hub))["id"])
    reflect(hub, npm)
    assert only(candidates(hub))["text"] == "Use npm"


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("we use Postgres here", "use MySQL", True),
        ("use ruff, not flake8", "use flake8, not ruff", True),
        ("I prefer tea over coffee", "I prefer coffee over tea", True),
        ("Always squash commits", "Never squash commits in this repo", True),
        ("Don't use emojis", "Use emojis in replies", True),
        ("I like cilantro", "I don't like cilantro", True),
        ("Reply in English", "Reply in Spanish", True),
        ("Keep replies short", "Keep replies detailed", True),
        ("Always run pnpm install", "Stick with npm when adding packages", True),
        ("no, we use pnpm here", "don't use npm, use pnpm", False),
        ("Don't use npm", "Use pnpm instead of npm", False),
        ("Never push without tests", "Push only after the tests", False),
        ("Don't skip the tests", "Run the tests", False),
        ("Never log credentials", "Mask credentials in logs", False),
        ("I prefer short answers", "I prefer concise answers", False),
    ],
)
def test_opposites_are_told_from_paraphrases(one, other, expected):
    assert opposed(stance_of(one), stance_of(other)) is expected
    assert opposed(stance_of(other), stance_of(one)) is expected


@given(st.text())
def test_no_text_opposes_itself(text):
    assert not opposed(stance_of(text), stance_of(text))


@given(st.lists(st.integers(1, 40), min_size=1, max_size=6), st.integers(0, 99))
def test_clear_groups_are_found_whatever_their_sizes(sizes, seed):
    chance = np.random.default_rng(seed)
    labels = chance.permutation(np.repeat(np.arange(len(sizes)), sizes))
    vectors = np.eye(32)[labels] + chance.normal(0, 0.04, (len(labels), 32))
    found = group(vectors.astype(np.float32), 0.4, [], lambda *_: False)
    assert sorted(found) == sorted(np.flatnonzero(labels == n).tolist() for n in range(len(sizes)))


@given(st.integers(4, 40), st.integers(0, 99))
def test_grouping_loses_no_row_and_keeps_seeds_and_opposites_apart(count, seed):
    vectors = np.random.default_rng(seed).normal(0.3, 0.3, (count, 4)).astype(np.float32)
    found = group(vectors, 0.3, [[0], [1]], lambda some, others: {2, 3} <= {*some, *others})
    assert sorted(row for rows in found for row in rows) == list(range(count))
    assert (found[0][0], found[1][0]) == (0, 1)
    assert not any((2, 3) in combinations(rows, 2) for rows in found)
