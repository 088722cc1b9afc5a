"""The plugin's tools, slash commands and command line, in terms of Knight's own tools."""

from collections.abc import Mapping
from typing import Any

from knight.agents.openclaw.copied_notes import MIRROR
from knight.index.search.results import result_text
from knight.openclaw.audience import Audience
from knight.openclaw.request import Request
from knight.tools import Answer, call_tool
from knight.tools.search_text import render_results
from knight.workspace.paths import shorten
from knight.workspace.text import plural

_KNIGHT_NAMES = {
    "bm_search": "search_notes",
    "bm_read": "read_note",
    "bm_write": "write_note",
    "bm_edit": "edit_note",
    "bm_delete": "delete_note",
    "bm_move": "move_note",
    "bm_context": "build_context",
}
_PRIVATE = ("remember", "forget", "reflect", "list_tasks", "close_task")
"""Knight's own tools, under their own names, which only the owner's chats may use."""
_CLI = {
    "search": ("search_notes", "query"),
    "read": ("read_note", "identifier"),
    "context": ("build_context", "url"),
    "recent": ("recent_activity", ""),
}
_RECALLED = 5
_SHOWN_CHARS = 300


def tool(request: Request) -> dict[str, object]:
    """Run a model's call."""
    name, given = request.params["name"], dict(request.params.get("input") or {})
    given.pop("project", None)  # No tool here offers it, and another project is not this chat's.
    if name == "memory_search":
        return _reply(_memory_search(request, given))
    if name == "memory_get":
        return _reply(_memory_get(request, given))
    if name in _PRIVATE and request.audience is not Audience.OWNER:
        return {"text": f"{name} is closed in a shared conversation.", "failed": True}
    answer = call_tool(request.hub, name if name in _PRIVATE else _KNIGHT_NAMES[name], given)
    if answer.is_error:  # Its next step names tools as this model knows them.
        text = answer.text
        for ours, knights in _KNIGHT_NAMES.items():
            text = text.replace(knights, ours)
        answer = answer._replace(text=text)
    return _reply(answer)


def command(request: Request) -> dict[str, object]:
    """Answer `/remember` or `/recall`, in words for a person in a chat."""
    text = (request.params.get("text") or "").strip()
    if request.params["name"] == "remember":
        if not text:
            return {"text": "Say what to keep: /remember the bins go out on Tuesdays"}
        answer = call_tool(request.hub, "remember", {"text": text})
        if answer.is_error:
            return _reply(answer)
        verb = "Remembered" if answer.data["action"] == "added" else "Already known"
        return {"text": f"{verb}, in {answer.data['file_path']}."}
    if not text:
        return {"text": "Say what to look for: /recall bins"}
    answer = call_tool(request.hub, "search_notes", {"query": text, "page_size": _RECALLED})
    if answer.is_error:
        return _reply(answer)
    found: Mapping[str, Any] = answer.data
    hits = [
        f"{number}. {hit['title']} ({hit['file_path']}:{hit['start_line']})\n{_short(hit)}"
        for number, hit in enumerate(found["results"], 1)
    ]
    return {"text": "\n\n".join(hits) or "Nothing found."}


def cli(request: Request) -> dict[str, object]:
    """Answer `openclaw knight …`."""
    if request.params["name"] == "status":
        return _reply(_status(request))
    name, first = _CLI[request.params["name"]]
    words = {first: request.params["text"]} if first else {}
    return _reply(call_tool(request.hub, name, words | request.params["input"]))


def _memory_search(request: Request, given: dict[str, Any]) -> Answer:
    least = given.pop("minScore", None)
    given["page_size"] = given.pop("maxResults", None)
    answer = call_tool(request.hub, "search_notes", given)
    if answer.is_error or not isinstance(least, int | float):
        return answer
    found: Any = answer.data
    kept = [hit for hit in found["results"] if hit["relevance"] >= least]
    found = found | {"results": kept, "has_more": False}
    return Answer(render_results(found), found)


def _memory_get(request: Request, given: dict[str, Any]) -> Answer:
    first, count, path = given.get("from"), given.get("lines"), given.get("path")
    if not all(number is None or (type(number) is int and number > 0) for number in (first, count)):
        return Answer("from and lines are whole numbers of 1 or more.", {}, is_error=True)
    arguments = {"identifier": path, "start_line": first or 1}
    if count:
        arguments["end_line"] = (first or 1) + count - 1
    answer = call_tool(request.hub, "read_note", arguments)
    if answer.data.get("error") == "NOTE_NOT_FOUND":  # It may be a path in OpenClaw's workspace.
        copy = call_tool(request.hub, "read_note", arguments | {"identifier": f"/{MIRROR}/{path}"})
        return answer if copy.is_error else copy
    return answer


def _status(request: Request) -> Answer:
    settings, counts = request.settings, request.hub.search.statistics()
    state = {
        "mode": settings.mode,
        "workspace": str(request.hub.workspace.root),
        "project": settings.project or None,
        "memory_slot": request.host.get("slot") or "memory-core",
        "capture": settings.captures,
        "recall": settings.auto_recall,
    }
    problems = [
        f"{check.problem} {check.fix}"
        for check in request.hub.agents.check()
        if check.agent == "openclaw" and not check.ok
    ]
    lines = [
        f"Mode       {settings.mode} (memory slot: {state['memory_slot']})",
        f"Workspace  {shorten(request.hub.workspace.root)}",
        *([f"Project    {settings.project}"] if settings.project else []),
        f"Index      {plural(counts['notes'], 'note')}, {plural(counts['passages'], 'passage')}, "
        f"{counts['embedded']:,} embedded",
        f"Model      {counts['model_problem'] or counts['model'] or 'none'}",
        f"Capture    {'on' if settings.captures else 'off'}",
        f"Recall     {'on' if settings.auto_recall else 'off'}",
        *problems,
    ]
    return Answer("\n".join(lines), {**state, "index": counts, "problems": problems})


def _short(hit: Any) -> str:
    text = " ".join(result_text(hit).split())
    return text if len(text) <= _SHOWN_CHARS else f"{text[: _SHOWN_CHARS - 1]}…"


def _reply(answer: Answer) -> dict[str, object]:
    return {"text": answer.text, "data": answer.data, "failed": answer.is_error}
