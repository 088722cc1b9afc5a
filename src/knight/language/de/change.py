"""How German tells of a change. `en/change.py` explains each cue."""

CHANGE = r"""
nicht mehr, keine?n? \w+ mehr
inzwischen, mittlerweile, neuerdings, fruher
umgezogen, gezogen, gewechselt, umgestiegen, umgestellt, aufgehort, angefangen, ersetzt
gekundigt, verkauft, gekauft, verschoben, geandert, migriert, abgeschafft
"""
LEAVES = "nicht, keine?n?, statt, anstatt, von, fruher"
POINTS_BACK = "das, es, dies, sie, ihn, ihre?, seine?"
ENDED = "nicht mehr, verkauft, gekundigt, aufgehort, abgeschafft, gestorben, getrennt"
RULE = "immer, nie, niemals, soll(?:st|en|te)?, muss(?:t|en)?"
TASTE = "mag, mochte, liebe, hasse, bevorzuge, gefallt, gerne?"
DISLIKE = "hasse"
PREFERS = "bevorzuge, lieber"
OWN_TASTE = TASTE
JOINS = "und aber"
LEADS_TO = "zu zur zum auf nach durch"
UNSURE = "wenn, falls, vielleicht, uberlege, wurde gerne?, irgendwann"
ADDS = "auch, allergisch"
PASSING = "heute, gestern, waren"
STATES = "ist, sind, nutzen?, betragt"
ACTS = r"(?:habe|haben|bin|sind)(?= .*\bge\w+)"
SELF = "ich, wir, meine?[nmrs]?, unsere?[nmrs]?, mir, mich"
OTHER = """
meine? (?:frau|mann|schwester|bruder|mutter|vater|sohn|tochter|freund(?:in)?|eltern)
er
"""
PAST = "fruher, vorher, damals, bisher, gewohnt, gelebt"
PLAIN = """
ich wir mein meine meinen unser unsere bin sind habe haben hat nach bei fur aus als
aber doch sehr bitte nutzen nutze benutzen benutze verwenden verwende wo welche welchen
"""
LASTING = "ab (?:jetzt|sofort|heute), von nun an, kunftig"
HINT = "jetzt, wieder, seit, neue[nmrs]?, statt, anstatt, stattdessen"
REMARK = "(?:das|es|dies) (?:ist|war|klingt), ich (?:glaube|denke|muss)"
SUBJECTS = {
    "home": r"wohne?[nt]?, leb(?:e|en|t) (?:\w+ )?in, umgezogen, nach \w+ gezogen, ^wohnort",
    "job": r"arbeitet? (?:\w+ ){0,2}(?:bei|als), neuen? (?:job|stelle), arbeitgeber",
    "diet": r"vegetari\w+, vegan\w*, esse (?:\w+ ){0,2}(?:fleisch|fisch|huhn|hahnchen)",
    "partner": "verheiratet, geheiratet, geschieden, getrennt",
    "car": "mein (?:neues )?auto, fahre (?:jetzt )?einen",
    "manager": "meine? (?:neuer? )?chef(?:in)? (?:ist|heisst)",
    "name": "nenne? mich",
}
SUBJECT_WORDS = {
    "home": "wohne wohnen wohnt lebe umgezogen gezogen Wohnort",
    "job": "arbeite arbeitet Stelle Arbeitgeber",
    "diet": "Vegetarier vegetarisch Fleisch esse",
    "partner": "verheiratet geheiratet geschieden getrennt",
    "car": "Auto fahre",
    "manager": "Chef Chefin",
    "name": "nenn nenne",
}
