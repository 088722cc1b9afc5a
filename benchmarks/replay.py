"""Time the hooks on real coding conversations, beside the notes of interfaces.py.

    python benchmarks/replay.py FOLDER DOCS [--notes 10000] [--program PATH] [--no-server]

FOLDER is as for work.py, and its older conversations are imported in the same way. Some of the
others are then played through Claude Code's own hook entries, each hook as a whole process.
"""

import argparse
import statistics
import time
from collections import defaultdict
from contextlib import nullcontext
from pathlib import Path

from hooks import Agent
from interfaces import PAUSE_SECONDS, linked, prepare
from speed import make_notes, seconds
from systems import KNIGHT, Knight, Server
from work import append, import_older, last_reply, since, split, text_of


def play(agent, records, times):
    def timed(event, **fields):
        time.sleep(PAUSE_SECONDS)
        times[event].append(1000 * seconds(lambda: agent.run(event, **fields)))

    timed("SessionStart", source="startup")
    for turn in split(records)[:4]:
        timed("UserPromptSubmit", prompt=text_of(turn[0]))
        append(agent.transcript, turn, since(turn[-1]))
        timed("Stop", last_assistant_message=last_reply(turn))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path, help="Claude Code transcripts, by repository")
    parser.add_argument("source", type=Path, help="a folder with over 2 MB of Markdown")
    parser.add_argument("--notes", type=int, default=10_000, help="how many notes (10000)")
    parser.add_argument("--each", type=int, default=5, help="conversations for each repository (5)")
    parser.add_argument("--no-server", action="store_true", help="let the hooks work alone")
    parser.add_argument("--program", default=KNIGHT, help="another installation of Knight")
    parser.add_argument("--home", type=Path, help="keep the workspace here, for the next run")
    args, times = parser.parse_args(), defaultdict(list)
    with Knight({}, args.program, args.home) as knight:
        prepare(knight, linked(make_notes(args.source, args.notes)))
        histories = import_older(args.folder, knight)
        knight.run("index")
        for checkout, talks in histories.items():
            newer = talks[len(talks) * 7 // 10 :]
            agents = ((Agent(knight, it[0]["sessionId"], checkout), it) for it in newer)
            unplayed = [(agent, it) for agent, it in agents if not agent.transcript.exists()]
            with nullcontext() if args.no_server else Server(knight, checkout):
                time.sleep(3)
                for agent, records in unplayed[: args.each]:
                    play(agent, records, times)
    print("| | Median (ms) | 90th percentile (ms) | Runs |\n|---|---|---|---|")
    for event, runs in times.items():
        slow = statistics.quantiles(runs, n=10, method="inclusive")[-1]
        print(f"| {event} | {statistics.median(runs):,.0f} | {slow:,.0f} | {len(runs)} |")


if __name__ == "__main__":
    main()
