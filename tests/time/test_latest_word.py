import random

import pytest

from knight.conversations.conversation import Conversation
from knight.hub import Caller
from knight.index.time.lookups import replaceable
from knight.tools import call_tool
from tests.files import put, repository

CITIES = ["Berlin", "Munich", "Hamburg", "Leipzig", "Bremen"]


def later_word(hub, query, words, **options):
    """The later word on the hit that has some words, or None."""
    hit = next(h for h in hub.search.search(query, **options)["results"] if words in h["content"])
    return hit["later"]["content"] if "later" in hit else None


def test_the_latest_word_comes_first_and_dated_though_it_shares_no_word(told, ask, day):
    told(300, "I live in Berlin.")
    told(200, "I moved to Munich.")
    told(100, "Finally settled in Hamburg.")
    told(50, "My sister moved to Lisbon.")
    told(20, "I'm thinking of moving to Spain.")
    text = ask("Where do I live?")
    assert text.index(str(day(100))) < text.index("Hamburg") < text.index("earlier")
    assert text.index("earlier") < text.index("Berlin")
    assert not any(place in text for place in ("Munich", "Lisbon", "Spain"))


def test_a_fact_that_changed_back_ends_where_it_ended(hub, told):
    told(90, "My editor is Vim.")
    told(60, "I switched from Vim to Helix.")
    assert "Helix" in later_word(hub, "editor", "My editor")
    told(30, "I'm back on Vim after all.")
    assert later_word(hub, "editor", "My editor") is None
    assert "back on Vim" in later_word(hub, "Helix", "Helix")


@pytest.mark.parametrize("seed", range(5))
def test_whatever_the_moves_the_last_one_leads(said, noted, ask, seed):
    chance = random.Random(seed)
    moves = [chance.choice(CITIES) for _ in range(chance.randint(1, 12))]
    days = sorted(chance.sample(range(1, 300), len(moves)), reverse=True)
    history = [
        (301, "I live in Kiel."),
        *zip(days, map("I moved to {}.".format, moves), strict=True),
    ]
    for ago, text in chance.sample(history, len(history)):
        chance.choice([said, noted])(ago, text)
    text = ask("Where do I live?")
    assert min((text.index(c), c) for c in [*CITIES, "Kiel"] if c in text)[1] == moves[-1]


@pytest.mark.parametrize("seed", range(3))
def test_any_jumble_of_cues_is_read_and_never_links_backwards(hub, noted, day, ask, seed):
    chance = random.Random(seed)
    pieces = [*CITIES, "I", "moved to", "call me", "like", "not", "'_x'", "always", "now", "12"]
    pieces += ["my sister", "used to", "and", ";", "it", "不再", "İß", "live in", "prefer", "."]

    def jumble():
        return " ".join(chance.choices(pieces, k=chance.randint(1, 7)))

    for ago in range(1, 30):
        noted(ago, jumble(), jumble())
    for _ in range(15):
        text = f"{jumble()} it"
        replaceable(hub.index, hub.viewer, text), ask(text)
        for hit in hub.search.search(text, syntax=False)["results"]:
            assert hit["date"] <= hit.get("later", hit)["date"]
    assert all(hit["date"] <= hit["later"]["date"] for hit in hub.search.contradicted())


def test_turns_of_one_minute_keep_their_order(hub, home, ask):
    for number, city in enumerate(CITIES):
        talk = Conversation("claude", f"move-{number}", home)
        hub.conversations.capture(talk, "Noted.", f"I live in {city}.")
    assert later_word(hub, "where do I live", CITIES[-1]) is None
    assert CITIES[-1] in later_word(hub, "where do I live", CITIES[0])


def test_a_taste_that_was_taken_back_is_left_out_and_others_stay(said, ask):
    said(60, "I love the novels of Ursula Le Guin.", "Le Guin wrote fine novels.")
    said(50, "I love the novels of Italo Calvino.")
    said(10, "I used to like Le Guin, but I've gone off her.")
    text = ask("Which novels do I love?")
    assert "gone off her" in text and "Calvino" in text
    assert "Ursula" not in text and "wrote fine" not in text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The billing service runs on MySQL.", "The search service runs on Solr now."),
        ("Room 2 is on the ground floor.", "Room 5 is on the ground floor."),
        ("Ran 5 km, slowly.", "Ran 12 km with no pain, in the new shoes."),
        ("I'm allergic to peanuts.", "I'm allergic to cats."),
        ("I work at Siemens as a test engineer.", "I moved to Munich."),
        ("I live in Berlin.", "Anna moved to Paris."),
        ("I live in Berlin.", "What if I moved to Paris?"),
        ("I live in Berlin.", "The meeting has been moved to Friday."),
        ("Always end test names with '_t'.", "From now on, end fixture names with '_f'."),
        ("We use Celery for jobs.", "Now run the Celery jobs again."),
    ],
)
def test_what_only_resembles_a_statement_is_no_later_word(hub, told, old, new):
    told(30, old)
    told(3, new)
    assert later_word(hub, old, old, syntax=False) is None


