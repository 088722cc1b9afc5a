import datetime as dt
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knight.hub import Caller, Hub
from knight.index.embedding.embedder import Embedder
from knight.index.search.results import RELEVANT, strong_count
from tests.files import put
from tests.index.question_sets import personal

TYPES = ("hybrid", "text", "vector")
LIFE = {
    "food.md": "I cannot eat shellfish or peanuts.\n",
    "car.md": "The Volvo needs new brake pads before winter.\n",
    "garden.md": "# Garden\n\nTomatoes go in the greenhouse.\n\nThe compost heap is too wet.\n",
    "music.md": "Practise the cello for twenty minutes each morning.\n",
    "money.md": "The mortgage is fixed until 2031.\n",
    "ops.md": "Our Kubernetes cluster runs in Frankfurt.\n",
}


@pytest.fixture(params=["keywords", "model"])
def either_way(request):
    if request.param == "model":
        request.getfixturevalue("with_model")


def hits(hub, query, **options):
    return hub.search.search(query, **options)["results"]


def first(hub, query):
    return hits(hub, query)[0]


def relevant(hub, query):
    return [hit["file_path"] for hit in hits(hub, query) if hit["relevance"] >= RELEVANT]


@pytest.mark.parametrize("name", ["Harbour Plan", "harbour plan", "Dock Scheme", "work/hp-notes"])
def test_a_note_comes_first_for_its_own_name(root, either_way, hub, name):
    chatter = "- The harbour plan, or dock scheme, is in the work hp notes.\n" * 30
    named = "---\ntitle: Harbour Plan\naliases: [Dock Scheme]\n---\nDredging starts in spring.\n"
    put(root, {"work/hp-notes.md": named, "chatter.md": chatter})
    hit = first(hub, name)
    assert hit["file_path"] == "work/hp-notes.md"
    assert hit["relevance"] > 0.99


def test_a_note_comes_first_for_its_top_heading(root, either_way, hub):
    chatter = "- Harbour plan: we keep discussing the harbour plan.\n" * 30
    put(root, {"a.md": "# Harbour plan\n\nDredging starts in spring.\n", "chatter.md": chatter})
    assert first(hub, "Harbour Plan")["file_path"] == "a.md"


@pytest.mark.parametrize("question", ["{}", "why do we keep getting the {} connection error?"])
@pytest.mark.parametrize(
    ("exact", "similar"),
    [
        ("ERR_CONN_4021", "ERR_CONN_4022, a conn err like 4021,"),
        ("OPS-1432", "OPS-1423"),
        ("9f3ac21e", "9f3ac21f"),
        ("getUserData", "get user data"),
        ("pool.max_idle", "max idle pool"),
    ],
)
def test_an_exact_identifier_beats_its_lookalikes(root, either_way, hub, question, exact, similar):
    filler = "Lunch was late and the printer jammed again.\n\n" * 12
    put(root, LIFE | {"exact.md": f"{filler}Vendor mentioned {exact} in passing.\n"})
    put(root, {"similar.md": f"Seen {similar} as an error.\n"})
    assert exact in first(hub, question.format(exact))["content"]


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
@pytest.mark.parametrize("question", ["what did we decide yesterday?", "what happened yesterday"])
def test_yesterday_is_the_users_yesterday(root, either_way, monkeypatch, zone, question):
    monkeypatch.setenv("KNIGHT_TIMEZONE", zone)
    today = dt.datetime.now(ZoneInfo(zone)).date()
    days = [today - dt.timedelta(back) for back in range(5)]
    put(root, {f"memory/{day}.md": "- We decided to repaint the hall.\n" for day in days})
    put(root, {"old.md": "I slept badly yesterday.\n"})
    assert first(Hub(root), question)["date"] == days[1].isoformat()


def test_a_named_day_is_found_among_many_like_it(root, either_way, hub):
    days = [dt.date(2024, 1, 1) + dt.timedelta(n) for n in range(300)]
    put(root, {f"{day}.md": f"- Ran {n % 9 + 2} km by the river\n" for n, day in enumerate(days)})
    assert first(hub, "how far did I run on 8 May 2024?")["date"] == "2024-05-08"
    assert {hit["date"][:7] for hit in hits(hub, "river in March 2024")} == {"2024-03"}


def test_a_line_that_spells_out_the_day_counts_as_dated(root, hub):
    put(root, {"log.md": "- 2024-05-07 fixed the gate\n- 2024-05-08 fixed the roof\n"})
    assert "roof" in first(hub, "what was fixed on May 8, 2024")["content"]


def test_a_reply_is_found_by_the_line_before_it(root, with_model, hub):
    talk = "- Ana: Which dentist do you go to?\n- Ben: Okafor, on Mill Street.\n"
    put(root, LIFE | {"talk.md": talk, "other.md": "- Ben: I go swimming on Sundays.\n"})
    found = [hit["content"] for hit in hits(hub, "Who is Ben's dentist?")[:2]]
    assert "- Ben: Okafor, on Mill Street." in found


def test_a_heading_speaks_for_the_lines_under_it(root, either_way, hub):
    page = "# Home\n\n## Boiler\n\nServiced by Patel.\n\n## Lift\n\nServiced by Novak.\n"
    put(root, LIFE | {"home.md": page})
    assert first(hub, "who serviced the boiler")["content"] == "Serviced by Patel."
    assert first(hub, "who serviced the lift")["content"] == "Serviced by Novak."


