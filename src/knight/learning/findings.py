"""Findings: lessons that are recognised by what was done, and that Knight words itself."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import time
from typing import NamedTuple

from knight.language import cues
from knight.language.identify import language_of
from knight.learning import history
from knight.learning.evidence import Evidence, statement, wording_key
from knight.learning.history import Talk
from knight.learning.pitfalls import Pitfall
from knight.learning.slips import has_worked, main_commands, shape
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
    return str(templates.get(language_of(sample), templates[cues.ENGLISH])).format(**parts)


def as_rule(text: str, evidence: Sequence[Evidence]) -> str:
    """Words that were typed at an agent, made to stand alone. "Rebase first" needs its "before"."""
    if not all(item.conversation for item in evidence):
        return text
    advice = cues.pattern("lessons.POLITENESS").sub("", text).strip() or text
    refused = {" ".join(shape(w)[:2]) for x in evidence for w in main_commands(x.refused)[-1:]}
    if len(refused) == 1 and cues.pattern("lessons.FIRST").search(advice):
        advice = cues.pattern("lessons.FIRST").sub("", advice).rstrip(" .。")
        return worded("BEFORE_COMMAND", text, command=refused.pop(), advice=advice)
    return advice[0].upper() + advice[1:] if advice != text else text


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
    is_open = pitfall.conversations >= least and not pitfall.has_lapsed
    if is_open and not (pitfall.needs_step or pitfall.latest.tool):
        # A command that works more often than not since it first failed is not to be forbidden.
        since = (talk for talk in talks if talk.path >= min(seen.path for seen in pitfall.seen))
        worked = {talk.conversation for talk in since if has_run(talk, pitfall.culprit)}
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
    if len(culprit) > 1 and culprit[-1].startswith("-") and fix in ([], culprit[:-1]):
        return f"Do not pass `{culprit[-1]}` to `{' '.join(culprit[:-1])}`: it {why}"
    if fix and fix == culprit[1:]:
        return f"Run `{pitfall.fix}` directly, not through `{culprit[0]}`, which {why}"
    if fix:
        return f"Use `{pitfall.fix}`, not `{pitfall.culprit}`, which {why}"
    return f"Do not {'call' if pitfall.latest.tool else 'run'} {pitfall.subject}: it {why}"


def from_refusals(workspace: Workspace, talks: Sequence[Talk], least: int) -> Iterator[Finding]:
    """Commands that the user turns down more often than they let them run."""
    refused: dict[str, list[Evidence]] = defaultdict(list)
    for talk in talks:
        for turn in talk.turns:
            for line in turn.of("refused"):
                call = line.call
                if call is None or call.tool or not (commands := main_commands(call.text)):
                    continue
                command = " ".join(shape(commands[0])[:2])
                said = " ".join(x.text for x in turn.interjections if x.answers is line)
                when = history.moment(workspace, talk.path, turn.time)
                item = statement(said, "refusal", (talk.path, line.start), when)
                failure, key = f"You refused `{call.text[:80]}`", wording_key("refusal", command)
                refused[command].append(occasion(item, key, talk.scope, talk.path, failure))
    for command, some in refused.items():
        evidence = once_each(some)
        is_open = least <= len(evidence) > sum(has_run(talk, command) for talk in talks)
        text = f"Do not run `{command}` unless I ask for it."
        yield Finding(evidence[0].key, text, evidence, is_open, command, command)


def has_run(talk: Talk, command: str) -> bool:
    """Whether a command worked in a conversation."""
    return any(has_worked(command, line) for turn in talk.turns for line in turn.ran)
