import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knight.errors import KnightError, UsageError
from knight.notes.edit import Edit, body_splices
from knight.notes.metadata import compose, with_metadata
from knight.notes.parse import parse_note
from knight.notes.splice import apply_splices

NOTE = "# T\n\n## Plan\n\nold\n\n### Sub\ndeep\n\n## Next\n```\n## Plan\n```\n"


def edited(text, operation, content=None, **options):
    return apply_splices(text, body_splices("n.md", text, Edit(operation, content, **options)))


@pytest.mark.parametrize(
    ("text", "content", "expected"),
    [
        ("first\n", "second", "first\nsecond\n"),
        ("first", "second", "first\nsecond"),
        ("", "only", "only\n"),
        ("- a\r\n", "- b\n- c", "- a\r\n- b\r\n- c\r\n"),
        ("- depends_on [[X]]\n", "tail", "- depends_on [[X]]\n\ntail\n"),
        ("- a\n", "  more of a", "- a\n  more of a\n"),
        ("prose\n", "---", "prose\n\n---\n"),
        ("> quote\n", "mine", "> quote\n\nmine\n"),
        ("|a|\n|-|\n", "|b|", "|a|\n|-|\n|b|\n"),
        ("|a|\n|-|\n", "prose", "|a|\n|-|\n\nprose\n"),
        ("---\na: 1\n---", "body", "---\na: 1\n---\nbody"),
    ],
)
def test_appended_text_never_changes_the_block_above(text, content, expected):
    assert edited(text, "append", content) == expected


def test_prepend_goes_after_the_bom_and_frontmatter():
    assert edited("\ufeffa\n", "prepend", "# b") == "\ufeff# b\na\n"
    assert edited("---\nk: v\n---\na\n", "prepend", "- b") == "---\nk: v\n---\n- b\n\na\n"


@pytest.mark.parametrize(
    ("operation", "options", "old", "new"),
    [
        ("replace_section", {}, "old\n\n### Sub\ndeep", "- new"),
        ("replace_section", {"replace_subsections": False}, "old", "- new"),
        ("insert_before_section", {}, "# T\n\n", "# T\n\n- new\n"),
        ("insert_after_section", {}, "old", "- new\n\nold"),
        ("append", {}, "deep", "deep\n- new"),
        ("find_replace", {"find_text": "ee"}, "deep", "d- newp"),
    ],
)
def test_section_edits_stay_inside_the_section(operation, options, old, new):
    assert edited(NOTE, operation, "- new", section="Plan", **options) == NOTE.replace(old, new)


def test_a_replacement_that_repeats_the_heading_does_not_double_it():
    assert edited("## A\nold\n", "replace_section", "## A\nnew", section="A") == "## A\nnew\n"


def test_a_repeated_heading_must_be_named_with_its_parent():
    text = "# A\n## N\n1\n# B\n## N\n2\n"
    with pytest.raises(KnightError, match="lines 2, 5"):
        edited(text, "replace_section", "x", section="N")
    assert edited(text, "replace_section", "x", section="B > N") == text.replace("2", "x")


def test_a_missing_heading_lists_those_there_are():
    with pytest.raises(KnightError, match="## Plan, ### Sub"):
        edited(NOTE, "replace_section", "x", section="plan")


def test_find_replace_is_literal_counted_and_blind_to_line_ends():
    assert edited("a.\r\nb\r\n", "find_replace", "\\1\n", find_text=".\nb") == "a\\1\r\n\r\n"
    with pytest.raises(KnightError, match="2 time"):
        edited("a a", "find_replace", "b", find_text="a")


@pytest.mark.parametrize(
    "arguments",
    [
        {"operation": "append", "content": "x", "find_text": "y"},
        {"operation": "append", "content": "x", "expected_replacements": 2},
        {"operation": "append", "content": "x", "replace_subsections": False},
        {"operation": "append"},
        {"operation": "replace_section", "content": "x"},
        {"operation": "find_replace", "find_text": "y"},
        {"operation": "rewrite", "content": "x"},
    ],
)
def test_an_argument_that_is_missing_or_has_no_use_is_an_error(arguments):
    with pytest.raises(UsageError):
        Edit(**arguments)


