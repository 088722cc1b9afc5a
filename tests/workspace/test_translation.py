"""Every marked message has its translation, in the catalogue of the package that uses it."""

import ast
import json
import re
from pathlib import Path

import polib
import pytest

import knight

SOURCE = Path(knight.__file__).parent
PACKAGES = sorted(path.parent.name for path in SOURCE.glob("*/__init__.py"))
LANGUAGES = ["zh"]
MARKERS = ("_", "N_", "ngettext")


def marked(package):
    """The first argument of each marker, in Python and in the scripts and pages beside it."""
    for path in (SOURCE / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in MARKERS:
                assert not isinstance(node.args[0], ast.JoinedStr), f"{path}:{node.lineno}"
                if isinstance(node.args[0], ast.Constant):
                    yield node.args[0].value
    for path in (SOURCE / package).rglob("*.js"):
        call = rf'\b(?:{"|".join(MARKERS)})\(\s*("(?:[^"\\]|\\.)*")'
        yield from map(json.loads, re.findall(call, path.read_text(encoding="utf-8")))


def fields(text):
    return set(re.findall(r"\{(\w+)", text))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("package", PACKAGES)
def test_a_catalogue_translates_exactly_the_messages_of_its_package(package, language):
    path = SOURCE / package / "locale" / f"{language}.po"
    entries = polib.pofile(str(path)).translated_entries() if path.exists() else []
    assert {entry.msgid for entry in entries} == set(marked(package))
    for entry in entries:
        for text in entry.msgstr_plural.values() or [entry.msgstr]:
            assert fields(text) == fields(entry.msgid_plural or entry.msgid), entry.msgid
