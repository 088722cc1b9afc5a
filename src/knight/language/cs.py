"""Czech."""

NAMES = "czech čeština"
STEMMER = "czech"

STOP_WORDS = """a aby ale bez by byl byla bylo byly co do já jak jaká jaké jako jaký je jeho jsem
jsou k kde kdo kdy když kolik která které který má mám mě mi moje můj na ne nebo není o od po pro
proč při s se tak také ten to u v ve z za že"""

COURTESIES = "děkuji díky ahoj prosím dobře"
