"""Findings: lessons that are recognised by what was done, and that Knight words itself."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import time
from typing import NamedTuple

from knight.conversations.calls import ToolCall
from knight.conversations.work import Call
from knight.language import cues
from knight.language.fillers import language_of_advice, subject_words
from knight.language.stance import stance_of
from knight.language.terms import stem
from knight.learning import history
from knight.learning.evidence import Evidence, statement, wording_key
from knight.learning.guards import Guard
from knight.learning.history import Talk
from knight.learning.offers import command_against, is_stopped
from knight.learning.pitfalls import Pitfall
from knight.learning.slips import NO_FILE, has_worked, main_commands, shape
from knight.learning.sources import is_lasting_correction
from knight.workspace.location import Workspace

_LONGEST_ERROR = 120


class Finding(NamedTuple):
    """A lesson in one scope. All its evidence has its key, which is the same in any scope."""

    key: str
    text: str
    evidence: list[Evidence]
    """One piece for each conversation."""
    is_open: bool
    """Whether it is strong and current enough to propose."""
    subject: str = ""
    """What a rule that already covers it would mention."""
    command: str = ""
    """What a guard could stop."""
    steps: tuple[str, ...] = ()
    """The steps of a habit that is better kept as a skill."""


def occasion(item: Evidence, key: str, scope: str, path: str, failure: str = "") -> Evidence:
    """A statement as evidence for a finding."""
    record = {**item.record, "what_failed": failure}
    conversation = history.conversation_of(path)
    return item._replace(
        key=key, failure=failure, record=record, scope=scope, conversation=conversation
    )


def once_each(evidence: Sequence[Evidence]) -> list[Evidence]:
    """The last piece from each conversation, oldest first."""
    ordered = sorted(evidence, key=lambda item: item.time.timestamp() if item.time else 0)
    return list({item.conversation: item for item in ordered}.values())


def worded(template: str, sample: str, **parts: str) -> str:
    """A sentence in the language of a sample of the user's words."""
    templates = cues.cues(f"lessons.{template}")
    return str(templates.get(language_of_advice(sample), templates[cues.ENGLISH])).format(**parts)


def as_rule(text: str, evidence: Sequence[Evidence]) -> str:
    """Words that were typed at an agent, made to stand alone. "Rebase first" needs its "before"."""
    if not all(item.conversation for item in evidence):
        return text
    advice = cues.pattern("lessons.POLITENESS").sub("", text).strip() or text
    if cues.pattern("lessons.FIRST").search(advice):
        step = cues.pattern("lessons.FIRST").sub("", advice).rstrip(" .。")
        lines = [main_commands(item.refused_line)[-1:] for item in evidence if item.refused]
        commands = {" ".join(shape(words)[:2]) for line in lines for words in line}
        if len(commands) == 1:
            return worded("BEFORE_COMMAND", text, command=commands.pop(), advice=step)
        if lines and all(_is_edit(item.refused) for item in evidence if item.refused):
            return worded("BEFORE_EDIT", text, advice=step)
    # A program's name keeps its case.
    is_plain = advice != text or cues.pattern("lessons.CORRECTING").match(advice)
    is_name = not is_plain and subject_words(advice.partition(" ")[0])
    return advice if is_name else advice[0].upper() + advice[1:]


def _is_edit(call: Call) -> bool:
    return bool(ToolCall(call.tool, {"path": call.text}, "refused").files)


def from_pitfall(
    workspace: Workspace, talks: Sequence[Talk], pitfall: Pitfall, least: int
) -> Finding:
    """The rule that would keep an agent from a pitfall."""
    key, evidence, scope = wording_key("pitfall", pitfall.key), [], talks[0].scope
    for _, path, slip in pitfall.seen:
        when = history.moment(workspace, path, time.fromisoformat(slip.clock))
        fix = f"`{slip.fix}` worked" if slip.fix else ""
        failure = f"{slip.tool} `{slip.call[:80]}` failed: {slip.error}".strip()
        item = statement(fix, "failure", (path, slip.line), when)
        evidence.append(occasion(item, key, scope, path, failure))
    # A script that fails for want of something else is not at fault, so only a fix makes a rule.
    is_blamed = pitfall.culprit.rpartition(" ")[2].lstrip("-") in pitfall.latest.error
    is_open = pitfall.conversations >= least and not pitfall.has_lapsed
    is_open = is_open and (is_blamed or bool(pitfall.fix))
    if is_open and not (pitfall.needs_step or pitfall.latest.tool):
        # A command that works more often than not since it first failed is not to be forbidden.
        since = (talk for talk in talks if talk.path >= min(seen.path for seen in pitfall.seen))
        worked = {
            talk.conversation for talk in since if has_run(talk, pitfall.culprit, pitfall.fix)
        }
        is_open = len(worked) < pitfall.conversations
    # A guard must not stop the cure.
    is_needed = pitfall.needs_step or has_worked(pitfall.culprit, pitfall.fix)
    can_guard = not (pitfall.latest.tool or is_needed)
    command = pitfall.culprit if can_guard else ""
    return Finding(key, _advice(pitfall), once_each(evidence), is_open, pitfall.culprit, command)


