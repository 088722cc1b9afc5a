import json

import pyjson5
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knight.errors import KnightError
from knight.workspace import jsonedit

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a"\\/,}é', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab/", max_size=2), inner),
    max_leaves=8,
)
documents = st.dictionaries(st.text("ab", max_size=2), values)


@given(documents, values, st.sampled_from([None, 2, 4, "\t"]), st.sampled_from(["\n", "\r\n"]))
def test_remove_is_the_inverse_of_put(document, value, indent, newline):
    text = json.dumps(document, indent=indent).replace("\n", newline)
    edited = jsonedit.put(text, ["new", "inner"], value)
    assert json.loads(edited) == document | {"new": {"inner": value}}
    assert jsonedit.remove(edited, ["new"]) == text


@given(documents.filter(bool), st.data())
def test_any_member_can_be_replaced_or_removed(document, data):
    text, key = json.dumps(document, indent=2), data.draw(st.sampled_from(list(document)))
    assert json.loads(jsonedit.put(text, [key], [1])) == document | {key: [1]}
    assert json.loads(jsonedit.remove(text, [key])) == {
        k: v for k, v in document.items() if k != key
    }


@pytest.mark.parametrize(
    "text",
    [
        '// top\n{\n  "list": [1, 2], // why\n  /* } */ "url": "http://x",\n}\n',
        '{"list": [\n  // none yet\n]}',
        '{ "list": [ ] }',
    ],
)
def test_comments_and_trailing_commas_survive(text):
    edited = jsonedit.put(text, ["list", 99], {"a": 1})
    items = pyjson5.decode(edited)["list"]
    assert items[-1] == {"a": 1}
    assert jsonedit.remove(edited, ["list", len(items) - 1]) == text


def test_a_value_of_the_wrong_shape_is_not_overwritten():
    with pytest.raises(KnightError, match="hooks is not an object"):
        jsonedit.put('{"hooks": []}', ["hooks", "Stop"], 1)
