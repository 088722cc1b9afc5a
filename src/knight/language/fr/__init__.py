"""French."""

NAMES = "french français"
STEMMER = "french"

STOP_WORDS = """à a au aux avec c ça ce ces cet cette combien comme comment d dans de des du elle
elles en entre est et était été être eu il ils j je l la le les leur lui m ma mais me mes moi mon
n ne nous on ont ou où par pas peux plus pour pourquoi qu quand que quel quelle quelles quels qui
quoi s sa sans se ses son sont suis sur t te toi très tu un une vous y"""

COURTESIES = "merci bonjour salut oui accord parfait"
