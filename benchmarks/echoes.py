"""Does forgetting a fact find the turn that it came from, and leave other days alone?

    python benchmarks/echoes.py CONVERSATION.json [--list]

The file is one LoCoMo conversation. Its first speaker is the user, and its observations about them
are the facts. Nothing is removed: the echoes of each fact are only listed.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from knight.editing.draft import Draft
from knight.editing.echoes import Echoes
from knight.editing.gist import spoken
from knight.hub import Hub
from knight.workspace.plan import Plan


def time_of(session: int) -> datetime:
    return datetime(2024, 1, 1, 12, tzinfo=UTC) + timedelta(days=5 * session)


def transcript(turns: list[dict], user: str, session: int, folder: Path) -> str:
    """A session as Claude Code would have recorded it."""
    rows = [
        {
            "type": (role := "user" if turn["speaker"] == user else "assistant"),
            "uuid": f"{session:016}-{at:016}",
            "parentUuid": f"{session:016}-{at - 1:016}" if at else None,
            "sessionId": f"session-{session}",
            "cwd": str(folder),
            "timestamp": (time_of(session) + timedelta(seconds=20 * at)).isoformat(),
            "message": {"role": role, "content": [{"type": "text", "text": turn["text"]}]},
        }
        for at, turn in enumerate(turns[turns[0]["speaker"] != user :])
    ]
    return "".join(json.dumps(row) + "\n" for row in rows)


def imported(talk: dict, sessions: list[int], home: Path) -> Hub:
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
    os.environ.update(HOME=str(home), KNIGHT_WORKSPACE=str(home / "knight"))
    files, user = [home / f"{n}.jsonl" for n in sessions], talk["speaker_a"]
    for n, file in zip(sessions, files, strict=True):
        file.write_text(transcript(talk[f"session_{n}"], user, n, home))
    (home / "knight").mkdir()
    config = {"user_name": user, "timezone": "UTC"}
    (home / "knight/knight.config.json").write_text(json.dumps(config))
    for words in (["import", *files, "--yes"], ["index"]):
        subprocess.run([sys.executable, "-m", "knight", *words], check=True, capture_output=True)
    return Hub(home / "knight")


def echoes_of(hub: Hub, path: str, fact: str) -> list[tuple[str, str]]:
    editor, plan = hub.editor, Plan(hub.workspace.root, "")
    found = Echoes(editor, path, fact, "")
    drafts = (Draft(plan, editor.access, note) for note in sorted(found.notes))
    return [(d.path, spoken(span.shown)) for d in drafts for span in found.spans_in(d)]


def letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("conversation", type=Path)
    parser.add_argument("--list", action="store_true", help="print each fact's echoes")
    args = parser.parse_args()
    talk = json.loads(args.conversation.read_text())
    sessions = [int(key[8:]) for key in talk if re.fullmatch(r"session_\d+", key)]
    said = {t["dia_id"]: letters(t["text"]) for n in sessions for t in talk[f"session_{n}"]}
    facts = [
        (str(time_of(n).date()), fact, source)
        for n in sessions
        for fact, ids in talk[f"session_{n}_observation"].get(talk["speaker_a"], [])
        if (source := " ".join(said.get(it, "") for it in re.findall(r"D\d+:\d+", str(ids))))
    ]
    with tempfile.TemporaryDirectory() as home:
        hub = imported(talk, sessions, Path(home))
        for note in ("memory/{}.md", "MEMORY.md"):
            found = elsewhere = 0
            for day, fact, source in facts:
                echoes = echoes_of(hub, note.format(day), fact)
                found += any(day in path and letters(line) in source for path, line in echoes)
                elsewhere += sum(day not in path for path, _ in echoes)
                if args.list:
                    print(fact, *(f"  {path}: {line}" for path, line in echoes), sep="\n")
            print(
                f"{len(facts)} facts in {note.format('DAY')}: source found {found / len(facts):.0%}"
                f", lines from other days {elsewhere / len(facts):.2f} for each"
            )


if __name__ == "__main__":
    main()
