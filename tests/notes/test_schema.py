import datetime as dt

import pytest

from knight.errors import KnightError
from knight.notes.parse import parse_note
from knight.notes.schema import problems, read_schema
from knight.notes.usage import drift, field_usage, suggest_schema

PERSON = """---
type: schema
entity: Person
schema:
  age: integer, in years
  role?(enum): "[dev, ops], the team"
  skills?(array, what they know): string
  works_at?: Company
  address?(object):
    city: string
settings:
  validation: strict
  frontmatter:
    active?: boolean
---
"""
SCHEMA = read_schema(parse_note("schema/Person.md", PERSON))


def type_of(_note, link):
    return {"Acme": "company", "Bob": "person"}.get(link.target)


def check(text):
    return problems(parse_note("p.md", text), SCHEMA, type_of, dt.date(2026, 1, 1))


@pytest.mark.parametrize(
    "text",
    [
        "- [age] 3 #born (roughly)\n- [role] dev\n- works_at [[Acme]]\n- [extra] fine",
        "---\nage: 3\nskills: [a, b]\naddress: {city: Oslo}\nactive: true\n---\n",
        "- [age] @effective[,2025-01-01) unknown\n- [age] 4\n- works_at [[Not Written Yet]]",
    ],
)
def test_fields_are_met_in_the_body_or_the_frontmatter(text):
    assert check(text) == []


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("nothing", "Missing required field: age"),
        ("- [age] banana", "age: expected integer, found 'banana'"),
        ("---\nage: 3.5\n---\n", "expected integer"),
        ("---\nage: [1, 2]\n---\n", "expected one integer"),
        ("- [age] 3\n- [role] chef", "not one of dev, ops"),
        ("- [age] 3\n- works_at [[Bob]]", "is of type person, not Company"),
        ("---\nage: 3\naddress: {zip: 1}\n---\n", "Missing required field: address.city"),
        ("---\nage: 3\nactive: perhaps\n---\n", "frontmatter active: expected boolean"),
    ],
)
def test_each_shortfall_is_named(text, problem):
    (found,) = check(text)
    assert problem in found


def test_an_unknown_type_in_a_schema_is_an_error():
    with pytest.raises(KnightError, match="unknown type 'strnig'"):
        read_schema(parse_note("s.md", "---\nschema:\n  a: strnig\n---\n"))


def test_inference_and_drift_follow_use():
    texts = [f"- [age] {n}\n- [role] a\n- [role] b\n" for n in range(5)]
    texts[0] += "- [rare] x\n- knows [[Bob]]"
    texts[1] += "- knows [[Bob]]"
    usage = field_usage([parse_note("p.md", text) for text in texts], type_of)
    assert suggest_schema(usage, 0.25) == {
        "age": "integer",
        "role(array)": "string",
        "knows?": "Person",
    }
    found = drift(SCHEMA, usage)
    assert [f.name for f in found.new_fields] == ["knows"]
    assert {f.name for f in found.dropped_fields} == {"active", "skills", "works_at", "address"}
    assert found.cardinality_changes == [
        "role: declared as a single value, mostly used as an array"
    ]
