"""Search and silence in other languages, through the MCP server.

    python benchmarks/languages.py DATA [--multilingual FOLDER] [--only xquad|personal|mixed]

Without `--multilingual`, only the English model is there, as before the other one is downloaded.
docs/languages.md describes the sets and the measures.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from question_sets import LAYOUTS, Case, Question, means, personal, prefeval, unrelated, xquad
from systems import Knight

from knight.index.search.results import RELEVANT

XQUAD = ("en", "zh", "de", "ru")
PERSONAL = (*XQUAD, "es", "fr", "ja", "ko", "tr", "sw", "ta", "tl")

Answers = list[tuple[Question, list[dict[str, Any]]]]


def ask(notes: dict[str, str], model: str, *groups: Sequence[Question]) -> Iterator[Answers]:
    """The first five hits for each question of each group."""
    with Knight(notes) as knight:
        knight.env["KNIGHT_MULTILINGUAL_MODEL"] = model
        knight.index()
        with knight.serve() as server:
            for questions in groups:
                replies = (
                    server.call("search_notes", query=q.text, page_size=5) for q in questions
                )
                hits = [reply["structuredContent"]["results"] for reply in replies]
                yield list(zip(questions, hits, strict=True))


def figures(answers: Answers) -> str:
    """Each measure, over the questions that it applies to."""
    related, others = list[dict[str, float]](), list[dict[str, float]]()
    for question, hits in answers:
        line = next(iter(question.lines), "")
        right = [hit["file_path"] in question.notes and line in hit["content"] for hit in hits]
        relevant = [hit["relevance"] >= RELEVANT for hit in hits]
        if question.notes:
            recalled = any(map(all, zip(right, relevant, strict=True)))
            related.append({"first": any(right[:1]), "R@5": any(right), "relevant": recalled})
        else:
            others.append({"silent": not any(relevant)})
    return "  ".join(map(means, filter(None, (related, others))))


def score_xquad(data: Path, model: str) -> None:
    """Half of the articles as notes, with the other half's questions as unrelated ones."""
    for code in XQUAD:
        own, english = (
            a.questions + unrelated([b]) for a, b in (xquad(data, code, it) for it in (code, "en"))
        )
        same, across = map(figures, ask(xquad(data, code)[0].notes, model, own, english))
        print(f"xquad {code}: {same} | asked in English: {across}", flush=True)


def score_personal(_: Path, model: str) -> None:
    """The facts of each language, in each layout."""
    for code in PERSONAL:
        same, across = Answers(), Answers()
        for layout in LAYOUTS:
            case, english = personal(code, code, layout), personal(code, "en", layout)
            first, second = ask(case.notes, model, case.questions, english.questions)
            same, across = same + first, across + second
        print(f"personal {code}: {figures(same)} | asked in English: {figures(across)}", flush=True)


def score_mixed(data: Path, model: str) -> None:
    """PrefEval's English notes and requests, with Chinese and German notes among them."""
    foreign = {
        f"{code}/{path}": text
        for code in ("zh", "de")
        for path, text in personal(code).notes.items()
    }
    cases = [Case(notes | foreign, questions) for notes, questions in prefeval(data)]
    answers = [it for notes, asked in cases for group in ask(notes, model, asked) for it in group]
    print(f"mixed prefeval: {figures(answers)}", flush=True)


def main() -> None:
    """Print a line for each set and language."""
    sets = {"xquad": score_xquad, "personal": score_personal, "mixed": score_mixed}
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--multilingual", metavar="FOLDER", type=Path)
    parser.add_argument("--only", choices=sets)
    args = parser.parse_args()
    for name in [args.only] if args.only else sets:
        sets[name](args.data, str(args.multilingual.resolve()) if args.multilingual else "none")


if __name__ == "__main__":
    main()
