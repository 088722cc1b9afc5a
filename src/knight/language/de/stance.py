"""The words that show what a piece of advice is for and against."""

NEGATIONS = """nicht nie niemals kein keine keinem keinen keiner keinesfalls vermeide vermeiden
hasse hasst statt anstatt anstelle"""

CAPITALISES_NOUNS = True
"""So a capital shows no name."""

CONTRASTS = "aber sondern"

CHOOSING = """nutze nutzen benutze benutzen verwende verwenden nimm nehmen bevorzuge bevorzugt"""

LIKING = "mag liebe liebt will möchte"

CONDITIONS = "ohne bevor vergiss vergessen überspringe überspringen"

MEANS = "mit auf als per"

SCALES = {
    "length": ("kurz kurze kürzer knapp knappe", "lang lange länger ausführlich ausführliche"),
    "tone": ("förmlich formell", "locker informell"),
    "order": ("vor bevor", "nach nachdem"),
    "amount": ("mehr", "weniger"),
    "shade": ("dunkel", "hell"),
    "hour": ("morgens vormittags", "nachmittags abends"),
    "switch": ("aktiviere aktivieren", "deaktiviere deaktivieren"),
}

COMMONPLACE = """immer zuerst erst nutze nutzen benutze benutzen verwende verwenden nimm falsch
vergessen vergiss anstatt"""
