"""Habits: steps that the user asks for in conversation after conversation.

Being asked often makes no lesson, since "open a pull request" is the user's to say. It takes a
step that keeps being added to other work, a detail that keeps being spelt out, or several steps
that keep being asked for together.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from knight.language import cues
from knight.learning import history
from knight.learning.evidence import Evidence, statement, wording_key
from knight.learning.findings import Finding, occasion, once_each, worded
from knight.learning.history import Talk
from knight.learning.steps import Step, steps_in
from knight.workspace.location import Workspace
from knight.workspace.patterns import regex
from knight.workspace.secrets import has_mark

_LONGEST_REQUEST = 400
_SKILL_STEPS = 3
_SKILL_OWN_STEPS = 2
"""So many must be more than a commit or a push. A single one makes a rule."""
_DETAIL = regex(r"\b[A-Z][a-z]+: ?[A-Z][\w-]*|`[^`]{2,40}`|(?<= )--[a-z][\w-]+")
"""A setting that is spelt out, such as `Team: Core`, a name in backticks, or an option."""


class _Asked(NamedTuple):
    """A step, in the line that asked for it."""

    step: Step
    steps: list[Step]
    evidence: Evidence
    is_added: bool
    """Whether it came on top of the task, and was not the task itself."""


def find_habits(workspace: Workspace, talks: Sequence[Talk], least: int) -> Iterator[Finding]:
    """The habits in one scope. Asking is common, so it takes one conversation more than `least`."""
    by_step: dict[str, list[_Asked]] = defaultdict(list)
    by_sequence: dict[tuple[str, ...], list[_Asked]] = defaultdict(list)
    for asked in (asked for talk in talks for asked in _asked_in(workspace, talk)):
        by_step[asked.step.name].append(asked)
        names = tuple(dict.fromkeys(step.name for step in asked.steps))
        own = {step.name for step in asked.steps if not step.is_routine}
        if len(names) >= _SKILL_STEPS and len(own) >= _SKILL_OWN_STEPS:
            by_sequence[names].append(asked)
    in_skills: set[int] = set()
    for names, some in by_sequence.items():
        if _conversations(some) > least:
            in_skills.update(map(id, some))
            yield _skill(names, some)
    for name, some in by_step.items():
        yield from _details(name, some, least + 1)
        yield _added_step(name, [asked for asked in some if id(asked) not in in_skills], least + 1)


def _asked_in(workspace: Workspace, talk: Talk) -> Iterator[_Asked]:
    has_changed = False
    for turn in talk.turns:
        for line in turn.of("user"):
            if len(line.text) > _LONGEST_REQUEST or has_mark(line.text):
                continue
            steps = steps_in(line.text)
            for step in (step for step in steps if not step.is_routine):
                when = history.moment(workspace, talk.path, turn.time)
                item = statement(line.text, "request", (talk.path, line.start), when)
                is_added = _is_added(step, steps, line.text, has_changed)
                yield _Asked(step, steps, occasion(item, "", talk.scope, talk.path), is_added)
        has_changed = has_changed or bool(turn.of("changed"))


def _is_added(step: Step, steps: list[Step], text: str, follows_change: bool) -> bool:
    if step.verb in cues.word_set("lessons.THE_TASK"):
        return False
    is_upkeep = cues.pattern("lessons.UPKEEP").search(step.words) is not None
    if step.is_reported or (step.verb == "add" and not is_upkeep):
        return step.is_reported  # Adding a feature is the task.
    before = text.casefold().partition(step.words.casefold()[:6])[0]
    return bool(
        any(other.is_routine for other in steps)
        or cues.pattern("lessons.ADDED").search(text)
        or cues.pattern("lessons.BETWEEN_STEPS").search(before)
        or (follows_change and is_upkeep)
    )


def _conversations(some: Iterable[_Asked]) -> int:
    return len({asked.evidence.conversation for asked in some})


def _usual(steps: Sequence[Step]) -> Step:
    """The most typical wording that reads well, which takes an article or a file's name."""
    commonest = Counter(step.object for step in steps).most_common(1)[0][0]
    steps = [step for step in steps if step.object == commonest]
    counts = Counter(word for step in steps for word in step.words.casefold().split())

    def merit(step: Step) -> tuple[bool, float, str]:
        words = step.words.casefold().split()
        is_whole = "." in step.words or not cues.word_set("lessons.ARTICLES").isdisjoint(words)
        return is_whole, fmean(counts[w] for w in words), step.words

    return max(steps, key=merit)


def _finding(key: str, some: Sequence[_Asked], template: str, **parts: str) -> Finding:
    """An open finding, worded in the language that the user asked in."""
    text = worded(template, " ".join(asked.evidence.advice for asked in some), **parts)
    return Finding(key, text, once_each([a.evidence._replace(key=key) for a in some]), True)


def _added_step(name: str, some: list[_Asked], least: int) -> Finding:
    key = wording_key("step", name)
    added = [asked for asked in some if asked.is_added]
    if not added:
        return Finding(key, "", [], False)
    usual = _usual([asked.step for asked in added])
    beside = Counter(step.verb for asked in added for step in asked.steps if step.is_routine)
    routine, times = next(iter(beside.most_common(1)), ("", 0))
    template = "WHEN_ROUTINE" if 2 * times >= len(added) else "AFTER_A_CHANGE"
    # "Add a test for X" and "add a unit test" are one habit; "update the login page" and "update
    # the home page" are two tasks.
    alike = [a for a in added if {*a.step.object} >= {*usual.object} or len(a.step.object) == 1]
    is_open = _conversations(alike) >= max(least, _conversations(some) / 2)
    found = _finding(key, alike, template, routine=routine, step=usual.words)
    return found._replace(is_open=is_open, subject=usual.words)


def _details(name: str, some: list[_Asked], least: int) -> Iterator[Finding]:
    """What the user says at least every other time that they ask for a step."""
    least = max(least, _conversations(some) // 2)
    spelt: dict[str, list[tuple[str, _Asked]]] = defaultdict(list)
    kinds: dict[str, list[_Asked]] = defaultdict(list)
    for asked in some:
        for detail in _DETAIL.findall(asked.evidence.advice):
            if detail not in asked.step.words:
                spelt[wording_key(detail)].append((detail, asked))
        for word in cues.word_set("lessons.KINDS").intersection(asked.step.words.split()[1:]):
            kinds[word].append(asked)
    for key, pairs in spelt.items():
        if _conversations(with_it := [asked for _, asked in pairs]) >= least:
            step, detail = _usual([asked.step for asked in with_it]).words, pairs[-1][0]
            key = wording_key("detail", name, key)
            found = _finding(key, with_it, "WITH_DETAIL", step=step, detail=detail)
            yield found._replace(subject=detail)
    for kind, with_it in kinds.items():
        if _conversations(with_it) >= least:
            step = _usual([asked.step for asked in with_it]).words
            plain, key = step.replace(f" {kind}", ""), wording_key("kind", name, kind)
            yield _finding(key, with_it, "AS_A_KIND", plain=plain, step=step)._replace(subject=step)


def _skill(names: tuple[str, ...], some: list[_Asked]) -> Finding:
    steps = tuple(
        _usual([step for asked in some for step in asked.steps if step.name == name]).words
        for name in names
    )
    key = wording_key("skill", *names)
    evidence = once_each([asked.evidence._replace(key=key) for asked in some])
    return Finding(key, ", ".join(steps), evidence, True, steps=steps)
