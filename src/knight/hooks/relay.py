"""Handing a hook's event to a running server, whose index and model are already loaded.

The exchange is: the hook sends its request, the server says that it is ready, the hook tells it to
go, and the server answers. A server acts only after the go, so one that wakes up after the hook has
given up on it does nothing.

Every prompt pays for this module's imports, so it uses only what Python has loaded at start-up.
"""

import _socket
import os
import sys

from knight import __version__

READY, GO = b"ready", b"go"
COMMAND = ""
"""In place of an agent's name, for a command that only wants the index brought up to date."""

_READY_SECONDS = 0.15
_ANSWER_SECONDS = 2.0
_MOST_TRIED = 3
_AGENTS_VARIABLES = (
    *("CLAUDE", "CODEX", "GEMINI", "OPENCODE", "COPILOT", "CURSOR", "VSCODE", "HERMES"),
    "TERM_PROGRAM",
)


class InterruptedAnswerError(Exception):
    """A server took the event and gave no answer, so it may have done part of the work."""


class Channel:
    """A connection that carries whole messages, each after its length."""

    def __init__(self, connection: _socket.socket) -> None:
        self.connection = connection

    def send(self, *messages: bytes) -> None:
        """Send these messages in one write."""
        self.connection.sendall(b"".join(len(m).to_bytes(4) + m for m in messages))

    def receive(self, seconds: float) -> bytes:
        """The next message. Raises OSError if the other side is silent for so long, or has gone."""
        self.connection.settimeout(seconds)
        return self._read(int.from_bytes(self._read(4)))

    def _read(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            if not (piece := self.connection.recv(min(size - len(data), 1 << 20))):
                raise ConnectionResetError
            data += piece
        return bytes(data)


class Sockets:
    """The folder of the servers' sockets, open for the length of a `with` block.

    Entering raises OSError unless the folder is closed to everyone but this user.
    """

    def __init__(self) -> None:
        self.folder = os.path.expanduser("~/.knight/servers")

    def __enter__(self) -> Sockets:
        self._descriptor = os.open(self.folder, os.O_RDONLY | os.O_DIRECTORY)
        status = os.fstat(self._descriptor)
        if status.st_uid != os.geteuid() or status.st_mode & 0o077:
            os.close(self._descriptor)
            raise PermissionError(13, "It is open to other users", self.folder)
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)

    def of(self, root: str) -> list[str]:
        """The names of a workspace's sockets, the newest first."""
        names = os.listdir(self._descriptor)
        return sorted((name for name in names if name.startswith(prefix(root))), reverse=True)

    def address(self, name: str) -> str:
        """What to bind or connect to. An address holds about 100 bytes; Linux has a short way."""
        folder = f"/proc/self/fd/{self._descriptor}" if sys.platform == "linux" else self.folder
        return f"{folder}/{name}"

    def connect(self, name: str) -> Channel | None:
        """A channel to a server, if it is there. The socket of one that was killed is removed."""
        connection = _socket.socket(_socket.AF_UNIX)
        connection.settimeout(_READY_SECONDS)
        try:
            connection.connect(self.address(name))
        except OSError as error:
            connection.close()
            if isinstance(error, ConnectionRefusedError):
                self.remove(name)
            return None
        return Channel(connection)

    def remove(self, name: str) -> None:
        """Delete a socket, unless another process has."""
        try:
            os.unlink(name, dir_fd=self._descriptor)
        except FileNotFoundError:
            return


def prefix(root: str) -> str:
    """How a workspace's sockets are named. Two may share this; `identity` tells them apart."""
    return f"{int.from_bytes(os.fsencode(root)) % 4_294_967_291:08x}-"


def identity(root: str) -> bytes:
    """What a hook and a server must share: the workspace, the installed code and its settings."""
    package = os.path.dirname(os.path.dirname(__file__))
    installed = os.stat(os.path.join(package, "__init__.py")).st_mtime_ns
    settings = sorted(f"{k}={v}" for k, v in os.environ.items() if k.startswith("KNIGHT_") and v)
    settings = [setting for setting in settings if not setting.startswith("KNIGHT_WORKSPACE=")]
    return _joined([root, __version__, package, str(installed), *settings])


def ask_server(root: str, agent: str, event: bytes) -> bytes | None:
    """A running server's answer to an event; None if no server took it."""
    if os.name != "posix":
        return None
    try:
        with Sockets() as sockets:
            for name in sockets.of(root)[:_MOST_TRIED]:
                channel = sockets.connect(name)
                if channel and (answer := _exchange(channel, root, agent, event)) is not None:
                    return answer
    except OSError:
        return None
    return None


def catch_up(root: str, setting: str) -> bool:
    """Whether a running server has indexed every change so far. See `Index.catch_up_for`."""
    try:
        return bool(ask_server(root, COMMAND, setting.encode()))
    except InterruptedAnswerError:
        return False


def _exchange(channel: Channel, root: str, agent: str, event: bytes) -> bytes | None:
    variables = [f"{k}={v}" for k, v in os.environ.items() if k.startswith(_AGENTS_VARIABLES)]
    taken = False
    try:
        channel.send(identity(root), _joined([agent, f"PWD={os.getcwd()}", *variables]))
        if channel.receive(_READY_SECONDS) != READY:
            return None
        taken = True
        channel.connection.settimeout(_ANSWER_SECONDS)
        channel.send(GO, event)
        return channel.receive(_ANSWER_SECONDS)
    except OSError:
        if taken:
            raise InterruptedAnswerError from None
        return None
    finally:
        channel.connection.close()


def _joined(words: list[str]) -> bytes:
    return os.fsencode("\0".join(words))
