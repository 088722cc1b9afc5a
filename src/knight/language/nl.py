"""Dutch."""

NAMES = "dutch nederlands"
STEMMER = "dutch"

STOP_WORDS = """aan al als ben bij dan dat de deze die dit door een en er geen had heb hebben
heeft het hij hoe hoeveel hun ik in is je jij kan kun maar me met mij mijn naar niet nog of om
onze ook op over te tot uit van voor waar waarom wanneer waren was wat we welk welke werd wie wij
wordt ze zij zijn zo zonder"""

COURTESIES = "bedankt dank hoi alsjeblieft prima verder"
