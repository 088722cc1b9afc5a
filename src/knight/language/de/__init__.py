"""German."""

NAMES = "german deutsch"
STEMMER = "german"

STOP_WORDS = """aber alle allem allen aller alles als also am an auch auf aus bei beim bin bis
bist bitte da damit dann das dass dein deine dem den denn der deren des dessen dich die dies
diese diesem diesen dieser dieses dir doch dort du durch ein eine einem einen einer eines
einfach er es etwas euch für gab gegen gibt habe haben hast hat hatte hatten hier ich ihm ihn
ihnen ihr ihre ihrem ihren ihrer im immer in ins ist jede jedem jeden jeder jedes kann kannst
kein keine keinen können könnte lieber mal man mehr mein meine meinem meinen meiner meines mich
mir mit muss müssen nach nein nicht nie niemals noch nun nur ob oder ohne schon sehr sein seine
seinem seinen seiner seit sich sie sind so soll sollen sollte sondern statt über um und uns
unser unsere unserem unseren unter viel viele vom von vor während wann war waren warum was weil
welche welchem welchen welcher welches wem wen wenn wer werde werden wie wieder will wir wird wo
wodurch wofür woher wohin womit worden würde wurde wurden zu zum zur zwischen"""

COURTESIES = """alles bitte danke dank dankeschön fertig genau gerne gut hallo ja klar klasse klingt
los mach machen moin ok okay passt perfekt prima richtig schön servus super vielen weiter
weitermachen"""

NEGATIONS = """nicht nie niemals nein kein keine keinem keinen keiner keinesfalls vermeide vermeiden
hasse hasst statt anstatt anstelle"""
