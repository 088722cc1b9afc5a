"""What recall looks for in a prompt, and in an agent's reply."""

ROUTINE = """add address afterwards ahead already also amend another approve back base branch bug
build care careful carefully change check checkout ci clean code comment commit conflict create
current date description diff draft empty error everything fail failing failure feedback file
finish first fix format get got issue install keep last latest let lint linter look main make master
merge need new now one open origin pass pr prs pull push quick quickly raise re real rebase recent
refactor remaining remote request rerun resolve rest retry review run see stage start stash still
stuff summarize summary take test thing time typecheck update want work"""
"""The words of everyday git and build chores. A request made only of these names no subject."""

CHATTER = """actually ah alright anything bit btw else even exactly guess hm hmm huh instead kind
know lets like maybe mean much nah nope oh option pick probably really seem sense something stuff
think though thought ugh us use wait way well whether wonder yea yup"""
"""Words that carry a conversation along, and name no subject either."""

QUESTION = (
    r"(?:^|[.!?:,;]\s+|\n)\W*(?:(?:and|but|so|ok|okay|hey)\W+)?"
    r"(?:wh(?:at|y|ich|o|ose|en|ere)|how|(?:did|didn't|have|haven't) (?:we|i))\b"
    r"|\b(?:remind me|tell me|do you (?:remember|recall|know))\b"
)
"""A question that asks for knowledge. "Can you push?" asks for a deed."""

POINTS = r"\b(?:this|these|it)\b"
"""A sign that a question is about what is on the screen."""

PAST = (
    r"\b(?:did (?:we|i|you)|(?:was|were) (?:the|that|our|my|it)|have (?:we|i)|last time|earlier"
    r"|previous(?:ly)?|again|we (?:had|did|decided|discussed|used|fixed)|remind me|remember)\b"
)
"""A sign that a prompt refers to an earlier conversation."""

LEFT_OFF = (
    r"\bwhere (?:did|do|had|have) (?:we|i|you) (?:leave|left|stop|get to|got to|end up|stand)"
    r"|\bwhere (?:were we|was i|are we)\b(?! \w+(?:ing|ed)\b)"
    r"|\bwhere (?:we|i|you|it|claude|codex|gemini) (?:left off|stopped|were)\b"
    r"|\bwhat (?:were we|was i|were you|have (?:we|i) been) (?:last )?(?:doing|working on)"
    r"|\bwhat did (?:we|i|you) (?:do|work on) (?:last|here)\b"
    r"|\bwhat(?:'s|’s| is| was) (?:still )?(?:left|remaining|outstanding)(?: to do| here)?\W*$"
    r"|\bcatch me up\b|\b(?:continue|resume|finish) (?:the|our|my) (?:last|previous) "
    r"(?:session|conversation|task|work)"
)
"""A request to be told where the work stood."""

GO_ON = (
    r"(?:(?:ok|okay|please|let's|now)\W+)*(?:continue|resume|go on|carry on|keep going"
    r"|what(?:'s|’s| is)? next)(?: (?:the|our|my) work| working)?(?:\W+please)?"
)
"""A whole prompt that, at the start of a conversation, can only mean the work of an earlier one."""

UNFINISHED = (
    r"\b(?:remain(?:s|ing)|still (?:to|needs?|open|fail|missing|ha(?:s|ve) to)|not yet|yet to"
    r"|next steps?|to-?do|left to|(?:is|are|what's) left|outstanding|unfinished|follow-?up"
    r"|have(?:n't| not) (?:yet )?\w+|blocked)\b|^\W*(?:next|left|still)\b"
)
"""In a reply, a line about what has not been done."""

EXPLAINS = (
    r"\b(?:because|caused?|the (?:fix|problem|issue|bug|reason|solution)|fixed by|instead|due to"
    r"|workaround|turn(?:s|ed) out)\b"
)
"""In a reply, a line that gives a cause or a remedy."""

PLEASANTRIES = """acknowledged applied complete completed detection found glad got green happy help
here idea implement implementation integration keep know made mind noted plan problem race ready
remember sorry succeeded successfully understood unit verified welcome"""
"""With the routine words, all that there is in a reply such as "Done, and the tests pass.\""""

EVERYDAY = (
    r"\b(?:the|an?|my|our|your|his|her|their|some|this|that)\s+(?-i:[a-z]+)(?=[.,;:!?]*(?:\s*$|\s+"
    r"(?:and|are|at|before|by|for|from|in|is|of|on|or|that|this|to|today|tomorrow|was|with)\b)|[.,;:!?]\s)"
    r"|\b(?:i|we|you|please|let's)\s+(?-i:[a-z]+)(?![\w.-]\w)\b"
    r"|(?<![\w./`-])(?:apps?|build|code|data|demo|desktop|dev|docs|documents|downloads|home|music|new"
    r"|notes|photos|pictures|projects?|scripts|src|temp|tests?|tmp|tools|work)"
    r"\b(?![./-]\w|\s+(?:repo|project|folder|codebase))"
)
"""A word that is used as a plain noun or verb, or is too common a folder name to mean one."""

NARRATES = (
    r"(?:^|[.!] )(?:(?:now|next|first),? )?(?:let me|i'll now|i'm going to) (?!know)[^.!]*[.:]?$"
)
"""In a reply, a line that only says what the agent is about to do."""

CHORE = r"\b(?:commit|push|rebase|pull request|PR|branch|cherry-pick|stash)\b"
"""A sign that a short request is about git, and not about the code."""
