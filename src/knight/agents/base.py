"""What Knight knows about an agent. A new agent is a subclass and a name in `NAMES`."""

import os
import re
import shlex
import sys
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from knight.context.boundaries import confined
from knight.context.compose import Budget, Composition, sections_in
from knight.context.generated import stamp
from knight.context.outputs import Outputs
from knight.context.sources import Source
from knight.workspace.paths import expand
from knight.workspace.plan import Plan

if TYPE_CHECKING:
    from knight.agents.parts import Part

AMPLE = Budget(120_000)
"""For agents that cut nothing. Claude Code warns at 150,000 characters, its own files included."""

BY_HOOK = Budget(40_000, "bytes")
"""For a context that a start hook gives. The brief must fit beside it in one answer."""

SHARED_SKILLS = "~/.agents/skills"

TITLE = "Knight context"

_STAMP_ROOM = " " * 200


class Link(NamedTuple):
    """One agent's connection to one workspace, on this machine."""

    root: Path
    variables: Mapping[str, str]
    """The agent's own variables as they were at connect: hooks and cron may not have them."""
    notes: dict[str, object]
    """JSON that the agent's module keeps from connect until disconnect."""

    def folder(self, variable: str, default: str) -> Path:
        """The folder that a variable names, else the default."""
        return expand(self.variables.get(variable) or default)

    def application_folder(self, name: str) -> Path:
        """Where a desktop application keeps its settings."""
        if sys.platform == "darwin":
            return expand("~/Library/Application Support") / name
        return self.folder("XDG_CONFIG_HOME", "~/.config") / name

    def command(self, *words: str) -> list[str]:
        """The command line that runs Knight on this workspace. It survives upgrades."""
        from knight.workspace.launcher import launcher_path

        return [str(launcher_path()), *words, "--workspace", str(self.root)]

    def hook(self, agent: str) -> str:
        """The hook's command, for a shell."""
        return shlex.join(self.command("hook", agent))


class Check(NamedTuple):
    """Whether one part of a connection is in place."""

    agent: str
    part: str
    """`context`, `server`, `hooks` or `skills`."""
    ok: bool
    path: Path | None = None
    problem: str = ""
    fix: str = ""


