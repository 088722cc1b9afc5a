import pytest

from knight.hub import Hub
from knight.hub.tools import call_tool


class Folder:
    """The workspace's files, as another program sees them."""

    def __init__(self, root):
        self.root = root

    def __setitem__(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    def __getitem__(self, name):
        return (self.root / name).read_bytes().decode()

    def __contains__(self, name):
        return (self.root / name).exists()

    def snapshot(self):
        return {
            path.relative_to(self.root).as_posix(): path.is_file() and path.read_bytes()
            for path in self.root.rglob("*")
        }


class Model:
    """Calls tools as a model does."""

    def __init__(self, hub: Hub, files):
        self.hub, self.files = hub, files

    def __call__(self, tool, **arguments):
        answer = call_tool(self.hub, tool, arguments)
        assert not answer.is_error, answer.text
        return answer.data

    def fails(self, tool, **arguments):
        """The error's text, having checked that no file changed."""
        before = self.files.snapshot()
        answer = call_tool(self.hub, tool, arguments)
        assert answer.is_error, answer.text
        assert self.files.snapshot() == before
        return answer.text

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
    from knight.hub import Caller

    return Model(hub.acting_as(Caller.SHARED), files)
