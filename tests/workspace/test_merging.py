import pytest

from knight.workspace.merging import merge

FRONT = "---\nrepository: a\n---\n# Monday\n\n"


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("a\nb\n", "a\n", "a\nb\nc\n", "a\nc\n"),
        ("a\nb\n", "a\nB\n", "a\nb\nc", "a\nB\nc\n"),
        ("a\n", "a\nb\n", "a\nb\n", "a\nb\n"),
        ("", FRONT + "- x\n", FRONT + "- y\n", FRONT + "- x\n- y\n"),
        ("", "---\na: 1\n---\nx\n", "---\na: 2\n---\ny\n", "---\na: 1\n---\nx\ny\n"),
        (
            "a\n",
            "a\n<private>\nx\n</private>\n",
            "a\n<private>\ny\n</private>\n",
            "a\n<private>\nx\n</private>\n<private>\ny\n</private>\n",
        ),
        (
            "a\n<private>\nx\n</private>\n",
            "a\n",
            "a\n<private>\nx\ny\n</private>\n",
            "a\n<private>y</private>\n",
        ),
    ],
)
def test_what_either_side_added_stays_and_what_either_removed_goes(base, ours, theirs, merged):
    assert merge(base.encode(), ours.encode(), theirs.encode()).decode() == merged
