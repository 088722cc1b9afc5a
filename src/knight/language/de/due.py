"""How German speaks of tasks. `knight.language.schedules` explains each constant."""

from knight.language.de.dates import COUNTS, WEEKDAYS

_DAY = "|".join(WEEKDAYS)

REPEATS = (
    rf"\b(?:jede[ns]?|alle) (?:(?P<count>\d{{1,3}}|{'|'.join(COUNTS)}|zweite[ns]?) )?"
    r"(?:(?P<unit>tage?|wochen?|monate?|jahre?)"
    rf"|(?P<days>werktag|(?:{_DAY})(?:(?:, | und )(?:{_DAY}))*))\b",
    r"\b(?P<unit>täglich|wöchentlich|monatlich|jährlich)\b",
    rf"\b(?P<days>werktag|{_DAY})s\b",
)
REPEAT_COUNTS = {"zweite": 2, "zweiten": 2, "zweites": 2}
REPEAT_UNITS = {"täglich": "day", "wöchentlich": "week", "monatlich": "month", "jährlich": "year"}
WORKDAYS = "werktag"
NOT_DUE = r"\b(?:vom|seit)\b"
OPENING = (
    r"^(?:bitte )?(?:erinnere? mich(?: bitte)?(?: daran)?"
    r"|nicht vergessen|(?:ich muss|wir müssen)(?: noch)?)\W+"
)
DONE = (
    r"\b(?:habe?|haben|ist|sind|wurde)\b.{0,80}\b(?:\w*ge\w+(?:t"
    r"|en)|(?:ver|be|er)\w+t|\w+iert|fertig)\b|\berledigt\b"
)
FINISHED = r"\b(?:erledigt|fertig|abgehakt|abgeschlossen)\b"
NOT_DONE = (
    r"\b(?:nicht|nie|kein\w*|wenn|falls|ob|muss|soll\w*"
    r"|will|wollte|vergessen|versucht|fast|verschoben)\b"
)
ASKS_DUE = (
    r"\bwas\b.{0,40}\b(?:fällig|steht .{0,30}an|zu (?:tun"
    r"|erledigen))\b|\bwelche (?:aufgaben|fristen|termine)\b"
)
