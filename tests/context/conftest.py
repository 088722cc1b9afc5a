import pytest

from tests.context.sample import SOURCES
from tests.files import put


@pytest.fixture(autouse=True)
def sources(root):
    put(root, SOURCES)
