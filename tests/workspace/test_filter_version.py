"""An index holds filtered text, so a change to the filter must make every index be built anew."""

import hashlib
from pathlib import Path

from knight.workspace import secrets

FILTERS = {1: "dd4a307aa489", 2: "c64006829e0a"}


def test_the_filters_version_rises_when_its_code_changes():
    files = sorted(Path(secrets.__file__).parent.glob("*.py"))
    digest = hashlib.sha256("".join(file.read_text() for file in files).encode()).hexdigest()[:12]
    assert FILTERS.get(secrets.FILTER_VERSION) == digest, "raise FILTER_VERSION, and list it here"
