"""What the brief and recall hand over in real coding conversations.

    python benchmarks/work.py FOLDER [--log FILE]

FOLDER has a folder of Claude Code transcripts for each repository, whose names sort by time. The
older 70% are imported. The others are replayed through the hooks, in this process, with their
transcripts growing. An earlier turn is taken to be related if it changed a file that the present
one goes on to change. Files that a tenth of a repository's conversations change do not count.
"""

import argparse
import json
import os
import subprocess
from collections import Counter, defaultdict
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean

from systems import Knight

from knight.conversations.turn_reader import turn_at
from knight.hooks.hook import Hook
from knight.hub import Hub
from knight.notes.address import parse_address

TRANSCRIPTS = ".claude/projects/all"


def read(path, checkout):
    """A transcript's records, moved to another checkout."""
    text = path.read_text()
    folder = json.loads(text.partition("\n")[0])["cwd"]
    return [json.loads(line) for line in text.replace(folder, str(checkout)).splitlines()]


def parts(record):
    content = record["message"]["content"]
    return [{"text": content}] if isinstance(content, str) else content


def text_of(record):
    return "\n".join(part["text"] for part in parts(record) if "text" in part)


def split(records):
    """The records of each turn."""
    aside = {"isMeta", "isSidechain", "isCompactSummary"}
    starts = [
        at
        for at, it in enumerate(records)
        if it["type"] == "user" and not any(map(it.get, aside)) and text_of(it)[:1] not in "<["
    ]
    return [records[a:b] for a, b in zip(starts, [*starts[1:], None], strict=False)]


def last_reply(turn):
    return next(filter(None, (text_of(it) for it in turn[::-1] if it["type"] == "assistant")), "")


def changed(records, checkout):
    calls = (it for record in records for it in parts(record))
    writes = (it["input"] for it in calls if it.get("name") in ("Edit", "MultiEdit", "Write"))
    paths = (Path(it.get("file_path", "")) for it in writes)
    return {str(it.relative_to(checkout)) for it in paths if it.is_relative_to(checkout)}


def append(path, records, shift):
    with path.open("a") as file:
        for it in records:
            when = datetime.fromisoformat(it["timestamp"]) + shift
            print(json.dumps(it | {"timestamp": when.isoformat()}), file=file)


def since(record):
    return datetime.now(UTC) - datetime.fromisoformat(record["timestamp"])


class Conversation:
    def __init__(self, hub, checkout, transcript):
        self.hub, self.checkout, self.transcript = hub, checkout, transcript

    def send(self, event, **fields):
        fields |= {"hook_event_name": event, "session_id": self.transcript.stem}
        fields |= {"cwd": str(self.checkout), "transcript_path": str(self.transcript)}
        return Hook("claude", hub=self.hub).respond(json.dumps(fields).encode())

    def given(self, event, **fields):
        """The text that an event gets, and each line's note and the files that its turn changed."""
        self.hub.search.index()
        if not (printed := self.send(event, **fields)):
            return "", []
        ids = (line["id"] for line in self.hub.conversations.why(1)[0]["lines"])
        lines = []
        for address in map(parse_address, filter(None, ids)):
            note = (self.hub.workspace.root / address.note).read_text()
            turn = turn_at(note, address.start_line)
            lines.append((note, set(turn.work.changed if turn else ())))
        return json.loads(printed)["hookSpecificOutput"]["additionalContext"], lines


def replay(talk, records, earlier, common, figures, log):
    brief, briefed = talk.given("SessionStart", source="startup")
    figures["Characters in each brief"].append(len(brief))
    print(f"=== {talk.checkout.name}\n{brief}", file=log)
    for turn in split(records):
        prompt, files = text_of(turn[0]), changed(turn, talk.checkout) - common
        text, lines = talk.given("UserPromptSubmit", prompt=prompt)
        print(f"--- {prompt[:300]!r}\n{text}", file=log)
        figures["Characters recalled for each prompt"].append(len(text))
        figures["Prompts given nothing, %"].append(100 * (not text))
        own = f'repository: "example.com/{talk.checkout.name}"'
        figures["Lines from another repository, %"] += [
            100 * (own not in note) for note, _ in lines + briefed * (turn[0] is records[0])
        ]
        figures["Recalled lines from related turns, %"] += [
            100 * bool(theirs & files) for _, theirs in lines if files and theirs
        ]
        if unnamed := {name for name in files & earlier if Path(name).name not in prompt}:
            told = any(theirs & unnamed for _, theirs in lines + briefed)
            told = told or any(name in brief + text for name in unnamed)
            figures["Prompts told of a related turn or its file, %"].append(100 * told)
        append(talk.transcript, turn, since(turn[-1]))
        talk.send("Stop", last_assistant_message=last_reply(turn))


def import_older(folder, knight):
    """Make a checkout for each repository, and return all its conversations by that."""
    transcripts, histories = knight.home / TRANSCRIPTS, {}
    transcripts.mkdir(parents=True, exist_ok=True)
    for source in sorted(filter(Path.is_dir, folder.iterdir())):
        checkout = knight.home / "code" / source.name
        subprocess.run(["git", "init", "-q", checkout], check=True)
        remote = ["config", "remote.origin.url", f"https://example.com/{source.name}"]
        subprocess.run(["git", "-C", checkout, *remote], check=True)
        talks = histories[checkout] = [read(path, checkout) for path in sorted(source.iterdir())]
        older = talks[: len(talks) * 7 // 10]
        shift = min(since(records[-1]) for records in older)
        for records in older:
            if not (transcript := transcripts / f"{records[0]['sessionId']}.jsonl").exists():
                append(transcript, records, shift)
    knight.run("import", "claude", "--yes")
    return histories


def measure(folder, knight, log):
    transcripts, histories, hub = knight.home / TRANSCRIPTS, import_older(folder, knight), Hub()
    for checkout, talks in histories.items():
        files, figures = [changed(records, checkout) for records in talks], defaultdict(list)
        counts = Counter(name for names in files for name in names)
        common = {name for name, count in counts.items() if count > len(talks) / 10}
        for at in range(len(talks) * 7 // 10, len(talks)):
            talk = Conversation(hub, checkout, transcripts / f"{talks[at][0]['sessionId']}.jsonl")
            replay(talk, talks[at], set().union(*files[:at]), common, figures, log)
        print(f"{checkout.name}: {len(talks)} conversations")
        for name, values in figures.items():
            print(f"  {name}: {mean(values):.0f} (n = {len(values)})" if values else f"  {name}: -")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--log", type=Path, default=Path(os.devnull), help="gets all that is given")
    args = parser.parse_args()
    with Knight({"MEMORY.md": ""}) as knight, args.log.open("w") as log:
        os.environ.clear()
        os.environ.update(knight.env)
        measure(args.folder, knight, log)


if __name__ == "__main__":
    main()
