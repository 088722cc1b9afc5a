"""`reflect` and `rules`."""

from argparse import Namespace
from itertools import groupby
from typing import TYPE_CHECKING, Any

from knight.cli import terminal
from knight.cli.command import Reply, changed, command, flag, option, positive
from knight.cli.terminal import paint
from knight.errors import KnightError, UsageError
from knight.hub import Hub
from knight.workspace.text import plural

if TYPE_CHECKING:
    from knight.learning.candidates import Analysis, Candidate, Rule
    from knight.learning.decisions import Decision
    from knight.workspace.plan import Outcome

_FIELDS = {
    "what_worked": "what went well",
    "what_failed": "what went wrong",
    "next_time": "what to do instead; a rule is worded from this",
    "task_type": "the kind of task",
}
_MIN_COUNT = option(
    "--min-count", type=positive, metavar="N", help="how often a lesson must recur (2)"
)
_ID = option("id", metavar="ID", help="an id from `knight rules list`")
_GUARDS = (
    option(
        "--block",
        action="append",
        default=[],
        metavar="COMMAND",
        help="refuse this command; may be repeated",
    ),
    option(
        "--block-write",
        action="append",
        default=[],
        metavar="PATH",
        help="refuse writes to this path, or pattern as in .gitignore; may be repeated",
    ),
)
_SHOWN = 3


def _spellings(field: str) -> list[str]:
    return [f"--{field}", f"--{field.replace('_', '-')}"]


@command(
    "reflect",
    option("--context", required=True, metavar="TEXT", help="what the task was"),
    *(option(*_spellings(f), default="", metavar="TEXT", help=text) for f, text in _FIELDS.items()),
    option("--tags", default="execution", metavar="A,B", help="tags, with commas (execution)"),
    option(
        *_spellings("session_type"),
        default="heartbeat",
        metavar="TEXT",
        help="the kind of session (heartbeat)",
    ),
    option("--confidence", type=int, default=3, metavar="N", help="how sure, from 1 to 5 (3)"),
    example='knight reflect --context "Login fix" --what_failed "Shipped it untested" '
    '--next_time "Run the tests first"',
    writes=True,
)
def reflect(hub: Hub, args: Namespace) -> Reply:
    """Record how a task went, so that a repeated mistake can become a rule."""
    names = (*_FIELDS, "tags", "session_type", "confidence")
    outcome = hub.learning.reflect(args.context, **{name: getattr(args, name) for name in names})
    path = hub.workspace.root / outcome.value["file_path"]
    return Reply(f"Reflection saved to {path}", changed("", outcome, **outcome.value).data)


@command(
    "rules list",
    _MIN_COUNT,
    flag("--all", help="also show what was rejected, retired or added to memory"),
    example="knight rules list --min-count 3",
)
def list_rules(hub: Hub, args: Namespace) -> Reply:
    """List the lessons that recur and the rules in force, and decide on them.

    The whole history is analysed each time. An accepted rule shows how often its failure came up
    before and since.
    """
    return _listing(hub.learning.analyse(args.min_count), args)


@command(
    "rules analyze",
    _MIN_COUNT,
    flag("--all", help="also show what was rejected, retired or added to memory"),
    flag("--dry-run", "--plan", help="send nothing"),
    example="knight rules analyze --min-count 2",
)
def analyze(hub: Hub, args: Namespace) -> Reply:
    """List as `rules list` does, and send what is new to Telegram if that is set up."""
    analysis = hub.learning.analyse(args.min_count)
    if not args.dry_run:
        hub.heartbeat.announce(analysis)
    return _listing(analysis, args)


@command("rules review", _MIN_COUNT, example="knight rules review", writes=True, reports=False)
def review(hub: Hub, args: Namespace) -> Reply:
    """Go through the candidates: accept, edit, reject or skip each one."""
    if args.yes:
        raise UsageError("A review needs your answers.", "In a script, use `knight rules accept`.")
    candidates = hub.learning.analyse(args.min_count).candidates
    left = len(candidates)
    for number, candidate in enumerate(candidates, 1):
        terminal.say(f"\n{number} of {len(candidates)}\n{_candidate(candidate)}")
        choice = _choice(candidate)
        if choice == "quit":
            break
        if choice != "skip" and (outcome := _carry_out(hub, candidate, choice)):
            terminal.say(_verdict(outcome.value))
            left -= 1
    return Reply(f"\n{plural(left, 'candidate')} left." if left else "Nothing is left to review.")


def _choice(candidate: Candidate) -> str:
    choices = {
        "accept": "[a]ccept",
        **({"guard": "accept with the [g]uard"} if candidate.offer else {}),
        **({"widen": "[w]iden to everywhere"} if _can_widen(candidate) else {}),
        "edit": "[e]dit",
        "reject": "[r]eject",
        "skip": "[s]kip",
    }
    while True:
        try:
            answer = terminal.ask(f"{', '.join(choices.values())} or [q]uit", "s").lower()
        except UsageError:  # the input has ended
            return "quit"
        for choice in (*choices, "quit"):
            if choice.startswith(answer):
                return choice


def _can_widen(candidate: Candidate) -> bool:
    return bool(candidate.scope) and candidate.kind != "change"


def _carry_out(hub: Hub, candidate: Candidate, choice: str) -> Outcome[Decision] | None:
    try:
        if choice == "reject":
            return hub.learning.reject(candidate)
        text = terminal.ask("Your wording", candidate.text) if choice == "edit" else None
        everywhere, guard = choice == "widen", choice == "guard"
        return hub.learning.accept(candidate, text, everywhere=everywhere, guard=guard)
    except KnightError as error:
        terminal.complain(error.problem, error.next_step)
        return None


