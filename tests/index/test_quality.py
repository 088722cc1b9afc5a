"""Ranking on the question sets in `benchmarks/data`, so that a worse weight shows here."""

import os
from pathlib import Path

import pytest

from knight.index.search import ranking, relevance
from tests.files import put
from tests.index.question_sets import personal
from tests.index.test_ranking import first, relevant

DOCS = Path(__file__).parents[2] / "docs/search-quality.md"


@pytest.fixture
def with_both_models(with_model, monkeypatch):
    folder = os.environ.get("KNIGHT_TEST_MULTILINGUAL_MODEL")
    if not folder:
        pytest.skip("KNIGHT_TEST_MULTILINGUAL_MODEL names no folder with the multilingual model.")
    monkeypatch.setenv("KNIGHT_MULTILINGUAL_MODEL", folder)


def test_the_weights_are_those_that_the_documented_figures_were_measured_with():
    rows = [line.strip("|").split("|") for line in DOCS.read_text("utf-8").splitlines()]
    documented = {
        (name.strip(" `"), column): float(cell)
        for name, *cells in rows
        if name.startswith(" `") and len(cells) == 6
        for column, cell in enumerate(cells[:5])
        if cell.strip()
    }
    tables = (
        *(ranking.WEIGHTS, ranking.MULTILINGUAL_WEIGHTS),
        *(relevance.ENGLISH_MODEL, relevance.MULTILINGUAL_MODEL, relevance.KEYWORDS),
    )
    assert documented == {
        (name, column): weight for column, it in enumerate(tables) for name, weight in it.items()
    }


def test_personal_facts_are_found_and_kept_from_unrelated_questions(root, with_model, hub):
    notes, related, unrelated = personal("en")
    put(root, notes)
    for question, path in related:
        assert relevant(hub, question)[:1] == [path], question
    assert [question for question in unrelated if relevant(hub, question)] == []


@pytest.mark.parametrize("language", ["zh", "de"])
def test_an_english_question_finds_a_fact_in_another_language(
    root, with_both_models, hub, language
):
    _, related, unrelated = personal("en")
    notes, _, unrelated_own = personal(language)
    put(root, notes)
    for (question, _), path in zip(related, notes, strict=True):
        assert first(hub, question)["file_path"] == path
    assert relevant(hub, "Am I allergic to any medication?")[0] == f"{language}-0.md"
    assert sum(bool(relevant(hub, question)) for question in unrelated + unrelated_own) <= 3


def test_the_multilingual_model_is_silent_in_a_language_that_it_lacks(root, with_both_models, hub):
    notes, _, unrelated = personal("sw")
    put(root, notes | personal("de")[0])
    assert sum(bool(relevant(hub, question)) for question in unrelated) <= 1