FRONT = "---\n# why\nzip: 01234  # home\ntags:\n  - a\nnote: |\n  x\n  y\n\nlast: 1.10\n---\nbody\n"


@pytest.mark.parametrize(
    ("changes", "old", "new"),
    [
        ({"zip": "NO"}, "01234", "'NO'"),
        ({"tags": ["b", "c"]}, "  - a", "  - b\n  - c"),
        ({"note": "z"}, "|\n  x\n  y", "z"),
        ({"tags": None}, "tags:\n  - a\n", ""),
        ({"due": "2026-01-02"}, "1.10\n", "1.10\ndue: 2026-01-02\n"),
        ({"last": "a\n---\nb: c"}, "1.10", '"a\\n---\\nb: c"'),
        ({"last": "1.10"}, "", ""),
    ],
)
def test_metadata_changes_only_its_own_value(changes, old, new):
    assert with_metadata("n.md", FRONT, changes) == FRONT.replace(old, new)


def test_metadata_works_without_frontmatter_and_with_broken_frontmatter():
    assert with_metadata("n", "\ufeffa\r\n", {"k": 1}) == "\ufeff---\r\nk: 1\r\n---\r\na\r\n"
    assert with_metadata("n", "---\nt: a: b\nk: 1\n---\n", {"k": 2}) == "---\nt: a: b\nk: 2\n---\n"


def test_metadata_that_other_keys_depend_on_is_refused():
    with pytest.raises(KnightError, match="other keys"):
        with_metadata("n.md", "---\na: &x 1\nb: *x\n---\n", {"a": 2})


def test_a_new_note_merges_the_contents_frontmatter():
    text = compose("n.md", "---\nzip: 01234\ntitle: Old\ntags: [a]\n---\nhi", {"title": "A: b"})
    assert text == "---\ntitle: 'A: b'\ntags: [a]\nzip: 01234\n---\n\nhi\n"


LINES = ["", "prose", "- item", "  - é", "> q", "### Sub", "|a|", "|-|", "\u2028x", "    code"]
lines = st.lists(st.tuples(st.sampled_from(LINES), st.sampled_from(["\n", "\r\n"])), max_size=6)
stretch = lines.map(lambda pairs: "".join(line + end for line, end in pairs))
quick = settings(max_examples=150, derandomize=True, deadline=None)


@quick
@given(
    st.sampled_from(["", "\ufeff", FRONT]),
    st.tuples(stretch, stretch, stretch),
    st.sampled_from(["append", "prepend", "insert_before_section", "insert_after_section"]),
)
def test_an_insertion_leaves_every_other_character_alone(top, parts, operation):
    text = "{}{}## Plan\n{}## Next\n{}".format(top, *parts)
    result = edited(text, operation, "NEW", section="Plan" if "section" in operation else None)
    before, after = result.split("NEW")
    assert text.startswith(before.rstrip("\r\n"))
    assert text.endswith(after.lstrip("\r\n"))
    assert "".join((before + after).split()) == "".join(text.split())


@quick
@given(stretch, stretch, stretch)
def test_replacing_a_section_leaves_the_rest_alone(above, inside, below):
    head, tail = f"{above}## Plan\n", f"## Next\n{below}"
    result = edited(head + inside + tail, "replace_section", "NEW", section="Plan")
    assert result.startswith(head)
    assert result.endswith(tail)
    assert result[len(head) : -len(tail)].strip() == "NEW"


scalars = st.text(max_size=12) | st.integers(-999, 999) | st.booleans()
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
    max_leaves=5,
)


@quick
@given(st.sampled_from(["zip", "tags", "note", "last", "new key"]), values)
def test_any_value_is_read_back_and_other_keys_stay(key, value):
    result = with_metadata("n.md", FRONT, {key: value})
    assert parse_note("n.md", result).metadata == parse_note("n.md", FRONT).metadata | {key: value}
    assert result.startswith("---\n# why\n")
    assert result.endswith("---\nbody\n")
    assert "# home" in result
