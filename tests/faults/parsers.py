"""Each parser of outside text, with the pieces of syntax that it reacts to."""

from datetime import UTC, datetime

from knight.conversations import injected, pastes, quoting
from knight.index.search import query
from knight.index.store import passages
from knight.language import dates, stance, statements, terms
from knight.notes.parse import parse_note
from knight.workspace.secrets import redact

NOW = datetime(2026, 5, 8, tzinfo=UTC)
ODD = ("a", " ", "\n", "\r", "\t", "\0", "é", "\u0301", "中", "²", "İ", "\ufeff", "\u2028", "9")

NOTE = (
    *("[[", "]]", "[", "]", "(", ")", "](", "- ", "- [a] ", "- [ ] ", "> ", "# ", "#", "|", "`"),
    *("```\n", "*", "_", "<", "<!--", "\\", "@", "@valid[", "..", "2026-02-30", "---\n", "!", "&"),
    *(": ", "date: ", "tags: ", "title: ", "{", "1. ", "a\n\n", "|-|\n", '"\\ud800"'),
)
QUERY = ('"', "(", ")", " AND ", " OR ", "NOT ", "-", "*", "tag:", "#", "type:", ":", "a ")
DATE = (
    *("last ", "this ", "in ", "since ", "may ", "week ", "days ", "ago", "0000", "9999", "31"),
    *("-", "/", "d", "y", "2026-05-08", "T", ":", "+", "年", "月", "monday ", " to ", "the "),
)
SPEECH = (
    *("I ", "prefer ", "never ", "no, ", "don't ", "my ", "is ", ". ", ",", "?", '"', "```", "> "),
    *("<system-reminder>", "</", "<", ">", "/", "[", "*", "actually ", "please ", "- ", "记住"),
)
SECRET = (
    *("password", "token", "api_key", "KEY", "=", ": ", '"', "sk-", "eyJ", "://", "@", "Bearer "),
    *("curl ", " -u ", "-----BEGIN PRIVATE KEY-----", "<private>", "</private>", "|", "|-|\n"),
    *("---\n", "ghp_", "AKIA", "$", ".", "-", "/", " for ", "hooks.slack.com/a/", ":AA", "\n|"),
)


def note(text):
    return passages.split_note(parse_note("a.md", text), text)


def speech(text):
    words = quoting.safe(injected.own_words(text, "claude"), len(text) + 100)
    pieces = pastes.split_prompt(words)
    found = [statements.split_statements(piece.text) for piece, typed in pieces if typed]
    return found, quoting.quote_all("User", injected.reply_words(text))


PARSERS = {
    "note": (note, NOTE),
    "frontmatter": (lambda text: note(f"---\n{text}\n---\n"), NOTE),
    "query": (query.parse_query, QUERY),
    "terms": (terms.terms, QUERY),
    "dates": (lambda text: (dates.find_periods(text, NOW), dates.without_dates(text, NOW)), DATE),
    "timeframe": (lambda text: dates.parse_timeframe(text, NOW), DATE),
    "speech": (speech, SPEECH),
    "stance": (stance.stance_of, SPEECH),
    "secrets": (redact, SECRET),
}
