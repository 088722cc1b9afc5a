"""Polish."""

NAMES = "polish polski"
STEMMER = "polish"

STOP_WORDS = """a aby ale bez był była było były co czy dla dlaczego do gdzie i ich ile ja jak
jaka jaki jakie jego jej jest jestem już kiedy kto która które który lub ma mam mi mnie mój moja
moje na nie o od oraz po przez przy są się ta tak te tego ten to tym w z za że"""

COURTESIES = "dziękuję dzięki cześć proszę dobrze dalej"
