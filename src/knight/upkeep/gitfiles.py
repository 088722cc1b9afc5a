"""The lines that Knight wants in a workspace's `.gitignore` and `.gitattributes`."""

from collections.abc import Sequence

from knight.agents import NAMES, agents_named
from knight.workspace import conventions
from knight.workspace.disk import Node
from knight.workspace.ignoring import literal, spec_of
from knight.workspace.plan import Plan
from knight.workspace.translation import _

IGNORE = ".gitignore"
ATTRIBUTES = ".gitattributes"

PRIVATE = {
    ".DS_Store": ".DS_Store",
    ".env": ".env",
    "**/*.key": "memory/any.key",
    "**/*.pem": "memory/any.pem",
    "**/secrets*": "memory/secrets.any",
    f"{conventions.BACKUPS_DIR}/": f"{conventions.BACKUPS_DIR}/any/MEMORY.md",
    "dashboard.html": "dashboard.html",
}
"""Patterns that must be ignored, each with a path by which to tell that it is."""

# Each machine makes these for itself; tracked, they would conflict at every merge.
_GENERATED = (
    f"/{conventions.PROJECTIONS_DIR}/",
    f"/{conventions.MANIFEST}*",
    "/.knight/recovered/",
    "/memory/logs/heartbeat.log*",
)

# Knight adds lines to these on every machine, so a merge has to keep both sides.
_APPENDED = (
    "memory/????-??-??.md",
    f"{conventions.CONVERSATIONS_DIR}/**/*.md",
    "memory/**/*.jsonl",
    "memory/logs/*.md",
    conventions.DELETED_TURNS,
    "memory/.retracted",
    f"{conventions.REPOSITORIES_DIR}/**/*.md",
    conventions.RULES,
    conventions.USER_PATTERNS,
    "/MEMORY.md",
)

# These cannot be ignored, since a file of such a name may be the user's own. Where it is Knight's,
# the next sync sees that it was merged, and generates it again.
_ADAPTERS = tuple(
    f"/{path}"
    for agent in agents_named(NAMES)
    for path in (agent.adapter, agent.fallback, *agent.companions)
    if path and path not in conventions.CORE_FILES
)

LINES = {
    IGNORE: (*PRIVATE, *_GENERATED),
    ATTRIBUTES: tuple(f"{pattern} merge=union" for pattern in (*_APPENDED, *_ADAPTERS)),
}


def lacking(name: str, text: str) -> list[str]:
    """Knight's lines that the text of one of the two files does not have."""
    present = {" ".join(line.split()) for line in text.splitlines()}
    return [line for line in LINES[name] if line not in present]


def not_ignored(text: str) -> list[str]:
    """The private patterns that a `.gitignore` does not cover, however it words its own."""
    spec = spec_of(text.splitlines())
    return [pattern for pattern, sample in PRIVATE.items() if not spec.match_file(sample)]


def plan_ignore(plan: Plan, path: str) -> None:
    """Keep one file of the workspace out of git, as well as the usual ones."""
    usual = path.rpartition("/")[2] in PRIVATE
    plan_lines(plan, IGNORE, () if usual else ["/" + literal(path)])


def unusable(node: Node | None) -> str | None:
    """Why git would not read one of the two files, if it would not."""
    if node and node.kind != "file":
        return _("it is a link") if node.kind == "link" else _("it is a folder")
    return _("it is not UTF-8") if node and b"\0" in node.data else None


def plan_lines(plan: Plan, name: str, more: Sequence[str] = ()) -> None:
    """Add the lines that a file lacks, below its own."""
    if reason := unusable(plan.node(name)):
        plan.remarks.append(
            _("Git does not read {name}, as {reason}; nothing was added to it.").format(
                name=name, reason=reason
            )
        )
        return
    text = plan.read_text(name) or ""
    wanted = lacking(name, text) + [line for line in more if line not in text.splitlines()]
    if name == IGNORE:  # a later `!pattern` can cancel a line that is there
        wanted += [pattern for pattern in not_ignored(text) if pattern not in wanted]
    if wanted:
        plan.append(name, "".join(f"{line}\n" for line in wanted))


def plan_upgrade(plan: Plan) -> None:
    """Create a missing file, and add newer merge rules where Knight wrote the earlier ones."""
    for name in LINES:
        node = plan.node(name)
        if node is None or f"{conventions.DELETED_TURNS} merge=union".encode() in node.data:
            plan_lines(plan, name)
