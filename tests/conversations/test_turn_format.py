from datetime import datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from knight.conversations.conversation import Turn
from knight.conversations.turn_format import body, heading
from knight.conversations.turn_reader import read_turns, turn_at
from knight.conversations.work import Call, Failure, Interjection, Work

NOON = datetime(2026, 5, 1, 12, 0)
MARK = "<!-- knight:turn a b c -->"


def render(turn, links=()):
    return f"\n{heading(turn, links)}\n{MARK}\n\n{body(turn, 'Claude')}\n"


def test_a_turn_is_read_back_with_its_lines():
    work = Work(
        "fix/login",
        ("a.py", "docs/b c.md"),
        (
            Failure(Call("make tst"), "No rule for `tst`", Call("make test")),
            Failure(Call("pytest"), "1 failed", Call("pytest")),
            Failure(Call("deploy", "Skill"), "Unknown skill"),
        ),
        ("make test", "pytest"),
        ("Update the manual",),
    )
    refusal = Interjection("refused", Call("npm i left"), "No, we use pnpm here.")
    reply = "Run this:\n```sh\npnpm i\n\n## 10:00\n```\nDone."
    turn = Turn("Add [[it]].", reply, NOON, interjections=(refusal,), work=work)
    text = "---\ntype: conversation\n---\n" + render(turn, ["[[A]]"]) * 2

    first, second = read_turns(text)

    assert (first.work, first.time, first.by_person) == (work, NOON.time(), True)
    assert [line.text for line in first.prompt] == ["Add [[it]]."]
    [said] = first.interjections
    assert (said.category, said.answers.call) == ("correction", Call("npm i left"))
    assert first.reply[0].code == "```sh\npnpm i\n\n## 10:00\n```"
    assert text.split("\n")[first.reply[1].start - 1] == "- Claude: Done."
    assert turn_at(text, second.reply[0].end) == second
    assert turn_at(text, 2) is None


one_line = st.text("ab `→,[]\\<>-:#", min_size=1, max_size=12).map(str.strip).filter(bool)
calls = st.builds(Call, one_line, st.sampled_from(["", "Edit"]))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    one_line, st.lists(one_line, max_size=3), st.builds(Failure, calls, one_line, st.none() | calls)
)
def test_any_work_is_read_back_as_written(branch, files, failure):
    work = Work(branch, tuple(files), (failure,))
    [turn] = read_turns(render(Turn("Go on.", "Done.", NOON, work=work)))
    assert turn.work == work
