"""How a project's status is worded."""

STATUS = r"status|state"
ACTIVE = r"\b(?:active|in[ -]progress|ongoing|under ?way)\b"
DENIAL = r"\b(?:not|no longer|never|non|formerly|previously|was)\b|n['’]t\b"
STOPPED = (
    r"(?:(?:now|currently) )?(?:(?:paused|on hold|inactive|stalled|shelved|abandoned)\b.*"
    r"|cancell?ed|done|finished|completed?)"
)
"""A whole clause."""
ARCHIVE = r"archive"
