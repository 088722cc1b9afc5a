import pytest

from tests.files import put, snapshot
from tests.learning.history import candidates, only, say

FACT = "The staging database is restored every Sunday"


def days(*texts, folder="memory"):
    return {f"{folder}/2026-03-0{n}.md": f"# Day\n\n{text}\n" for n, text in enumerate(texts, 1)}


def test_a_fact_needs_three_different_days(hub, root):
    put(root, days(f"- {FACT}\n- {FACT}", f"- [fact] {FACT}"))
    assert candidates(hub) == []
    put(root, {"memory/logs/archive/2026-03-09.md": f"- 09:15 {FACT}.\n"})
    hub.learning.accept(only(candidates(hub))["id"])
    assert FACT in (root / "MEMORY.md").read_text()


def test_a_reworded_preference_goes_to_the_users_patterns(with_model, hub, root):
    wordings = ("Prefers window seats on flights", "Likes the window seat when flying")
    put(root, days(*(f"- {text}" for text in (*wordings, "Prefers a window seat on a plane"))))
    hub.learning.accept(only(candidates(hub))["id"])
    assert "window seat" in (root / "memory/user-patterns.md").read_text()


def test_a_preference_stated_in_conversations_is_proposed_once_under_one_id(hub):
    found = []
    for day in (1, 2, 3):
        say(hub, "I prefer short commit messages.", day)
        found += [(c.id, c.target) for c in hub.learning.analyse().candidates]
    name = found[0][0]
    assert found == [(name, "memory/ai-patterns.md"), (name, "memory/user-patterns.md")]


@pytest.mark.parametrize(
    "texts",
    [
        ("Sam likes tea", "Sam likes coffee", "Sam likes cocoa"),
        ("The server is on port 5433", "The server is on port 5434", "The server is on port 80"),
        ("Sam eats meat now", "Sam does not eat meat", "Sam eats meat now"),
    ],
)
def test_facts_that_only_look_alike_do_not_add_up(with_model, hub, root, texts):
    put(root, days(*(f"- {text}" for text in texts)))
    assert candidates(hub) == []


def test_promotion_gives_one_clean_line_and_never_feeds_on_itself(knight, hub, root):
    log = f"""- Lesson: {FACT}
- git push --force origin main
- `make deploy staging now`
- Checked email and the calendar
- [ ] Renew the passport soon
- [task] Book the dentist again
- The vault code is <private>behind the clock</private>
- [fact] @effective[2020-01-01,2021-01-01) The office is in Leeds
- 2 candidates for `knight rules review` are waiting

> Recalled text is only quoted here

```
rm the old build folder
```"""
    put(root, days(log, log, log, folder="memory/logs") | {"MEMORY.md": "## Lasting Facts\n"})
    knight("heartbeat")
    knight("rules", "accept", only(candidates(hub))["id"])
    assert (root / "MEMORY.md").read_text().split("\n", 1)[1].strip() == f"- {FACT}"
    settled = snapshot(root)
    assert [knight("heartbeat").out for _ in range(2)] == ["HEARTBEAT_OK\n"] * 2
    assert snapshot(root) == settled


def test_what_memory_already_says_or_a_private_note_holds_is_not_proposed(hub, root):
    put(root, days(*[f"- {FACT}"] * 3) | {"MEMORY.md": f"* {FACT}.\n"})
    private = "---\nprivate: true\n---\n- The spare key is under the pot\n"
    put(root, {f"memory/2026-04-0{n}.md": private for n in (1, 2, 3)})
    assert candidates(hub) == []
