"""What recall looks for in a prompt, and in an agent's reply."""

ROUTINE = """änderung änderungen aktualisiere aktualisieren ausführen behebe beheben committe
committen erstelle erstellen fehler führ führe jetzt laufen lass mach mache neu neuen nochmal öffne
prüfe prüfen pushe pushen starte teste testen"""

QUESTION = (
    r"(?:^|[.!?:,;]\s+|\n)\W*(?:was|wie|warum|wieso|weshalb|welche\w?|wer|wann|wo\w{0,4})\s.*\?"
)

PAST = r"\b(?:(?:haben|hatten) wir|letztes mal|damals|neulich|wieder|nochmal|erinnerst)\b"

LEFT_OFF = (
    r"\bwo (?:waren|sind|haben|hatten) wir (?:zuletzt )?(?:stehen ?geblieben|aufgehört)"
    r"|\bwo (?:waren|stehen) wir\W*$|\bwo wir aufgehört haben"
    r"|\bworan (?:haben wir|habe ich) (?:zuletzt )?gearbeitet"
)

GO_ON = r"(?:bitte )?(?:mach(?:en wir)? )?weiter(?:machen)?(?: bitte)?|wie geht es weiter"

UNFINISHED = r"\b(?:noch (?:nicht|offen|zu)|nächste\w? schritte?|fehlt noch|steht noch aus)\b"

EXPLAINS = r"\b(?:weil|ursache|lösung|lag (?:an|daran)|stattdessen|behoben durch)\b"

PLEASANTRIES = "erledigt erfolgreich fertig gern gerne notiert verstanden zusammenfassung"

EVERYDAY = (
    r"\b(?:de[mnr]|die|das|eine?[mnr]?|meine?[mnr]?|im|zum)\s+[^\W\d]+(?=[.,!?]*\s*$|[.,!?]\s)"
)

NARRATES = r"^(?:lass mich|ich (?:schaue|prüfe) (?:mir )?(?:jetzt|nun|zuerst))\b"

CHORE = r"\b(?:committe|pushe)n?\b"
