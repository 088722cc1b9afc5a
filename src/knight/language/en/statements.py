"""How English sentences that are meant to last begin. See `knight.language.statements`."""

FILLER = (
    r"(?:(?:ok(?:ay)?|so|and|but|also|oh|well|yes|yeah|hey|hi|ugh|btw|fyi|please|just|alright"
    r"|right|great|good|thanks|personally|honestly|by the way|for the record|for context"
    r"|hm+|uh+|yep|yup|almost there"
    r"|just so you know|one more thing|note that|note(?=:)|important)\b[ ,:;.!—–-]+){0,4}"
)

UNSURE = (
    r"(?:if|maybe|perhaps|suppose|imagine|pretend|assume|what|why|how|is|are|do(?! not)|does"
    r"|should|would|could|write|translate|explain)\b"
)

PASSING = (
    r"\b(?:for now|this time|right now|just once|this once|for this one|for the moment"
    r"|not sure|yet(?=[,.!]|$)|haha|lol)\b"
)

REMEMBER = (
    r"(?:remember(?: that|:| this:)"
    r"|(?:keep|have|bear) in mind(?: that)?|for future reference)[ ,:]*"
)

ASKS_TO_KEEP = r"(?:(?:can|could) you )?remind me|how many times"
OBJECTION = r"(?:no+|nope|wrong(?: \w+)?|incorrect|that(?:'s| is) wrong)[.!]+"
ABBREVIATION = r"\b(?:e\.g|i\.e|vs|[DM]r)\."

_WE = r"(?:we|i|the team)(?:'ve| have| has)?(?: all| finally| already| just)?"
_DONT = r"(?:don't|do not)"
_NO = r"(?:no+|nope|nah|wrong|incorrect|actually|correction)(?:[ ,]+no)*"
_POINTER = r"(?:it|this|that|these|those|how|what|the way|your|you)\b"
_IT_IS = r"(?:that|this|it)(?:'s| is| was)"
_VERB_ING = r"(?!\w*thing|string|during|logging\b)\w{2,}ing\b"
_INSTEAD = r".{0,200}?(?:, not |\binstead of\b|\brather than\b)"
_INSTEAD_ALONE = r".{0,200}?\b(?:instead|but)\b"
_OFFHAND = (
    r"(?:worry|know|think|bother|forget|mind|care|see|get|understand|remember|do|have|be"
    r"|ever|let)\b"
)
_WHEREVER = (
    r"\b(?:everywhere|wherever|whenever possible|where possible|if we can help it|at all times"
    r"|in general|consistently|across the (?:codebase|repo|project))\b"
)
_WHEN = (
    r"\b(?:tomorrow|tonight|(?:next|this) (?:week|month|year|sprint|weekend)|at some point"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:by|before|in|on) (?:the )?(?:end of|launch"
    r"|\d\d?(?:st|nd|rd|th)\b|(?:\d\d? )?(?:january|february|march|april|may|june|july|august"
    r"|september|october|november|december)))"
)
_NO_ORDER = (
    r"(?:mind|the|an?|same|seen|saw|been|heard|had|knew|thought|here|there|happy|glad|good|great"
    r"|nice|fun|give up|too|so|in|on|again)\b"
)
_KIN = (
    r"(?:wife|husband|partner|girlfriend|boyfriend|son|daughter|mother|mum|mom|father|dad|sister"
    r"|brother|kids?|dog|cat|manager|boss|doctor|dentist|landlord|accountant)"
)
_TRADE = (
    r"(?:developer|engineer|programmer|designer|scientist|researcher|analyst|manager|founder"
    r"|student|teacher|professor|nurse|doctor|lawyer|writer|consultant|architect|accountant"
    r"|freelancer|parent|vegan|vegetarian)"
)

