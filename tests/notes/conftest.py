import pytest

from knight.hub import Caller, Hub
from knight.tools import call_tool
from tests.files import put, snapshot


class Folder:
    """The workspace's files, as another program sees them."""

    def __init__(self, root):
        self.root = root

    def __setitem__(self, name, text):
        put(self.root, {name: text})

    def __getitem__(self, name):
        return (self.root / name).read_bytes().decode()

    def __contains__(self, name):
        return (self.root / name).exists()

    def snapshot(self):
        return snapshot(self.root)


class Model:
    """Calls tools as a model does."""

    def __init__(self, hub: Hub, files):
        self.hub, self.files = hub, files

    def __call__(self, tool, **arguments):
        answer = call_tool(self.hub, tool, arguments)
        assert not answer.is_error, answer.text
        return answer.data

    def fails(self, tool, *kinds, **arguments):
        """The error's text, having checked that no file changed."""
        before = self.files.snapshot()
        answer = call_tool(self.hub, tool, arguments)
        assert answer.is_error, answer.text
        assert not kinds or answer.data["error"] in kinds, answer.data
        assert self.files.snapshot() == before
        return answer.text

    def is_refused(self, tool, **arguments):
        """Like `fails`, for a call that is understood and not allowed."""
        return self.fails(tool, "REFUSED", **arguments)

    def finds(self, query, **arguments):
        return [r["content"] for r in self("search_notes", query=query, **arguments)["results"]]


@pytest.fixture
def files(root):
    return Folder(root)


@pytest.fixture
def agent(hub, files):
    return Model(hub, files)


@pytest.fixture
def group(hub, files):
    return Model(hub.acting_as(Caller.SHARED), files)
