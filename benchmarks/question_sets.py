"""Notes with questions about them, and the measures of an answer.

The data folder holds `locomo/*.json` (one conversation a file), `prefeval/*.json` (one topic a
file), `foam-docs/` (the `docs` folder of foambubble/foam) and `xquad.json.gz` (for each language, a
list of articles, each a list of paragraphs with their questions and answers).
"""

import gzip
import json
import random
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

OWN_DATA = Path(__file__).parent / "data"
BUDGET = 2000
PAGE = 30
LAYOUTS = {"notes": (1, "- {}\n"), "list": (20, "- {}\n"), "diary": (4, "{} ")}
"""Ways to write down personal facts: how many go in a note, and the form of each."""


class Question(NamedTuple):
    """With the notes that answer it and, where they are labelled, the lines."""

    text: str
    notes: frozenset[str]
    lines: tuple[str, ...] = ()


class Case(NamedTuple):
    """One workspace."""

    notes: dict[str, str]
    questions: list[Question]


def squeeze(text: str) -> str:
    """Text with single spaces."""
    return " ".join(text.split())


def measures(question: Question, hits: Sequence[tuple[str, str]]) -> dict[str, float]:
    """R@5, MRR and E@2k for ranked pairs of path and text."""
    found = [path in question.notes for path in dict.fromkeys(path for path, _ in hits)][:10]
    result = {
        "R@5": sum(found[:5]) / len(question.notes),
        "MRR": 1 / (found.index(True) + 1) if any(found) else 0,
    }
    if question.lines:
        shown = squeeze(" ".join(text for _, text in hits))[:BUDGET]
        result["E@2k"] = sum(line in shown for line in question.lines) / len(question.lines)
    return result


def means(rows: Sequence[Mapping[str, float]]) -> str:
    """Each measure's mean, in percent."""
    return "  ".join(
        f"{name} {100 * sum(row[name] for row in rows) / len(rows):.1f}" for name in rows[0]
    )


def coding_prompts() -> list[str]:
    """Model-written prompts that have nothing to do with LoCoMo or PrefEval."""
    return (OWN_DATA / "coding-prompts.txt").read_text("utf-8").splitlines()


def locomo(data: Path) -> list[Case]:
    """A dated note for each sitting, with a line for each turn."""
    return [_conversation(record) for record in _records(data / "locomo")]


def prefeval(data: Path) -> list[Case]:
    """Five workspaces of about 100 one-line preferences, each with a request that it bears on."""
    rows = [row for topic in _records(data / "prefeval") for row in topic]
    cases = [Case({}, []) for _ in range(5)]
    for at, row in enumerate(rows):
        notes, questions = cases[at % 5]
        path, preference = f"memory/note-{at // 5}.md", squeeze(row["preference"])
        notes[path] = f"{preference}\n"
        questions.append(Question(row["question"], frozenset([path]), (preference,)))
    return cases


def foam(data: Path) -> list[Case]:
    """Real documentation, with model-written and model-labelled questions."""
    root = data / "foam-docs"
    notes = {
        page.relative_to(root).as_posix(): page.read_text("utf-8")
        for page in sorted(root.rglob("*.md"))
    }
    rows = map(json.loads, (OWN_DATA / "foam-questions.jsonl").read_text("utf-8").splitlines())
    return [Case(notes, [Question(row["question"], frozenset(row["notes"])) for row in rows])]


