"""How people ask for a step, correct an agent, and only hold it up."""

LEAD_IN = (
    r"(?:and|then|also|now|please|pls|ok(?:ay)?|yes|yeah|yep|great|cool|good|thanks|so|just"
    r"|finally|first|but|oh|alright|(?:can|could|would|will) (?:you|we)|let'?s|go ahead and"
    r"|(?:don'?t forget|remember|make sure|be sure|you forgot|you need|we need|i want you) to)\b"
)
"""What may come before the verb of a request."""

BETWEEN_STEPS = r"\b(?:and|then|but)\b"

ADDED = r"""\b(?:also|as well|too|first|before|after(?:wards)?|again|forgot|forget|remember)\b"""
"""Shows that a step comes on top of the task."""

VERBS = {
    "update": "update refresh",
    "create": "create open raise launch file log cut start draft",
    "add": "add write include",
    "run": "run rerun re-run execute",
    "reply": "reply respond answer",
    "regenerate": "regenerate generate rebuild build",
    **{verb: verb for verb in ("bump", "format", "lint", "document", "rebase", "squash", "tag")},
    **{verb: verb for verb in ("restart", "deploy", "publish", "link", "sign", "sync", "clean")},
    **{verb: verb for verb in ("commit", "push", "merge", "pull", "verify", "test", "notify")},
    **{verb: verb for verb in ("remove", "delete", "check", "review", "translate", "typecheck")},
}
"""The verbs of steps, under the one that stands for them. Fixing something is no habit."""

ROUTINE = "commit push merge pull"
"""Steps that are the user's to call for, and so are no lesson alone."""

THE_TASK = "create check review reply remove delete deploy publish"
"""Steps that the user should go on asking for, however often they do."""

KINDS = "draft signed annotated squash separate single atomic conventional"
"""Words that ask for one kind of a thing, as in "a draft pull request"."""

ALONE = "format lint rebase squash deploy publish typecheck test"
"""Verbs that name a step without an object."""

UPKEEP = (
    r"\b(?:tests?|specs?|docs|documentation|docstrings?|readme|change ?(?:log|set)|release notes"
    r"|version|types|typecheck|type checker|lint(?:er)?|format(?:ter)?|build|checks|snapshots?"
    r"|translations?|migrations?|schema|lock ?file)\b|\w\.md\b"
)
"""What goes with a change and is not the change. Asked for after one, it was left undone."""

REPORTING = r"\b(?:fail\w*|broken?|errors?|is|are|was|were|isn'?t|doesn'?t|pass(?:e[sd]|ing))\b"
"""Makes a report of a clause that opens like a request, as in "build is broken"."""

FAILING = r"\b(?:fail\w*|broken?|errors?|complain\w*|fix)\b"

CHECKS = {
    "run the linter": r"\b(?:es)?lint(?:er|ing)?\b",
    "run the formatter": r"\b(?:formatter|prettier|fmt)\b",
    "run the type checker": r"\b(?:type ?check\w*|type errors?|tsc|mypy)\b",
    "run the build": r"\bbuild\b",
}
"""The step that would have spared the user from saying that a check fails."""

OBJECT_ENDS = (
    r"\b(?:with|for|to|in|on|at|from|about|so|if|that|which|when|before|after|as|of|off"
    r"|according|using|please|too|first|again|now|accordingly|afterwards)\b"
)

ARTICLES = "a an the"

VAGUE = """it this that them these those thing things change changes code one all everything work
new file files quick quickly small nice clear proper recent latest any some more another other"""

CORRECTING = (
    r"\b(?:don'?t|do not|never|always|stop|avoid|instead|rather than|prefer|must|not"
    r"|we use|should(?:n'?t)?|first|too (?:slow|long|verbose)|use)\b"
)
"""In words typed on refusing a call, what tells a lesson from a question or a pause."""

OBJECTING = (
    r"(?:no+|nope|wrong|again|ugh)[,.!:]+ .*\b(?:should|must|ha(?:ve|s) to|use|not|don'?t|out of)\b"
    r"|(?:(?:please|and|also|but),? )*(?:don'?t|do not|stop \w+ing"
    r"|never|always|avoid|no more|(?:again,? )?no (?!worries|thanks|this)\w+s"
    r"|i (?:already )?(?:told you|said)"
    r"|you (?:forgot|keep|should(?:n'?t)?)"
    r"|we (?:use|don'?t)|use .* (?:instead|not)|make sure (?:to|you)|remember)\b"
)
"""How a correction may open, when no call was refused."""

SUGGESTING = r"^(?:can|could) (?:you|we) (?:please |just )?(?:use|avoid|stop)\b"
"""A question that is a correction."""

OF_THE_MOMENT = (
    r"\b(?:for now|right now|this time|yet|never mind|don'?t \w+ any(?:thing| changes| code)"
    r"|still|not what i|not (?:right|correct|working|true)"
    r"|(?:in|on|for) this (?:branch|pr|case|one|change|commit))\b"
)
"""Limits a correction to the work in hand, or only says that something went wrong."""

POINTING = r"\b(?:it|this|that|these|those|them|there|one)\b"
"""Words that need the conversation to be understood."""

IN_ORDER = r"\b(?:first|before|after|yet|for now|later|until)\b"
"""The call was not wrong, only early, so no guard is offered."""

FIRST = r" first\W*$"

POLITENESS = (
    r"^(?:(?:let'?s(?! not)|please|just|maybe|and|also|but|ugh|again"
    r"|i (?:already )?(?:told you(?: to)?|said)|(?:can|could) (?:you|we))\b,? *)+"
    r"|,? (?:please|thanks)\b|\?$"
)
"""What a request has and a rule does without."""

BEFORE_COMMAND = "Before you run `{command}`, {advice}."
BEFORE_EDIT = "Before you change any file, {advice}."
WHEN_ROUTINE = "When you {routine}, also {step}."
AFTER_A_CHANGE = "Before you finish a change, {step}."
WITH_DETAIL = "When you {step}, use {detail}."
AS_A_KIND = "When you are asked to {plain}, {step}."