def test_another_value_for_the_same_thing_needs_no_word_of_change(hub, told):
    told(30, "The job queue is Celery.")
    told(3, "Our job queue is Dramatiq.")
    assert "Dramatiq" in later_word(hub, "job queue", "Celery")


def test_an_agents_reply_is_never_the_latest_word(hub, said):
    said(30, "I live in Berlin.")
    said(3, "Write a story.", "I moved to Atlantis.")
    assert later_word(hub, "where do I live", "Berlin") is None


def test_a_line_of_memory_does_not_become_the_latest_by_being_saved(root, said, ask, hub):
    said(500, "I live in Berlin.")
    said(300, "I moved to Munich.")
    put(root, {"MEMORY.md": "- Lives in Berlin\n"})
    assert "Munich" in later_word(hub, "lives", "Lives in Berlin")
    assert "Munich" in ask("Where do I live?")


def test_a_later_word_stays_in_its_repository(hub, home, said, noted, ask):
    ours = repository(home / "api", "git@example.com:us/api.git")
    noted(30, "We use Celery as our job queue.")
    said(3, "We dropped Celery and switched to RQ.", scope="example.com/us/api")
    assert "RQ" in ask("Which job queue do we use?", ours)
    assert "RQ" not in ask("Which job queue do we use?")
    outside = call_tool(hub.working_in(home), "search_notes", {"query": "job queue"})
    assert "Celery" in outside.text and "RQ" not in f"{outside}" and "earlier" not in outside.text


def test_search_shows_the_later_word(knight, noted, day):
    noted(30, "We use Celery as our job queue.")
    noted(3, "We dropped Celery and switched to RQ.")
    heading, _, later = knight("search", "job queue").out.splitlines()[:3]
    assert heading.endswith("earlier")
    assert later.startswith(f"Later word ({day(3)}, memory/") and later.endswith("to RQ.")


def test_questions_about_the_past_get_the_past(hub, noted, ask, day):
    noted(300, "[fact] I live in Berlin")
    noted(200, "[fact] I moved to Munich")
    noted(100, "[fact] I moved to Hamburg")
    assert all(city in ask("Where have I lived?") for city in CITIES[:3])
    then = ask(f"Where did I live in {day(300):%B %Y}?")
    assert "Berlin" in then and "Hamburg" not in then


def test_a_question_about_a_past_time_gets_what_held_then(told, ask, day):
    told(300, "I live in Berlin.")
    told(200, "I moved to Munich.")
    told(20, "I moved to Hamburg.")
    text = ask(f"Where did I live in {day(120):%B %Y}?")
    assert text.index("Munich") < text.index("Berlin") and "Hamburg" not in text


def test_valid_at_shows_the_later_word_of_that_time(hub, noted, day):
    noted(300, "[fact] I live in Berlin")
    noted(200, "[fact] I moved to Munich")
    noted(20, "[fact] I moved to Hamburg")
    assert "Munich" in later_word(hub, "live", "Berlin", valid_at=str(day(100)))
    assert later_word(hub, "live", "Berlin", valid_at=str(day(250))) is None


def test_valid_at_leaves_out_a_later_fact_that_lasted_less_than_a_day(hub, day):
    hub.facts.remember("I live in Bonn")
    hub.facts.remember("I live in Ulm", supersedes="I live in Bonn")
    assert hub.search.search("live", valid_at=str(day(30)))["results"] == []


def test_the_newest_rule_for_the_very_same_case_leads(said, ask):
    said(50, "Always end test names with '_a'.")
    said(40, "From now on, end test names with '_b' and fixture names with '_c'.")
    said(30, "From now on, start test names with 'd_'.")
    said(20, "Going forward, end test file names with '_e'.")
    text = ask("What should test names end with?")
    assert min((text.index(v), v) for v in ("_a", "_b", "d_", "_e") if v in text)[1] == "_b"


