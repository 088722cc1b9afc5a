"""Real servers, hooks and commands at work on one workspace, while one of them is killed."""

import itertools
import json
import os
import random
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

KNIGHT = [sys.executable, "-m", "knight"]
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "crowd", "version": "1"},
}


def body_of(word):
    """Long enough to span several disk blocks, and plainly whole or not."""
    return f"{word} begins.\n\n{'Some filling for the middle. ' * 400}\n\nIt ends.\n"


class Killed(Exception):
    """The process died before it answered."""


class Crowd:
    """Every write carries a word of its own, by which it is looked for afterwards."""

    def __init__(self, seed, lock):
        self.seed, self.lock = seed, lock
        self.tried, self.acknowledged = {}, set()
        self.failures, self.counts = [], Counter()
        self._running, self._done = {}, threading.Event()

    def run(self, kills):
        roles = [self._server] * 3 + [self._hooks] * 2 + [self._commands] * 3
        threads = [threading.Thread(target=self._work, args=pair) for pair in enumerate(roles)]
        for thread in threads:
            thread.start()
        try:
            self._kill(kills)
        finally:
            self._done.set()
            for thread in threads:
                thread.join()

    def _kill(self, kills):
        """Chance alone would mostly hit imports, so every other kill waits for a writer."""
        chance = random.Random(self.seed)
        while not (self.acknowledged or self.failures):
            time.sleep(0.05)
        while self.counts["kills"] < kills and not self.failures:
            time.sleep(chance.uniform(0, 1.5))
            writer = self._writer() if self.counts["kills"] % 2 else None
            time.sleep(chance.uniform(0, 0.02))
            victim = writer or chance.choice([*self._running.values(), None])
            if victim and victim.poll() is None:
                self.counts["kills under the lock"] += victim is self._holder()
                victim.kill()
                self.counts["kills"] += 1

    def _writer(self):
        deadline = time.monotonic() + 2
        while not (holder := self._holder()) and time.monotonic() < deadline:
            time.sleep(0.005)
        return holder

    def _holder(self):
        """Which of the crowd's own processes holds the writer's lock. Only Linux tells."""
        with suppress(OSError):
            inode = f":{os.stat(self.lock).st_ino} "
            for line in Path("/proc/locks").read_text().splitlines():
                if inode in line and " WRITE " in line:
                    return self._running.get(int(line.split()[-4]))
        return None

    def _work(self, number, role):
        chance = random.Random(f"{self.seed} {number}")
        words = (f"w{number}x{count}x" for count in itertools.count())
        while not self._done.is_set():
            try:
                role(chance, words)
            except Killed:
                continue
            except Exception as error:
                self.failures.append(repr(error))
                return

    def _start(self, *words):
        process = subprocess.Popen([*KNIGHT, *words], text=True, **PIPES)
        self._running[process.pid] = process
        return process

    def _finish(self, process, stdin=""):
        out, err = process.communicate(stdin)
        del self._running[process.pid]
        if process.returncode == -9:
            raise Killed
        assert process.returncode == 0 and "Traceback" not in err, (process.args, err)
        return out

    def _write(self, kind, word, action):
        self.tried[word] = kind
        action()
        self.acknowledged.add(word)

    def _commands(self, chance, words):
        def knight(*line):
            return self._finish(self._start(*line))

        word, kind = next(words), chance.choice(["note", "append", "fact", "reflection"])
        line = {
            "note": ["write", word, body_of(word), "--folder", "notes"],
            "append": ["edit", "Shared.md", "--operation", "append", "--content", f"- {word}"],
            "fact": ["remember", word],
            "reflection": ["reflect", "--context", word],
        }[kind]
        self._write(kind, word, lambda: knight(*line))
        if chance.random() < 0.3:
            assert json.loads(knight("search", word, "--json"))["results"], word
            self.counts["searches"] += 1

    def _hooks(self, chance, words):
        word = next(words)
        turn = {"session_id": f"s{chance.randrange(3)}{word[1]}", "turn_id": word}

        def hook(name, **event):
            event |= {"hook_event_name": name, **turn}
            self._finish(self._start("hook", "codex"), json.dumps(event))

        hook("UserPromptSubmit", prompt="Where did we leave the shared list?")
        self._write("turn", word, lambda: hook("Stop", last_assistant_message=f"At {word}."))

    def _server(self, chance, words):
        server, numbers = self._start("mcp"), itertools.count()

        def send(**message):
            with suppress(BrokenPipeError):
                os.write(server.stdin.fileno(), json.dumps(message).encode() + b"\n")

        def ask(method, **params):
            send(jsonrpc="2.0", id=next(numbers), method=method, params=params)
            if not (line := server.stdout.readline()).endswith("\n"):
                self._finish(server)
            return json.loads(line)["result"]

        def call(name, arguments):
            result = ask("tools/call", name=name, arguments=arguments)
            assert not result.get("isError"), result
            return result["structuredContent"]

        try:
            ask("initialize", **HELLO)
            send(jsonrpc="2.0", method="notifications/initialized")
            while not self._done.wait(chance.uniform(0, 0.2)):
                self._call_tools(call, chance, next(words))
        finally:
            if server.pid in self._running:
                self._finish(server)

    def _call_tools(self, call, chance, word):
        kind = chance.choice(["note", "append", "fact", "reflection"])
        append = {"identifier": "Shared.md", "operation": "append", "content": f"- {word}"}
        tool = {
            "note": ("write_note", {"title": word, "content": body_of(word), "directory": "notes"}),
            "append": ("edit_note", append),
            "fact": ("remember", {"text": word}),
            "reflection": ("reflect", {"context": word}),
        }[kind]
        self._write(kind, word, lambda: call(*tool))
        found = call("search_notes", {"query": word})
        assert found["results"] or "not finished" in str(found), (word, found)
        self.counts["searches"] += 1
        if kind == "note":  # two paths change, and the note must be at just one of them
            call("move_note", {"identifier": f"notes/{word}.md", "destination_folder": "moved"})
