"""Every marked message has its translation, in the catalogue of the package that uses it."""

import ast
import json
import re
from pathlib import Path

import polib
import pytest

from knight.workspace import translation
from knight.workspace.templates import heading_in
from knight.workspace.translation import spoken

SOURCE = Path(translation.__file__).parents[1]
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


def test_setup_its_templates_and_doctor_speak_chinese(knight, root):
    run = knight("setup", "--language", "中文", "--no-heartbeat", stdin="\n\n小明\n\n\n\n")
    assert "你的名字" in run.err and "已就绪" in run.out
    assert "- 名字：小明" in (root / "USER.md").read_text(encoding="utf-8")
    assert knight("doctor", "--json").json["clean"]

    (root / "SOUL.md").unlink()
    (root / "a.md").write_text("---\n: [\n---\n[[Nowhere]]\npassword: Tr0ub4dor-77\n")
    report = knight("doctor", "--json", status=1).json
    texts = [*report["facts"], *(finding["message"] for finding in report["findings"])]
    assert len(report["findings"]) == 4 and not any(map(str.isascii, texts))
    knight("doctor", "--fix")
    assert "助手" in (root / "SOUL.md").read_text(encoding="utf-8")
    assert spoken() == "en"


def test_a_heading_is_found_in_the_language_of_its_file():
    assert heading_in("# 记忆\n\n## 长期事实\n", "Lasting Facts") == "长期事实"
    assert heading_in("# Memory\n", "Lasting Facts") == "Lasting Facts"
