"""Hermes. It takes only the first project file that it finds, and has no user-level one to spare.

So a connected Hermes is given the context by a plugin, with the first prompt.
"""

from pathlib import Path

from knight.agents import hermes_scanner
from knight.agents.base import BY_HOOK, Agent, Check, Link, repeated
from knight.agents.dialects import DIALECTS
from knight.agents.hook_parts import is_guarded
from knight.agents.parts import (
    MANAGED,
    Default,
    ListItem,
    OwnFile,
    Part,
    ServerEntry,
    read_settings,
    server,
    value_at,
)
from knight.context.compose import Budget
from knight.context.outputs import Outputs
from knight.context.sources import Source
from knight.workspace.plan import Plan
from knight.workspace.secrets import redact
from knight.workspace.text import dig, read_text, to_json
from knight.workspace.translation import _

_HIDDEN = ("AGENTS.override.md", "AGENTS.md", "CLAUDE.md", ".cursorrules")
_HOOK_LIMIT = ("hooks", "output_spill", "max_chars")
_PLUGIN = "knight"


class Hermes(Agent):
    name = "hermes"
    title = "Hermes"
    adapter = ".hermes.md"
    budget = Budget(20_000)
    connected_budget = BY_HOOK
    stands_back = True
    variables = ("HERMES_HOME",)
    captures = True
    other_skills = ()

    def home(self, link: Link) -> Path:
        return link.folder("HERMES_HOME", "~/.hermes")

    def sources(self, outputs: Outputs, *, connected: bool) -> list[Source]:
        if connected:
            return list(outputs.sources)
        return [s._replace(text=_screened(outputs, s.text, s.path)) for s in outputs.sources]

    def carried(self, outputs: Outputs, *, connected: bool) -> str:
        name = next((name for name in _HIDDEN if outputs.users_text(name).strip()), None)
        if connected or not name:
            return ""
        return repeated(name, _screened(outputs, redact(outputs.users_text(name)).text, name))

    def preloaded(self, link: Link, folder: Path | None) -> str:
        return ""

    def bundled_skills(self, link: Link) -> list[str]:
        manifest = read_text(self.home(link) / "skills" / ".bundled_manifest") or ""
        return [line.partition(":")[0] for line in manifest.splitlines()]

    def parts(self, link: Link) -> list[Part]:
        config, plugin = self.home(link) / "config.yaml", self._plugin(link)
        dialect, about = DIALECTS[self.name], f"{MANAGED}: context, recall, capture and guards"
        settings = {
            "note": about,
            "command": link.command("hook", self.name),
            "shellTools": dialect.shell_tools,
            "guardedTools": dialect.shell_tools + dialect.write_tools if is_guarded(link) else [],
        }
        manifest = {"name": _PLUGIN, "version": "1.0.0", "description": about}
        code = Path(__file__).with_name("hermes_plugin.py").read_text(encoding="utf-8")
        entry = server(link.command("mcp", "--text-only"))
        return [
            ServerEntry("server", config, ("mcp_servers", "knight"), entry),
            OwnFile("hooks", plugin / "plugin.yaml", to_json(manifest)),
            OwnFile("hooks", plugin / "settings.json", to_json(settings)),
            OwnFile("hooks", plugin / "__init__.py", code),
            ListItem("hooks", config, ("plugins", "enabled"), _PLUGIN),
            Default(config, _HOOK_LIMIT, dialect.most_bytes),
        ]

    def disconnect(self, plan: Plan, link: Link) -> None:
        compiled = self._plugin(link) / "__pycache__"
        for path in [*compiled.glob("*.pyc"), compiled]:
            plan.delete(path, "hooks")

    def check(self, link: Link) -> list[Check]:
        path = self.home(link) / "config.yaml"
        config = read_settings(Plan(link.root, ""), path)[1]
        limit, needed = value_at(config, _HOOK_LIMIT), DIALECTS[self.name].most_bytes
        disabled = dig(config, "plugins", "disabled")
        if isinstance(disabled, list) and _PLUGIN in disabled:
            problem = _("Knight's plugin is turned off, so Hermes has only the tools.")
            fix = _("Run `hermes plugins enable {plugin}`.").format(plugin=_PLUGIN)
        elif isinstance(limit, int) and limit < needed:
            problem = _(
                "Hermes cuts a hook's text at {limit:,} characters, and your context too."
            ).format(limit=limit)
            fix = _("Set {hook_limit} to {needed}.").format(
                hook_limit=".".join(_HOOK_LIMIT), needed=needed
            )
        else:
            return []
        return [Check(self.name, "hooks", False, path, problem, fix)]

    def _plugin(self, link: Link) -> Path:
        return self.home(link) / "plugins" / _PLUGIN


def _screened(outputs: Outputs, text: str, path: str) -> str:
    accepted, told = hermes_scanner.screened(text, path)
    outputs.notice(*told)
    return accepted


AGENT = Hermes()
