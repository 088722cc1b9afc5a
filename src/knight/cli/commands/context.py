"""`sync`, `status`, `inspect`, `adapters` and `export`."""

from argparse import Namespace
from collections.abc import Iterable

from knight.agents import NAMES, with_adapters
from knight.cli.command import Reply, changed, command, flag, lone_command, option
from knight.cli.terminal import paint, write_verbatim
from knight.context.records import Delivery, OutputConflict, SkillCost, Status
from knight.context.report import conflict_records
from knight.errors import UsageError
from knight.hub import Hub
from knight.workspace.paths import shorten
from knight.workspace.text import plural

_AGENT_HELP = ", ".join(NAMES)
_RESOLVE = (
    "Move what you want to keep into a source and run `knight sync --force`, or take the file "
    "over with `knight sync --keep`."
)


@command(
    "sync",
    option("--agent", action="append", default=[], metavar="NAME", help=f"add: {_AGENT_HELP}"),
    flag("--all", help="add every agent's adapter"),
    option("--remove", action="append", default=[], metavar="NAME", help="remove its adapter"),
    option("--force", nargs="*", metavar="FILE", help="overwrite edited generated files"),
    option("--keep", nargs="*", metavar="FILE", help="keep edited ones, and stop updating them"),
    example="knight sync --agent claude\nknight sync --force CLAUDE.md",
    writes=True,
)
def sync(hub: Hub, args: Namespace) -> Reply:
    """Generate the projections and adapters from your sources.

    An adapter makes an agent that is started in the workspace load the context. Adapters made
    before, and connected agents, are always brought up to date too.
    """
    if args.force == args.keep == []:
        raise UsageError("--force and --keep contradict each other.", "Name the files for each.")
    outcome = hub.context.sync(
        [agent.name for agent in with_adapters()] if args.all else args.agent,
        remove=args.remove,
        force=args.force,
        keep=args.keep,
    )
    found = outcome.value
    conflicts = conflict_records(found.conflicts)
    outcome.plan.remarks += [*found.notices, *found.problems, *_conflicts(conflicts)]
    heading = f"Synced {shorten(hub.workspace.root)}" + (", but not all of it" * bool(conflicts))
    return changed(heading, outcome, conflicts=conflicts, heldBack=found.held_back)


@command(
    "status",
    flag("--check", help="exit 1 unless everything is in sync"),
    example="knight status --check",
)
def status(hub: Hub, args: Namespace) -> Reply:
    """Show whether the generated files still say what your sources say."""
    found = hub.context.status()
    lines = [_verdict(found)]
    lines += [
        f"  {'changed' if drift['expectedHash'] else 'new':<9}{drift['path']}"
        for drift in found["sourceDrift"]
    ]
    gone = [item["path"] for item in found["missing"]]
    lines += [f"  {'missing':<9}{path}" for path in gone]
    lines += [f"  {'stale':<9}{path}" for path in found["stale"] if path not in gone]
    lines += [f"  {'kept':<9}{path} (until `knight sync --force {path}`)" for path in found["kept"]]
    lines += [*found["notices"], *_conflicts(found["outputConflicts"])]
    return Reply("\n".join(lines), found, int(args.check and not found["clean"]))


def _verdict(found: Status) -> str:
    place = found["workspace"]
    if found["clean"]:
        return f"{place} is {paint('clean', 'green')}."
    if damage := found["damagedManifest"]:
        state = f"has a damaged .knight/manifest.json: {damage}"
    elif not found["synced"]:
        return f"{place} is {paint('not synced', 'yellow')} yet. Run `knight sync --all`."
    elif found["sourceDrift"] or found["missing"] or found["stale"]:
        state = "is stale"
    else:
        return f"{place} has {paint(plural(len(found['outputConflicts']), 'conflict'), 'red')}."
    return f"{place} {paint(state, 'yellow')}. Run `knight sync`."


def _conflicts(conflicts: Iterable[OutputConflict]) -> list[str]:
    lines, edited = [], False
    for conflict in conflicts:
        lines.append(f"Conflict: {conflict['path']} {str(conflict['reason']).rstrip('.')}.")
        if conflict["currentHash"]:
            edited = True
            lines += [f"    {line}" for line in conflict["diff"].split("\n")]
    return [*lines, _RESOLVE] if edited else lines


