"""A real OpenClaw in a scratch home with an empty environment, and a person writing to it."""

import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from tests.files import put
from tests.openclaw.services import Services, text_of
from tests.plugin.sample import NOTES, SOURCES

OWNER, STRANGER, GROUP = 111, 222, -5
PATIENCE = 240

_NODE = shutil.which("node")  # found before any test narrows PATH


class Turn(NamedTuple):
    """The model requests of one turn, and what the bot answered."""

    requests: list
    said: str

    @property
    def system(self):
        return text_of(self.requests[0]["messages"][0])

    @property
    def question(self):
        messages = self.requests[0]["messages"]
        roles = [message["role"] for message in messages]
        start = max((at for at, role in enumerate(roles) if role != "user"), default=0)
        return "\n".join(map(text_of, messages[start + 1 :]))

    @property
    def tools(self):
        return {tool["function"]["name"] for tool in self.requests[0]["tools"]}

    @property
    def results(self):
        known = sum(message["role"] == "tool" for message in self.requests[0]["messages"])
        return [text_of(m) for m in self.requests[-1]["messages"] if m["role"] == "tool"][known:]


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return found


class Host:
    def __init__(self, home, **settings):
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "use tests/openclaw/run"
        self.home, self.root, self.services = home, home / "ws", Services()
        self.log, self.tools = home / "gateway.log", home / "bin"
        self.config_path = home / ".openclaw/openclaw.json"
        script = Path(os.environ["KNIGHT_TEST_CLIENTS"], "node_modules/openclaw/openclaw.mjs")
        command = shlex.join([_NODE, str(script)])
        wrapper = (
            f'#!/bin/sh\necho "$1 $2" >> ~/commands\n[ -e ~/"fail-$1" ] || exec {command} "$@"\n'
        )
        put(home, {"bin/openclaw": f"{wrapper}exit 1\n", "tmp/.keep": ""})
        put(home, {".openclaw/openclaw.json": json.dumps(self._config() | settings)})
        put(self.root, SOURCES | NOTES)
        (self.tools / "openclaw").chmod(0o755)
        (self.tools / "node").symlink_to(_NODE)
        quiet = ("OPENCLAW_NO_AUTO_UPDATE", "OPENCLAW_DISABLE_BONJOUR", "DO_NOT_TRACK", "NO_COLOR")
        self.env = dict.fromkeys(quiet, "1") | {
            "HOME": str(home),
            "TMPDIR": str(home / "tmp"),
            "PATH": f"{self.tools}:/usr/bin:/bin",
            "KNIGHT_MODEL": "none",
        }

    def _config(self):
        model = {"id": "m", "name": "m", "contextWindow": 200_000, "maxTokens": 4096}
        provider = {
            "baseUrl": f"{self.services.url}/v1",
            "apiKey": "dummy",
            "api": "openai-completions",
            "models": [model | {"compat": {"supportsUsageInStreaming": True}}],
        }
        telegram = {
            "enabled": True,
            "botToken": "42:dummy",
            "apiRoot": self.services.url,
            "dmPolicy": "allowlist",
            "allowFrom": [str(OWNER), str(STRANGER)],
            "groupPolicy": "open",
            "groups": {"*": {"requireMention": False}},
            "streaming": {"mode": "off"},
        }
        defaults = {"workspace": str(self.root), "skipBootstrap": True}
        defaults |= {"model": {"primary": "mock/m"}, "heartbeat": {"every": "0m"}}
        auth = {"mode": "token", "token": "dummy-token-for-the-tests"}
        return {
            "update": {"checkOnStart": False},
            "telemetry": {"enabled": False},
            "discovery": {"mdns": {"mode": "off"}},
            "memory": {"search": {"provider": "none"}},
            "logging": {"file": str(self.home / "openclaw.log")},
            "gateway": {"mode": "local", "bind": "loopback", "auth": auth},
            "models": {"catalogRefresh": {"enabled": False}, "providers": {"mock": provider}},
            "agents": {"defaults": defaults},
            "commands": {"ownerAllowFrom": [f"telegram:{OWNER}"]},
            "channels": {"telegram": telegram},
        }

    @property
    def config(self):
        return json.loads(self.config_path.read_text())

    def run(self, *command, status=0):
        done = subprocess.run(
            command,
            cwd=self.home,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=2 * PATIENCE,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr * bool(status)

    def knight(self, *words, status=0):
        return self.run(sys.executable, "-m", "knight", *words, status=status)

    def openclaw(self, *words, status=0):
        return self.run("openclaw", *words, status=status)

    def commands(self):
        """The `openclaw` commands run since this was last asked."""
        record = self.home / "commands"
        lines = record.read_text().splitlines() if record.exists() else []
        record.unlink(missing_ok=True)
        return lines

    def bridges(self):
        """The ids of the running children that have this home."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if (process / "cmdline").read_bytes().endswith(b"knight\0bridge\0"):
                    variables = (process / "environ").read_bytes().split(b"\0")
                    found += [int(process.name)] * (f"HOME={self.home}".encode() in variables)
        return found

    @contextmanager
    def gateway(self):
        self.services.polled.clear()
        with self.log.open("w") as log:
            process = subprocess.Popen(
                ["openclaw", "gateway", "run"],
                cwd=self.home,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            until(lambda: self.services.polled.is_set() or process.poll(), "the gateway")
            assert process.poll() is None, self.log.read_text()
            yield process
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(60)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

    def say(self, text, *calls, sender=OWNER, chat=None):
        """One Telegram message. The model makes these calls, one after another, and answers."""
        services = self.services
        asked, said = len(services.requests), len(services.said)
        services.calls[:] = [call and [call] for call in calls]
        services.deliver(sender, chat or sender, text)
        until(lambda: services.said[said:], f"an answer to {text!r}")
        return Turn(services.requests[asked:], services.said[said])

    def local_turn(self, text, *options):
        """One turn of `openclaw agent --local`, with no gateway."""
        asked = len(self.services.requests)
        said = self.openclaw("agent", "--local", "--agent", "main", "-m", text, *options)
        return Turn(self.services.requests[asked:], said)