@pytest.mark.parametrize("one_file", [True, False])
def test_a_title_or_heading_reaches_lines_far_below_it(root, either_way, hub, one_file):
    filler = "".join(f"- Met for coffee, visit {n}\n" for n in range(12))
    names = ["Priya", *(f"Guest{letter}{n}" for letter in "abcdefgh" for n in range(9))]
    pages = {f"{name}.md": f"## {name}\n\n{filler}- Allergic to nuts\n" for name in names}
    pages["Priya.md"] = pages["Priya.md"].replace("nuts", "sesame")
    put(root, {"people.md": "\n".join(pages.values())} if one_file else pages)
    assert first(hub, "what is Priya allergic to?")["content"] == "- Allergic to sesame"


def test_a_question_that_shares_no_word_finds_its_answer(root, with_model, hub):
    put(root, LIFE)
    assert first(hub, "suggest a seafood restaurant")["file_path"] == "food.md"


def test_a_script_the_model_lacks_is_ranked_by_its_words(root, with_model, hub):
    put(root, LIFE | {"a.md": "周五要去图书馆还书。\n", "b.md": "明天下午和医生有预约。\n"})
    assert first(hub, "我什么时候去图书馆")["file_path"] == "a.md"
    assert first(hub, "医生的预约是几点")["file_path"] == "b.md"


@pytest.mark.parametrize("typed", ["kuberentes", "where does kubernets run?", "frankfrut"])
def test_a_slip_of_the_keyboard_is_forgiven(root, with_model, hub, typed):
    put(root, LIFE)
    assert relevant(hub, typed)[:1] == ["ops.md"]


def test_a_slip_is_not_corrected_to_a_word_the_caller_may_not_see(root, with_model):
    shared = Hub(root, caller=Caller.SHARED)
    put(root, {"open.md": "---\nshareable: true\n---\nThe office opens at nine.\n"})
    before = hits(shared, "kuberentes office")
    put(root, LIFE)
    assert hits(shared, "kuberentes office") == before


def test_quotation_marks_in_a_question_rule_nothing_out(root, hub):
    put(root, LIFE)
    assert first(hub, 'When does the Volvo need its "brake shoes"?')["file_path"] == "car.md"


def test_relevance_tells_an_answer_from_none(root, either_way, hub):
    put(root, LIFE)
    assert relevant(hub, "when does the Volvo need brake pads?") == ["car.md"]
    assert relevant(hub, "cello") == ["music.md"]
    assert relevant(hub, "make the tokenizer's unit tests run in parallel before merging") == []


def test_relevance_holds_for_a_model_whose_cosines_are_all_high(root, with_model, hub, monkeypatch):
    run = Embedder._run

    def crowded(self, ids):
        found = run(self, ids)
        vector = found.vector + np.float32(2 / len(found.vector) ** 0.5)
        return found._replace(vector=vector / np.linalg.norm(vector))

    monkeypatch.setattr(Embedder, "_run", crowded)
    put(root, LIFE)
    assert relevant(hub, "when does the Volvo need brake pads?") == ["car.md"]
    assert relevant(hub, "rename the tokenizer's unit tests") == []


def test_the_end_of_a_long_line_is_understood_and_the_line_quoted_once(root, with_model, hub):
    line = "The committee reviewed the quarterly budget. " * 35 + "My puppy chewed the sofa."
    put(root, LIFE | {"long.md": f"{line}\n"})
    found = [hit["content"] for hit in hits(hub, "dog damaged furniture")]
    assert found[0] == line
    assert found.count(line) == 1


def test_deep_pages_continue_the_first(root, either_way, hub):
    put(root, {f"{n}.md": f"Tea number {n}.\n\nMore tea, cup {n}.\n" for n in range(80)})
    whole = hits(hub, "tea", page_size=200)
    pages = [hit for page in range(1, 5) for hit in hits(hub, "tea", page=page, page_size=50)]
    assert pages == whole
    assert len({hit["id"] for hit in whole}) == 160


def test_any_question_gets_ordered_scores_between_0_and_1(root, with_model, hub):
    put(root, LIFE | {"2024-05-08.md": "# Only a title\n", "marks.md": "?!\n", "empty.md": ""})
    pieces = ["the", "Volvo", "cello", "8 May 2024", "today", "E-1", "书", "?", "🙂", "tomatos"]

    @given(st.lists(st.sampled_from(pieces), min_size=1, max_size=5), st.sampled_from(TYPES))
    def check(question, search_type):
        found = hits(hub, " ".join(question), search_type=search_type)
        scores = [hit["score"] for hit in found]
        assert scores == sorted(scores, reverse=True)
        assert all(0 < hit["score"] <= 1 and 0 <= hit["relevance"] <= 1 for hit in found)

    check()


@pytest.mark.parametrize("language", ["de", "zh", "ru", "fr", "sw"])
def test_an_english_model_is_silent_in_languages_that_it_lacks(root, with_model, hub, language):
    notes, related, unrelated = personal(language)
    put(root, notes)
    assert relevant(hub, related[2][0]) == [related[2][1]]  # The dentist.
    assert sum(bool(relevant(hub, question)) for question in unrelated) <= len(unrelated) // 10


def test_a_word_in_no_note_is_relevant_to_nothing(root, with_model, hub):
    put(root, LIFE | {"me.md": "- Speaks Dutch\n- Language: en\n- Name: Marit\n"})
    assert strong_count(hub.search.search("Halvorsen")) == 0
