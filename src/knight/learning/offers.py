"""The guard that a candidate offers, and how many past calls it would have stopped."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from knight.language import cues
from knight.language.stance import rivals_of, stance_of
from knight.language.terms import stem
from knight.learning import guards, shell
from knight.learning.evidence import Evidence
from knight.learning.guards import Guard
from knight.learning.history import Talk
from knight.learning.matching import stops
from knight.learning.slips import main_commands, shape


class Offer(NamedTuple):
    """A command to block."""

    command: str
    would_have_stopped: int


def offer(command: str, talks: Iterable[Talk]) -> Offer | None:
    """The offer of a guard on a command, unless it would have stopped nothing."""
    if not command or "`" in command or not shell.is_one_command(command):
        return None
    guard = Guard(command)
    count = sum(is_stopped(guard, line) for talk in talks for line in _calls(talk))
    return Offer(command, count) if count else None


def is_stopped(guard: Guard, line: str) -> bool:
    """Whether a guard on a command would stop a shell line."""
    if guard.is_write or not guards.has_words(line, guard.pattern):
        return False
    return any(stops(guard, command) for command in shell.commands(line))


def command_against(text: str, evidence: Sequence[Evidence]) -> str:
    """The command that a correction is against: the one refused with it, or a rival tool."""
    if cues.pattern("lessons.IN_ORDER").search(text):
        return ""
    stance = stance_of(text)
    refused = [words for item in evidence for words in main_commands(item.refused_line)[:1]]
    for length in (2, 1):
        shapes = Counter(" ".join(shape(words)[:length]) for words in refused)
        command, times = next(iter(shapes.most_common(1)), ("", 0))
        is_the_cure = set(map(stem, command.split())) <= set(stance.wanted)
        is_too_wide = " " not in command and stem(command) not in stance.avoided and length == 1
        if 2 * times > len(refused) and not is_the_cure and not is_too_wide:
            return command
    rivals = (word for wanted in stance.wanted for word in rivals_of(wanted))
    return next((word for word in rivals if word in stance.avoided), "")


def _calls(talk: Talk) -> Iterator[str]:
    for turn in talk.turns:
        yield from turn.ran
        for line in turn.of("failed", "refused"):
            call = failure.call if (failure := line.failure) else line.call
            if call and not call.tool:
                yield call.text