SHAPES: dict[str, tuple[str, ...]] = {
    "correction": (
        rf"{_NO}[ ,.:;!—–-]+(?:we (?:\w+ )?(?:use|don't|do not|never|always)|use|i (?:meant|said)"
        rf"|{_DONT}(?! (?:know|worry|think|bother))|never(?! mind)|always|it should|it must"
        r"|it's called) \S",
        rf"{_NO}[ ,.:;!—–-]{_INSTEAD}",
        r"(?:correction:|incorrect[,.:]) \S",
        rf"{_IT_IS} (?:still )?(?:wrong|incorrect|not (?:right|correct))[ ]?[,:;.—–-] ?\S",
        rf"{_IT_IS} (?:the wrong \w|not (?:what|how) (?:i|we) \w+.{{12}})",
        r"wrong \w+(?: \w+)?[,.:;] \S",
        rf"(?:stop|quit) {_VERB_ING} \S",
        r"i(?:'ve| have)?(?: already| just)? (?:told|asked) you (?:\w+ )?(?:to|not|that|never)\b",
        r"i said (?:to|not|no|never|don't)\b",
        rf"(?:i said|i meant|use(?!.* here )|it's called|it's spelled|my name is) {_INSTEAD}",
        rf"you(?: keep {_VERB_ING}| (?:always |still )?(?:forgot|forget) to| got .{{1,40}} wrong"
        r"| (?:shouldn't|should not|should never|should) have| (?:were|weren't) supposed to)",
        r"you(?:'re| are| have|'ve)? (?:still )?\w+(?:ing|ed) .{1,80}\bagain\b",
        r"how many times (?:do|must|have) i\b",
        rf"{_DONT} (?:use .{{1,60}}[,;] (?:just )?use|(?:ever )?do that again) ?",
        rf"we {_DONT} use \S",
        rf"(?:{_NO}[ ,.:;!—–-]+.{{3,80}}|use \S+) not (?!sure|yet|now|really)\S+\W*$",
        rf"(?:{_NO}[ ,.:;!—–-]+|use (?!{_POINTER})).{{2,80}} instead\W*$",
        r"you(?:'re| are) (?:wrong|mistaken|not (?:right|correct))\b.{10}",
        r"(?:\S+ ){1,4}(?:is|are) (?:wrong|incorrect|not (?:right|correct))[,:;] .{10}",
        r"not (?:as|in|on|with|to|for|like|from|the) [^,]{1,60}, (?:but )?\S+ \S",
        rf"(?:{_DONT}|let's not|let's avoid|no need to) (?!{_OFFHAND})\w+ "
        rf"(?!{_POINTER})\S+ \S",
        rf"(?:it|we|this|that|you) (?:should not|shouldn't|must not) {_INSTEAD_ALONE}",
        r"(?:let's instead|instead,? (?:i'd like|i want|let's|we should|use)) \S",
        rf"(?:i'd like|i would like|i want|we should|let's use|let's keep) {_INSTEAD}",
    ),
    "task": (
        r"(?:(?:can|could) you )?remind me (?!how|what|why|where|who|which|when|of )"
        r"(?:.{1,40}? )??(?:to|about|that) \S",
        r"(?:todo|to-do|to do|task|action item|note to self|reminder)s?: \S",
        rf"{_DONT} (?:let me forget|forget that (?:i|we) (?:have|need) to) \S",
        r"(?:add|put) (?:.{1,100} )?(?:to|on) my (?:\w+ |to-do )?(?:list|todos?|tasks)\b",
        r"(?:i|we) (?:(?:must|need to|have to|should) remember to|still (?:need|have) to) \S",
        rf"(?:i|we)(?: need to| have to| must| should|(?:'ve| have) got to| promised) .*{_WHEN}",
        rf"{_WHEN},? (?:i|we) (?:need to|have to|must) \S",
    ),
    "decision": (
        rf"(?:after [^,]{{1,60}}?,? )?{_WE} (?:decided|agreed|settled on|opted|chose|chosen)"
        r" (?!to (?:ask|try|check|look)\b)\S",
        r"we(?:'ve| have)? picked (?!up\b)\S",
        r"(?:decision|decided|final (?:call|decision|answer)|verdict): \S",
        r"(?:it's|that's) (?:settled|decided)[,:] \S",
        r"(?:our|the|my) (?:final )?decision (?:is|was) \S",
        r"(?:let's|we'll|we will|i'll) (?:go with|stick (?:with|to)|standardi[sz]e on|settle on"
        rf"|switch to|adopt) (?!{_POINTER}|(?:option |#)?\w\b(?! \w))\S",
        r"(?:we'll|we will|we're going to|we are going to) use \S",
        r"let's use (?!an? |the |it\b|th(?:is|at)\b).{1,60} (?:for|as|instead|from now|everywhere)",
        r"(?:we're|we are|i'm|i am) (?:going with|sticking with|standardi[sz]ing on) \S",
        r"(?:we're|we are) (?:switching|moving|migrating) (?!on\b)(?:.{1,40} )?to \S",
        r"we (?:won't|will not|will no longer|no longer) (?:support|use|ship) \S",
    ),
    "preference": (
        r"(?:from now on|going forward|in future|as a rule|by default, (?:use|always))\b.{6}",
        r".{6,200} (?:from now on|going forward)\W*$",
        r"(?:(?:you (?:should|must)|make sure (?:you|to)|remember to|i want you to) )?"
        rf"(?:always|never|{_DONT} ever) (?!{_NO_ORDER}"
        rf"|\w+[^e]ed\b|\w+[^su]s\b|{_VERB_ING})[a-z]+ \S",
        rf"i(?:'d| would)? (?:\w+ly |much |always |do )?prefer (?!not to say|{_POINTER}\W*$"
        r"|the (?:first|second|last|former|latter)\b)\S",
        r"i(?:'d| would) (?:much )?rather .{1,100} than \S",
        rf"i (?:also |\w+ly )?(?:like|love|hate|dislike|enjoy|avoid|detest"
        rf"|can't stand|cannot stand|{_DONT} (?:really )?(?:like|enjoy|eat|drink))"
        rf" (?!{_POINTER}|(?:the|when|all|his|her|them|to help)\b|to\W*$)\S",
        rf"i(?:'m| am) (?:not )?a (?:big |huge )?fan of (?!{_POINTER})\S",
        r"i have (?:an? (?:\w+ )?(?:aversion|preference|dislike)|no interest in) \S",
        r"i (?:refuse to (?!believe)|(?:can't|cannot) eat |follow an? [\w -]{1,30} diet)",
        r"(?:i|we) (?:always|never|usually|generally|normally|typically|only) (?!get|got|see|saw"
        r"|said|seem|forget|end|have|had|know|knew|thought|meant|need|\w+[^e]ed\b)[a-z]+ \S",
        r"(?:my|our) (?:favou?rite|preferred|preference|convention|house style|policy|rule)\b"
        r".{0,40}? (?:is|are) \S",
        rf"(?:(?:in|on|for) (?:this|our|my) \w+,? |here,? )?we use (?!{_POINTER}|the following)\S",
        r"(?:whenever|every time|any ?time|each time) you (?!need|want)[^,]{1,80},"
        r" (?!it\b|the\b|i\b|you\b)\S",
        r"(?:call me|address me as) (?!when|if|back|at|on|later|tomorrow)\w+\W*$",
        r"(?:this|our) (?:repo|repository|project|codebase|team) (?:only )?uses \S",
        r"prefer (?!to be\b|it\b)\S+ \S",
        r"(?:remember|don't forget) to (?:use|run|add|update|keep|include) \S",
        rf"(?:we|i) {_DONT} (?:ever )?want (?!{_POINTER}|to (?!have|use|see))\S+ \S",
        r"(?:.{1,80}, )?we (?:should |must )?(?:always|never) (?:want|use|be|keep|run|write) \S",
        rf"(?:.{{1,120}}[,-] )?(?:we should|we must|let's|make sure|use|keep) .*{_WHEREVER}",
        r"(?:for|in) (?:every|each|all|any) .{1,80}\b(?:i'd like|i want|we should|always|use) \S",
        r"use (?:the )?(?:british|american|us|uk) (?:english|spelling)",
        r"(?:default to \S|(?:keep|use|answer|reply) .{1,80} by default\W*$)",
    ),
    "fact": (
        r"i (?:now |currently )?(?:live (?:in|near|at)|work (?:at|as|for|remotely|from)"
        r"|was born|grew up|(?:just |recently )?moved to|speak|drive an?|own an?|teach|study) \S",
        r"i(?:'m| am) (?:\w+ly )?(?:allergic|vegetarian|vegan|colou?r.?blind|(?:left|right).handed"
        r"|diabetic|dyslexic|married|pregnant|retired|\w+.intolerant|based in|originally from"
        r"|\d\d years old)\b",
        rf"i(?:'m| am) an? (?:[\w-]+ ){{0,3}}{_TRADE}\b",
        rf"i have (?:an?|one|two|three|four|\d) (?:\w+ ){{0,2}}(?:{_KIN}s?|children|allergy)\b",
        r"i have (?:type \w+ )?(?:diabetes|asthma|adhd|dyslexia|co?eliac)\b",
        r"(?:my|our) (?:\w+ )?(?:name|birthday|anniversary|time ?zone|address|email|phone number"
        r"|user(?:name)?|handle|pronouns|blood type|job|role|employer|office|car|hometown"
        r"|native language) (?:is|are) (?!broken|not\b|\w+ing\b)\S",
        rf"my {_KIN}(?:'s (?:name|birthday))?(?: \w+)? (?:is|are|lives|works)"
        rf" (?!{_VERB_ING}|(?:not|so|really|very)\b)\S",
    ),
}
