from hypothesis import given
from hypothesis import strategies as st

from knight.index.store.passages import MAX_CHARS, MAX_LINE, prose, split_lines, split_note
from knight.notes.parse import parse_note


def passages(text, path="note.md"):
    return split_note(parse_note(path, text), text)


def test_each_item_and_paragraph_is_a_passage():
    found = passages("# Trip\n\nWe left\nearly.\n\n- tent\n  - pegs\n")
    assert [(p.start_line, p.end_line, p.content) for p in found] == [
        (3, 4, "We left\nearly."),
        (6, 6, "- tent"),
        (7, 7, "  - pegs"),
    ]


def test_only_the_first_passage_under_a_heading_is_embedded_with_it():
    opening, second = passages("---\ntitle: Home\n---\n## Boiler\n\n- Serviced\n- Noisy\n")
    assert (opening.text, second.text) == ("Home. Boiler. Serviced", "")


def test_a_files_name_is_searched_but_not_embedded():
    (only,) = passages("Serviced\n", "boiler.md")
    assert ("^boiler" in only.terms, only.text) == (True, "")


def test_the_model_reads_no_markers_or_link_targets():
    assert prose("- See [the <b>map</b>](https://example.org/a)") == "See [the map ]"


def test_a_line_too_long_to_quote_is_cut_after_sentences():
    line = "This sentence is one of very many. " * 200
    pieces = [piece.content for piece in split_lines(1, line)]
    assert "".join(pieces) == line
    assert all(piece.endswith(". ") and len(piece) < MAX_CHARS for piece in pieces)


RUNS = st.tuples(st.sampled_from(["word ", "End. ", "x", "书。"]), st.integers(1, 900))


@given(st.lists(RUNS.map(lambda run: run[0] * run[1]), min_size=1, max_size=6))
def test_passages_are_bounded_and_leave_no_line_out(lines):
    covered = set()
    for passage in split_lines(1, "\n".join(lines)):
        assert len(passage.content) <= MAX_LINE
        assert passage.content in "\n".join(lines[passage.start_line - 1 : passage.end_line])
        covered.update(range(passage.start_line, passage.end_line + 1))
    assert covered == set(range(1, len(lines) + 1))


def test_a_definition_of_a_link_to_another_note_is_no_passage():
    kept = ["See [[kiln]]", "[shop]: https://example.org/clay", "[^1]: Fired twice"]
    found = passages("\n\n".join([*kept, "[kiln]: ../kiln.md 'Kiln'\n"]))
    assert [p.content for p in found] == kept
