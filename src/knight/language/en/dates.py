"""How English names days and lengths of time. `knight.language.dates` explains each constant."""

# Not from `calendar`, whose names follow the locale.
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_COUNTS = "one two three four five six seven eight nine ten eleven twelve"

MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTHS.split(), 1)
    for spelling in (name, name[:3])
} | {"sept": 9}
WEEKDAYS = {name: number for number, name in enumerate(_WEEKDAYS.split())}
COUNTS = {name: number for number, name in enumerate(_COUNTS.split(), 1)} | {"a": 1, "an": 1}
UNITS = {
    spelling: unit
    for unit, short in {
        "second": ("s", "sec", "secs"),
        "minute": ("m", "min", "mins"),
        "hour": ("h", "hr", "hrs"),
        "day": ("d",),
        "week": ("w", "wk", "wks"),
        "month": ("mo",),
        "year": ("y", "yr", "yrs"),
    }.items()
    for spelling in (unit, f"{unit}s", *short)
}
OFFSETS = {"last": -1, "previous": -1, "this": 0, "next": 1}
NAMED_DAYS = {
    "day before yesterday": -2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "tomorrow": 1,
    "day after tomorrow": 2,
}

_MONTH = rf"(?P<month>{'|'.join(MONTHS)})\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_COUNT = rf"(?P<count>\d{{1,9}}|(?:{'|'.join(COUNTS)})\b)"
_UNIT = r"(?P<unit>day|week|month|year)s?"
_WHICH = rf"(?P<which>{'|'.join(OFFSETS)})"
_WEEKDAY = rf"(?P<weekday>{'|'.join(WEEKDAYS)})"
_DURING = r"(?:in|during|of|from|since|early|late|mid)[ -]"

HINT = r"\d|day|week|month|year|night|morning|noon|evening|tomorrow"
HINT += rf"|(?<![a-z]){_MONTH}(?![a-su-z])"
BOUNDS = r"(?<![a-z0-9_\u00c0-\u024f])", r"(?![a-su-z0-9\u00c0-\u024f]|t\D|t$)"
# "May" and "march" are also verbs, so a month alone needs a word before it.
FORMS = (
    ("date", rf"{_YEAR}[-/](?P<month>\d\d?)(?:[-/](?P<day>\d\d?))?"),
    ("date", rf"(?:{_WEEKDAY},? )?{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?"),
    ("date", rf"(?:{_WEEKDAY},? )?{_MONTH} {_DAY}(?:(?:, ?| ){_YEAR})?"),
    ("end of", rf"(?:the )?end of (?:(?:the|{_WHICH}) {_UNIT}|{_MONTH}(?: {_YEAR})?)"),
    ("date", rf"{_MONTH},? (?:of )?{_YEAR}"),
    ("deadline", rf"(?:by|before|until|due) {_MONTH}"),
    (
        "day of month",
        (
            r"(?:on|by|before) the (?P<day>[12]?\d|3[01])(?:st"
            r"|nd|rd|th)(?! (?:floor|try|attempt|line|page))"
        ),
    ),
    ("date", rf"(?:{_DURING}|(?P<which>last|next) ){_MONTH}"),
    ("named", rf"(?:the )?(?P<name>{'|'.join(NAMED_DAYS)})"),
    ("ago", rf"{_COUNT} {_UNIT} ago"),
    ("hence", rf"in {_COUNT} {_UNIT}"),
    ("up to today", rf"(?:last|past) {_COUNT} {_UNIT}"),
    ("up to today", rf"(?:in the last|past) {_UNIT}"),
    ("weekend", rf"(?<!the ){_WHICH} weekend"),
    ("day of week", rf"{_WEEKDAY} (?:of )?{_WHICH} week"),
    ("unit", rf"(?<!the ){_WHICH} {_UNIT}"),
    ("weekday", rf"(?<!every )(?<!each )(?:{_WHICH} )?{_WEEKDAY}"),
    ("date", rf"{_DURING}{_YEAR}"),
)
DURATION = rf"(?:(?:in )?(?:the )?(?:last|past) )?(?:{_COUNT} ?)?(?P<unit>[a-z]+)(?: ago)?"
SINCE = "since "
PREPOSITION = r"\b(?:on|in) "
ASKS_WHEN = r"\b(?:when|how long|(?:what|which) (?:year|month|day|date))\b"
TELLS_WHEN = (
    r"\b(?:(?:yester|to|mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|tonight|ago|recent(?:ly)?"
    r"|week(?:end)?|month|year)s?\b"
)
