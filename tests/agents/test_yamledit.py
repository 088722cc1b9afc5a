import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from knight.agents import yamledit
from knight.errors import KnightError

KEYS = st.sampled_from(["a", "b", "yes", "é"])
VALUES = st.recursive(
    st.none() | st.integers() | st.text("a #:'\n-é", max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(KEYS, VALUES, min_size=1), VALUES, st.sampled_from([False, None]))
def test_a_value_is_added_and_removed_and_the_rest_stays(data, value, flow):
    text = yaml.safe_dump({"top": data | {"list": [[]]}}, default_flow_style=flow)
    text = f"# mine\n{text}# the end\n"
    added = yamledit.put(text, ("top", "knight", "entry"), value)
    assert yaml.safe_load(added)["top"] == data | {"list": [[]], "knight": {"entry": value}}
    assert yamledit.remove(added, ("top", "knight")) == text


@pytest.mark.parametrize("items", ["\n    - a  # mine", "\n  - a  # mine", " [a]", ""])
def test_an_item_joins_a_list_however_it_is_written(items):
    text = f"plugins:\n  enabled:{items}\n# mine\nmodel: x\n"
    added = yamledit.put(text, ("plugins", "enabled", int(bool(items))), "knight")
    assert yaml.safe_load(added)["plugins"]["enabled"] == [*"a" * bool(items), "knight"]
    assert added.count("# mine") == text.count("# mine")


def test_an_edit_that_would_change_an_alias_too_is_refused():
    with pytest.raises(KnightError, match="cannot edit"):
        yamledit.put("servers: &all\n  db: 1\nothers: *all\n", ("servers", "knight"), 2)
