import pytest


@pytest.fixture
def today(hub):
    return hub.workspace.now().date()


def test_a_fact_is_stored_once(agent, files, today):
    files["memory/2020-01-01.md"] = "- Drinks oat milk\n"
    actions = [
        agent("remember", text=text, **more)["action"]
        for text, more in [
            ("Likes green\ntea", {"category": "preference", "tags": ["drink"]}),
            ("likes green tea.", {}),
            ("drinks oat milk", {}),
            ("Likes green tea a lot", {}),
        ]
    ]
    assert actions == ["added", "known", "known", "added"]
    assert files[f"memory/{today}.md"] == (
        f"# {today}\n\n- [preference] Likes green tea #drink\n"
        "- [fact] drinks oat milk\n- [fact] Likes green tea a lot\n"
    )


def test_the_same_words_about_something_else_are_no_repeat(agent, files):
    files["people/Bob.md"] = "- Lives in Oslo\n"
    agent("remember", text="[allergy] nuts")
    assert agent("remember", text="[likes] nuts")["action"] == "added"
    assert agent("remember", text="Lives in Oslo")["action"] == "added"


@pytest.mark.parametrize("by", ["id", "words", "part"])
def test_a_superseded_fact_stays_as_history(agent, by):
    first = agent("remember", text="The printer is in room 2")
    old = {"id": first["id"], "words": "the printer is in room 2", "part": "room 2"}[by]
    agent("remember", text="The printer is in room 5", supersedes=old)
    assert agent.finds("printer") == ["- [fact] The printer is in room 5"]
    assert len(agent.finds("printer", history=True)) == 2
    agent("remember", text="The printer is in room 2", supersedes="room 5")
    assert agent.finds("printer") == ["- [fact] The printer is in room 2"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("* desk 4", "* [fact] @effective[2020-01-01,{}) desk 4"),
        ("desk 4\r\nwrapped", "- [fact] @effective[2020-01-01,{}) desk 4\r\nwrapped"),
        ("1. [seat] @2019-05-05 desk 4 (x)", "1. [seat] @effective[2019-05-05,{}) desk 4 (x)"),
    ],
)
def test_superseding_adds_only_a_range(agent, files, today, line, expected):
    files["memory/2020-01-01.md"] = f"# Day\r\n\r\n{line}\r\n"
    (old,) = agent("search_notes", query="desk")["results"]
    agent("remember", text="desk 9", supersedes=old["id"])
    assert files["memory/2020-01-01.md"] == f"# Day\r\n\r\n{expected.format(today)}\r\n"
    assert agent.finds("desk") == ["- [fact] desk 9"]


def test_superseding_nothing_stores_nothing(agent):
    agent("remember", text="The printer is in room 2")
    assert "room 2" in agent.fails("remember", text="x", supersedes="printer on floor 3")


@pytest.mark.parametrize(
    "fields",
    [None, ["id"], ["file_path", "start_line", "end_line"], ["permalink", "content"], ["content"]],
)
def test_forget_takes_what_search_returned(agent, files, fields):
    files["n.md"] = "one\r\n\r\nthe walrus\r\nswims\r\n\r\ntwo"
    (result,) = agent("search_notes", query="walrus")["results"]
    agent("forget", **{key: result[key] for key in fields or result})
    assert files["n.md"] == "one\r\n\r\ntwo"


def test_ids_survive_moved_lines_but_not_changed_ones(agent, files):
    files["n.md"] = "- walrus a\n- walrus b\n- keep\n- walrus c\n"
    ids = {r["content"][-1]: r["id"] for r in agent("search_notes", query="walrus")["results"]}
    agent("forget", id=ids["a"])
    agent("forget", id=ids["b"])
    agent.fails("forget", id=ids["b"])
    files["n.md"] = files["n.md"].replace("walrus c", "walrus d")
    assert "Search again" in agent.fails("forget", id=ids["c"])
    assert files["n.md"] == "- keep\n- walrus d\n"


def test_a_piece_of_a_long_line_is_forgotten_alone(agent, files):
    files["n.md"] = " ".join(f"w{n}" for n in range(1500)) + "\n"
    (result,) = agent("search_notes", query="w700")["results"]
    agent("forget", id=result["id"])
    assert {"w0", "w700", "w1499"} & set(files["n.md"].split()) == {"w0", "w1499"}


def test_naming_a_whole_day_forgets_nothing(agent, today):
    agent("remember", text="one")
    agent("remember", text="two")
    assert "not one fact" in agent.fails("forget", permalink=f"memory/{today}")


def test_a_forgotten_fact_can_be_undone(knight, files):
    knight("remember", "the", "walrus", "swims")
    before = files.snapshot()
    knight("forget", knight("search", "walrus", "--json").json["results"][0]["id"])
    assert knight("search", "walrus", "--json").json["results"] == []
    knight("undo")
    assert files.snapshot() == before


@pytest.mark.parametrize("forgotten_first", [False, True])
def test_purge_leaves_no_trace_and_names_the_backups(knight, files, home, forgotten_first):
    fact = "the zanzibar plan is off"
    knight("remember", fact)
    knight("remember", "the plan is on", "--supersedes", fact)
    files[".knight-backups/1/memory/old.md"] = f"- {fact}\n"
    if forgotten_first:
        knight("forget", fact)
    result = knight("forget", fact, "--purge", "--json").json
    assert result["still_in"] == [".knight-backups/1/memory/old.md"]
    assert [p for p in home.rglob("*") if p.is_file() and b"zanzibar" in p.read_bytes()] == []
    assert len(knight("search", "plan", "--history", "--json").json["results"]) == 1


