"""How Spanish tells of a change. `en/change.py` explains each cue."""

LASTING = "a partir de (?:ahora|hoy), de ahora en adelante"
CHANGE = """
ya no, mud(?:e|ado|amos), cambi(?:e|ado|amos), dej(?:e|ado|amos), empe(?:ce|zado|zamos), vuelto a
volvi, vendi(?:do)?, compr(?:e|ado), migra(?:do|mos)
"""
HINT = "ahora, ultimamente, de nuevo, otra vez, en (?:vez|lugar) de, nuev[oa]"
LEAVES = "ya no, en (?:vez|lugar) de, dej(?:e|ado|amos)(?: de)?, vendi(?:do)?"
RULE = "siempre, nunca, debes?"
TASTE = "gustan?, gustaban?, encantan?, odio, prefiero"
DISLIKE = "odio"
OWN_TASTE = TASTE
UNSURE = "quizas?, tal vez, pensando en, algun dia"
ADDS = "tambien, alergic[oa]"
SELF = "yo, mis?, nuestr[oa]s?, soy, estoy, tengo, vivo, trabajo, uso, hemos"
OTHER = "mi (?:esposa|marido|herman[oa]|madre|padre|hij[oa]|amig[oa]), ella"
PAST = "he vivido, vivia, anteriormente, solia"
PLAIN = "uso usamos"
SUBJECTS = {
    "home": "viv(?:o|e|imos) en, mud(?:e|ado|amos)",
    "job": "trabajo (?:en|como|para), nuevo trabajo",
    "diet": "vegetarian[oa], vegan[oa], com(?:o|er) (?:carne|pollo|pescado)",
}
SUBJECT_WORDS = {
    "home": "vivo vivimos mudé mudado mudamos",
    "job": "trabajo",
    "diet": "vegetariano vegetariana vegano vegana carne pollo",
}
