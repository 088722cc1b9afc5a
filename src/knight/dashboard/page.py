"""The page, with its style, scripts and data inside it, so that it fetches nothing else."""

import base64
import json
import posixpath
import secrets
from functools import cache
from pathlib import Path
from string import Template

from knight.workspace.conventions import DASHBOARD_MARK
from knight.workspace.patterns import regex
from knight.workspace.translation import messages, spoken

_ASSETS = Path(__file__).with_name("assets")
_STYLES = ("base.css", "parts.css", "screens.css")
_RELATIVE_IMPORT = regex(r'(?<= from ")\.\.?/[^"]+')


def render(snapshot: object = None) -> str:
    """The read-only page that holds a snapshot or, without one, the page that asks its server.

    Its policy lets the browser run only its own scripts, and reach only that server.
    """
    nonce = secrets.token_urlsafe(16)
    policy = (
        f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return Template(_read("page.html")).substitute(
        mark=DASHBOARD_MARK,
        language=spoken(),
        nonce=nonce,
        policy=policy if snapshot else f"{policy}; connect-src 'self'",
        style="\n".join(map(_read, _STYLES)),
        modules=_in_script({"imports": _modules()}),
        data=_in_script({"messages": messages("dashboard"), "snapshot": snapshot}),
    )


@cache
def _modules() -> dict[str, str]:
    """Each script as a `data:` URL, by the name that the others import it under.

    Such a URL has no folder, so relative imports are rewritten to those names.
    """
    found = {}
    for file in sorted(_ASSETS.rglob("*.js")):
        name = file.relative_to(_ASSETS).as_posix()
        text = _with_names(_read(name), posixpath.dirname(name))
        url = f"data:text/javascript;base64,{base64.b64encode(text.encode()).decode()}"
        found[file.stem if name.startswith("vendor/") else name] = url
    return found


def _with_names(script: str, folder: str) -> str:
    return _RELATIVE_IMPORT.sub(
        lambda to: posixpath.normpath(posixpath.join(folder, to[0])), script
    )


def _read(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _in_script(data: object) -> str:
    """JSON in which no note can close the element."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
