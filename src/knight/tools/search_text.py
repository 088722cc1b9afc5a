"""Search results as compact text, the same for a person and for a model."""

from knight.index.search.results import Result, Results, result_text

WEAK = "Weak matches, which may have nothing to do with it:"

_FAINT = 0.02


def render_results(found: Results) -> str:
    """Search results as compact text. Each starts with the id that `forget` takes."""
    parts = [f"{result_heading(result)}\n{result_text(result)}" for result in found["results"]]
    if (strong := strong_count(found)) < len(parts):
        parts.insert(strong, WEAK)
    more = [f"More on page {found['current_page'] + 1}."] if found["has_more"] else []
    return "\n\n".join([*(parts or ["No results."]), *more, *found["notices"]])


def strong_count(found: Results) -> int:
    """How many results come before a tail that is there only because something is nearest."""
    places = (n for n, result in enumerate(found["results"], 1) if result["relevance"] >= _FAINT)
    return max(places, default=0)


def result_heading(result: Result) -> str:
    """Where a passage is, with whatever its path does not already say."""
    path = result["file_path"]
    names = dict.fromkeys((result["title"], result["heading"], result["date"] or ""))
    details = [name for name in names if name.casefold() not in path.casefold()]
    if repository := result["repository"]:
        details.append(f"in {repository.lstrip('?')}")
    if result["superseded"]:
        details.append("superseded")
    return " · ".join([result["id"], *details])
