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
(?<!work )(?<!release )from(?! now| today| here), done with, swapped
"""
"""Comes before what is denied or left behind."""

ENDED = """
passed away, died, broke up, split up, divorced, is (?:gone|dead|history|over)
(?:was|been|is) (?:dropped|abandoned|retired|removed|replaced|cancell?ed|deprecated)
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
"""
"""Comes before something liked or disliked."""

UNSURE = r"""
if, maybe, perhaps, might, suppose, imagine, pretend, wonder(?:ing)?, whether, considering
thinking (?:of|about) \w+ing, planning (?:to|on), hop(?:e|ing) to, wish, some ?day, one day, almost
nearly, (?:i|we) (?:\w+ )?(?:want|need|have|ought) to(?! update| change), i should, would love to
for now, this time, just (?:this )?once, for the moment, today only, tonight, this weekend, visiting
on (?:holiday|vacation)
"""
"""Anywhere in a sentence, makes it a guess, a plan or something for the moment."""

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

ASIDE = "(?:speaking|talking) of [^,;]{1,50}(?=,), on the (?:topic|subject) of [^,;]{1,50}(?=,)"
"""Only leads from the last subject to this one."""

POINTS_BACK = "it, its, this, that, these, those, he, she, his, her, they, them, their"
"""Makes a sentence lean on the one before."""

ADDS = "too, as well, another, allergic, speaks?, knows?, visited, met, i also"
"""Marks what can be true beside another of its kind."""

SELF = "i, we, my, our, me, us, user"

OTHER = r"""
(?:my|our|his|her|their|a) (?:\w+ )?(?:wife|husband|partner|girlfriend|boyfriend|son|daughter)
(?:my|our|his|her|their|a) (?:\w+ )?(?:mother|mum|mom|father|dad|parents?|sister|brother|kids?)
(?:my|our|his|her|their|a) (?:\w+ )?(?:cousin|aunt|uncle|grand\w+|niece|nephew|friends?|client)
(?:my|our|his|her|their|a) (?:\w+ )?(?:neighbou?rs?|colleagues?|coworkers?|boss|roommate|flatmate)
^he, ^she
"""
"""Someone other than the speaker."""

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
everything say said called named don doesn didn isn aren won speaking something someone anything"""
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
    "home": "live based settled moved relocated address location city",
    "job": "work job employer role promoted resigned joined",
    "diet": "vegetarian vegan pescatarian keto meat chicken fish beef steak",
    "partner": "single married engaged divorced girlfriend boyfriend broke",
    "car": "drive car",
    "manager": "manager boss report",
    "name": "call name",
}
"""The words under which the index is searched for statements on each of `SUBJECTS`."""
