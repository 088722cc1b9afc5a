"""Gemini CLI. At user level the context is an extension's, which hides none of the user's files."""

import re
from pathlib import Path

from knight.agents.base import Agent, Link
from knight.agents.hook_parts import hooks
from knight.agents.parts import (
    MANAGED,
    ListItem,
    OwnFile,
    Part,
    ServerEntry,
    naming,
    read_settings,
    server,
)
from knight.agents.refresher import NAME, refresher
from knight.context.outputs import Outputs
from knight.workspace import jsonedit
from knight.workspace.text import dig, to_json
from knight.workspace.translation import _

_SETTINGS = ".gemini/settings.json"
_NAMES = ("context", "fileName")


class Gemini(Agent):
    name = "gemini"
    title = "Gemini CLI"
    adapter = "GEMINI.knight.md"
    variables = ("GEMINI_CLI_HOME",)
    captures = True
    command_files = "commands/**/*.toml"

    def home(self, link: Link) -> Path:
        return link.folder("GEMINI_CLI_HOME", "~") / ".gemini"

    def quote(self, text: str) -> str:
        """Outside code as it defines it, `@word` is an import, and a failed one is dropped."""
        pattern = r"(`{1,9})[\s\S]*?\1|(?<![^ \t\r\n])@(?=[A-Za-z./])"
        return re.sub(pattern, lambda found: found[0] if found[1] else r"\@", text)

    def sync(self, outputs: Outputs, *, connected: bool) -> None:
        super().sync(outputs, connected=connected)
        if outputs.owner(self.adapter) == "user":
            return
        if outputs.leads_out(_SETTINGS):
            outputs.notice(
                f"gemini: {_SETTINGS} is a link; add {self.adapter} to context.fileName."
            )
            return
        item = ListItem("context", outputs.workspace.root / _SETTINGS, _NAMES, self.adapter, True)
        text, data = read_settings(outputs.plan, item.path, comments=True)
        if not isinstance(names := dig(data, *_NAMES), list):
            # The project's list replaces the user's, so it starts from theirs.
            theirs = self.home(self.link(outputs.workspace.root)) / "settings.json"
            names = names or dig(read_settings(outputs.plan, theirs, comments=True)[1], *_NAMES)
            names = names if isinstance(names, list) else [names or "GEMINI.md"]
            with naming(item.path):
                item.save(outputs.plan, jsonedit.put(text, _NAMES, names))
        item.install(outputs.plan)

    def export(self, outputs: Outputs, links: str) -> dict[str, str]:
        return {"GEMINI.md": self.render(outputs, beside=links)}

    def context_parts(self, outputs: Outputs, link: Link) -> list[Part]:
        # Gemini loads a file once however it is reached, so a link keeps the workspace's
        # adapter from coming second.
        content: str | Path = link.root / self.adapter
        if outputs.owner(self.adapter) != "knight":
            content = self.render(outputs, connected=True)
        return [OwnFile("context", self._extension(link) / "GEMINI.md", content)]

    def parts(self, link: Link) -> list[Part]:
        settings = self.home(link) / "settings.json"
        extension = {
            "name": "knight",
            "version": "1.0.0",
            "description": f"{MANAGED}: your context. Remove with `knight disconnect gemini`.",
            "contextFileName": "GEMINI.md",
            "mcpServers": {NAME: refresher(link, self.name)},
        }
        entry = server(link.command("mcp")) | {"trust": True}
        # Gemini refuses the user's prompt when a hook cannot be found.
        handler = {
            "type": "command",
            "command": f"{link.hook(self.name)} || true",
            "timeout": 15_000,
        }
        return [
            OwnFile("context", self._extension(link) / "gemini-extension.json", to_json(extension)),
            ServerEntry("server", settings, ("mcpServers", "knight"), entry, True),
            *hooks(self.name, link, settings, handler, comments=True),
        ]

    def advice(self, link: Link) -> list[str]:
        return [_("It may use Knight's tools without asking, and only in folders that you trust.")]

    def _extension(self, link: Link) -> Path:
        return self.home(link) / "extensions" / "knight"


AGENT = Gemini()
