"""How French tells of a change. `en/change.py` explains each cue."""

LASTING = "desormais, dorenavant, a partir de maintenant"
CHANGE = r"""
ne \w+ plus, n'\w+ plus, demenage, arrete, recommence, remplace, quitte, vendu, achete, migre
passee?s? a, (?:ai|avons) (?:change|commence)
"""
HINT = "maintenant, au lieu de, a nouveau, nouve(?:au|l|lle), depuis"
LEAVES = r"au lieu de, arrete(?: de)?, quitte, vendu, remplace, ne \w+ (?:plus|pas)"
RULE = "toujours, jamais, dois, doit"
TASTE = "aime, aimais, deteste, prefere"
DISLIKE = "deteste"
OWN_TASTE = TASTE
UNSURE = "peut-etre, j'envisage, un jour"
ADDS = "aussi, allergique"
SELF = "je, j(?='), nous, mon, ma, mes, notre, nos"
OTHER = "(?:mon|ma) (?:femme|mari|soeur|frere|mere|pere|fils|fille|amie?), elle"
PAST = "auparavant, autrefois, habitais, ai(?:-je)? (?:vecu|habite)"
PLAIN = "utilise utilisons"
SUBJECTS = {
    "home": "habit(?:e|ons), demenage",
    "job": r"travaille (?:\w+ )?(?:chez|comme)",
    "diet": "vegetarien(?:ne)?, mange (?:de la viande|du poulet|du poisson)",
}
SUBJECT_WORDS = {
    "home": "habite habitons déménagé",
    "job": "travaille",
    "diet": "végétarien végétarienne viande poulet",
}
