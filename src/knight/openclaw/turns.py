"""What Knight adds to a turn, takes out of it, and keeps of it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from knight.agents.openclaw.agent import AGENT, FILE_CAP, TOTAL_CAP, USER_CAP
from knight.context.compose import Budget
from knight.context.sources import Source
from knight.errors import KnightError
from knight.learning import guards
from knight.openclaw import guarding
from knight.openclaw.audience import Audience, Audiences, remember
from knight.openclaw.request import Request
from knight.workspace.conventions import Caller, is_generated
from knight.workspace.secrets import redact
from knight.workspace.text import with_newline

_PERSONAL = ("user.md", "memory.md")

SHARED_NOTICE = (
    "This conversation is not the owner's private one. Knight's tools reach only the notes "
    "marked as shareable here, and change nothing."
)


@dataclass(frozen=True)
class _Loaded:
    """What the host puts into a session's prompt by itself."""

    texts: frozenset[str]
    paths: frozenset[str]
    size: int


@dataclass
class Turns:
    """The hooks of a turn, in the order in which the host calls them."""

    audiences: Audiences = field(default_factory=Audiences)
    _loaded: dict[str, _Loaded] = field(default_factory=dict)
    _shared_turns: dict[str, bool] = field(default_factory=dict)
    """The shared turns, by the time of their replies.

    A flush is the extra turn in which OpenClaw saves memories before it compacts a chat. It has a
    session key of its own, so the time of the last reply is the only way to tell whose chat it is.
    """
    _shared_flushes: dict[str, bool] = field(default_factory=dict)
    _sessions: dict[str, str] = field(default_factory=dict)

    def begin(self, request: Request) -> dict[str, bool]:
        """What the plugin must know before a turn's tools are made.

        The host says only later whether the sender is its owner, so both answers are given.
        """
        facts = request.facts
        if self._sessions.get(facts.key) != facts.session:  # a new one gets the edits to skills
            remember(self._sessions, facts.key, facts.session)
            request.hub.acting_as(Caller.AGENT).context.follow()
        verdicts = {
            key: self.audiences.of(replace(facts, owner=owner), request.host)
            for key, owner in (("sharedWithOwner", True), ("shared", False))
        }
        guarded = guards.exist(str(request.hub.workspace.root))
        return {key: found is Audience.OTHERS for key, found in verdicts.items()} | {
            "guarded": guarded
        }

    def bootstrap(self, request: Request) -> list[str | None]:
        """The text that each of the host's files is to have in this turn; None leaves it out."""
        files = request.params["files"]
        texts = [_bootstrap_text(file, request) for file in files]
        kept = [(file, text) for file, text in zip(files, texts, strict=True) if text is not None]
        cap = request.host.get("fileCap") or FILE_CAP
        loaded = _Loaded(
            frozenset(_plain(text) for _, text in kept),
            frozenset(os.path.realpath(file["path"]) for file, _ in kept),
            sum(min(len(t), USER_CAP if f["name"] == "USER.md" else cap) for f, t in kept),
        )
        remember(self._loaded, request.facts.key, loaded)
        return texts

    def context(self, request: Request) -> str:
        """The sources that this audience may have and the host has not loaded."""
        facts, audience = request.facts, request.audience
        self.audiences.remember(facts.key, audience)
        if facts.trigger == "memory":
            after_shared = str(request.params.get("last")) in self._shared_turns
            remember(self._shared_flushes, facts.key, after_shared)
        loaded = self._loaded.get(facts.key) or _usually_loaded(facts.folder)
        root = request.hub.workspace.root
        if audience is not Audience.OWNER:
            # Learned rules are in the owner's own words about their own work, so they stay home.
            text = request.hub.context.red_lines(unless=lambda s: _is_loaded(s, root, loaded))
            return text if facts.trigger == "memory" else f"{text}\n{SHARED_NOTICE}".lstrip()
        outputs = request.hub.context.site()
        without = [source.path for source in outputs.sources if _is_loaded(source, root, loaded)]
        if facts.folder and Path(facts.folder).resolve() == root:
            without += AGENT.loads  # What the host withholds of its own files stays withheld.
        room = (request.host.get("totalCap") or TOTAL_CAP) - loaded.size
        budget = Budget(max(0, min(room, request.host.get("fileCap") or FILE_CAP)))
        light = facts.is_subagent or facts.is_cron or not loaded.paths
        given = outputs.compose(budget, without=without, rules_only=light)
        for shortfall in given.shortfalls("openclaw"):
            request.hub.listener.warn(shortfall)
        return given.text

    def recall(self, request: Request) -> dict[str, str]:
        """The brief for the system prompt, and the passages that bear on the message.

        The host keeps neither in the history, so each turn has its own.
        """
        if not (request.settings.auto_recall and request.facts.is_spoken):
            return {}
        conversations, prompt = request.hub.conversations, request.params.get("prompt") or ""
        brief = conversations.brief(request.conversation)
        passages = conversations.recall(request.conversation, prompt, keep=False)
        return {"brief": brief, "passages": passages}

    def guard(self, request: Request) -> str:
        """Why one of the host's own tools may not run in this turn; empty if it may."""
        if request.params["name"] == "write" and self._shared_flushes.get(request.facts.key):
            return "A shared conversation is not written to private memory."
        return guarding.reason_to_stop(request)

    def spawned(self, request: Request) -> None:
        """A subagent answers to the audience of the turn that started it."""
        self.audiences.remember(request.params["child"], request.audience)

    def capture(self, request: Request) -> str | None:
        """Store the turn that just ended, if the owner had it with the agent in private."""
        asked, *rest = request.params["messages"] or [{}]
        replies = [message for message in rest if message.get("role") == "assistant"]
        if request.audience is Audience.OTHERS and replies and replies[-1].get("timestamp"):
            remember(self._shared_turns, str(replies[-1]["timestamp"]), True)
        wanted = request.settings.captures and request.facts.is_spoken
        if not (wanted and request.params.get("success") and replies):
            return None
        reply = next(filter(None, map(_words, reversed(replies))), "")
        turn = asked.get("idempotencyKey") or asked.get("timestamp") or request.facts.run
        return request.hub.conversations.capture(
            request.conversation, reply, _words(asked), str(turn or "") or None
        )


