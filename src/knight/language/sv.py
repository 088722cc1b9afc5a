"""Swedish."""

NAMES = "swedish svenska"
STEMMER = "swedish"

STOP_WORDS = """är att av blev de dem den det din du efter eller en ett finns för från han har hon
hur i inte jag kan med men mig min mina mitt många när och om på så sig sin ska som till under
utan vad var varför vem vi vid vilka vilken vilket"""

COURTESIES = "tack hej fortsätt"