@command(
    "rules add",
    option("text", metavar="TEXT", help="the rule, as an instruction"),
    option("--in", dest="folder", metavar="FOLDER", help="only for this folder's repository"),
    *_GUARDS,
    flag("--red-line", help="add it to REDLINES.md, which holds everywhere"),
    example='knight rules add "Use pnpm here" --in ~/code/shop --block "npm install"',
    writes=True,
)
def add(hub: Hub, args: Namespace) -> Reply:
    """Make a rule, for everywhere or for one repository.

    A guard has Knight refuse a command or a write before it happens, with the rule as the reason.
    It catches an agent's slips, and is no sandbox.
    """
    return _decided(
        hub.learning.add(args.text, args.folder, red_line=args.red_line, **_guards(args))
    )


@command(
    "rules accept",
    _ID,
    option("--text", metavar="TEXT", help="your own wording"),
    flag("--everywhere", help="for every repository, and not only the one that it comes from"),
    flag("--guard", help="also block the command that the candidate offers to block"),
    *_GUARDS,
    example='knight rules accept 3f9a1c20 --text "Run the tests before every push"',
    writes=True,
)
def accept(hub: Hub, args: Namespace) -> Reply:
    """Make a candidate a rule, or a lasting fact, in the next conversation.

    One that comes from a repository holds only there, unless you pass --everywhere.
    """
    choices = {"everywhere": args.everywhere, "guard": args.guard}
    return _decided(hub.learning.accept(args.id, args.text, **choices, **_guards(args)))


@command("rules reject", _ID, example="knight rules reject 3f9a1c20", writes=True)
def reject(hub: Hub, args: Namespace) -> Reply:
    """Turn a candidate down, so that it is not proposed again in any wording."""
    return _decided(hub.learning.reject(args.id))


@command("rules retire", _ID, example="knight rules retire 3f9a1c20", writes=True)
def retire(hub: Hub, args: Namespace) -> Reply:
    """Take a rule out. `rules accept` with the same id brings it back."""
    return _decided(hub.learning.retire(args.id))


def _guards(args: Namespace) -> dict[str, Any]:
    return {"block": args.block, "block_writes": args.block_write}


def _verdict(decision: Decision) -> str:
    text = " ".join([decision.text, *decision.guards])
    where = f", for {decision.scope}" if decision.scope else ""
    return f"{decision.verdict.capitalize()} {decision.id}{where}: {text}"


def _decided(outcome: Outcome[Decision]) -> Reply:
    decision = outcome.value
    data = {"rule": decision.id, "verdict": decision.verdict, "text": decision.text}
    return changed(_verdict(decision), outcome, **data, repository=decision.scope or None)


def _listing(analysis: Analysis, args: Namespace) -> Reply:
    from knight.hub.learning import as_data

    in_force = {rule.id for rule in analysis.rules}
    others = [d for d in analysis.decisions if d.id not in in_force] if args.all else []
    if args.json:
        past = [{"id": d.id, "text": d.text, "verdict": d.verdict} for d in others]
        return Reply(data={**as_data(analysis), **({"decisions": past} if args.all else {})})
    parts = [_candidate(candidate) for candidate in analysis.candidates]
    if parts:
        parts.insert(0, paint(plural(len(parts), "candidate"), "bold"))
        parts.append("Decide with `knight rules review`, or `knight rules accept ID`.")
    else:
        parts.append("No candidates. A lesson shows here once it recurs in your conversations.")
    for (file, scope), group in groupby(analysis.rules, lambda rule: (rule.file, rule.scope)):
        lines = list(map(_rule, group))
        heading = f"{plural(len(lines), 'rule')} {f'for {scope}, ' if scope else ''}in {file}"
        parts.append("\n".join([paint(heading, "bold"), *lines]))
    if others:
        parts.append("\n".join([paint("Other decisions", "bold"), *map(_verdict, others)]))
    return Reply("\n\n".join(parts))


def _candidate(candidate: Candidate) -> str:
    count, proposal = len(candidate.evidence), candidate.proposal
    seen = f"seen {plural(count, 'time')}" + (f" in {candidate.scope}" if candidate.scope else "")
    lines = [f"{seen}, for {'that repository' if _can_widen(candidate) else candidate.target}"]
    if candidate.replaces:
        lines += f"replaces: {candidate.replaces}".splitlines()
    if proposal and proposal.kind == "skill":
        lines += proposal.new.splitlines()
    lines += [f"- {item.summary}" for item in candidate.evidence[-_SHOWN:]]
    if count > _SHOWN:
        lines.append(f"  and {count - _SHOWN:,} earlier")
    if offer := candidate.offer:
        calls = plural(offer.would_have_stopped, "past call")
        lines.append(f"--guard blocks `{offer.command}`, which would have stopped {calls}")
    details = "".join(f"\n          {paint(line, 'dim')}" for line in lines)
    return f"{candidate.id}  {paint(candidate.text, 'bold')}{details}"


def _rule(rule: Rule) -> str:
    figures = []
    if rule.decision:
        since = f"{len(rule.after):,} since {rule.decision.time:%Y-%m-%d}"
        figures.append(f"came up {plural(len(rule.before), 'time')} before, {since}")
    if rule.line.guards:
        figures.append(f"{plural(rule.stopped, 'call')} stopped")
    warning = paint("; it keeps recurring", "yellow") if rule.is_recurring else ""
    record = f"\n          {paint('; '.join(figures), 'dim')}{warning}" if figures else ""
    return f"{rule.id}  {rule.line}{record}"
