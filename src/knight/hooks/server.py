"""Answering hooks from a process that is running anyway. See `relay` for the exchange."""

import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from knight.errors import KnightError, explain
from knight.hooks import relay
from knight.hooks.hook import Hook
from knight.hub import Caller, Hub, Listener
from knight.workspace.notices import Notice
from knight.workspace.paths import private_folder

_PATIENCE_SECONDS = 5.0
_REHEARSAL_SECONDS = 0.5
"""The agent's own first requests come before it."""
_REHEARSED = "Which files did we change last week, and why does the build fail now?"


@contextmanager
def answering_hooks(hub: Hub) -> Iterator[None]:
    """Answer this workspace's hooks until the block ends. If that fails, they answer themselves."""
    with ExitStack() as held:
        try:
            if os.name == "posix":
                _listen(hub, held)
        except OSError as error:
            hub.listener.warn(Notice.of(explain(error), "Hooks will not use this server."))
        yield


def _listen(hub: Hub, held: ExitStack) -> None:
    root, sockets = str(hub.workspace.root), relay.Sockets()
    private_folder(private_folder(Path(sockets.folder).parent) / Path(sockets.folder).name)
    held.enter_context(sockets)
    for other in sockets.of(root):  # Connecting removes the socket of a killed server.
        if channel := sockets.connect(other):
            channel.connection.close()
    name = f"{relay.prefix(root)}{time.time_ns() // 1000:x}-{os.getpid()}"
    listener = held.enter_context(socket.socket(socket.AF_UNIX))
    # Until it listens it would be taken for a dead server's, so it starts under another name.
    listener.bind(sockets.address(f".{name}"))
    listener.listen()
    os.chmod(sockets.address(f".{name}"), 0o600)
    os.rename(sockets.address(f".{name}"), sockets.address(name))
    held.callback(sockets.remove, name)
    arguments = hub, listener, relay.identity(root)
    threading.Thread(target=_accept, args=arguments, name="knight-hooks", daemon=True).start()
    if hub.workspace.state.conversations.exists():  # Hooks are in use.
        rehearsal = threading.Timer(_REHEARSAL_SECONDS, _rehearse, [hub])
        rehearsal.start()
        held.callback(rehearsal.join)
        held.callback(rehearsal.cancel)


def _rehearse(server: Hub) -> None:
    """Recall once and store nothing, so that the user's first prompt finds the code loaded."""
    from knight.conversations.conversation import Conversation

    hub = server.acting_as(Caller.AGENT)
    hub.preview, hub.listener = lambda _: None, Listener()
    with suppress(Exception):  # A real hook meets the same problem, and records it.
        conversation = Conversation("knight", "rehearsal", Path.cwd())
        hub.conversations.recall(conversation, _REHEARSED, keep=False)
        hub.conversations.brief(conversation)


def _accept(hub: Hub, listener: socket.socket, identity: bytes) -> None:
    with suppress(OSError):  # The listener was closed.
        while True:
            arguments = hub, listener.accept()[0], identity
            threading.Thread(target=_answer, args=arguments, daemon=True).start()


def _answer(hub: Hub, connection: socket.socket, identity: bytes) -> None:
    channel = relay.Channel(connection)
    with closing(connection), suppress(OSError):  # A hook that has gone does the work itself.
        if channel.receive(_PATIENCE_SECONDS) != identity:
            return
        agent, *variables = os.fsdecode(channel.receive(_PATIENCE_SECONDS)).split("\0")
        channel.send(relay.READY)
        if channel.receive(_PATIENCE_SECONDS) != relay.GO:
            return
        request = channel.receive(_PATIENCE_SECONDS)
        if agent == relay.COMMAND:
            with suppress(KnightError):  # The command meets the same problem, and reports it.
                channel.send(b"done" * hub.index.catch_up_for(request.decode()))
        else:
            environment = dict(variable.split("=", 1) for variable in variables)
            hook = Hook(agent, hub=hub, environment=environment)
            channel.send(hook.respond(request).encode(errors="replace"))
            if hook.has_captured:
                hub.index.wake()