def _advice(pitfall: Pitfall) -> str:
    error = pitfall.latest.error
    error = error if len(error) <= _LONGEST_ERROR else f"{error[:_LONGEST_ERROR]}…"
    culprit, fix = pitfall.culprit.split(), pitfall.fix.split()
    why = f"fails with “{error.rstrip('.')}”."
    if pitfall.needs_step:
        return f"Precede `{pitfall.culprit}` with `{pitfall.fix}`, or it {why}"
    if fix and pitfall.latest.tool and NO_FILE.search(error):
        return f"Use `{pitfall.fix}`, since `{pitfall.culprit}` does not exist."
    if len(culprit) > 1 and culprit[-1].startswith("-") and fix in ([], culprit[:-1]):
        return f"Do not pass `{culprit[-1]}` to `{' '.join(culprit[:-1])}`: it {why}"
    if fix[: len(culprit)] == culprit:
        return f"Use `{pitfall.fix}`, since `{pitfall.culprit}` alone {why}"
    if fix and fix == culprit[1:]:
        return f"Run `{pitfall.fix}` directly, not through `{culprit[0]}`, which {why}"
    if fix:
        return f"Use `{pitfall.fix}`, not `{pitfall.culprit}`, which {why}"
    return f"Do not {'call' if pitfall.latest.tool else 'run'} {pitfall.subject}: it {why}"


def from_refusals(workspace: Workspace, talks: Sequence[Talk], least: int) -> Iterator[Finding]:
    """Commands that the user has turned down `least` times more often than they let them run."""
    refused: dict[str, list[Evidence]] = defaultdict(list)
    for talk in talks:
        for turn in talk.turns:
            for line in turn.of("refused"):
                call = line.call
                if call is None or call.tool:
                    continue
                said = " ".join(x.text for x in turn.interjections if x.answers is line)
                when = history.moment(workspace, talk.path, turn.time)
                item = statement(said, "refusal", (talk.path, line.start), when)
                item = item._replace(refused=call)
                failure = f"You refused `{call.text[:80]}`" + f": {said}" * bool(said)
                for command in _names_of(call.text):
                    key = wording_key("refusal", command)
                    refused[command].append(occasion(item, key, talk.scope, talk.path, failure))
    proposed: set[tuple[str, ...]] = set()
    for command, some in refused.items():
        evidence = once_each(some)
        occasions = tuple(item.conversation for item in evidence)
        is_open = (
            len(evidence) >= least
            and occasions not in proposed
            and len(evidence) >= least + _times_allowed(command, talks, evidence)
        )
        if is_open:
            proposed.add(occasions)
        yield _refusal(command, evidence, is_open)


def _refusal(command: str, evidence: list[Evidence], is_open: bool) -> Finding:
    """In the user's words, if they said what to do in the command's place."""
    reasons = [item.advice for item in evidence if is_lasting_correction(item.advice)]
    reasons = [text for text in reasons if command_against(text, evidence)]
    text = f"Do not run `{command}` unless I ask for it."
    naming = [text for text in reasons if stem(command.split()[0]) in stance_of(text).avoided]
    if naming or 2 * len(reasons) > len(evidence):
        text = as_rule((naming or reasons)[-1], evidence)
    return Finding(evidence[0].key, text, evidence, is_open, command, command)


def _names_of(line: str) -> list[str]:
    """What a refusal of a line may be against. The last command is what the others lead up to,
    and a script's name says more than its runner's."""
    names = []
    for words in reversed(main_commands(line, piped=False)):
        head = shape(words)
        names.append(" ".join(head if head[1:2] in (["run"], ["exec"], ["-m"]) else head[:2]))
        names.append(" ".join(head))
    return list(dict.fromkeys(names))


def _times_allowed(command: str, talks: Sequence[Talk], refusals: Sequence[Evidence]) -> int:
    """In how many conversations a command has run since the day that it was first refused."""
    first = min(str(item.record["context"]).rpartition("/")[2][:10] for item in refusals)
    since = (talk for talk in talks if str(history.day_of(talk.path)) >= first)
    guard = Guard(command)
    return len(
        {
            t.conversation
            for t in since
            for x in t.turns
            for line in x.ran
            if is_stopped(guard, line)
        }
    )


def has_run(talk: Talk, command: str, fix: str = "") -> bool:
    """Whether a command worked in a conversation, other than as part of its fix."""
    return any(has_worked(command, line, fix) for turn in talk.turns for line in turn.ran)
