"""How English tells of a change.

A cue is a list of regular expressions, separated by a comma and a space or by a line break. They
are matched as whole words, in text without case or accents. People mix languages, so every
language's cues apply to every sentence, and one that is an everyday word in another is left out.
"""

LASTING = "from now on, going forward, moving forward, from (?:today|here) on, henceforth"
"""Makes a change of an order that would otherwise be for the moment."""

CHANGE = r"""
any ?more, no longer, no more, (?<!is )(?<!be )(?<!are )(?<!'s )used to, these days, nowadays
after all, turns out, for good, as of, started, began, begun, stopped, quit, gave up, given up
took (?:up|over), taken (?:up|over), (?:took|taken)(?= me off), switch(?:ed|ing), moved
moving(?= to| from), relocated, migrat(?:ed|ing|ion), changed, replaced, renamed, dropped, ditched
abandoned, retired, cancell?ed, closed, sold, bought, left(?= \w+ for| my), joined, became
upgraded, downgraded, rewrote, rewritten, ported, raised, lowered, reduced, increased, bumped
postponed, rescheduled, slipped, pushed (?:back|to), reverted, swapped, (?:gone|went) (?:off|back)
(?:'m|'re|am|are|is) back (?:on|to|in|at|with), got (?:married|engaged|promoted|rid of), decided
cut out, signed up
transferred, converted, traded, uninstalled, shut down, phased out, stepped (?:in|down), came off
in favou?r of, any longer, from (?:this|next|the next) \w+(?: on)?, starting (?:this|next|today)
(?:has|have) become, (?:'m|is|are) (?:down|up) to, done with, ripped out, scrapped, lost my \w+ for
changed my mind, shifted, evolved, warmed to
settled, grown (?:out of|tired of|to), come (?:around|to), turned(?= \d), correction
new(?= job| address| role| phone| car| flat| apartment| house| number)
"""
"""Says that something has changed."""

HINT = r"""
(?<!right )(?<!^)now(?! that|,), ^now(?= i| we| my| our), again, instead, lately, since, new
replace, (?:i've|we've|have|has) been(?= \w+ing), ^actually, start(?= \w+ing\b)
"""
"""May say so, and is often used for other things."""

LEAVES = r"""
used to, no longer, no more, instead of, rather than, not, never, \w+n't, stopped, quit
gave up(?: on)?, given up(?: on)?, dropped, ditched, abandoned, retired, cancell?ed, closed, sold
left, replac(?:ed?|ing), got rid of, (?:gone|went|me) off, grown (?:out|tired) of
(?<!work )(?<!release )from(?! now| today| here), done with, swapped, cut out, uninstalled, scrapped
traded, ripped out, came off, moved off, ^forget, ^drop
"""
"""Comes before what is denied or left behind."""

ENDED = """
passed away, died, broke up, split up, divorced, is (?:gone|dead|history|over|out)(?! of)
(?:was|been|is) (?:dropped|abandoned|retired|removed|replaced|cancell?ed|deprecated|shut down)
"""
"""Comes after what has ended."""

RULE = """
always, never, should, must, i (?:want|need|expect) you to, i'd like you to, ensure, remember to
by default, call me, convention, policy, ^when(?:ever)? [a-z]+ing
"""
"""Marks a standing instruction."""

TASTE = r"""
(?<!would )(?<!'d )(?:dis)?lik(?:e|es|ed|ing)(?! you to| to know)
lov(?:e|es|ed|ing), hat(?:e|es|ed)
enjoy(?:s|ed|ing)?, ador(?:e|es|ed), admir(?:e|es|ed), appreciate(?! that| the| your| it), fan of
prefer(?:s|red)?, preference (?:for|to), keen on, fond of, drawn to, can't stand, gone off, tired of
(?:be|been|am|'m|not|really|more|super|get|getting|gotten|got) into, resonates?, favou?rites
fascinated by, hooked on, obsessed with, warmed to, interested in, sick of, bored (?:of|with)
"""
"""Comes before something liked or disliked."""

DISLIKE = r"dislik\w+, hat(?:e|es|ed), can't stand, gone off, (?:tired|sick|bored) (?:of|with)"
"""The cues of `TASTE` that are against."""

PREFERS = r"prefer\w*, rather"
"""Marks a taste for one thing over others."""

