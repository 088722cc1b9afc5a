"""Who may talk to the live dashboard: the page at the printed address, and nothing else.

Any website that the user has open can send requests to a local port, and so can other accounts on
the machine. So each request needs the token, must name this server as its `Host`, which defeats
DNS rebinding, and may come from no other `Origin`.
"""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Gate:
    """Passes an application the requests that may have an answer."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = [f"{HOST}:{port}", f"localhost:{port}"]
        self._token = secrets.token_urlsafe(24)
        self._ticket = secrets.token_urlsafe(24)
        self.address = f"http://{HOST}:{port}/?token={self._token}"
        self.first_address = f"http://{HOST}:{port}/?ticket={self._ticket}"
        """Leads to `address` once. A browser's command line is open to other accounts."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._turn_away(Request(scope)) or self._app)(scope, receive, with_headers)

    def _turn_away(self, request: Request) -> Response | None:
        host = request.headers.get("host")
        if host not in self._hosts:
            return _refusal(403, "This server answers only at its own address.")
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return _refusal(403, "This server answers only its own page.")
        is_page = request.method == "GET" and request.scope["path"] == "/"
        if is_page and _matches(request.query_params.get("ticket", ""), self._ticket):
            self._ticket = secrets.token_urlsafe(24)
            return RedirectResponse(self.address)
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if not _matches(request.query_params.get("token", "") if is_page else bearer, self._token):
            return _refusal(401, "Open the whole address that `knight dashboard` printed.")
        return None


def _matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _refusal(status: int, text: str) -> Response:
    return PlainTextResponse(text, status)
