"""Search results as compact text, the same for a person and for a model."""

from textwrap import shorten

from knight.index.search.results import Result, Results, result_text, strong_count

WEAK = "Weak matches, which may have nothing to do with it:"

_LATER_WIDTH = 300


def render_results(found: Results) -> str:
    """Search results as compact text. Each starts with the id that `forget` takes."""
    parts = [f"{result_heading(result)}\n{result_body(result)}" for result in found["results"]]
    if (strong := strong_count(found)) < len(parts):
        parts.insert(strong, WEAK)
    more = [f"More on page {found['current_page'] + 1}."] if found["has_more"] else []
    return "\n\n".join([*(parts or ["No results."]), *more, *found["notices"]])


def result_body(result: Result) -> str:
    """A passage, and under it the user's later word on its subject."""
    if not (later := result.get("later")):
        return result_text(result)
    words = shorten(later["content"].removeprefix("- "), _LATER_WIDTH, placeholder="…")
    source = ", ".join(filter(None, (later["date"], later["id"])))
    return f"{result_text(result)}\nLater word ({source}): {words}"


def result_heading(result: Result) -> str:
    """Where a passage is, with whatever its path does not already say."""
    path = result["file_path"]
    names = dict.fromkeys((result["title"], result["heading"], result["date"] or ""))
    details = [name for name in names if name.casefold() not in path.casefold()]
    if repository := result["repository"]:
        details.append(f"in {repository.lstrip('?')}")
    if result["superseded"]:
        details.append("superseded")
    elif "later" in result:
        details.append("earlier")
    return " · ".join([result["id"], *details])