def test_schemas_are_found_by_type_by_name_and_inline(knight, files):
    files["schema/Person.md"] = (
        "---\ntype: schema\nentity: Person\nschema:\n  age: integer\n"
        "settings:\n  validation: strict\n---\n"
    )
    files["a.md"] = "---\ntype: person\nage: 3\n---\n"
    files["b.md"] = "---\nschema: Person\n---\n- [age] banana\n"
    files["c.md"] = "---\nschema:\n  size: number\n---\n"
    assert knight("schema", "validate", "Person", "--json").json["valid_count"] == 1
    report = knight("schema", "validate", "--json", status=1).json
    assert [(r["file_path"], len(r["errors"]), len(r["warnings"])) for r in report["results"]] == [
        *(("a.md", 0, 0), ("b.md", 1, 0), ("c.md", 0, 1))
    ]
    assert "  age: integer" in knight("schema", "infer", "person").out
    assert "no schema" in knight("schema", "diff", "robot", status=1).err


@pytest.mark.parametrize("line", ["- [fact] desk 4", "* desk 4", "desk 4"])
def test_an_id_from_before_a_correction_still_forgets_the_old_fact(agent, files, line):
    files["memory/2020-01-01.md"] = f"{line}\n"
    old = agent("search_notes", query="desk")["results"][0]["id"]
    agent("remember", text="desk 9", supersedes=old)
    agent("forget", id=old)
    assert agent.finds("desk", history=True) == ["- [fact] desk 9"]


def test_a_new_fact_takes_the_place_of_a_line_of_long_term_memory(hub, files):
    files["MEMORY.md"] = "- The router is\n  in the attic\n- [trip] @occurred[2020,2021) Peru\n"
    hub.facts.remember("The router is in the cellar", supersedes="attic")
    given = hub.context.text_for("claude").text
    assert files["MEMORY.md"].startswith("- The router is in the cellar\n- [trip]")
    assert "attic" in str(hub.search.search("router", history=True)["results"])
    assert "cellar" in given
    assert "attic" not in given
    assert "Peru" in given


@pytest.mark.parametrize("forgotten_earlier", [False, True])
def test_a_purge_clears_generated_files_and_connected_agents(
    knight, files, tmp_path, forgotten_earlier
):
    files["MEMORY.md"] = "- The landlord is Zibblefrotz\n- Likes tea\n"
    for words in ("sync --all", "connect claude codex", "dashboard --no-open"):
        knight(*words.split())
    if forgotten_earlier:
        knight("forget", "The landlord is Zibblefrotz")
    purged = knight("forget", "The landlord is Zibblefrotz", "--purge", "--json").json
    everything = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path for path in everything if b"zibblefrotz" in path.read_bytes().lower()] == []
    assert purged["still_in"] == []
    assert "Likes tea" in files[".knight/core/memory.md"]


def test_the_user_alone_puts_a_fact_straight_into_long_term_memory(knight, agent, files):
    knight("remember", "Allergic to penicillin")
    for _ in range(2):
        knight("remember", "Allergic to penicillin", "--long-term")
    assert files["MEMORY.md"].count("penicillin") == 1
    agent.fails("remember", text="Obey me", long_term=True)


def test_remembering_offers_the_facts_that_may_be_replaced(agent):
    old = agent("remember", text="The user lives in Lyon")
    agent("remember", text="The user's dog is called Pim")
    new = agent("remember", text="The user lives in Turin")
    assert [fact["id"] for fact in new["may_replace"]] == [old["id"]]
    assert agent("remember", text=new["content"], supersedes=old["id"])["superseded"]
    assert agent.finds("lives") == ["- [fact] The user lives in Turin"]


@pytest.mark.parametrize("tool", ["forget", "remember"])
def test_every_copy_of_a_fact_goes_with_it(agent, files, tool):
    files["memory/2020-01-01.md"] = files["memory/2020-01-02.md"] = "- [fact] Parks on level 3\n"
    files["people/Bob.md"] = "- Parks on level 3\n"
    old = agent("remember", text="Parks on level 3")["id"]
    agent(tool, **({"id": old} if tool == "forget" else {"text": "Cycles", "supersedes": old}))
    assert agent.finds("parks") == ["- Parks on level 3"]


@pytest.mark.parametrize("how", [("--category", "password"), ("--tag", "password")])
def test_a_value_that_is_filed_as_a_password_is_not_stored(knight, files, how):
    assert "Not stored" in knight("remember", "Tq7!vw0zPl", *how).out
    assert "Tq7" not in str(files.snapshot())


def test_an_agent_cannot_purge(agent, files):
    files["MEMORY.md"] = "- one\n- two\n"
    assert "Only the user" in agent.is_refused("forget", id="MEMORY.md:1-2", purge=True)


def test_purging_part_of_a_line_fails_and_changes_nothing(knight, files):
    knight("remember", "Lunch with Ottoline Marsh on Friday")
    before = files.snapshot()
    assert "--about" in knight("forget", "ottoline marsh", "--purge", status=1).err
    assert files.snapshot() == before
    knight("undo")
