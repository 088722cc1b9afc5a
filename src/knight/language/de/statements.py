"""How German sentences that are meant to last begin. See `knight.language.statements`."""

FILLER = (
    r"(?:(?:ok(?:ay)?|also|und|aber|ach|oh|ja|hey|hi|hallo|bitte|gut|super|danke|übrigens|außerdem"
    r"|ehrlich gesagt|(?:nur )?zur info(?:rmation)?|nur damit du es weißt|noch (?:et)?was|wichtig"
    r"|hinweis(?=:)|zum kontext)\b[ ,:;.!—–-]+){0,4}"
)
UNSURE = (
    r"(?:wenn(?! du [^,]{1,80},.*\b(?:immer|nie|niemals|stets)\b)|falls|vielleicht|eventuell"
    r"|angenommen|stell dir vor|tu so|was|warum|wieso|wie|ist|sind|soll(?:te|en)?|würde|könnte"
    r"|übersetze?|erkläre?(?!.*\bimmer\b)|schreibe?(?: mir)? (?:eine?n?|etwas))\b"
)
ASKS_TO_KEEP = r"(?:kannst|könntest) du mich .*erinnern|wie oft (?:muss|soll|habe?) ich"
PASSING = (
    r"\b(?:vorerst|fürs erste|diesmal|dieses mal|ausnahmsweise|im moment|für den moment|nur heute"
    r"|nicht sicher|haha|lol)\b"
)
REMEMBER = (
    r"(?:merke? dir(?: bitte)?|denke? (?:bitte )?dar?ran(?=, dass|:)|vergiss nicht(?=, dass|:)"
    r"|behalte im kopf|für die zukunft|zum merken)(?:, dass)?[ ,:]*"
)
OBJECTION = r"(?:nein|nee+|falsch|das (?:ist falsch|stimmt nicht))[.!]+"
ABBREVIATION = r"\b(?:[zd]|z\. ?B|d\. ?h|bzw|ca|Nr|Prof|(?<=[mn] )\d\d?)\."

_NO = r"(?:nein|nee+|falsch|quatsch|stopp|halt|korrektur)[ ,.:;!—–-]+"
_USE = r"(?:nutz|benutz|verwend|nehm|nimm)\w*"
_INSTEAD = r".{0,200}?(?:, (?:nicht|kein\w*) |\b(?:an)?statt\b|\banstelle\b|\bsondern\b)"
_ALWAYS = r"(?:immer(?! (?:noch|wieder|mehr))|stets|grundsätzlich|(?<!noch )nie|niemals)\b"
_HENCEFORTH = r"(?:ab (?:jetzt|sofort)|von (?:nun|jetzt) an|in zukunft|(?:zu)?künftig)\b"
_ORDER = (
    r"(?:nutz|benutz|verwend|schreib|antwort|mach|führ|lass|frag|prüf|test|formatier|halt|zeig"
    r"|erklär|änder|lösch|push|committ?|füg|setz|nenn|start|erstell|speicher|schick|send|acht"
    r"|aktualisier|installier|kommentier|fass|rechn|arbeit|bleib|ruf)e?\b|(?:nimm|gib|sprich|sei)\b"
)
_POINTER = r"(?:es|das|dies\w*|den|dein\w*|dich|wie|was|nicht\W*$)\b"
_OFFHAND = (
    r"(?:so|ganz|schlecht|nur|wirklich|unbedingt|nötig|jetzt|sicher|mehr|zu|alle\w*|sorgen)\b"
)
_WHEN = (
    r"\b(?:(?:über)?morgen|heute abend|(?:nächste|diese|kommende)[mnrs]? (?:woche|monat|jahr)"
    r"|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|wochenende|monatsende|irgendwann"
    r"|(?:am|zum|bis) \d\d?\.|bis (?:ende|mitte|anfang))"
)
_KIN = (
    r"(?:frau|mann|partner(?:in)?|freund(?:in)?|sohn|söhne|tochter|töchter|mutter|vater|eltern"
    r"|schwestern?|br[uü]der|kind(?:er)?|hunde?|katzen?|kater|chef(?:in)?|\w*[aä]rzt(?:in)?"
    r"|vermieter(?:in)?|steuerberater(?:in)?)"
)
_TRADE = (
    r"[\w-]*(?:entwickler|ingenieur|programmierer|designer|wissenschaftler|forscher|manager|gründer"
    r"|student|lehrer|professor|pfleger|[aä]rzt|anw[aä]lt|autor|berater|architekt|leiter"
    r"|freiberufler|veganer|vegetarier|diabetiker|linkshänder|rentner|allergiker)(?:in)?"
)

