"""The model-written facts and questions of `benchmarks/data`, as notes."""

import json
from pathlib import Path

DATA = Path(__file__).parents[2] / "benchmarks/data"


def personal(language):
    """A note for each fact, each question with the path of its note, and unrelated questions."""
    rows = map(json.loads, (DATA / "personal-notes.jsonl").read_text("utf-8").splitlines())
    rows = [row for row in rows if row["language"] == language]
    facts = {f"{language}-{at}.md": row for at, row in enumerate(rows) if "note" in row}
    return (
        {path: f"- {row['note']}\n" for path, row in facts.items()},
        [(row["question"], path) for path, row in facts.items()],
        [row["question"] for row in rows if "note" not in row],
    )