@command(
    "inspect",
    option("--agent", metavar="NAME", help=f"show what it gets: {_AGENT_HELP}"),
    flag("--text", help="with --agent, print the context itself"),
    example="knight inspect\nknight inspect --agent codex",
)
def inspect(hub: Hub, args: Namespace) -> Reply:
    """List the sources, generated files and skills, or what one agent gets and does not."""
    if args.text and not args.agent:
        raise UsageError("--text needs --agent.", "Try `knight inspect --agent claude --text`.")
    found = hub.context.inspect(args.agent)
    if args.text:
        for notice in found["notices"]:
            hub.listener.warn(notice)
        if not args.json:
            write_verbatim(found["agent"]["text"])
        return Reply("", found)
    if args.agent:
        lines = _delivery(found["agent"])
    else:
        lines = [found["workspace"], paint("Sources", "bold")]
        for source in found["sources"]:
            size = f"left out: {source['skipped']}" if source["skipped"] else f"{source['size']:,}"
            lines.append(f"  {source['domain']:<10}{source['path']:<32} {size}")
        lines.append(paint("Projections", "bold"))
        lines += [f"  {p['domain']:<10}{p['path']}" for p in found["projections"]] or ["  none"]
        lines.append(paint("Adapters", "bold"))
        lines += [
            f"  {a['agent']:<10}{a['path']}{' (yours)' * (a['ownership'] == 'user')}"
            for a in found["adapters"]
        ] or ["  none"]
    lines += [*_skills(found["skills"]), *found["notices"]]
    lines.append("Daily notes and project notes are not projected: recall and search bring them.")
    return Reply("\n".join(lines), found)


def _skills(skills: list[SkillCost]) -> list[str]:
    lines = [f"{paint('Skills', 'bold')} (characters in every request, and more when used)"]
    for skill in skills:
        cost = f"{skill['listed']:>6,} {skill['used']:>7,}  {plural(skill['files'], 'file')}"
        shown = f"held back: {skill['skipped']}" if skill["skipped"] else cost
        lines.append(f"  {skill['path']:<42}{shown}")
    return lines if skills else []


def _delivery(given: Delivery) -> list[str]:
    where = "in every folder" if given["connected"] else "once synced or connected"
    lines = [
        f"{given['name']} gets {given['size']:,} {given['unit']} {where}; "
        f"its budget is {given['limit']:,}."
    ]
    for source in given["sources"]:
        note = f"of {source['size']:,}" if source["leftOut"] else source["skipped"] or ""
        lines.append(f"  {source['given']:>8,}  {source['path']:<32} {note}".rstrip())
    return lines


@lone_command("adapters list", example="knight adapters list", reports=True)
def adapters(args: Namespace) -> Reply:
    """List the agents that Knight knows, with their adapters and budgets."""
    agents = with_adapters()
    lines = [
        f"{agent.name:<10}{agent.budget.limit:>7,} {agent.budget.unit:<12}{agent.adapter}"
        + (f", else {agent.fallback}" if agent.fallback else "")
        + ("" if agent.verified else paint("  (from its documentation, untested)", "dim"))
        for agent in agents
    ]
    data = [
        {"agent": a.name, "title": a.title, "path": a.adapter, "fallback": a.fallback}
        | {"limit": a.budget.limit, "unit": a.budget.unit, "tested": a.verified}
        for a in agents
    ]
    return Reply("\n".join(lines), {"adapters": data})


@command(
    "export",
    option("agent", metavar="AGENT", help=_AGENT_HELP),
    option("--output", required=True, metavar="PATH", help="a new or empty folder"),
    option("--include-project", action="append", default=[], metavar="NAME", help="add its notes"),
    flag("--visible", help="also copy the projections to context/"),
    example="knight export claude --output ~/handoff --include-project garden",
    writes=True,
)
def export(hub: Hub, args: Namespace) -> Reply:
    """Write your context for one agent into a folder that works without Knight."""
    outcome = hub.context.export(
        args.agent, args.output, projects=args.include_project, visible=args.visible
    )
    bundle = outcome.value
    outcome.plan.remarks += bundle.notices
    return changed(
        f"Exported to {shorten(bundle.folder)}",
        outcome,
        output=str(bundle.folder),
        files=bundle.files,
        includeProjects=bundle.projects,
        heldBack=bundle.held_back,
    )
