"""Words in a line that introduces pasted text."""

INTRODUCTION = (
    r"\b(?:schrieb|schreibt|geschrieben|sagt|geschickt|übersetze?|zusammen|korrigiere?|e-?mail"
    r"|nachricht|artikel|text|entwurf|ausgabe|datei|fehler(?:meldung)?|kommentar|antwort|brief)\b"
    r"[^.!?]*:$"
)
