"""Italian."""

NAMES = "italian italiano"
STEMMER = "italian"

STOP_WORDS = """a agli al alla alle anche c che chi con cosa da dal dalla degli dei del dell
della delle di dove e è ed era fra fu gli ha hanno ho i il in io l la le lo ma mi mia miei mio ne
nei nel nella non o per perché più puoi qual quale quali quando quanti quanto quella quello questa
questo se senza si sono stato su sua sul sulla suo tra un una uno"""

COURTESIES = "grazie ciao sì bene continua perfetto"
