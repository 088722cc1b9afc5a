"""Norwegian."""

NAMES = "norwegian norsk"
STEMMER = "norwegian"

STOP_WORDS = """å at av ble de den der det din du eller en er et etter for fra han har hun hva
hvem hvilke hvilken hvor hvordan hvorfor i ikke jeg kan med meg men min mitt når og om på så seg
skal som til uten var ved vi"""

COURTESIES = "takk hei fortsett"