class Agent:
    """An agent with one adapter that carries the context, and nothing to connect."""

    name: str
    title: str
    adapter = ""
    """The file in a workspace that carries the context; empty for an agent that reads none."""
    fallback: str | None = None
    """Where the adapter goes when its own name is the user's."""
    companions: Collection[str] = ()
    """The other files that it may have generated in the workspace."""
    frontmatter = ""
    budget = AMPLE
    connected_budget: Budget | None = None
    """The budget at user level, if that differs."""
    loads: Collection[str] = ()
    """Sources that the agent reads from the workspace by itself."""
    reads_agents_md = False
    stands_back = False
    """Whether its adapter leaves out the context while it is connected, to avoid a repeat."""
    verified = True
    """False where support rests on the agent's documentation, not on runs of it."""
    program: str = ""
    """The name of its command, if that is not `name`."""
    variables: Collection[str] = ()
    """The environment variables that move its settings."""
    captures = False
    """Whether connecting it records conversations."""
    other_skills: Sequence[str] = (SHARED_SKILLS,)
    """The folders of skills that it reads beside its own."""
    lists_skills_early = False
    """Whether it lists its skills before Knight can run, and so must be told of a new one."""
    command_files = ""
    """The pattern of the user's own commands in its home, an older form of skill."""

    def home(self, link: Link) -> Path:
        """The folder of its user-level settings."""
        return Path.home() / f".{self.name}"

    def installed(self, link: Link) -> bool:
        """Whether this machine has the agent's command or its settings."""
        from shutil import which

        return bool(which(self.program or self.name)) or self.home(link).is_dir()

    def link(self, root: Path) -> Link:
        """A new connection, by the present environment."""
        given = {name: str(expand(os.environ[name])) for name in self.variables if os.getenv(name)}
        return Link(root, given, {})

    # What it gets

    def quote(self, text: str) -> str:
        """Text that the agent's loader passes on as text."""
        return text

    def sources(self, outputs: Outputs, *, connected: bool) -> Sequence[Source]:
        """The sources, less whatever the agent would refuse."""
        return outputs.sources

    def composition(self, outputs: Outputs, *, connected: bool, beside: str = "") -> Composition:
        """The context within the agent's budget, with room for `beside` in the same file."""
        without = set(self.loads)
        if self.reads_agents_md and not connected and outputs.owner("AGENTS.md") == "knight":
            without.update(sections_in(outputs.text("AGENTS.md")))
        return outputs.compose(
            self.budget_at(connected=connected),
            without=() if outputs.exporting else without,
            beside=_STAMP_ROOM + self.frontmatter + beside,
            sources=self.sources(outputs, connected=connected),
        )

    def budget_at(self, *, connected: bool) -> Budget:
        """The budget at user level, or inside one folder."""
        return (connected and self.connected_budget) or self.budget

    def carried(self, outputs: Outputs, *, connected: bool) -> str:
        """The user's own instructions that Knight's file hides, and so must repeat."""
        return ""

    def render(
        self,
        outputs: Outputs,
        *,
        connected: bool = False,
        beside: str = "",
        unmeasured: str = "",
        frontmatter: str = "",
    ) -> str:
        """A file that carries the context, followed by `beside` or by text outside the budget."""
        composition = self.composition(outputs, connected=connected, beside=beside)
        outputs.notice(*composition.shortfalls(self.name))
        body = self.quote(composition.text + beside + unmeasured)
        head = "" if connected else frontmatter or self.frontmatter
        return stamp("adapter", TITLE, body, frontmatter=head)

    # In a workspace and in an export

    def adapter_path(self, outputs: Outputs) -> str:
        """The adapter's name here: the fallback once the first name is the user's."""
        if self.fallback and (
            outputs.owner(self.adapter) == "user" or self.adapter in outputs.kept
        ):
            return self.fallback
        return self.adapter

    def write_adapter(self, outputs: Outputs, text: str) -> str:
        """Plan the adapter under the one name that it has now, and return that name."""
        path = self.adapter_path(outputs)
        outputs.generate(path, text, agent=self.name)
        if self.fallback:
            outputs.retire(self.fallback if path == self.adapter else self.adapter, self.name)
        return path

    def sync(self, outputs: Outputs, *, connected: bool) -> None:
        """Plan the files by which the agent, started in the workspace, loads the context."""
        own = self.carried(outputs, connected=False)
        if connected and self.stands_back:
            note = f"{self.title} is connected, and has the context in every folder.\n{own}"
            text = stamp("adapter", "Knight", note, frontmatter=self.frontmatter)
        else:
            text = self.render(outputs, beside=own)
        self.write_adapter(outputs, text)

    def unsync(self, outputs: Outputs) -> None:
        """Plan to remove the files that `sync` generated."""
        for record in outputs.manifest.records("adapters"):
            if record.get("agent") == self.name:
                outputs.retire(record["path"], self.name)

    def export(self, outputs: Outputs, links: str) -> dict[str, str]:
        """The agent's files in a bundle, the one that it loads last."""
        return {self.adapter: self.render(outputs, beside=links)}

    # At user level

    def context_parts(self, outputs: Outputs, link: Link) -> list[Part]:
        """What holds the context. These are kept current without being asked."""
        return []

    def preloaded(self, link: Link, folder: Path | None) -> str | None:
        """The context that the agent, started in a folder, reads before it can be refreshed.

        None where it reads after the refresh. If it is empty, the start hook gives the context.
        """
        return None

    def skill_folders(self, link: Link) -> list[Path]:
        """The folders of skills that it reads in every project. Knight's go in the first."""
        return [self.home(link) / "skills", *map(expand, self.other_skills)]

    def bundled_skills(self, link: Link) -> Collection[str]:
        """The names of those that came with the agent."""
        return ()

    def commands(self, link: Link) -> dict[str, Path]:
        """The user's own commands, by the name that each would have as a skill."""
        files = sorted(self.home(link).glob(self.command_files)) if self.command_files else []
        paths = {
            file.relative_to(self.home(link)).with_suffix("").parts[1:]: file for file in files
        }
        return {"-".join(re.findall(r"[^\W_]+", "/".join(p).lower())): f for p, f in paths.items()}

    def parts(self, link: Link) -> list[Part]:
        """What else connect installs: the server, the hooks, and settings that load the context."""
        return []

    def advice(self, link: Link) -> list[str]:
        """What the user must know or do after connecting."""
        return []

    def connect(self, plan: Plan, link: Link) -> None:
        """Plan whatever parts cannot express, such as `plan.then` steps."""

    def disconnect(self, plan: Plan, link: Link) -> None:
        """Take back what `connect` did."""

    def check(self, link: Link) -> list[Check]:
        """Checks beyond the presence of the parts."""
        return []


def repeated(name: str, text: str) -> str:
    """The user's own instruction file as a section of Knight's; empty for an empty one."""
    body = confined(text.strip(), name)
    return f"\n## The user's own {name}\n\n{body}\n" if body else ""
