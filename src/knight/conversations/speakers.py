"""Who is speaking: the one place that decides which words are the user's.

Hooks and import both come here, with whatever fields their event or record has.
"""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from knight.conversations import injected, quoting
from knight.conversations.conversation import Author, Conversation, Turn
from knight.workspace.patterns import regex
from knight.workspace.text import dig, json_or_none

MAX_PROMPT = 16_000
MAX_REPLY = 4_000

_PERSONS = ("user", "sdk", "cli", "tui", "acp", "desktop")
_NO_PERSON = r"system|wakeup|schedul|poll|cron|channel|peer|notification|coordinator|continuation"

_PLAN = "Implement the following plan:"
_AFTER_A_PLAN = r"\n+If you need specific details from before exiting plan mode.*"
_REPORT = (
    r"\s*(?:<(?:task-notification|subagent_notification|system_notification)>"
    r"|\[(?:ASYNC DELEGATION|IMPORTANT: Background process))"
)
_FROM_ELSEWHERE = (
    r"\s*<(?:channel|teammate-message|cross-session-message|scheduled-task|heartbeat)\b"
)
_ROLE = r"(?i)(?:#+ .{0,80}\s+)?(?:you are (?:an?|the) |your (?:task|job|role) is\b)"
_FORMAT = (
    r"(?i)\b(?:respond|reply|return|output|answer)(?: with)? only\b.{0,40}\bJSON"
    r"|\bonly (?:return|output)\b.{0,40}\bJSON|^#+ (?:output|response) format"
)
_TEMPLATE = 600
"""People also open with "You are…", but they do not type this many characters after it."""

_REFUSAL = regex(
    r"(?:Error: )?(?:The user (?:doesn't want to (?:proceed|take this action)|rejected )"
    r"|Permission for this tool use was denied|Plan rejected)"
    r"(?:.{0,400}?(?:the user said|following (?:feedback|reason[^:]*)|[Uu]ser feedback):(.*))?",
    re.S,
)
_NOT_TYPED = (
    r"(?s)^\s*The user wants to clarify these questions.*|\n\nNote: The user's next message.*"
)
_QUESTION_TOOLS = ("askuserquestion", "ask_user", "question", "request_user_input", "clarify")
_ANSWER = r'(?s)"(.*?)"="(.*?)"(?:[^"]{0,40}?user notes: (.*?))?(?=, "|\. You can now|\.?\s*$)'


class Prompt(NamedTuple):
    """A message to the agent without its injected context, and who wrote it."""

    text: str
    author: Author = Author.USER


def is_subagent(fields: Mapping[str, object]) -> bool:
    """Whether a hook's event, or a transcript's record, belongs to a subagent."""
    flags = map(fields.get, ("agent_id", "agentId", "isSidechain"))
    return any(flags) or dig(fields, "extra", "platform") == "subagent"


def stated_author(fields: Mapping[str, object]) -> Author:
    """Who wrote a prompt, as far as the fields of its event or record tell."""
    if fields.get("planContent"):
        return Author.PLAN
    # Events name a few known sources. Transcripts have more, and most of those are people.
    source = fields.get("source") or dig(fields, "extra", "platform")
    origin = f"{fields.get('turnOrigin')} {dig(fields, 'origin', 'kind')}"
    unattended = (source and source not in _PERSONS) or re.search(_NO_PERSON, origin)
    return Author.UNATTENDED if unattended else Author.USER


def read_prompt(message: str, agent: str, stated: Author = Author.USER) -> Prompt:
    """A message's own words and their author. The text may still hold secrets."""
    if re.match(_REPORT, message):
        return Prompt("", Author.REPORT)
    if re.match(_FROM_ELSEWHERE, message) or injected.is_automatic(message):
        return Prompt("", Author.UNATTENDED)
    text = injected.own_words(message, agent)
    if stated is Author.PLAN or text.startswith(_PLAN):
        return Prompt(re.sub(_AFTER_A_PLAN, "", text), Author.PLAN)
    is_template = len(text) > _TEMPLATE and (
        re.match(_ROLE, text) or re.search(_FORMAT, text, re.M)
    )
    if stated is Author.USER and is_template and "<pasted_content" not in text:
        return Prompt(text, Author.PROGRAM)
    return Prompt(text, stated)


def heard(
    conversation: Conversation,
    message: str,
    time: datetime,
    turn: str | None,
    event: Mapping[str, object],
) -> Turn:
    """The clean turn that a prompt begins, from what a hook is told."""
    text, author = read_prompt(message, conversation.label, stated_author(event))
    return Turn(clean_prompt(text), "", time, turn, author, folder=conversation.folder)


def clean_prompt(text: str, limit: int = MAX_PROMPT) -> str:
    """A prompt's own words as they are stored."""
    kept = quoting.safe(text, limit)
    # Leaving out the middle must not take the opening of a paste and leave its text.
    lost = kept.count("</pasted_content") > kept.count("<pasted_content")
    return re.sub(r"characters left out\]", r"\g<0>\n<pasted_content>", kept) if lost else kept


def clean_reply(reply: str) -> str:
    """A reply as it is stored."""
    return quoting.safe(injected.reply_words(reply), MAX_REPLY)


def is_worth_storing(turn: Turn) -> bool:
    """Whether a finished turn has anything that someone may want again."""
    work = turn.work
    if work.changed or turn.interjections:
        return True
    if turn.author is Author.UNATTENDED or injected.is_quiet(turn.reply):
        return False
    if injected.is_bare_command(turn.prompt):
        return bool(work.ran or work.failures)
    return bool(turn.reply or (turn.prompt and not injected.is_command(turn.prompt)))


def words_on_refusing(output: str) -> str | None:
    """What the user typed on refusing a call, from its error. None if they did not refuse it."""
    found = _REFUSAL.match(output)
    return re.sub(_NOT_TYPED, "", found[1] or "").strip() if found else None


def answers(tool: str, arguments: Mapping[str, object], output: str) -> Iterator[tuple[str, str]]:
    """Each question that a call put to the user, with their answer."""
    if tool.lower() not in _QUESTION_TOOLS:
        return
    listed = arguments.get("questions")
    questions = listed if isinstance(listed, list) else [arguments]
    result = json_or_none(re.sub(r"</?untrusted_context>", "", output))
    for number, entry in enumerate(questions):
        question = str(dig(entry, "question") or "")
        names = (question, str(dig(entry, "id")), str(number))
        given = [*(dig(result, "answers", name) for name in names), dig(result, "user_response")]
        if answer := next(filter(None, given), None):
            parts = dig(answer, "answers") or answer
            yield question, "\n".join(map(str, parts)) if isinstance(parts, list) else str(parts)
        elif typed := re.match(r"(?s)User (?:responded|selected): (.*)", output):
            yield question, typed[1]
    if result is None:
        for question, answer, notes in re.findall(_ANSWER, output[:20_000]):
            yield question, f"{answer}\n{notes}"
