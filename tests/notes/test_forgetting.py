import json

import pytest

from knight.conversations.conversation import Conversation
from knight.tools import call_tool
from tests.files import repository

TALK = Conversation("claude", "one", None)


def traces(folder, word):
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if word.encode() in path.read_bytes().lower()]


def given(hub, question, folder=None):
    talk = Conversation("codex", question, folder)
    found = call_tool(hub.working_in(folder), "search_notes", {"query": question}).data["results"]
    recalled = hub.conversations.recall(talk, question, keep=False)
    return f"{hub.conversations.brief(talk)}{recalled}{[hit['content'] for hit in found]}"


def transcript(home, prompt, reply, folder=None, session=0):
    rows = [
        {
            "type": role,
            "uuid": f"{role}-{session:030}",
            "sessionId": f"earlier-{session}",
            "cwd": str(folder or home),
            "timestamp": "2024-03-01T10:00:00Z",
            "message": {"role": role, "content": [{"type": "text", "text": text}]},
        }
        for role, text in (("user", prompt), ("assistant", reply))
    ]
    rows[1]["parentUuid"] = rows[0]["uuid"]
    (home / "old.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return home / "old.jsonl"


@pytest.fixture
def said(hub):
    hub.conversations.capture(
        TALK, "Got it, Trieste it is.\nThe kettle is on.", "I live in Trieste"
    )
    hub.conversations.capture(TALK, "About four hours.", "How far is Trieste from Milan by train?")
    return hub.facts.remember("The user lives in Trieste").value["id"]


def test_forgetting_takes_the_turn_and_the_reply_and_one_undo_restores_all(hub, files, said):
    before = files.snapshot()
    assert len(hub.facts.forget(said).value["echoes"]) == 2
    assert "live" not in given(hub, "Which city does the user live in?").replace("does", "")
    assert "it is" not in given(hub, "Trieste") and "Milan" in given(hub, "Trieste")
    assert "kettle" in given(hub, "kettle")
    hub.history.undo()
    assert files.snapshot() == before


def test_superseded_echoes_are_history_and_the_announcement_stays(hub, said):
    hub.conversations.capture(TALK, "Noted.", "I don't live in Trieste now, I moved to Graz")
    hub.facts.remember("The user lives in Graz", supersedes=said)
    answer = given(hub, "Does the user live in Trieste or Graz?")
    assert "I live in Trieste" not in answer and "it is" not in answer and "I moved" in answer
    assert "I live in Trieste" in str(hub.search.search("Trieste", history=True))


@pytest.mark.parametrize("superseded", [False, True])
def test_neither_a_waiting_prompt_nor_an_import_brings_it_back(knight, hub, home, superseded):
    fact = hub.facts.remember("The user lives in Trieste").value["id"]
    hub.conversations.recall(TALK, "By the way, I live in Trieste.")
    if superseded:
        hub.facts.remember("The user lives in Graz", supersedes=fact)
    else:
        hub.facts.forget(fact)
    hub.conversations.capture(TALK, "Trieste, understood.")
    knight("import", transcript(home, "We live in Trieste.\nMy bike is blue.", "Fine."), "--yes")
    assert "Trieste" not in given(hub, "Which city do I live in?")
    assert "blue" in given(hub, "bike")
    hub.conversations.capture(TALK, "Welcome back.", "I live in Trieste again")
    assert "Trieste again" in given(hub, "Trieste")


def test_a_purge_reaches_echoes_and_waiting_prompts(hub, tmp_path):
    hub.conversations.capture(TALK, "Noted: Quenby is your therapist.", "My therapist is Quenby")
    fact = hub.facts.remember("The user's therapist is Quenby").value["id"]
    hub.conversations.recall(Conversation("codex", "two", None), "So, my therapist is Quenby.")
    assert hub.facts.forget(fact, purge=True).value["still_in"] == []
    assert traces(tmp_path, "quenby") == []


def test_a_repositorys_fact_has_no_echoes_in_another(hub, home):
    ours, theirs = (repository(home / name) for name in "ab")
    for folder in (ours, theirs):
        talk = Conversation("claude", folder.name, folder)
        hub.conversations.capture(talk, "Noted.", "Our queue runs on Beanstalk")
    fact = hub.working_in(ours).facts.remember("The queue runs on Beanstalk").value["id"]
    hub.facts.forget(fact)
    assert "Beanstalk" not in given(hub, "queue", ours)
    assert "Beanstalk" in given(hub, "queue", theirs)


@pytest.fixture
def person(knight, hub, files):
    files["people/Ilse Okafor.md"] = "---\naliases: [Ilo]\n---\n- Born in May\n"
    files["Meeting.md"] = (
        "---\nwith: [Ilse Okafor, Bo]\n---\n- Ilo's budget\n  - too small\n- A pilot run\n\n"
        "## ILSE OKAFOR\n\nLate again.\n\n## Bo\n\nOn time.\nAsk Ilse\nokafor about it.\n"
    )
    files["Diary.md"] = "---\nprivate: true\n---\n- Saw ilo\n- Rain\n"
    knight("reflect", "--context", "Demo for Ilse Okafor")
    hub.conversations.capture(TALK, "Sent.", "Mail Ilse Okafor the slides")


@pytest.mark.parametrize("name", ["Ilse Okafor", "ilo"])
def test_forgetting_a_person_lists_their_lines_and_waits_for_a_yes(knight, files, person, name):
    before = files.snapshot()
    assert "Ilo's budget" in knight("forget", "--about", name, "--plan").out
    assert "the slides" in knight("forget", "--about", name, stdin="n\n", status=1).err
    assert files.snapshot() == before
    assert knight("forget", "--about", name, "--yes", "--json").json["deleted"] == [
        "people/Ilse Okafor.md"
    ]
    assert files["Meeting.md"] == "---\nwith: [Bo]\n---\n- A pilot run\n\n## Bo\n\nOn time.\n"
    assert files["Diary.md"] == "---\nprivate: true\n---\n- Rain\n"
    assert traces(files.root, "okafor") == []
    knight("undo")
    assert files.snapshot() == before


def test_purging_a_person_leaves_no_trace(knight, tmp_path, person):
    knight("remember", "Ilse Okafor owes me lunch")
    knight("forget", "--about", "Ilse Okafor", "--yes", "--purge")
    assert traces(tmp_path, "okafor") == traces(tmp_path, "born in may") == []


@pytest.mark.parametrize("purge", [[], ["--purge"]])
def test_forgetting_a_repository_takes_all_of_it_and_no_other(
    knight, hub, home, files, tmp_path, purge
):
    ours, theirs = (repository(home / p / "api", f"git@example.com:{p}/api.git") for p in "ab")
    for folder, word in ((ours, "basalt"), (theirs, "zircon")):
        inside, talk = hub.working_in(folder), Conversation("claude", word, folder)
        hub.conversations.capture(talk, "Noted.", f"The merger is called {word}")
        hub.conversations.recall(talk, f"When is the {word} merger?")
        knight("remember", f"The {word} launch is in May", "--in", folder)
        call_tool(inside, "write_note", {"title": "Plan", "content": word, "directory": "plans"})
        call_tool(inside, "reflect", {"context": f"{word} deploy"})
        call_tool(
            inside, "edit_note", {"identifier": "MEMORY.md", "operation": "append", "content": word}
        )
    before = files.snapshot()
    knight("forget", "--in", theirs, "--yes", *purge)
    assert traces(tmp_path if purge else files.root, "zircon") == []
    assert len(traces(files.root, "basalt")) >= 4
    if not purge:
        knight("undo")
        assert files.snapshot() == before
        return
    knight("import", transcript(home, "Call it zircon", "Done.", theirs), "--yes")
    assert traces(files.root, "zircon") == []


def stored(files):
    return "".join(path.read_text() for path in files.root.glob("memory/conversations/*/*.md"))


@pytest.mark.parametrize(
    ("fact", "echo", "innocent"),
    [
        (
            "The user lives in Trieste",
            "We moved to Trieste, any tips?",
            "My sister lives in Trieste.",
        ),
        ("The user lives in Trieste", "I'm based in Trieste.", "I moved from Trieste to Graz."),
        ("Der Nutzer wohnt in Köln", "Ich wohne in Köln.", "Meine Schwester wohnt in Köln."),
        ("用户住在上海", "我住在上海。", "上海明天会下雨吗？"),
        ("Ann lives in Trieste", "Ann lives in Trieste now.", "I live in Trieste."),
        ("The user is vegetarian", "I am vegetarian.", "Find a vegetarian caterer for the party."),
        ("Code is hosted on GitLab", "our code is hosted on gitlab", "Is GitLab down?"),
        (
            "The billing service caches invoices in Redis",
            "Our billing service caches its invoices in Redis.",
            "The search service caches invoices in Redis.",
        ),
        (
            "The user avoids products containing silicones",
            "I avoid any product containing silicones.",
            "I avoid products containing peanuts.",
        ),
    ],
)
@pytest.mark.parametrize("imported_later", [False, True])
def test_an_echo_goes_and_a_line_like_it_stays(
    knight, hub, home, files, fact, echo, innocent, imported_later
):
    def take_in():
        for session, prompt in enumerate((echo, innocent)):
            knight("import", transcript(home, prompt, "Fine.", session=session), "--yes")

    said = hub.facts.remember(fact).value["id"]
    if not imported_later:
        take_in()
    hub.facts.forget(said)
    take_in()
    assert echo not in stored(files) and innocent in stored(files)


def test_work_that_keeps_using_a_facts_words_is_no_echo(hub, files):
    for number in range(9):
        reply = f"Ran `bun run test` on part {number}.\nThe Bun test for {number} failed to run."
        hub.conversations.capture(TALK, reply, f"Fix part {number}")
    hub.conversations.capture(TALK, "Bun for tests, noted.", "We run our tests with Bun")
    gone = hub.facts.forget(hub.facts.remember("Tests run with Bun").value["id"]).value
    assert len(gone["echoes"]) == 2 and "our tests" not in stored(files)


def test_forgetting_a_request_takes_that_line_alone(hub, files):
    for name in "ab":
        hub.conversations.capture(
            Conversation("claude", name, None), "Pushed it.", "Push the branch"
        )
    gone = hub.facts.forget(hub.search.search("push branch")["results"][0]["id"]).value
    assert gone["echoes"] == [] and stored(files).count("Push the branch") == 1


def test_a_fact_goes_in_its_other_wordings_unless_they_say_more(hub, files):
    files["MEMORY.md"] = "- Lives in Trieste\n- Has a cat\n"
    hub.facts.remember("The user lives in Trieste with two lodgers")
    gone = hub.facts.forget(hub.facts.remember("The user lives in Trieste").value["id"]).value
    assert files["MEMORY.md"] == "- Has a cat\n"
    assert "two lodgers" in gone["warnings"][0] and "lodgers" in given(hub, "lodgers")


def test_an_agent_forgets_echoes_in_other_repositories_without_a_word(knight, hub, agent, home):
    other, sealed = (repository(home / name) for name in "ab")
    for folder in (other, sealed):
        talk = Conversation("claude", folder.name, folder)
        hub.conversations.capture(talk, "Noted.", "I live in Trieste")
    knight("seal", sealed)
    gone = agent("forget", id=agent("remember", text="The user lives in Trieste")["id"])
    assert gone["echoes"] == gone["warnings"] == []
    assert "Trieste" not in given(hub, "Where do I live?", other)
    assert "Trieste" in given(hub, "Where do I live?", sealed)


def test_a_purge_takes_a_waiting_prompt_in_other_words_and_its_reply(hub, tmp_path):
    fact = hub.facts.remember("The user's therapist is Quenby").value["id"]
    hub.conversations.recall(TALK, "Is Quenby, my therapist, in on Friday?\nAlso buy milk.")
    hub.facts.forget(fact, purge=True)
    assert traces(tmp_path, "quenby") == []
    hub.conversations.capture(TALK, "Quenby is away that day.")
    assert traces(tmp_path, "quenby") == [] and traces(hub.workspace.root, "buy milk")


@pytest.mark.parametrize("option", ["--in", "--about"])
def test_what_only_a_waiting_prompt_says_can_be_forgotten(knight, hub, home, option):
    folder = repository(home / "api")
    talk = Conversation("claude", "quit", folder)
    hub.conversations.recall(talk, "Draft the Zircon contract")
    knight("forget", option, folder if option == "--in" else "Zircon", "--yes")
    hub.conversations.capture(talk, "Drafted.")
    assert "Zircon" not in given(hub, "contract", folder)
