"""How people ask for a step, correct an agent, and only hold it up."""

LEAD_IN = r"""(?:und|dann|auch|jetzt|bitte|danach|noch|ja|gut|danke|außerdem|zuerst)\b"""

BETWEEN_STEPS = r"\b(?:und|dann|danach|aber)\b"

ADDED = r"\b(?:auch|noch|außerdem|zuerst|vorher|danach|wieder|vergiss|vergessen)\b"

VERBS = {
    "update": "aktualisiere aktualisier aktualisieren",
    "create": "erstelle erstell erstellen öffne öffnen",
    "add": "ergänze ergänzen schreibe schreib schreiben",
    "run": "starte starten ausführen führe führ",
    "regenerate": "generiere generieren",
    "bump": "erhöhe erhöhen",
    "format": "formatiere formatieren",
    "check": "prüfe prüf prüfen",
    "commit": "committe committen",
    "push": "pushe pushen",
}

LAST_VERBS = " ".join(w for w in " ".join(VERBS.values()).split() if w.endswith("en"))
"""Infinitives, which end a request: "die Doku aktualisieren"."""

UPKEEP = r"\b(?:doku|dokumentation|übersetzungen|änderungsprotokoll|versionsnummer)\b"

OBJECT_ENDS = r"\b(?:mit|für|zu|im|auf|von|wenn|bevor|nach|bitte)\b"

ARTICLES = "der die das den ein eine einen"

VAGUE = "auch noch alles änderung änderungen code datei dateien neue neuen kurz"

CORRECTING = r"\b(?:nicht|nie|niemals|immer|statt|anstatt|lieber|keine?n?|nutze|benutze|verwende)\b"

OBJECTING = (
    r"(?:nein|falsch)[,.!:]+ .*\b(?:soll|m[uü]ss|nicht|kein|statt|gehör)"
    r"|(?:bitte )?(?:\w+ )?(?:kein\w*|nie|niemals|immer|in zukunft)\b"
    r"|bitte nicht\b|hör auf\b"
)

OF_THE_MOMENT = r"\b(?:vorerst|erstmal|diesmal|immer noch|nicht (?:richtig|was ich))\b"

POINTING = r"\b(?:es|dies|diese[nmrs]?|damit)\b|\bdas\b(?= nicht|\W*$)"

IN_ORDER = r"\b(?:zuerst|erst|vorher|bevor|später|noch nicht)\b"

FIRST = r"^(?:zuerst|erst) "

POLITENESS = r"^(?:(?:nein|falsch|bitte)[,.!:]* +)+|,? bitte\b"

BEFORE_COMMAND = "Vor `{command}`: {advice}."
BEFORE_EDIT = "Vor jeder Änderung an einer Datei: {advice}."
WHEN_ROUTINE = "Bei jedem {routine}: {step}."
AFTER_A_CHANGE = "Zum Abschluss jeder Änderung: {step}."
WITH_DETAIL = "Bei „{step}“ gilt: {detail}."
AS_A_KIND = "Statt „{plain}“: {step}."
