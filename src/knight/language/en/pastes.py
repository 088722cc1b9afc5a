"""Words in a line that introduces pasted text."""

INTRODUCTION = (
    r"\b(?:wrote|writes|says?|said|sent|replied|posted|translate|summari[sz]e|proofread|rewrite"
    r"|review(?:er)?|e-?mail|message|article|text|draft|output|logs?|file|readme|transcript|errors?"
    r"|feedback|comments?|ticket|warnings?|response|reply|letter|post|console"
    r"|(?:of|at|is|about|read|got|getting|see|seeing|found) this)\b[^.!?]*:$"
)