LIKER = "i, we, user, he, she, me, myself, and, but, now"
BETWEEN = r"""
\w+ly, \w+n't, not, never, always, also, still, just, do, did, am, are, was, have, had, been, be
used, to, come, grown, started, began, no, longer, so, much, more, quite, a, big, huge, such, very
seem, tend, kind, of, rather, now, too, that, all, super
"""
"""A cue of `TASTE` follows a word of `LIKER`, with only words of `BETWEEN` in between."""

OWN_TASTE = "favou?rites, resonates?, preference, likes, loves, hates, prefers, enjoys, dislikes"
"""The cues of `TASTE` that need no `LIKER`."""

NO_TASTE = r"""
(?:lov|lik|enjoy|appreciat)\w* (?:it|that|this|how|your?|them|those|these|and|the way|all the)
^like, ^loving, ^love(?= is)
"""
"""A cue of `TASTE` with what makes it a compliment or a noun."""

GENERIC = """books novels stories reading movies films shows watching music songs listening work
writing style idea topic genre themes visiting food lately now anymore much taste"""
"""Words, not expressions, that do not tell one liked thing from another."""

JOINS = "and but while"
PURPOSE = "to so because"
"""Words, not expressions, that join two clauses, and those that lead to a purpose or reason."""

LEADS_TO = "to for into with as"
"""Words, not expressions, that come before the outcome of a change."""

UNSURE = r"""
if, maybe, perhaps, might, suppose, imagine, pretend, wonder(?:ing)?, whether, considering
thinking (?:of|about) \w+ing, planning (?:to|on), hop(?:e|ing) to, wish, some ?day, one day, almost
nearly, i should, would love to
for now, this time, just (?:this )?once, for the moment, today only, tonight, this weekend
on (?:holiday|vacation), (?:i'm|we're|am|are) visiting
"""
"""Anywhere in a sentence, makes it a guess, a plan or something for the moment."""

INTENDS = r"(?:i|we) (?:\w+ )?(?:want|need|have|ought) to(?! update| change)"
"""Makes a plan of a sentence, unless it goes on to give a rule."""

REMARK = r"""
(?:(?:wow|oh|yes|yeah|well|and|but|so|ok)\W+)*(?:that|it|this|these(?! days)|those|there|they)
what, how
(?:i|we)(?:'m| am)? (?:think|guess|see|agree|glad|sorry|hope), thanks?, you(?! know| should| must)
"""
"""Opens a comment on what was just said."""

ORDER = r"""
add, fix, run, make, create, write, update, remove, delete, check, look, try, show, implement
commit, push, merge, review, read, open, move, change, rename, replace, revert, test, do, go
continue, explain, give, find, help, let, put, see, tell, switch, build, refactor, generate, verify
apply, can you, could you
"""
"""Opens an order for the moment."""

OPENING = "ok, okay, now, and, so, then, also, please, just, yes, no, let's, lets"
"""May come before an order."""

ASIDE = """
(?:speaking|talking) of [^,;]{1,50}(?=,), on the (?:topic|subject) of [^,;]{1,50}(?=,)
to that end, in the end, to (?:start|begin) with(?=,), by the way, for the record
heads up, good news
"""
"""Only leads from the last subject to this one."""

POINTS_BACK = "it, its, this, that, these, those, he, she, his, her, they, them, their"
"""Makes a sentence lean on the one before."""

ADDS = "too, as well, another, allergic, speaks?, knows?, visited, met, i also"
"""Marks what can be true beside another of its kind."""

PASSING = r"""
today, yesterday, tomorrow, this (?:morning|afternoon|evening), last night, overnight, was, were
^(?:ran|walked|cycled|swam|met|wrote|read|sent|had|did|spent|called|watched|visited|ate|fixed)
needs, keeps \w+ing, (?:is|are) (?:so|too|very)
"""
"""Ties a sentence to one occasion."""

STATES = r"is, are, am, \w+'m, uses?, runs, lives, costs"
"""Says how something is."""

ACTS = r"""
(?:i|we|they)(?:'ve| have)? (?:just |finally |all |also )?(?:\w+ed|got|went|made|put|set|cut|took)
(?:has|have|'ve) (?:all |just )?(?:\w+(?:ed|en|wn|ne)|become|made|put|set|cut), got \w+(?:ed|en)
(?:i|we) (?:re\w+t|redid|gave|came|chose|let|hung), ^\w{3,}ed(?= the| my| our| all)
"""
"""Says that something has been done, whatever the verb."""

