import pytest
from hypothesis import given
from hypothesis import strategies as st

from knight.agents import agent_named
from knight.context.compose import Budget, compose
from knight.context.sources import Source
from tests.context.sample import counts
from tests.files import put

RULE = "Never deploy on a Friday."


def facts(count, form="- Fact {} is about the 茶 garden.\n"):
    return "".join(form.format(n) for n in range(count))


@pytest.mark.parametrize("name", ["codex", "hermes", "cursor", "copilot", "claude", "gemini"])
def test_a_long_memory_fits_keeps_its_rules_and_names_the_rest(name, knight, root):
    put(root, {"AGENTS.md": "own-words\n" * 300})
    put(root, {"memory/user-patterns.md": f"{facts(2500)}- {RULE}\n{facts(2500)}"})
    assert "memory/user-patterns.md did not fit" in knight("sync", "--agent", name).out
    agent = agent_named(name)
    text = (root / (".claude/rules/knight.md" if name == "claude" else agent.adapter)).read_text()
    assert 0.9 * agent.budget.limit < agent.budget.measure(text) <= agent.budget.limit
    assert counts(text, RULE, "Left out for length") == {1}


@pytest.mark.parametrize("form", ["- Fact {}.\n", "Fact {}.\n", "Fact {}.\n\n", "  - Fact {}.\n"])
def test_a_last_rule_survives_whatever_stands_before_it(form, hub, root):
    put(root, {"MEMORY.md": facts(2000, form) + RULE})
    text = hub.context.text_for(budget=3000).text
    assert len(text) <= 3000
    assert RULE in text
    assert "Fact 0." in text


def test_a_kept_row_keeps_its_heading_and_table_head(hub, root):
    table = "## People\n\n| Who | What |\n|---|---|\n"
    rows = facts(300, "| {} | x |\n")
    put(root, {"MEMORY.md": f"{facts(300)}\n{table}{rows}| Kim | must not be rung |\n{rows}"})
    assert f"{table}| Kim |" in hub.context.text_for(budget=2500).text


def test_rules_stay_whole_past_the_budget_and_that_is_said(knight, root):
    put(root, {"REDLINES.md": facts(1000)})
    assert "pass its budget" in knight("sync", "--agent", "hermes").out
    assert facts(1000) in (root / ".hermes.md").read_text()


def test_inspect_accounts_for_each_source(knight, root):
    put(root, {"USER.md": facts(1000), "knight.config.json": '{"context": {"max_size": 5000}}'})
    agent = knight("inspect", "--agent", "claude", "--json").json["agent"]
    sources = {source["path"]: source for source in agent["sources"]}
    assert len(agent["text"]) == agent["size"] <= agent["limit"] == 5000
    assert sources["USER.md"]["given"] < sources["USER.md"]["size"]
    [gap] = sources["USER.md"]["leftOut"]
    assert f"Fact {gap['startLine'] - 2} " in agent["text"]
    assert f"Fact {gap['startLine'] - 1} " not in agent["text"]
    assert [held["line"] for held in sources["MEMORY.md"]["heldBack"]] == [4]


def test_a_host_can_leave_sources_out_or_take_the_rules_alone(hub):
    text = hub.context.text_for(without=["SOUL.md"]).text
    assert "soul-heron" not in text
    assert "user-otter" in text
    rules = hub.context.text_for(rules_only=True)
    assert [a.path for a in rules.accounts if a.given] == ["REDLINES.md", "memory/ai-patterns.md"]


LINES = st.sampled_from(
    ["", "# Rules", "## 标题", "- item", "  more", "| a |", "|---|", "```", "Never.", "茶" * 200]
)


@given(
    st.lists(st.lists(LINES, min_size=1, max_size=80), min_size=1, max_size=3),
    st.integers(700, 3000),
    st.sampled_from(["bytes", "characters"]),
)
def test_any_sources_fit_any_budget_that_holds_the_rules(files, limit, unit):
    sources = [Source("", "memory", f"{n}.md", "", "\n".join(f)) for n, f in enumerate(files)]
    rules = Source("", "rules", "REDLINES.md", "", RULE)
    result = compose([*sources, rules], Budget(limit, unit))
    assert result.size <= limit
    assert RULE in result.text
    for account in result.accounts:
        assert account.left_out or account.given == account.size
