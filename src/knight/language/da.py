"""Danish."""

NAMES = "danish dansk"
STEMMER = "danish"

STOP_WORDS = """af at blev de den der det din du efter eller en er et for fra han har hun hvad
hvem hvilke hvilken hvor hvordan hvorfor hvornår i ikke jeg kan med men mig min mit og om på så
sig skal som til uden var ved vi"""

COURTESIES = "tak hej fortsæt"
