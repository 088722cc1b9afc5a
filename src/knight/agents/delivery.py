"""One sync: the projections, the adapters in use, and the context of each connected agent."""

import os
from collections.abc import Collection, Iterable

from knight.agents import NAMES, agents_named
from knight.agents.connection import links, plan_refresh
from knight.context.projections import PROJECTIONS
from knight.context.site import Conflict, Site
from knight.errors import KnightError


def adapters_in_use(site: Site) -> list[str]:
    """The agents that were synced before: by the manifest, or, if elsewhere, by their files."""
    recorded = [record.get("agent") for record in site.manifest.records("adapters")]
    owners = ("knight",) if site.manifest.synced else ("knight", "edited")
    return [
        agent.name
        for agent in agents_named(NAMES)
        if agent.name in recorded or site.owner(agent.adapter_path(site)) in owners
    ]


def was_synced(site: Site) -> bool:
    """Whether the user has asked for generated files in this workspace."""
    projected = os.path.exists(site.workspace.root / PROJECTIONS["rules"])
    return (site.manifest.synced or projected) and not site.manifest.is_bundle


def plan_workspace(
    site: Site,
    names: Iterable[str] = (),
    *,
    remove: Collection[str] = (),
    connected: Iterable[str] | None = None,
) -> None:
    """Plan the projections, and the adapters of these agents and of those in use.

    `connected` stands in for the records while a plan is changing them.
    """
    root = site.workspace.root
    known = set(links(root) if connected is None else connected)
    site.asked = list(names)
    agents = agents_named([*site.asked, *adapters_in_use(site)])
    site.generate_projections()
    for agent in agents:
        try:
            if agent.name in remove:
                agent.unsync(site)
            else:
                agent.sync(site, connected=agent.name in known)
        except KnightError as error:  # one agent's broken settings do not stop the others
            site.conflicts.append(Conflict(agent.adapter, f"cannot take effect: {error}"))
    site.manifest.save(site.plan)


def plan_connections(site: Site) -> list[str]:
    """Plan fresh context for the connected agents, and return what stood in the way."""
    problems = []
    for agent in agents_named(links(site.workspace.root)):
        try:
            plan_refresh(site, agent)
        except KnightError as error:
            problems.append(str(error))
    return problems