NUMBERS = """two three four five six seven eight nine ten eleven twelve fifteen twenty thirty
hundred twice daily weekly monthly noon midnight"""
"""Words, not expressions, that are values as digits are."""

SELF = "i, we, my, our, me, us, user"

OTHER = r"""
(?:my|our|his|her|their|a) (?:\w+ )?(?:wife|husband|partner|girlfriend|boyfriend|son|daughter)
(?:my|our|his|her|their|a) (?:\w+ )?(?:mother|mum|mom|father|dad|parents?|sister|brother|kids?)
(?:my|our|his|her|their|a) (?:\w+ )?(?:cousin|aunt|uncle|grand\w+|niece|nephew|friends?|client)
(?:my|our|his|her|their|a) (?:\w+ )?(?:neighbou?rs?|colleagues?|coworkers?|boss|roommate|flatmate)
^he, ^she
"""
"""Someone other than the speaker."""

NO_NAME = """
finally, recently, just, officially, eventually, currently, already, still, then, also, now, today
yesterday, unfortunately, luckily, honestly, apparently, originally, fully, happily, have, has, had
"""
"""Opens a sentence whose subject is left out, where a name might stand."""

NAMING = r"and i, is called, is named"
"""After `OTHER`, shows that the sentence is about the speaker after all."""

PAST = r"""
used to, (?:have|has|had) (?:i|we|you) (?:\w+ )?(?:lived|worked|used|owned|had|tried), previously
(?:my|our) (?:previous|former|old|first|earlier), formerly, originally, in the past, back then
over (?:time|the years), (?:did|was|were) .{1,60} (?:before|earlier|at first|until), when did
(?:i|we)(?:'ve| have) (?:ever )?(?:lived|worked), how (?:has|have) .{1,40} changed
"""
"""Makes a question one about what used to hold."""

PLAIN = """really actually honestly definitely just quite pretty much bit lot lots kind sort thing
things stuff think thought know guess mean find found feel want need like please always never
usually make sure ensure use uses used using get got go goes going went gone good great well okay ok
yes yeah also still even ever one way today yesterday recently last next week month year day days
every currently user anyway btw fyi remember note additionally however let lets must shall may tell
everything say said called named don doesn didn isn aren won speaking something someone anything
within inside across"""
"""Words, not expressions, that say nothing of a statement's subject."""

SUBJECTS = {
    "home": r"""
        (?:live|lives|living|based|settled|resides?) (?:\w+ )?(?:in|near), relocat\w+
        (?<!been )(?<!was )(?<!is )(?:moved|moving) (?:back |house |over |from [\w ]+ )?to(?! \d)
        (?:my|our|new|home) address
        ^(?:location|city|home|address)(?=\W*:), (?:my|our) (?:new )?(?:home|flat|apartment) is""",
    "job": r"""
        work(?:s|ing)? (?:at|for|as), (?:new|my) (?:job|employer|role), employed, got promoted
        ^(?:job|employer|company|role|occupation)(?=\W*:), laid off, resigned, (?:i|got) joined
        started (?:working )?at, (?:i'm|i am) an? (?:\w+ ){0,2}(?:developer|engineer|designer)""",
    "diet": r"""
        vegetarian, vegan, pesc[ae]tarian, plant-based, keto, paleo
        (?:eat|eats|eating) (?:\w+ )?(?:meat|chicken|fish|beef|pork|steak|seafood)""",
    "partner": """
        (?:i'm|i am|is) (?:single|married|engaged|divorced), got (?:married|engaged)
        (?:girlfriend|boyfriend) is, broke up, divorced""",
    "car": "(?:i|we) (?:now )?drive, drives, (?:my|our|new) car",
    "manager": "my (?:new )?(?:manager|boss) is, reports? to, is my (?:new )?(?:manager|boss)",
    "name": "call me, go by, goes by, my name is",
}
"""Things of which a person has one at a time, and that are often told in unrelated words."""

SUBJECT_WORDS = {
    "home": "live based settled moved relocated resides address location city flat apartment",
    "job": "work job employer role promoted resigned joined started employed laid",
    "diet": "vegetarian vegan pescatarian keto meat chicken fish beef pork steak paleo",
    "partner": "single married engaged divorced girlfriend boyfriend broke",
    "car": "drive car",
    "manager": "manager boss report",
    "name": "call name",
}
"""The words under which the index is searched for statements on each of `SUBJECTS`."""
