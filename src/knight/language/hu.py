"""Hungarian."""

NAMES = "hungarian magyar"
STEMMER = "hungarian"

STOP_WORDS = """a az azt be csak de egy el én és ez ezt fel ha hány hogy hogyan hol is kell ki
lesz már meg még melyik mi miért mikor milyen mint mit nagyon nekem nem vagy vagyok van vannak
volt"""

COURTESIES = "köszönöm köszi szia igen rendben"
