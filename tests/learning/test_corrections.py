import pytest

from knight.conversations.calls import ToolCall
from knight.conversations.work import Call
from tests.learning.history import candidates, only, say, texts

EDIT = ToolCall("Edit", {"file_path": "a.py"}, "worked")


def say_each(hub, folder, *prompts, **more):
    for day, words in enumerate(prompts, 1):
        say(hub, words, day, folder=folder, **more)


@pytest.mark.parametrize(
    "prompts",
    [
        ("no, use pnpm not npm", "We use pnpm here, not npm."),
        ("No, the commit message should be in English", "no, commit messages have to be English"),
        ("Nein, benutze pnpm statt npm.", "Bitte kein npm, nimm pnpm."),
        (
            "Schreibe Commit-Nachrichten immer auf Englisch.",
            "Nein, die Commit-Nachricht soll auf Englisch sein.",
        ),
        ("Hör auf, Emojis zu verwenden.", "Verwende niemals Emojis."),
        ("不对，用 pnpm，不要用 npm。", "别再用 npm 了，改用 pnpm。"),
        ("提交信息以后都用英文写。", "不对，提交信息要用英文。"),
    ],
)
def test_a_repeated_correction_becomes_a_candidate(hub, shop, prompts):
    say(hub, prompts[0], folder=shop)
    assert not candidates(hub)
    say(hub, prompts[1], 2, folder=shop)
    assert only(candidates(hub))["count"] == 2


@pytest.mark.parametrize(
    "words",
    [
        "no, don't do that",
        "No, that's not what I asked for",
        "it's still not working",
        "don't commit yet",
        "no, go ahead with the plan",
        "Don't change anything, just explain",
        "Nein, das ist nicht richtig.",
        "不对，不是这样。",
    ],
)
def test_words_that_mean_nothing_in_another_conversation_are_no_lesson(hub, shop, words):
    say_each(hub, shop, words, words, words)
    assert not candidates(hub)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("We use pnpm here, not npm.", "We use npm here, not pnpm."),
        ("Nein, benutze pnpm statt npm.", "Nein, benutze npm statt pnpm."),
        ("不对，用 pnpm，不要用 npm。", "不对，用 npm，不要用 pnpm。"),
    ],
)
def test_opposite_corrections_in_two_repositories_are_two_candidates(hub, shop, blog, one, other):
    say_each(hub, shop, one, one)
    say_each(hub, blog, other, other)
    offers = {c["repository"]: c["guard"] for c in candidates(hub)}
    assert sorted(offers) == ["example.com/me/blog", "example.com/me/shop"]


@pytest.mark.parametrize(
    "words",
    ["I am allergic to penicillin.", "Ich bin allergisch gegen Penicillin.", "我对青霉素过敏。"],
)
def test_a_fact_stated_on_three_days_is_proposed_for_memory(hub, words):
    say_each(hub, None, words, words, words)
    candidate = only(candidates(hub))
    assert (candidate["text"], candidate["target"]) == (words, "MEMORY.md")


def test_words_typed_on_refusing_a_call_offer_a_guard_on_it(hub, shop):
    say(hub, "Add a date library", folder=shop, refused=("npm install dayjs", "use pnpm please"))
    say(hub, "Add zod", 2, folder=shop, refused=("npm install zod", "can you use pnpm?"))
    candidate = only(candidates(hub))
    assert candidate["text"] == "Use pnpm"
    assert candidate["guard"] == {"command": "npm install", "would_have_stopped": 2}


@pytest.mark.parametrize(
    ("call", "rule"),
    [
        ("git push origin a", "Before you run `git push`, cut a branch."),
        (Call("a.py", "Edit"), "Before you change any file, cut a branch."),
    ],
)
def test_a_call_that_only_came_too_early_gets_no_guard(hub, shop, call, rule):
    say_each(hub, shop, "Fix it", "Go on", refused=(call, "let's cut a branch first"))
    candidate = only(candidates(hub))
    assert (candidate["text"], candidate["guard"]) == (rule, None)


