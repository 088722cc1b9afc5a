"""The live dashboard: the page, its questions under GET and its actions under POST."""

import json
import socket
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

import uvicorn
from pydantic import ConfigDict, ValidationError, validate_call
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from knight.dashboard import page
from knight.dashboard.actions import ACTIONS
from knight.dashboard.answers import QUESTIONS
from knight.dashboard.gate import HOST, Gate
from knight.dashboard.source import Source
from knight.errors import KnightError, NotFoundError, UsageError, explain
from knight.hub import Hub
from knight.workspace.notices import Collector


class Dashboard:
    """A server that holds a port on the loopback interface. Port 0 is any free one."""

    def __init__(self, hub: Hub, port: int = 0) -> None:
        self._hub, self._source = hub, Source(hub, is_live=True)
        try:
            self._socket = socket.create_server((HOST, port))
        except (OSError, OverflowError) as error:
            raise KnightError(
                f"Cannot listen on port {port}: {error}.", "Choose another, or leave out --port."
            ) from None
        routes = [
            Route("/", self._page),
            Route("/api/{name}", self._question),
            Route("/api/{name}", self._action, methods=["POST"]),
        ]
        gate = Gate(Starlette(routes=routes), self._socket.getsockname()[1])
        self.address, self.first_address = gate.address, gate.first_address
        options = uvicorn.Config(gate, lifespan="off", ws="none", log_level="error")
        self._server = uvicorn.Server(options)

    def run(self) -> None:
        """Answer until Ctrl-C or `stop`."""
        self._hub.index.start()
        overview, examiner = self._source.overview, self._source.examiner
        for work in (overview.learned, lambda: examiner.report(overview.version())):
            threading.Thread(target=_warm_up, args=[work], daemon=True).start()
        try:
            with self._socket, suppress(KeyboardInterrupt):
                self._server.run([self._socket])
        finally:
            examiner.stop()
            self._hub.index.close()

    def stop(self) -> None:
        """Have `run` return, from another thread."""
        self._server.should_exit = True

    def _page(self, request: Request) -> Response:
        return self._respond(page.render, "text/html")

    def _question(self, request: Request) -> Response:
        name, values = request.path_params["name"], dict(request.query_params)
        return self._respond(lambda: json.dumps(_call(QUESTIONS, name, self._source, values)))

    async def _action(self, request: Request) -> Response:
        name, body = request.path_params["name"], await request.body()
        return await run_in_threadpool(self._respond, lambda: json.dumps(self._act(name, body)))

    def _act(self, name: str, body: bytes) -> dict[str, object]:
        """Make a change, and return its journal entry, which undoes it, and any warnings."""
        try:
            values = dict(json.loads(body))
        except ValueError, TypeError:
            raise UsageError("The request is not a JSON object.") from None
        hub, heard = self._hub.viewing(self._hub.viewer), Collector()
        hub.listener, hub.confirm = heard, None  # Nobody is at the terminal to be asked.
        outcome = _call(ACTIONS, name, hub, values)
        value = outcome.value if isinstance(outcome.value, dict) else {}
        return {
            "entry": outcome.entry,
            "warnings": [*heard.heard, *value.get("warnings", ()), *outcome.plan.remarks],
            "echoes": len(value.get("echoes", ())),
            "next_due": value.get("next_due"),
        }

    def _respond(self, answer: Callable[[], str], kind: str = "application/json") -> Response:
        try:
            self._hub.workspace.reload()
            with self._source.speaking():
                return Response(answer().encode(errors="replace"), media_type=kind)
        except Exception as failure:
            error = explain(failure)
            status = 404 if isinstance(error, NotFoundError) else 400
            return Response(json.dumps(error.as_data()), status, media_type="application/json")


def _warm_up(work: Callable[[], object]) -> None:
    """Do slow work of the first screen while the browser starts. A request reports a failure."""
    with suppress(KnightError, OSError):
        work()


def _call(
    known: Mapping[str, Callable[..., Any]], name: str, first: object, values: dict[str, Any]
) -> Any:
    if name not in known:
        raise NotFoundError(f"The dashboard has no {name}.", "Reload the page.")
    try:
        return _checked(known[name])(first, **values)
    except ValidationError as error:
        wrong = ", ".join(str(problem["loc"][0]) for problem in error.errors())
        raise UsageError(f"{name} was given a wrong or missing {wrong}.") from None


@cache
def _checked(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, with its arguments converted to the types that it declares."""
    return validate_call(config=ConfigDict(arbitrary_types_allowed=True))(function)
