import json

from knight.tools import call_tool
from knight.tools.search_text import WEAK


def test_recent_activity_as_json_is_a_list_with_creation_times(hub, files):
    files["Kiln.md"] = "---\ncreated: 2020-03-04T05:06:07+00:00\n---\nCone 6\n"
    (note,) = json.loads(call_tool(hub, "recent_activity", {"output_format": "json"}).text)
    assert (note["title"], note["created_at"]) == ("Kiln", "2020-03-04T05:06:07+00:00")


def test_a_new_note_names_those_with_its_title(agent, files):
    files["old/Kiln.md"] = "Cone 6\n"
    assert agent("write_note", title="Kiln", content="Cone 10")["similar_notes"] == ["old/Kiln.md"]


def test_an_empty_optional_argument_counts_as_left_out(agent, files):
    files["Kiln.md"] = "Cone 6\n"
    assert agent.finds("cone", search_type="", after_date="", output_format="") == ["Cone 6"]


def test_results_that_are_merely_nearest_are_set_apart(knight, hub, files, with_model):
    files["Office.md"] = "The printer is in room 5\n"
    files["Poem.md"] = "Autumn leaves drift over the quiet pond\n"
    knight("index")
    told = call_tool(hub, "search_notes", {"query": "printer"}).text
    for text in (knight("search", "printer").out, told):
        assert text.index("room 5") < text.index(WEAK) < text.index("Autumn")