def test_one_reason_among_several_refusals_words_the_rule(hub, shop):
    for day, words in enumerate(["we use uv here, not pip", "", "nope"], 1):
        say(hub, "Add a library", day, folder=shop, refused=(f"pip install a{day}", words))
    candidate = only(candidates(hub))
    assert candidate["text"] == "We use uv here, not pip"
    assert candidate["guard"] == {"command": "pip install", "would_have_stopped": 3}


def test_a_rule_about_the_same_tool_does_not_hide_a_correction(with_model, hub, shop):
    hub.learning.add("Run pnpm check, not pnpm test.", shop)
    say_each(
        hub, shop, "Add a", "Add b", refused=("npm install a", "No, we use pnpm here, not npm.")
    )
    assert texts(hub) == ["We use pnpm here, not npm."]
    assert only(hub.learning.rules()["rules"])["before"] == 0


def test_a_command_that_is_refused_without_words_and_never_allowed(hub, shop):
    refused = ("npm run e2e 2>&1 | tail", "")
    say_each(hub, shop, "Fix it", "Go on", refused=refused, calls=["npm run lint"])
    assert texts(hub) == ["Do not run `npm run e2e` unless I ask for it."]
    say(hub, "Now do", 3, folder=shop, calls=["npm run e2e | tail"])
    assert not candidates(hub)


@pytest.mark.parametrize(
    ("prompts", "rule"),
    [
        (
            [
                "commit and update the changelog",
                "update the changelog, then commit",
                "update @CHANGELOG.md too",
            ],
            "When you commit, also update the changelog.",
        ),
        (
            [
                "also regenerate the API client",
                "you forgot to regenerate the client",
                "and regenerate the client",
            ],
            "Before you finish a change, regenerate the client.",
        ),
        (
            ["lint is failing", "fix the lint errors", "run lint again"],
            "Before you finish a change, run the linter.",
        ),
        (
            ["open a draft PR", "create a draft PR please", "open a draft PR"],
            "When you are asked to open a PR, open a draft PR.",
        ),
        (["顺便更新一下文档", "别忘了更新文档", "记得更新文档"], "每次完成改动前，都要更新文档。"),
        (
            [
                "Aktualisiere auch die Doku",
                "und aktualisiere die Doku",
                "Bitte noch die Doku aktualisieren",
            ],
            "Zum Abschluss jeder Änderung: die Doku aktualisieren.",
        ),
    ],
)
def test_a_step_that_keeps_being_asked_for_becomes_a_candidate(hub, shop, prompts, rule):
    say_each(hub, shop, *prompts[:2])
    assert not candidates(hub)
    say(hub, prompts[2], 3, folder=shop)
    assert texts(hub) == [rule]


@pytest.mark.parametrize(
    "words",
    [
        "commit and push",
        "also add a button",
        "review the PR",
        "the tests are failing",
        "update the page",
    ],
)
def test_routine_and_the_work_itself_are_no_habit(hub, shop, words):
    say_each(hub, shop, *[words] * 4, calls=[EDIT])
    assert not candidates(hub)


def test_accepting_a_habit_of_several_steps_writes_a_skill(knight, hub, root, shop, blog, brief):
    say_each(hub, shop, *["bump the version, update the changelog, tag the release and push"] * 3)
    candidate = only(candidates(hub))
    knight("rules", "accept", candidate["id"])
    steps = "1. Bump the version.\n2. Update the changelog.\n3. Tag the release.\n4. Push.\n"
    assert (root / candidate["target"]).read_text().endswith(steps)
    assert not candidates(hub) and not (root / "skills").exists()
    assert "3. Tag the release." in brief(shop) and "release" not in brief(blog)
    knight("rules", "retire", candidate["id"])
    assert "3. Tag the release." not in brief(shop)
    knight("rules", "accept", candidate["id"], "--everywhere")
    assert only(list(root.glob("skills/*/SKILL.md"))).read_text().endswith(steps)
    assert not candidates(hub)
    knight("rules", "retire", candidate["id"])
    assert not list(root.rglob("SKILL.md"))
