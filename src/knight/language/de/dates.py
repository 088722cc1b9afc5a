"""How German names days and lengths of time. `knight.language.dates` explains each constant."""

_MONTHS = "januar februar märz april mai juni juli august september oktober november dezember"
_WEEKDAYS = "montag dienstag mittwoch donnerstag freitag samstag sonntag"
_COUNTS = "ein zwei drei vier fünf sechs sieben acht neun zehn elf zwölf"

MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTHS.split(), 1)
    for spelling in (name, name[:3])
} | {"jänner": 1, "maerz": 3, "sept": 9}
WEEKDAYS = {name: number for number, name in enumerate(_WEEKDAYS.split())} | {"sonnabend": 5}
COUNTS = {name: number for number, name in enumerate(_COUNTS.split(), 1)}
COUNTS |= {"eine": 1, "einem": 1, "einen": 1, "einer": 1, "vierzehn": 14}
UNITS = {
    spelling: unit
    for unit, spellings in {
        "second": "sekunde sekunden",
        "minute": "minute minuten",
        "hour": "stunde stunden",
        "day": "tag tage tagen",
        "week": "woche wochen",
        "month": "monat monate monaten monats",
        "year": "jahr jahre jahren jahres",
    }.items()
    for spelling in spellings.split()
}
OFFSETS = {
    "vorletzt": -2,
    "letzt": -1,
    "vorig": -1,
    "vergangen": -1,
    "dies": 0,
    "nächst": 1,
    "kommend": 1,
    "übernächst": 2,
}
NAMED_DAYS = {"vorgestern": -2, "gestern": -1, "heute": 0, "morgen": 1, "übermorgen": 2}

_MONTH = rf"(?P<month>{'|'.join(MONTHS)})\b\.?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_COUNT = rf"(?P<count>\d{{1,9}}|(?:{'|'.join(COUNTS)})\b)"
_UNIT = r"(?P<unit>tag|woche|monat|jahr)(?:en|es|[ens])?"
_WHICH = rf"(?P<which>{'|'.join(OFFSETS)})e[mnrs]?"
_WEEKDAY = rf"(?P<weekday>{'|'.join(WEEKDAYS)})"
_ON = rf"(?:{_WEEKDAY},? (?:de[mn] )?)?"
_DURING = r"(?:im|seit|ab|bis|anfang|mitte|ende) "
_PAST = r"(?:letzt|vergangen)e[nr]?"

HINT = (
    r"\d\.|tag|woch|monat|jahr|abend|gestern|heute|morgen|\b(?:im|seit|ab|bis|anfang|mitte|ende) "
)
HINT += r"|(?:ar|rz|mai|ju[nl]i|okt|dez)\w* \d|(?:zt|st|ig|en|nd|dies)en "
BOUNDS = r"\b", r"(?!\w)"
# "Morgen" is also the morning, and "1.2." without "am" before it may be a version or a section.
FORMS = (
    ("date", rf"{_ON}(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}"),
    ("date", r"(?:am|vom|zum|bis|ab|seit|de[mn]) (?P<day>\d\d?)\.(?P<month>\d\d?)\."),
    ("date", rf"{_ON}(?P<day>\d\d?)\. ?{_MONTH}(?: {_YEAR})?"),
    ("end of", rf"ende (?:(?:de[rs]|{_WHICH}) {_UNIT}|{_MONTH}(?: {_YEAR})?)"),
    ("date", rf"{_MONTH} {_YEAR}"),
    ("day of month", r"(?:am|zum) (?P<day>[12]?\d|3[01])\."),
    ("date", rf"(?:{_DURING}|{_WHICH} ){_MONTH}"),
    (
        "named",
        r"(?<!guten )(?<!jeden )(?<!am )(?<!den )(?<!tag )"
        rf"(?P<name>{'|'.join(NAMED_DAYS)})(?: (?:morgen|früh|mittag|nachmittag|abend|nacht))?",
    ),
    ("ago", rf"vor {_COUNT} {_UNIT}"),
    ("hence", rf"in {_COUNT} {_UNIT}"),
    ("up to today", rf"(?:in den )?{_PAST} {_COUNT} {_UNIT}"),
    ("weekend", rf"{_WHICH} wochenende"),
    ("day of week", rf"{_WHICH} woche,? (?:am )?{_WEEKDAY}"),
    ("day of week", rf"{_WEEKDAY} {_WHICH} woche"),
    ("unit", rf"{_WHICH} {_UNIT}"),
    ("weekday", rf"(?<!jeden )(?:{_WHICH} )?{_WEEKDAY}(?: ?(?:morgen|mittag|nachmittag|abend))?"),
    ("date", rf"(?:im jahre?|seit|anfang|mitte|ende) {_YEAR}"),
)
DURATION = rf"(?:(?:vor|(?:in den |die )?{_PAST}) )?(?:{_COUNT} ?)?(?P<unit>[a-z]+)"
SINCE = "seit "
PREPOSITION = r"\b(?:am|im|vom) "
ASKS_WHEN = r"\b(?:wann|wie lange|welche[mn] (?:jahr|monat|tag|datum))\b"
TELLS_WHEN = r"\b(?:gestern|heute|morgen|kürzlich|neulich|woche|wochen|wochenende|monat|jahr)\b"
