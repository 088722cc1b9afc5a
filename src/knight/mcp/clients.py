"""What the server learns of its client: where it works, and which form of a result it needs."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
from mcp import types
from mcp.server.session import ServerSession
from mcp.shared.exceptions import MCPError, NoBackChannelError

_ROOTS_SECONDS = 2
_FORWARDS_DATA = r"(?i)claude|codex|copilot|cursor|hermes|visual studio code"
"""These agents give their model a result's data instead of its text, or beside it."""


class Client:
    """The one client of a server. `folder` is the server's own working folder."""

    def __init__(self, folder: Path, *, text_only: bool) -> None:
        self._started_in = self._folder = folder
        self._text_only = text_only
        self._answers_roots = True

    def wants_data(self, session: ServerSession) -> bool:
        """Whether a result should carry its data too. An agent gets the shorter text alone."""
        name = session.client_params.client_info.name if session.client_params else ""
        return not (self._text_only or re.search(_FORWARDS_DATA, name))

    async def folder(self, session: ServerSession) -> Path:
        """Its working folder now: by its roots where it has any, else the server's own."""
        capabilities = session.client_capabilities
        if self._answers_roots and capabilities and capabilities.roots is not None:
            try:
                with anyio.fail_after(_ROOTS_SECONDS):
                    listed = await session.send_request(
                        types.ListRootsRequest(), types.ListRootsResult
                    )
            except MCPError, NoBackChannelError, TimeoutError, ValueError:
                self._answers_roots = False
            else:
                self._folder = self._choose([_folder_of(str(root.uri)) for root in listed.roots])
        return self._folder

    def _choose(self, roots: list[Path]) -> Path:
        is_inside = any(map(self._started_in.is_relative_to, roots))
        return self._started_in if is_inside or not roots else roots[0]


def _folder_of(uri: str) -> Path:
    return Path(os.path.realpath(url2pathname(urlsplit(uri).path)))
