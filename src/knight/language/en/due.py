"""How English speaks of tasks. `knight.language.schedules` explains each constant."""

from knight.language.en.dates import COUNTS, WEEKDAYS

_DAY = rf"(?:{'|'.join(WEEKDAYS)})s?"
_IRREGULAR = """paid:pay sent:send bought:buy made:make took:take taken:take wrote:write
written:write got:get gave:give given:give did:do done:do met:meet sold:sell told:tell rang:ring
spoke:speak brought:bring found:find built:build ran:run fed:feed put:put set:set went:go saw:see"""

PAST_FORMS = dict(pair.split(":") for pair in _IRREGULAR.split())
_PAST = rf"(?:\w+[^e]ed|{'|'.join(PAST_FORMS)})"

REPEATS = (
    rf"\b(?:every|each) (?:(?P<count>\d{{1,3}}|{'|'.join(COUNTS)}|other) )?"
    r"(?:(?P<unit>day|week|month|year)s?\b(?: on )?)?(?P<days>weekday"
    rf"|{_DAY}(?:(?:, | and |, and ){_DAY})*)?"
    r"(?<! )(?<!every)(?<!each)",
    r"\b(?P<unit>daily|weekly|monthly|yearly|annually)(?:\W*$|(?= on ))",
    r"\bon (?P<days>weekday|(?:mon|tues|wednes|thurs|fri|satur|sun)day)s\b",
)
REPEAT_COUNTS = {"other": 2}
REPEAT_UNITS = {
    "daily": "day",
    "weekly": "week",
    "monthly": "month",
    "yearly": "year",
    "annually": "year",
}
WORKDAYS = "weekday"
NOT_DUE = r"\b(?:from|since|about|of|dated)\b"
OPENING = (
    r"^(?:(?:please|can you|could you|also|and"
    r"|ok) )*(?:remind me|don'?t let me forget|todo|to-do|task"
    r"|note to self|reminder|(?:i|we) (?:still )?(?:need"
    r"|have|must|should|promised)(?: got)?(?: remember)?)\W+"
)
DONE = (
    rf"\b(?:i|we)(?:'ve| have| had)?(?: already| just| finally| now| also)* {_PAST}\b"
    rf"|^(?:just |finally |already )?{_PAST} (?:the|my|our|a|an)\b"
    rf"|\b(?:is|are|was|were|has been|have been)(?: now| already| all| finally)? {_PAST}\b"
    r"|\bdone with\b|\b(?:mark|tick|check|cross)\b.{0,80}\b(?:done|off|complete)"
)
FINISHED = (
    r"\b(?:done|finished|completed?|sorted|taken care of"
    r"|dealt with|(?:tick|check|cross)\w* .{0,80}off)\b"
)
NOT_DONE = (
    r"\b(?:not|never|no|if|when|once|until|unless|whether"
    r"|should|would|will|must|need\w*|want\w*|tried|forgot\w*"
    r"|plann\w+|hoped|promised|meant|started|failed|missed"
    r"|postponed|asked|decided|supposed|remind\w*|almost"
    r"|nearly|half|last (?:year|time)|years? ago)\b|n['’]t\b"
)
ASKS_DUE = (
    r"\b(?:what|which|anything|any|show|list)\b.{0,40}\b(?:due\b(?! to)"
    r"|overdue|deadlines?|reminders?|to-?dos?"
    r"|to-do list|on my (?:plate|list|agenda)|my (?:open )?tasks|coming up)"
    r"|\bwhat (?:do|did) (?:i|we) (?:still )?(?:have|need) to do\b"
)
