"""The dashboard: one page with its style, script and data inside it."""

import base64
import hashlib
import json
from pathlib import Path
from string import Template

from knight.hub.overview import Glance
from knight.workspace.conventions import DASHBOARD_MARK

_SCRIPTS = ("words.js", "dom.js", "panels.js", "layout.js", "map.js", "explorer.js")


def render(glance: Glance) -> str:
    """The page. Its policy lets the browser run this style and script, and fetch nothing."""
    style, script = _asset("style.css"), "\n".join(map(_asset, _SCRIPTS))
    data = json.dumps(glance, ensure_ascii=False, separators=(",", ":"))
    return Template(_asset("page.html")).substitute(
        mark=DASHBOARD_MARK,
        policy=f"default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; "
        f"style-src {_hash(style)}; script-src {_hash(script)}",
        style=style,
        script=script,
        data=data.replace("<", "\\u003c"),  # so that no note can close the element
    )


def _asset(name: str) -> str:
    return (Path(__file__).with_name("assets") / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
