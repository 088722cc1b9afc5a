"""The plugin's one child: a JSON request per line in, a JSON answer per line out.

A request has `id`, `method`, `params`, the turn's `facts`, the plugin's `settings` and a little of
the `host`'s config. Its answer has the same `id`, and `result` or `error`.
"""

import json
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any, BinaryIO

from knight.agents import hook_failures
from knight.errors import KnightError, explain
from knight.hub import Hub, Listener
from knight.openclaw.audience import Audience, Facts
from knight.openclaw.request import Request, Settings
from knight.openclaw.turns import Turns
from knight.workspace import other_workspaces
from knight.workspace.location import Workspace, locate
from knight.workspace.notices import Notice
from knight.workspace.secrets import redact

if TYPE_CHECKING:
    from knight.openclaw.watching import Watching

_QUICK = ("begin", "bootstrap", "context", "guard", "spawned")
"""Answered at once and in order. The rest use the index, so none may hold up the red lines."""
_HOOKS = (*_QUICK, "recall", "capture")
_FRONT = ("tool", "command", "cli")
_LAST_SECONDS = 10


class _Log(Listener):
    """Standard error, which the plugin copies into OpenClaw's log."""

    def __init__(self) -> None:
        self._said: set[str] = set()

    def warn(self, notice: Notice) -> None:
        if notice not in self._said:
            self._said.add(notice)
            with suppress(OSError):
                print(notice, file=sys.stderr, flush=True)


class Bridge:
    """Answers requests, from any number of threads."""

    def __init__(self, send: Callable[[Mapping[str, object]], None]) -> None:
        self._send = send
        self._log = _Log()
        self._turns = Turns()
        self._lock = threading.Lock()
        self._hubs: dict[tuple[str, str], Hub] = {}
        self._watching: dict[Hub, Watching] = {}

    def answer(self, message: Mapping[str, Any]) -> None:
        """Send the answer to one request. Whatever goes wrong fails that request alone."""
        method, hub, started = str(message.get("method")), None, time.perf_counter()
        answer: dict[str, object] = {"error": "See the traceback in the log."}
        try:
            settings = Settings.of(message.get("settings") or {})
            hub = self._open(settings)
            request = self._request(hub, settings, message)
            answer = {"result": self._run(method, hub, request, bool(message.get("serving")))}
            if settings.debug:
                took, whose = (time.perf_counter() - started) * 1000, request.audience.value
                self._send({"log": f"{method} {request.facts.key} ({whose}) {took:.1f} ms"})
        except Exception as error:
            answer = {"error": redact(str(explain(error))).text}
            root = hub.workspace.root if hub else None
            hook_failures.record("openclaw", method, str(answer["error"]), root)
        finally:
            self._send({"id": message.get("id"), **answer})

    def close(self) -> None:
        """End the background work."""
        for watching in self._watching.values():
            watching.stop()

    def _open(self, settings: Settings) -> Hub:
        named = settings.project_path, settings.project
        with self._lock:
            if named not in self._hubs:
                self._hubs[named] = Hub(_workspace(*named), listener=self._log)
            self._hubs[named].workspace.reload()
            return self._hubs[named]

    def _request(self, hub: Hub, settings: Settings, message: Mapping[str, Any]) -> Request:
        facts, host = Facts.of(message.get("facts") or {}), message.get("host") or {}
        method, audience = message["method"], self._turns.audiences.of(facts, host)
        if method == "cli":  # Only someone at this machine's shell gets here.
            audience = Audience.OWNER
        elif (
            method != "begin"
            and audience is Audience.UNKNOWN
            and facts.sender
            and not host.get("owners")
        ):
            self._log.warn(
                Notice(
                    "openclaw",
                    f"Chats on {facts.channel} get only shareable notes, since OpenClaw does not "
                    "know its owner.",
                    f"If you are {facts.sender}, run: openclaw config set "
                    f"commands.ownerAllowFrom '{json.dumps([f'{facts.channel}:{facts.sender}'])}'",
                )
            )
        if settings.mode != "archive" and host.get("slot") != "knight":
            self._log.warn(
                Notice(
                    "openclaw",
                    f"{settings.mode} mode needs the slot.",
                    "Run `knight connect openclaw`.",
                )
            )
        if method in _QUICK:  # These do not wait for the index's imports.
            acting = Hub(hub.workspace, caller=audience.caller, listener=self._log)
        else:
            with self._lock:
                acting = hub.acting_as(audience.caller)
        return Request(acting, audience, facts, settings, host, message.get("params") or {})

    def _run(self, method: str, hub: Hub, request: Request, serving: bool) -> object:
        if method in (*_FRONT, "recall", "watch"):
            from knight.openclaw.watching import Watching

            watching = self._watching.setdefault(hub, Watching(hub, request.settings))
            watching.settings = request.settings
            if serving:
                watching.start()
            watching.catch_up()
        if method in _HOOKS:
            return getattr(self._turns, method)(request)
        if method in _FRONT:
            return getattr(import_module("knight.openclaw.tools"), method)(request)
        if method != "watch":
            raise KnightError(f"There is no request {method!r}.", "Run `knight connect openclaw`.")
        return None


def _workspace(path: str, project: str) -> Workspace:
    """`projectPath`, else the folder of a project that has this name, else the usual one."""
    if path:
        return Workspace(path)
    usual = locate()
    known = other_workspaces.known_workspaces(usual).get(project) if project else None
    return Workspace(known) if known else usual


def serve(lines: Iterable[bytes], out: BinaryIO) -> None:
    """Answer until the input ends, as it does however the host stops."""
    writing = threading.Lock()

    def send(answer: Mapping[str, object]) -> None:
        with writing, suppress(OSError):
            out.write(json.dumps(answer, default=str).encode() + b"\n")
            out.flush()

    bridge, working = Bridge(send), list[threading.Thread]()
    for line in lines:
        try:
            message = dict(json.loads(line))
        except ValueError, TypeError:
            send({"id": None, "error": "A request is one JSON object on a line."})
            continue
        if message.get("method") in _QUICK:
            bridge.answer(message)
        else:
            thread = threading.Thread(target=bridge.answer, args=(message,), daemon=True)
            working = [*filter(threading.Thread.is_alive, working), thread]
            thread.start()
    deadline = time.monotonic() + _LAST_SECONDS  # for the last turn's capture
    for thread in working:
        thread.join(max(0, deadline - time.monotonic()))
    bridge.close()


def serve_stdio() -> None:
    """Serve the parent process. What a library prints goes to the log, not among the answers."""
    out = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    serve(sys.stdin.buffer, out)
