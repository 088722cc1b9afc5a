"""English."""

NAMES = "english"
STEMMER = "english"

STOP_WORDS = """a about above after again all am an and any are as at be because been before being
below between both but by can could d did do does doing down during each few for from further had
has have having he her here hers herself him himself his how i if in into is it its itself just ll
m me more most my myself no nor not of off on once only or other our ours out over own re s same
she should so some such t than that the their theirs them then there these they this those through
to too under until up ve very was we were what when where which while who whom why will with would
you your yours"""

COURTESIES = """ahead continue cool done fine go good great hello hey hi k next nice ok okay
perfect please proceed right sounds sure thank thanks try yeah yep yes"""

NEGATIONS = """not never no dont doesnt cant cannot shouldnt wont isnt avoid avoids stop dislike
dislikes hate hates instead rather"""