def _bootstrap_text(file: Mapping[str, Any], request: Request) -> str | None:
    text: str = file.get("content") or ""
    if is_generated(text):
        with suppress(KnightError):  # Old red lines are better than none.
            request.hub.context.red_lines()
            return None  # `context` gives the same, fresh and fitted to the audience
    if request.audience is not Audience.OTHERS:
        return text
    return None if file["name"].lower() in _PERSONAL else redact(text).text


def _usually_loaded(folder: str) -> _Loaded:
    """For a host whose bootstrap hook is switched off, or a child that started mid-turn."""
    files = [Path(folder, name) for name in AGENT.loads]
    size = sum(min(file.stat().st_size, FILE_CAP) for file in files if folder and file.is_file())
    return _Loaded(frozenset(), frozenset(map(os.path.realpath, files)), size)


def _is_loaded(source: Source, root: Path, loaded: _Loaded) -> bool:
    """By its path, or by its text: a sandbox or a second workspace holds copies."""
    path = root / source.path
    if os.path.realpath(path) in loaded.paths:
        return True
    return path.is_file() and _plain(path.read_text("utf-8", "replace")) in loaded.texts


def _plain(text: str) -> str:
    return with_newline(text, "\n").strip("\ufeff \n")


def _words(message: Mapping[str, Any]) -> str:
    """A message's text. A slash command that got no turn of its own is a block before it."""
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    texts = [block.get("text") or "" for block in content if block.get("type") == "text"]
    if message.get("role") == "user":
        texts = [text for text in texts[:-1] if not text.startswith("/")] + texts[-1:]
    return "\n\n".join(texts)