def xquad(data: Path, language: str, asked_in: str = "") -> list[Case]:
    """Two workspaces, each with half of the articles as a note for each paragraph."""
    sets = json.loads(gzip.decompress((data / "xquad.json.gz").read_bytes()))
    articles = list(zip(sets[language], sets[asked_in or language], strict=True))
    cases = [Case({}, []), Case({}, [])]
    for at, pair in enumerate(articles):
        notes, questions = cases[2 * at // len(articles)]
        for number, ((paragraph, _), (_, asked)) in enumerate(zip(*pair, strict=True)):
            notes[path := f"memory/note-{at}-{number}.md"] = f"{paragraph}\n"
            questions += (Question(text, frozenset([path])) for text, _ in asked)
    return cases


def personal(language: str, asked_in: str = "", layout: str = "notes") -> Case:
    """Model-written facts about a person, and questions. Those with no notes are unrelated."""
    lines = (OWN_DATA / "personal-notes.jsonl").read_text("utf-8").splitlines()
    rows = list(map(json.loads, lines))
    facts = [row["note"] for row in rows if row["language"] == language and "note" in row]
    asked = [row for row in rows if row["language"] == (asked_in or language)]
    size, form = LAYOUTS[layout]
    notes = {
        f"memory/note-{at // size}.md": "".join(map(form.format, facts[at : at + size]))
        for at in range(0, len(facts), size)
    }
    related = [
        Question(row["question"], frozenset([f"memory/note-{at // size}.md"]), (fact,))
        for at, (row, fact) in enumerate(zip(asked, facts, strict=False))
        if "note" in row
    ]
    others = [Question(row["question"], frozenset()) for row in asked if "note" not in row]
    return Case(notes, related + others)


def unrelated(cases: Sequence[Case]) -> list[Question]:
    """Their questions, to be asked of a workspace that does not answer them."""
    return [Question(asked.text, frozenset()) for case in cases for asked in case.questions]


def long_lines(data: Path) -> list[Case]:
    """LoCoMo with eight turns to a line, so that passages are long."""

    def joined(text: str) -> str:
        title, _, *turns = (line.removeprefix("- ") for line in text.splitlines())
        lines = (" ".join(turns[at : at + 8]) for at in range(0, len(turns), 8))
        return "\n\n".join([title, *lines]) + "\n"

    return [
        Case({path: joined(text) for path, text in notes.items()}, questions)
        for notes, questions in locomo(data)
    ]


def _as_lists(case: Case, size: int) -> Case:
    """The same lines dealt into undated lists, where a line's neighbours say nothing about it."""
    lines = [line for text in case.notes.values() for line in text.splitlines()]
    items = [f"- {line.removeprefix('- ')}\n" for line in lines if line and line[0] != "#"]
    random.Random(0).shuffle(items)
    notes = {f"list-{at}.md": "".join(items[at : at + size]) for at in range(0, len(items), size)}
    questions = [
        Question(text, frozenset(p for p in notes if any(e in notes[p] for e in lines)), lines)
        for text, _, lines in case.questions
        if not re.search(r"\b20\d\d\b", text)
    ]
    return Case(notes, questions)


def _mistyped(case: Case) -> Case:
    """Two letters change places in the longest word of each question."""

    def slip(text: str) -> str:
        word = max(re.findall(r"[A-Za-z]+", text), key=len)
        at = len(word) // 2
        return text.replace(word, word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :])

    return Case(case.notes, [asked._replace(text=slip(asked.text)) for asked in case.questions])


SETS: dict[str, Callable[[Path], list[Case]]] = {
    "locomo": locomo,
    "prefeval": prefeval,
    "foam": foam,
    "locomo-long": long_lines,
    "locomo-lists": lambda data: [_as_lists(case, 20) for case in locomo(data)],
    "locomo-typos": lambda data: [_mistyped(case) for case in locomo(data)],
    "prefeval-lists": lambda data: [_as_lists(case, 8) for case in prefeval(data)],
}


def _records(folder: Path) -> list[Any]:
    files = sorted(folder.glob("*.json"))
    if not files:
        raise SystemExit(f"{folder} holds no JSON files. See docs/search-quality.md.")
    return [json.loads(file.read_text("utf-8")) for file in files]


def _conversation(record: dict[str, Any]) -> Case:
    notes, turns = {}, {}
    for key in filter(re.compile(r"session_\d+").fullmatch, record):
        when = datetime.strptime(record[f"{key}_date_time"], "%I:%M %p on %d %B, %Y")
        path = f"memory/{when:%Y-%m-%d}-chat-{key.removeprefix('session_')}.md"
        notes[path] = f"# Chat on {when.day} {when:%B %Y}\n\n"
        for turn in record[key]:
            picture = f" (shares {turn['blip_caption']})" if turn.get("blip_caption") else ""
            said = squeeze(turn["text"] + picture)
            notes[path] += f"- {turn['speaker']}: {said}\n"
            turns[turn["dia_id"]] = path, said
    questions = []
    for row in record["qa"]:
        ids = sorted(set(re.findall(r"D\d+:\d+", " ".join(row.get("evidence", [])))))
        unanswerable = row["category"] == 5
        if ids and not unanswerable and all(turn in turns for turn in ids):
            paths, lines = zip(*(turns[turn] for turn in ids), strict=True)
            questions.append(Question(row["question"], frozenset(paths), lines))
    return Case(notes, questions)
