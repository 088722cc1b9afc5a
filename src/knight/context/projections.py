"""The five projections: the sources of one domain each, filtered and whole."""

from collections.abc import Sequence

from knight.context.boundaries import one_line
from knight.context.generated import stamp
from knight.context.sources import DOMAINS, Source
from knight.workspace.conventions import PROJECTIONS_DIR

PROJECTIONS = {domain: f"{PROJECTIONS_DIR}/{domain}.md" for domain in DOMAINS}
"""Each domain's path, in the order to read them."""

_BUILT_IN_MEMORY = ("memory-main", "memory-user-patterns")


def render_projection(domain: str, sources: Sequence[Source]) -> tuple[str, list[str]]:
    """A projection's text, and the ids of its sources."""
    own = [source for source in sources if source.domain == domain and not source.skipped]
    body = "\n\n---\n\n".join(
        f"## Source: {_heading_id(source)} ({one_line(source.path)})\n\n{source.body}"
        for source in own
    )
    ids = [_heading_id(source) for source in own if source.hash]
    return stamp("projection", f"Knight Context Projection: {domain.title()}", body), ids


def _heading_id(source: Source) -> str:
    """Here, as in knight-os, the id of an extra pattern file keeps its suffix."""
    extra = source.domain == "memory" and source.id not in _BUILT_IN_MEMORY
    return f"{source.id}-md" if extra else source.id
