"""Hermes, from its documentation. It takes only the first project file that it finds."""

import json
import re
from pathlib import Path

from knight.agents.base import Agent, Link, repeated
from knight.agents.parts import Part, Shared, runs_knight, server, server_name_taken
from knight.context.compose import Budget
from knight.context.outputs import Outputs
from knight.errors import KnightError
from knight.workspace.paths import shorten
from knight.workspace.plan import Plan
from knight.workspace.secrets import redact
from knight.workspace.text import dig, newline_of

_HIDDEN = ("AGENTS.override.md", "AGENTS.md", "CLAUDE.md", ".cursorrules")
_KEY = r"(?m)^mcp_servers:( *\{\})?([ \t]*(?:#[^\r\n]*)?)(?:\r?\n|\Z)"


class _YamlServer(Shared):
    """An entry under `mcp_servers`, edited as lines so that the user's comments stay."""

    def __init__(self, path: Path, entry: dict[str, object]) -> None:
        super().__init__("server", path)
        self.entry = entry

    def install(self, plan: Plan) -> None:
        current = dig(self._parsed(plan.read_text(self.path) or ""), "mcp_servers", "knight")
        if isinstance(current, dict) and current | self.entry == current:
            return
        if current is not None and not runs_knight(current):
            with self.naming_the_file():
                raise server_name_taken("knight")
        self.remove(plan)
        text = plan.read_text(self.path) or ""
        before, newline = self._parsed(text), newline_of(text)
        if not re.search(_KEY, text):
            text += newline * bool(text and text[-1] != "\n") + "mcp_servers:"
        key = re.search(_KEY, text)
        assert key is not None
        sibling = re.match(r"(?:[ \t]*(?:#.*)?\r?\n)*( +)[^\s#]", text[key.end() :])
        entry = (
            f"{sibling[1] if sibling else '  '}knight: {json.dumps(self.entry, ensure_ascii=False)}"
        )
        added = f"mcp_servers:{key[2]}{newline}{entry}{newline}"
        self._save_as(plan, text[: key.start()] + added + text[key.end() :], before, self.entry)

    def remove(self, plan: Plan) -> None:
        text = plan.read_text(self.path) or ""
        before = self._parsed(text)
        if not runs_knight(dig(before, "mcp_servers", "knight")):
            return
        # Hermes may have saved the entry as a block of deeper lines since.
        key = re.search(_KEY, text)
        at = key.end() if key else 0
        text = text[:at] + re.sub(r"(?m)^( +)knight:.*\n?(?:\1 .*\n?)*", "", text[at:], count=1)
        if not dig(self._parsed(text), "mcp_servers"):
            text = re.sub(r"(?m)^mcp_servers:\r?\n", "", text)
        self._save_as(plan, text, before, None)

    def _save_as(self, plan: Plan, text: str, before: object, entry: object) -> None:
        """Save only if the text now differs from `before` in Knight's entry alone."""
        after = self._parsed(text)
        if _others(after) != _others(before) or dig(after, "mcp_servers", "knight") != entry:
            raise KnightError(
                f"{shorten(self.path)}: mcp_servers is written in a way that Knight cannot edit.",
                "Put each server on lines of its own, and try again.",
            )
        self.save(plan, text)

    def _parsed(self, text: str) -> object:
        import yaml

        try:
            return yaml.safe_load(text)
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            line = f" (line {mark.line + 1})" if mark else ""
            raise KnightError(
                f"{shorten(self.path)} is not valid YAML{line}.",
                "Correct it and try again; it was left as it is.",
            ) from None


def _others(config: object) -> object:
    if not isinstance(config, dict):
        return config or {"mcp_servers": {}}
    servers = config.get("mcp_servers") or {}
    if isinstance(servers, dict):
        servers = {name: entry for name, entry in servers.items() if name != "knight"}
    return config | {"mcp_servers": servers}


class Hermes(Agent):
    name = "hermes"
    title = "Hermes"
    adapter = ".hermes.md"
    budget = Budget(20_000)
    verified = False
    variables = ("HERMES_HOME",)

    def home(self, link: Link) -> Path:
        return link.folder("HERMES_HOME", "~/.hermes")

    def carried(self, outputs: Outputs, *, connected: bool) -> str:
        name = next((name for name in _HIDDEN if outputs.users_text(name).strip()), None)
        return repeated(name, redact(outputs.users_text(name)).text) if name else ""

    def parts(self, link: Link) -> list[Part]:
        return [_YamlServer(self.home(link) / "config.yaml", server(link.command("mcp")))]

    def advice(self, link: Link) -> list[str]:
        return [
            "It gets the tools only. For the context, run `knight sync --agent hermes` and start "
            "it in the workspace."
        ]


AGENT = Hermes()
