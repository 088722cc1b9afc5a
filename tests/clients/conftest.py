import pytest


@pytest.fixture
def elsewhere(tmp_path, root):
    """A project folder that has nothing to do with the workspace."""
    folder = tmp_path / "project"
    folder.mkdir()
    return folder