def test_small_talk_has_no_thread(hub, said):
    said(30, "It's been a dream to give a loving home to kids who need it.")
    said(20, "Thanks, Ann! Your love and support mean a lot.")
    said(10, "Thanks, Ann! Kids need a loving home, and I love how you put it.")
    assert later_word(hub, "loving home", "a dream") is None
    assert later_word(hub, "love and support", "Your love") is None


def test_the_hub_lists_the_facts_that_seem_contradicted(hub, home, noted, said):
    noted(60, "[fact] I live in Berlin", "[fact] We use Celery as our job queue", "[fact] I am 40")
    said(9, "I moved to Munich.")
    said(3, "We dropped Celery and switched to RQ.", scope="example.com/us/api")
    found = [(it["content"], it["later"]["content"]) for it in hub.search.contradicted()]
    assert found == [
        (
            "- [fact] We use Celery as our job queue",
            "- User: We dropped Celery and switched to RQ.",
        ),
        ("- [fact] I live in Berlin", "- User: I moved to Munich."),
    ]
    assert len(hub.acting_as(Caller.AGENT).working_in(home).search.contradicted()) == 1


def test_a_line_without_a_subject_is_the_users(knight, hub, root):
    put(root, {"MEMORY.md": "- Lives in Porto\n", "knight.config.json": '{"user_name": "Sam"}'})
    assert "Lives in Porto" in knight("remember", "Sam lives in Ghent").out


def test_a_superseded_fact_answers_only_questions_about_the_past(hub, noted):
    noted(300, "[fact] I live in Berlin")
    hub.facts.remember("I live in Munich", supersedes="I live in Berlin")
    assert "Berlin" not in f"{hub.search.search('Where do I live?')}"
    assert "Berlin" in f"{hub.search.search('Where have I lived?')}"


def test_valid_at_gives_nothing_from_after_that_day(hub, root, noted, day):
    noted(300, "[fact] I live in Berlin")
    noted(100, "[fact] I live in Munich")
    put(root, {"MEMORY.md": "- [fact] I live in Hamburg\n"})
    found = hub.search.search("live", valid_at=str(day(200)))
    assert [hit["content"] for hit in found["results"]] == ["- [fact] I live in Berlin"]
    assert "Munich" not in f"{found}"


@pytest.mark.parametrize(
    "moved", ["Ich bin nach München gezogen.", "我搬到上海了。", "Me he mudado a Valencia."]
)
def test_a_change_in_another_language_outranks_the_old_fact(told, ask, moved):
    told(30, "I live in Berlin.")
    told(3, moved)
    text = ask("Where do I live?")
    assert text.index(moved) < text.index("Berlin")


def test_meaning_alone_links_a_change(with_model, hub, told):
    told(30, "I have an iPhone 12.")
    told(20, "Got a Pixel 9 to replace my old phone.")
    told(10, "We replaced the office chairs.")
    hub.search.index()
    assert "Pixel" in later_word(hub, "iPhone", "iPhone")


def test_a_new_fact_names_those_that_it_may_replace(hub, noted, said):
    noted(30, "[fact] I live in Berlin", "[fact] I drive a Golf", "[fact] Anna lives in Rome")
    said(20, "I live in Berlin.")
    found = replaceable(hub.index, hub.viewer, "I moved to Munich")
    assert [hit["content"] for hit in found] == ["- [fact] I live in Berlin"]
    assert not replaceable(hub.index, hub.viewer, "I live in Berlin")


def test_index_says_how_many_attachments_it_passed_over(knight, root):
    files = ["a.pdf", "b/c.PDF", "d.png", "ignored/e.pdf", ".hidden/f.pdf", "script.py"]
    put(root, dict.fromkeys(files, "x") | {"note.md": "Hi", ".gitignore": "ignored/\n"})
    assert "Passed over 2 PDFs, 1 image" in knight("index").out


def test_reference_prose_is_no_later_word(root, hub):
    history = (
        "When the canal company was founded in 1824, the harbour of Velden was moved to the east "
        "bank, and the old quay was replaced by warehouses that served the grain trade of the "
        "valley for most of the following century."
    )
    put(root, {"a.md": "The harbour of Velden is on the west bank.\n", "b.md": history})
    hits = hub.search.search("Where is the harbour of Velden?")["results"]
    assert len(hits) == 2 and not any(hit.get("later") for hit in hits)
