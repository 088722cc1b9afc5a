"""Claude Code's side of a conversation: it runs the hooks in its settings and keeps a record."""

import json
import subprocess
from datetime import UTC, datetime
from pathlib import Path

from systems import Knight

REPOSITORY = "shop"
COMMAND = "cd web && git diff --stat | head -20"
FAILURE = "Exit code 127\nsh: 1: python: not found"


class Agent:
    """One conversation in a repository. Each method runs one whole hook process."""

    def __init__(self, knight: Knight, session: str, folder: Path | None = None) -> None:
        self._knight, self._session = knight, session
        self._folder = folder or knight.home / REPOSITORY
        self.transcript = knight.home / f"{session}.jsonl"
        self._records = self.transcript.read_text().count("\n") if self.transcript.exists() else 0
        self._hooks = json.loads((knight.home / ".claude/settings.json").read_text())["hooks"]

    def has(self, event: str) -> bool:
        """Whether this version of Knight has a hook for an event."""
        return event in self._hooks

    def start(self) -> None:
        """The conversation begins."""
        self.run("SessionStart", source="startup")

    def prompt(self, text: str) -> None:
        """The user asks."""
        self.run("UserPromptSubmit", prompt=text)
        self._record("user", {"type": "text", "text": text})

    def call(self) -> None:
        """The model wants to run a command that no guard stops."""
        if self.run("PreToolUse", tool_name="Bash", tool_input={"command": COMMAND}):
            raise RuntimeError("A guard stopped the command.")

    def fail(self) -> None:
        """A command has failed."""
        call = {"command": "python build.py"}
        self.run("PostToolUseFailure", tool_name="Bash", tool_input=call, error=FAILURE)

    def stop(self, reply: str) -> None:
        """The model ends a turn in which it ran ten commands and edited a file."""
        edit = {"file_path": str(self._knight.home / REPOSITORY / "cart.py")}
        for at, (name, given) in enumerate(
            [*[("Bash", {"command": COMMAND})] * 10, ("Edit", edit)]
        ):
            call = f"call-{self._records}-{at}"
            self._record(
                "assistant", {"type": "tool_use", "id": call, "name": name, "input": given}
            )
            self._record("user", {"type": "tool_result", "tool_use_id": call, "content": reply})
        self._record("assistant", {"type": "text", "text": reply})
        self.run("Stop", last_assistant_message=reply)

    def _record(self, role: str, block: dict[str, object]) -> None:
        self._records += 1
        record = {
            "type": role,
            "uuid": f"{self._session}-{self._records}",
            "parentUuid": f"{self._session}-{self._records - 1}",
            "sessionId": self._session,
            "cwd": str(self._knight.home / REPOSITORY),
            "timestamp": datetime.now(UTC).isoformat(),
            "message": {"role": role, "content": [block]},
        }
        with self.transcript.open("a") as file:
            print(json.dumps(record), file=file)

    def run(self, event: str, **fields: object) -> bytes:
        """One event. Returns what the hook printed."""
        folder = self._folder
        common = {"session_id": self._session, "transcript_path": str(self.transcript)}
        data = json.dumps({"hook_event_name": event, "cwd": str(folder), **common, **fields})
        command = self._hooks[event][0]["hooks"][0]["command"]
        return subprocess.check_output(
            command, shell=True, input=data.encode(), env=self._knight.env, cwd=folder
        )
