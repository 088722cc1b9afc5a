"""How well statements are detected in what people really typed to a coding agent.

    python benchmarks/statements.py DATA [--list]

DATA holds `work-history.tar.gz`, Claude Code transcripts, and `work-lessons.jsonl`, the short
messages among them that may be worth keeping. Its PrefEval files give a check on other text.
"""

import argparse
import json
import tarfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from question_sets import prefeval

from knight.conversations.conversation import Author
from knight.conversations.messages import drafts_of
from knight.conversations.pastes import split_prompt
from knight.conversations.transcripts import claude
from knight.language.statements import split_statements


def typed_messages(archive: Path) -> Iterator[str]:
    """Every prompt that a person wrote, and what they typed in mid-turn."""
    with tarfile.open(archive) as files:
        for member in filter(tarfile.TarInfo.isfile, files):
            records = map(json.loads, files.extractfile(member) or ())
            for draft in drafts_of(claude.messages(records, Path(member.name)), datetime.now(UTC)):
                turn = draft.turn()
                yield from [turn.prompt] if turn.author is Author.USER else []
                yield from (each.words for each in turn.interjections)


def statements(message: str) -> list[str]:
    """The statements that would be filed for a message."""
    pieces = (piece for piece, typed in split_prompt(message) if typed and piece.language is None)
    parts = (part for piece in pieces for part in split_statements(piece.text))
    return [f"[{category}] {words}" for category, words in parts if category]


def main() -> None:
    """Print how many messages of each label have a statement."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--list", action="store_true", help="print every statement found")
    args = parser.parse_args()
    rows = list(map(json.loads, (args.data / "work-lessons.jsonl").read_bytes().splitlines()))
    labelled = {" ".join(row["text"].split())[:80] for row in rows}
    messages = set(filter(None, typed_messages(args.data / "work-history.tar.gz")))
    groups = {
        "labelled lasting": [row["text"] for row in rows if row["label"] == "lasting"],
        "labelled a correction": [row["text"] for row in rows if row["kind"] == "correction"],
        "labelled at all": [row["text"] for row in rows],
        "all others": sorted(m for m in messages if " ".join(m.split())[:80] not in labelled),
    }
    for name, texts in groups.items():
        found = list(filter(None, map(statements, texts)))
        print(f"{name}: a statement in {len(found)} of {len(texts)}")
        for each in found if args.list else ():
            print("   ", *each)
    pairs = [(q.lines[0], q.text) for case in prefeval(args.data) for q in case.questions]
    stated, asked = (sum(bool(statements(pair[at])) for pair in pairs) for at in (0, 1))
    print(f"PrefEval: in {stated} of {len(pairs)} preferences, and in {asked} of their requests")


if __name__ == "__main__":
    main()
