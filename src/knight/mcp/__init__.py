"""The MCP server: the hub's tools over standard input and output."""

import gc
import sys

from knight.hub import Hub

_SWITCH_SECONDS = 0.0002


def serve(hub: Hub) -> None:
    """Serve until standard input closes, following changes to the files meanwhile."""
    # Each file that an import opens, and each message, gives up the interpreter. At the usual
    # 5 ms a turn, a first index in the background would hold them up for seconds.
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.disable()  # Importing makes no garbage, and collections are a fifth of its time.
    hub.index.start()  # The index and the model load while the SDK is imported.
    try:
        from knight.mcp.server import run

        gc.freeze()
        gc.enable()
        run(hub)
    finally:
        hub.index.close()
