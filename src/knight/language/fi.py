"""Finnish."""

NAMES = "finnish suomi"
STEMMER = "finnish"

STOP_WORDS = """ei en että hän ja jälkeen joka jos kanssa koska kuin kuinka kuka kun me mikä miksi
milloin minä minulla minulle minun missä mitä miten mutta myös ne niin nyt ole olen oli olivat on
ovat se sen sinä sitä tai tämä vain voi voitko"""

COURTESIES = "kiitos hei joo jatka"
