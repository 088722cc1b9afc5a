"""OpenClaw. It loads the identity, profile and memory by itself, and the plugin adds the rest.

Without the plugin only files named AGENTS.md reach it. Groups get those too, so they carry the
red lines and nothing else: learned rules are the user's own words about their own work.
"""

from pathlib import Path

from knight.agents.base import SHARED_SKILLS, Agent, Check, Link
from knight.agents.connection import links
from knight.agents.openclaw import command
from knight.agents.openclaw.command import Profile, value_of
from knight.context.compose import Budget, Composition
from knight.context.outputs import Outputs
from knight.context.sources import REDLINES
from knight.workspace import openclaw_config
from knight.workspace.paths import expand, shorten
from knight.workspace.plan import Plan
from knight.workspace.text import dig
from knight.workspace.translation import _

FILE_CAP = 20_000
TOTAL_CAP = 60_000
USER_CAP = 4_000
"""The characters that OpenClaw loads by default: of one file, of them all, and of USER.md."""

EXTRA = ".knight/openclaw/AGENTS.md"
"""Beside the user's own AGENTS.md. OpenClaw's hook for extra files takes only standard names."""

_HOOKS = "hooks internal"
_HOOK = f"{_HOOKS} entries bootstrap-extra-files"
_CONNECT = "Run `knight connect openclaw`."
_ONLY_RED_LINES = (
    "openclaw: groups read its AGENTS.md, so that has only your red lines. "
    "The plugin gives your rules and projects to your own chats."
)


class OpenClaw(Agent):
    name = "openclaw"
    title = "OpenClaw"
    adapter = "AGENTS.md"
    fallback = "AGENTS.openclaw.md"
    companions = (EXTRA,)
    budget = Budget(FILE_CAP)
    loads = ("SOUL.md", "IDENTITY.md", "USER.md", "MEMORY.md")
    captures = True

    def installed(self, link: Link) -> bool:
        # Its folder proves nothing: Knight's default workspace is in it.
        return command.program() is not None

    def link(self, root: Path) -> Link:
        return Link(root, command.active_profile(), {})

    def home(self, link: Link) -> Path:
        return link.folder(command.STATE, "~/.openclaw")

    def skill_folders(self, link: Link) -> list[Path]:
        """Only the default profile reads the shared folder. A workspace's own skills come first."""
        home = self.home(link)
        return [home / "skills", *[expand(SHARED_SKILLS)] * (home == expand("~/.openclaw"))]

    def composition(self, outputs: Outputs, *, connected: bool, beside: str = "") -> Composition:
        if connected or outputs.exporting:
            return super().composition(outputs, connected=connected, beside=beside)
        others = [source.path for source in outputs.sources if source.path != REDLINES]
        return outputs.compose(self.budget, without=others)

    def sync(self, outputs: Outputs, *, connected: bool) -> None:
        text = self.render(outputs)
        if self.write_adapter(outputs, text) == self.adapter:
            outputs.retire(EXTRA, self.name)
            wanted = False
        else:
            outputs.generate(EXTRA, text, agent=self.name)
            wanted = True
        if self.name in outputs.asked and not connected:
            outputs.notice(_ONLY_RED_LINES)
            _have_loaded(outputs, wanted)

    def advice(self, link: Link) -> list[str]:
        lines = [_("Restart a running gateway to be sure that it has the plugin.")]
        config = Profile(link.variables).config()
        if value_of(config, "channels") and not value_of(config, "commands ownerAllowFrom"):
            lines.append(
                _(
                    "If a channel admits anyone but you, name yourself in commands.ownerAllowFrom: "
                    "until then all its chats get only the notes marked shareable."
                )
            )
        settings = link.notes.get("settings")
        if dig(settings, "mode") == "agent-memory" or dig(settings, "autoCapture") is False:
            lines.append(
                _("The plugin's mode or autoCapture keeps capture off, whatever Knight's is.")
            )
        if (theirs := openclaw_config.workspace().resolve()) != link.root:
            lines.append(
                _(
                    "Its own workspace is {theirs}. Knight keeps copies of the notes in the "
                    "plugin's watchPaths (memory/ and MEMORY.md) under memory/openclaw/."
                ).format(theirs=shorten(theirs))
            )
        return lines

    def connect(self, plan: Plan, link: Link) -> None:
        from knight.agents.openclaw.install import plan_install

        plan_install(plan, link, links().get(self.name))

    def disconnect(self, plan: Plan, link: Link) -> None:
        from knight.agents.openclaw.install import plan_removal

        plan_removal(plan, link)

    def check(self, link: Link) -> list[Check]:
        from knight.agents.openclaw.install import check_install

        return check_install(link)


def _have_loaded(outputs: Outputs, extra: bool) -> None:
    """Plan the setting by which OpenClaw loads the extra file, or say why it will not."""
    profile = Profile({})
    config, program = profile.config(), command.program()
    if config is None and not program:
        return
    if (theirs := openclaw_config.workspace().resolve()) != outputs.workspace.root:
        outputs.notice(f"openclaw: it reads {shorten(theirs)}, not this workspace. {_CONNECT}")
        return
    lists = (value_of(config, f"{_HOOK} {key}") for key in ("paths", "patterns", "files"))
    paths: list[str] = next(filter(None, lists), [])
    switch, named = (value_of(config, f"{_HOOKS} {key}") for key in ("enabled", "entries"))
    off = switch is False or value_of(config, f"{_HOOK} enabled") is False
    if not extra or (EXTRA in paths and not off):
        return
    # A first named entry would switch off every hook that is now found by discovery.
    if off or (switch and not named) or not program:
        outputs.notice(
            f"openclaw: it loads the red lines only once its bootstrap-extra-files hook is on and "
            f"lists {EXTRA}. Set that in {shorten(profile.config_path)}, or connect it instead."
        )
        return
    values = {f"{_HOOK} enabled": True, f"{_HOOK} paths": [*paths, EXTRA]}
    outputs.plan.then(f"have OpenClaw load {EXTRA}, with `openclaw`", lambda: profile.set(values))


AGENT = OpenClaw()
