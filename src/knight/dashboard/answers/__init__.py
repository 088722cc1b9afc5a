"""The page's questions. Each takes a `Source` and named values, and returns JSON data."""

from collections.abc import Callable

from knight.dashboard.answers import activity, health, notes, repositories, review

QUESTIONS: dict[str, Callable[..., object]] = {
    question.__name__: question
    for question in (
        *(review.about, review.version),
        *(review.candidates, review.contradictions, review.remembered),
        *(notes.search, notes.latest, notes.note, notes.note_map),
        *(repositories.repositories, repositories.standing, repositories.rules),
        *(repositories.pitfalls, repositories.given),
        *(activity.days, activity.day, activity.changes, activity.tasks, activity.projects),
        *(health.agents, health.findings),
    )
}
