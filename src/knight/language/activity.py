"""Whether a project's status says that work on it goes on."""

import re

from knight.language.cues import pattern

_BREAKS = ",;.:()，；。：（）—–"


def is_active(status: str) -> bool:
    """Whether a status or a heading says that work goes on, and does not take that back."""
    says_so = "🟢" in status or pattern("activity.ACTIVE").search(status)
    return bool(says_so) and not has_stopped(status)


def has_stopped(text: str) -> bool:
    """Whether a clause denies that work goes on, or says just that it has stopped.

    "Phase one done" does neither.
    """
    for clause in re.split(f"[{_BREAKS}]| - ", text):
        active = pattern("activity.ACTIVE").search(clause)
        if active and pattern("activity.DENIAL").search(clause[: active.start()][-16:]):
            return True
        if "⏸" in clause or pattern("activity.STOPPED").fullmatch(re.sub(r"^\W+|\W+$", "", clause)):
            return True
    return False


def is_archive(heading: str) -> bool:
    """Whether a heading is that of an archive."""
    return bool(pattern("activity.ARCHIVE").search(heading))


def is_status_title(title: str) -> bool:
    """Whether a table's column is that of the status."""
    return bool(pattern("activity.STATUS").fullmatch(title))
