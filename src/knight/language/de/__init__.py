"""German."""

NAMES = "german deutsch"
STEMMER = "german"

STOP_WORDS = """ab aber alle allem allen aller alles als also am an andere anderen anderer anderes
auch auf aus bei beim bin bis bist bitte brauche brauchen braucht da dabei dafür damit dann darf das
dass dazu dein deine dem den denen denn der deren des dessen dich die dies diese diesem diesen
dieser dieses dir doch dort du durch dürfen ein eine einem einen einer eines einfach einige einigen
er es etwas euch für gab gegen gewesen gib gibt habe haben hast hat hatte hatten hätte heißt hier
hieß ich ihm ihn ihnen ihr ihre ihrem ihren ihrer im immer in ins ist jede jedem jeden jeder jedes
kann kannst kein keine keinen konnte konnten können könnte lassen lautet lässt lieber machen macht
mal man mehr mein meine meinem meinen meiner meines mich mir mit möchte möchten muss musste müssen
nach nein nicht nie niemals noch nun nur ob oder ohne schon sehr sein seine seinem seinen seiner
seit sich sie sind so soll sollen sollte sollten sondern statt um und uns unser unsere unserem
unseren unter über viel viele vielen vom von vor wann war waren warum was während wäre weil welche
welchem welchen welcher welches wem wen wenn wer werde werden weshalb wessen wie wieder wieso
wieviel will wir wird wo wobei wodurch wofür woher wohin wollen wollte wollten womit woran worauf
woraus worden worin worum worüber wovon wozu wurde wurden würde zu zum zur zwischen"""

COURTESIES = """alles bitte danke dank dankeschön fertig genau gerne gut hallo ja klar klasse klingt
los mach machen moin ok okay passt perfekt prima richtig schön servus super vielen weiter
weitermachen"""

NEGATIONS = """nicht nie niemals nein kein keine keinem keinen keiner keinesfalls vermeide vermeiden
hasse hasst statt anstatt anstelle"""
