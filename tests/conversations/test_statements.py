import pytest
from hypothesis import given
from hypothesis import strategies as st

from knight.language.statements import category_of, split_statements


@pytest.mark.parametrize(
    ("sentence", "category"),
    [
        ("no, we use pnpm here", "correction"),
        ("Stop rewriting my commit messages.", "correction"),
        ("don't run the browser tests, they take ages", "correction"),
        ("use uv not pip", "correction"),
        ("not in the header, but under the title", "correction"),
        ("we should use named arguments wherever we can", "preference"),
        ("Don't worry about the warning.", None),
        ("let's go with option 2", None),
        ("OK, from now on answer in French.", "preference"),
        ("I’d rather read a table than a chart.", "preference"),
        ("We’ve decided to host in Frankfurt.", "decision"),
        ("Remind me to cancel the trial.", "task"),
        ("Remember that the boiler code is on the fridge.", "fact"),
        ("Do I prefer tabs?", None),
        ("Never mind the warning.", None),
        ("Always use the mock, just this once.", None),
        ("If we decided to move, what then.", None),
    ],
)
def test_sentences_are_told_apart(sentence, category):
    assert category_of(sentence) == category


def test_an_objection_stays_with_what_it_corrects():
    assert split_statements("No. We use pnpm. Try again.") == [
        ("correction", "No. We use pnpm."),
        (None, "Try again."),
    ]


def test_quoted_speech_is_no_statement():
    line = 'She wrote "Hello. I live in Oslo. Bye" to me.'
    assert split_statements(line) == [(None, line)]


@given(st.lists(st.sampled_from(["No.", "I prefer tea.", "Why?", "e.g.", "ok", '"']), min_size=1))
def test_splitting_loses_no_words(sentences):
    line = " ".join(sentences)
    assert " ".join(words for _, words in split_statements(line)) == line
