"""A note as HTML. Markup that the note itself holds is shown as text, and nothing is fetched.

Each block carries the number of its first line, so that the page can go to a line.
"""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from datetime import date
from itertools import accumulate
from typing import Any, NamedTuple, cast
from unicodedata import normalize
from urllib.parse import quote, unquote, urlencode

import nh3
import pyromark

from knight.notes.frontmatter import as_text
from knight.notes.model import Value
from knight.notes.parse import parse_head, parse_note
from knight.workspace.conventions import is_note_path, is_quoted
from knight.workspace.patterns import regex

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_WIKILINKS
    | pyromark.Options.ENABLE_GFM
)
_BLOCKS = frozenset(("Paragraph", "Item", "Heading", "CodeBlock", "TableHead", "TableRow"))
_BLOCK_TAGS = ("p", "li", "pre", "tr", *(f"h{level}" for level in range(1, 7)))
_BLOCK = regex(rf"<({'|'.join(_BLOCK_TAGS)})>")
_IMAGE = regex(r'<img src="([^"]*)" alt="([^"]*)"[^>]*>')
_LINK = regex(r'<a href="([^"]*)"')
_CATEGORY = regex(r"(<li [^>]*>(?:\n<p [^>]*>)?)\[([\w -]{2,40})\] (@effective\[[\d,-]*\) )?")
_SPEAKER = regex(r"(<li [^>]*>(?:\n<p [^>]*>)?)([A-Z][\w.-]*:)(?=\s)")
_COMMENT_OR_TAG = re.compile(rb"(?s)<!--.*?-->|<")
_SANITISER = nh3.Cleaner(
    tags={*_BLOCK_TAGS, "a", "blockquote", "br", "code", "del", "em", "hr", "input", "ol", "span"}
    | {"strong", "table", "tbody", "td", "th", "thead", "ul"},
    attributes={
        "*": {"data-line", "data-until"},
        "a": {"href", "target"},
        "input": {"checked"},
        "ol": {"start"},
    },
    allowed_classes={"a": {"image"}, "span": {"category", "speaker"}},
    set_tag_attribute_values={"input": {"type": "checkbox", "disabled": ""}},
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer",
)

_Events = Iterator[tuple[Any, dict[str, int]]]


class Rendered(NamedTuple):
    """A note's body as safe HTML, and its frontmatter as plain text."""

    html: str
    properties: dict[str, str]


def render(path: str, text: str, targets: Mapping[str, str], today: date) -> Rendered:
    """Render filtered text. `targets` has the path that each link leads to, by its target."""
    if not is_note_path(path):
        lines = enumerate(text.splitlines(), 1)
        rows = (f'<pre data-line="{n}">{html.escape(line)}</pre>' for n, line in lines if line)
        return Rendered("".join(rows), {})
    note = (parse_note if "@" in text else parse_head)(path, text)  # Few have a validity.
    first = 1 if note.warnings else note.body_line  # Frontmatter that is broken shows as text.
    body = _disarmed(text.removeprefix("\ufeff").split("\n", first - 1)[-1])
    ended = {
        it.line: it.validity.end
        for it in note.observations
        if it.validity and it.is_superseded(today)
    }
    numbers = _block_lines(body, first)

    def numbered(tag: re.Match[str]) -> str:
        line = next(numbers, 0)
        until = f' data-until="{ended.pop(line)}"' if line in ended else ""
        return f'<{tag[1]} data-line="{line}"{until}>'

    page = _BLOCK.sub(numbered, _PARSER.html(body))
    page = _IMAGE.sub(lambda m: f'<a href="{m[1]}" class="image">{m[2] or m[1]}</a>', page)
    page = _LINK.sub(lambda m: f"<a {_destination(html.unescape(m[1]), path, targets)}", page)
    page = _CATEGORY.sub(_category, page)
    if is_quoted(path):
        page = _SPEAKER.sub(r'\1<span class="speaker">\2</span>', page)
    properties = {key: _plain(value) for key, value in note.metadata.items() if key != "title"}
    return Rendered(_SANITISER.clean(page), properties)


def _disarmed(markdown: str) -> str:
    """The same lines, with HTML comments blanked and any other HTML but `<br>` escaped."""
    if "<" not in markdown:
        return markdown

    def disarm(found: re.Match[bytes]) -> bytes:
        return b"&lt;" if found[0] == b"<" else b"\n" * found[0].count(b"\n")

    data, pieces, position = markdown.encode(errors="replace"), [], 0
    for event, span in cast(_Events, _PARSER.events_with_range(data.decode())):
        if isinstance(event, dict) and ("InlineHtml" in event or event.get("Start") == "HtmlBlock"):
            start, end = span["start"], span["end"]
            is_break = "InlineHtml" in event and re.fullmatch(rb"<br ?/?>", data[start:end])
            inside = data[start:end] if is_break else _COMMENT_OR_TAG.sub(disarm, data[start:end])
            pieces += [data[position:start], inside]
            position = end
    return b"".join([*pieces, data[position:]]).decode()


def _block_lines(markdown: str, first: int) -> Iterator[int]:
    """The line of each block, in the order of their tags in the HTML."""
    starts = list(accumulate(len(line) + 1 for line in markdown.encode().split(b"\n")))
    for event, span in cast(_Events, _PARSER.events_with_range(markdown)):
        tag = event.get("Start") if isinstance(event, dict) else None
        if tag and (tag if isinstance(tag, str) else next(iter(tag))) in _BLOCKS:
            yield first + bisect_right(starts, span["start"])


def _destination(address: str, path: str, targets: Mapping[str, str]) -> str:
    """A link's attributes. One that leads to no note and no website has none."""
    written = normalize("NFC", unquote(address)).removesuffix("\\")
    target, _, heading = written.partition("#")
    if written.strip() in targets:
        target, heading = written, ""
    found = targets.get(target.strip()) or targets.get(target.partition("?")[0]) if target else path
    if not found and target.startswith("memory://"):
        found = target
    if found:
        query = f"?{urlencode({'heading': heading})}" if heading else ""
        return f'href="#/note/{quote(found)}{html.escape(query)}"'
    is_outside = re.match(r"(?i)https?://|mailto:", address)
    return f'href="{html.escape(address)}" target="_blank"' if is_outside else ""


def _category(found: re.Match[str]) -> str:
    """The page words a superseded line's range itself."""
    qualifier = "" if "data-until" in found[1] else found[3] or ""
    return f'{found[1]}<span class="category">{found[2]}</span> {qualifier}'


def _plain(value: Value) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_plain(item)}" for key, item in value.items())
    return ", ".join(map(_plain, value)) if isinstance(value, list) else as_text(value)
