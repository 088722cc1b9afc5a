"""The MCP server: the hub's tools over standard input and output."""

import gc
import sys
from contextlib import AbstractContextManager
from pathlib import Path

from knight.hub import Hub

_SWITCH_SECONDS = 0.0002


def serve(
    hub: Hub, beside: AbstractContextManager[object], *, text_only: bool, gives_context: bool
) -> None:
    """Serve until standard input closes. `beside` is entered once the server has loaded."""
    # Each file that an import opens, and each message, gives up the interpreter. At the usual
    # 5 ms a turn, a first index in the background would hold them up for seconds.
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.disable()  # Importing makes no garbage, and collections are a fifth of its time.
    hub.index.start()  # The index and the model load while the SDK is imported.
    try:
        from knight.mcp.clients import Client
        from knight.mcp.server import run

        gc.freeze()
        gc.enable()
        with beside, hub.learning.looking():
            run(hub, Client(Path.cwd(), text_only=text_only), gives_context=gives_context)
    finally:
        hub.index.close()