SHAPES: dict[str, tuple[str, ...]] = {
    "correction": (
        rf"{_NO}(?:bitte |hier )?(?:wir (?:{_USE}|machen)|{_USE}|ich (?:meinte|sagte|habe? gesagt)"
        rf"|nicht|kein\w*|{_ALWAYS}|(?:das|es) (?:heißt|muss|soll)),? (?!problem|nötig|danke)\S",
        rf"{_NO}{_INSTEAD}",
        rf"{_NO}.{{0,80}}\b{_ALWAYS}",
        r"(?:korrektur:|falsch[,.:]) \S",
        r"(?:das|es) (?:ist (?:immer noch |schon wieder )?(?:falsch|nicht (?:richtig|korrekt))"
        r"|stimmt (?:so )?nicht) ?[,:;.—–-] ?\S",
        r"falsche[rs]? \w+[,.:;] \S",
        r"höre? (?:bitte |endlich )?(?:damit )?auf,? \S+ \S",
        r"ich habe? (?:dir |dich )?(?:doch |schon |bereits |\w+mal )+(?:gesagt|gebeten)\b",
        r"ich habe? (?:dir gesagt|dich gebeten)\b",
        rf"(?:ich (?:meinte|sagte)|{_USE}|es heißt|ich heiße) {_INSTEAD}",
        rf"nicht .{{1,60}},? sondern \S|nicht .{{1,60}}, (?:bitte )?{_USE} \S",
        r"du (?:hast .{0,80}(?:schon wieder|vergessen|falsch)|sollst (?:doch|nicht|kein)"
        r"|(?:hättest|solltest) .{0,80}(?:nicht|sollen)|\w+ (?:schon |immer )wieder)",
        r"wie oft (?:muss|soll|habe?) ich\b",
        rf"wir {_USE} (?:hier )?(?:kein\w*|nicht) \S",
        rf"(?:nicht|(?:{_ORDER}) (?:bitte )?(?:nicht|kein\w*)) (?!{_OFFHAND})\S+ \S+",
        r"nicht (?:duzen|siezen)\b",
    ),
    "task": (
        r"erinn(?:ere?|re) mich\b(?!.*\bdaran, (?:wie|was|wo|wer)\b).{4}",
        r"(?:kannst|könntest) du mich .*erinnern",
        r"(?:todo|to-do|aufgabe|erinnerung|notiz an mich): \S",
        r"ich (?:darf nicht vergessen|muss (?:noch |unbedingt )?dar?ran denken)\b",
        r"(?:setze?|schreibe?|packe?) .{1,100} auf meine [\w-]*liste\b",
        rf"(?:vergiss nicht|denke? dar?ran),? .*{_WHEN}",
        r"(?:ich muss|wir müssen) noch \S",
        rf"(?:ich (?:muss|sollte)|wir (?:müssen|sollten)) .*{_WHEN}",
        rf"(?:am |bis )?{_WHEN}.{{0,12}} (?:muss ich|müssen wir) \S",
    ),
    "decision": (
        r"(?:wir haben|ich habe?|das team hat) (?:.{0,100} )?"
        r"(?:entschieden|beschlossen|geeinigt|festgelegt|vereinbart)\b",
        r"(?:entscheidung|beschluss|beschlossen|entschieden): \S",
        r"(?:unsere|die|meine) entscheidung (?:ist|war|fiel|steht)",
        rf"(?:wir (?:bleiben bei|nehmen|setzen auf)|ich bleibe bei) (?!{_POINTER}|an\b)\S",
        r"wir (?:wechseln|steigen|migrieren|ziehen|stellen) (?:.{1,40} )?(?:zu|auf|nach) \S",
        r"(?:wir werden|lass uns) .{1,80} (?:nutzen|benutzen|verwenden|nehmen|umsteigen)\W*$",
        rf"lass uns bei (?!{_POINTER})\S.{{0,60}} bleiben\W*$",
        r"wir unterstützen .{1,60} nicht mehr",
    ),
    "preference": (
        rf"{_HENCEFORTH}.{{6}}|(?!ich (?:bin|werde))\w.{{2,200}} {_HENCEFORTH}",
        rf"(?:{_ORDER}|du (?:sollst|solltest|musst|darfst)|wenn du [^,]{{1,80}},).{{0,80}}?"
        rf"\b{_ALWAYS}",
        rf"{_ALWAYS} (?!mit der ruhe|gern|das gleiche|wenn|im leben|gehört|gesehen)\S+ \S",
        r"kein(?:e[nr]?)? .{1,60}(?: mehr|(?:verwenden|benutzen|nutzen|hinzufügen))\W*$",
        rf"ich (?:persönlich )?(?:bevorzuge|mag|liebe|hasse|meide|vermeide) (?!{_POINTER})\S",
        r"ich (?:möchte|will|wünsche) kein\w* \S+ \S",
        rf"ich (?:möchte|will),? dass du .{{0,60}}\b{_ALWAYS}",
        r"ich mag (?:es|das) (?:\w+ )?nicht, wenn \S",
        r"(?:ich \w+|mir (?:ist|sind|wäre\w*)) (?:.{1,60} )?(?:lieber|am liebsten)\b",
        r"ich (?:esse|trinke|vertrage) (?:kein\w*|nie|nur|(?:sehr |nicht )?gerne?) \S",
        r"ich (?:kann .{1,60} nicht (?:leiden|ausstehen)|bin (?:ein|kein) (?:großer )?fan von)",
        rf"(?:ich (?!habe?|bin|bekomme|sehe|vergesse)\w+e|wir (?!haben|bekommen|sehen)\w+n)"
        rf" (?:\w+ ){{0,3}}(?:{_ALWAYS}|normalerweise|meistens|ausschließlich)",
        r"(?:meine?|unsere?) (?:lieblings\w+|bevorzugte\w* \w+|konvention|regel) (?:ist|sind) \S",
        rf"(?:wir {_USE}|(?:hier|bei uns|i[mn] (?:\w+ )?\w+) {_USE} wir) (?!{_POINTER})\S",
        r"(?:nenne? mich|duze? mich|sieze? mich)\b",
        rf"(?:standardmäßig (?:bitte|immer)|(?:{_ORDER}) .{{0,60}}standardmäßig)",
    ),
    "fact": (
        r"ich (?:(?:wohne|lebe) (?:.{1,30} )?(?:in|bei|im)|arbeite (?:.{1,30} )?(?:bei|als|für)"
        r"|heiße|spreche|studiere|komme aus|stamme aus|(?:fahre|besitze) eine?n?) \S",
        r"ich (?:bin|wurde) .{1,60} (?:geboren|aufgewachsen|(?:um)?gezogen)\b",
        r"ich (?:bin|reagiere|lebe|ernähre mich) (?:[\w-]+ ){0,4}(?:allergisch|vegetarisch|vegan"
        rf"|farbenblind|verheiratet|schwanger|\w+intolerant|\d\d jahre alt|{_TRADE})\b",
        rf"(?:ich habe?|wir haben) (?:eine?n?|zwei|drei|vier|\d) (?:\w+ ){{0,2}}{_KIN}\b",
        r"ich (?:habe?|leide (?:an|unter)) (?:[\w-]+ ){0,2}[\w-]*(?:allergie|intoleranz"
        r"|unverträglichkeit|diabetes|asthma|adhs|zöliakie|migräne|bluthochdruck)",
        r"(?:meine?|unsere?) (?:\w+ )?(?:name|geburtstag|hochzeitstag|zeitzone|[\w-]*adresse|e-mail"
        r"|telefonnummer|benutzername|blutgruppe|beruf|arbeitgeber|büro|auto|muttersprache|miete)"
        r" (?:ist|lautet|beträgt) (?!kaputt|nicht\b)\S",
        r"ich habe? am .{1,20} geburtstag",
        rf"(?:meine?|unsere?) {_KIN}(?: \w+)? (?:ist|sind|heiß(?:t|en)|wohn(?:t|en)|leb(?:t|en)"
        r"|arbeitet|hat (?:am|eine? \w*allergie)) (?!nicht\b|so\b|gerade\b|sehr\b|heute\b)\S",
    ),
}
