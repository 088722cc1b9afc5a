"""The sample's conversations with coding agents, in two repositories."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from knight.conversations.conversation import Conversation, Turn
from knight.conversations.conversation_notes import Mark, plan_turns
from knight.conversations.places import Place
from knight.conversations.work import Call, Failure, Interjection, Work
from knight.workspace.plan import Plan
from knight.workspace.repositories import Repository

BAKERY = Repository("example.com/sample/bakery-site", Path("bakery-site"))
FLORIST = Repository("example.com/sample/florist-shop", Path("florist-shop"))

_NO_SCRIPT = Failure(
    Call("pnpm test"), "ERR_PNPM_NO_SCRIPT Missing script: test", Call("pnpm check")
)
_NOT_NPM = Interjection("refused", Call("npm install dayjs"), "No, we use pnpm here, not npm.")


def plan_conversations(plan: Plan, today: date) -> None:
    """Store each conversation as a hook would have."""
    for number, (days_ago, agent, repository, said) in enumerate(_conversations()):
        conversation = Conversation(agent, f"sample-{number}")
        began = datetime.combine(today - timedelta(days_ago), time(10, 20), UTC)
        turn = said._replace(time=began)
        place = Place(conversation, repository)
        plan_turns(plan, place, [(turn, Mark.of(conversation, turn))], lambda *_: [])


def _turn(prompt: str, reply: str, work: Work, *interjections: Interjection) -> Turn:
    return Turn(prompt, reply, datetime.min, interjections=interjections, work=work)


def _conversations() -> Iterator[tuple[int, str, Repository, Turn]]:
    """How many days ago each took place, with which agent, where, and its one turn."""
    yield 26, "claude", BAKERY, _turn(
        "We decided to send order emails with Postbox. Wire up the confirmation.",
        "The confirmation email now goes out when an order is paid.",
        Work("main", ("src/email.js",), (_NO_SCRIPT,)),
    )  # fmt: skip
    yield 19, "codex", BAKERY, _turn(
        "Show collection times in the bakery's time zone.",
        "Collection times are now formatted in the shop's zone, whatever the browser's is.",
        Work("main", ("src/times.js",), (_NO_SCRIPT,)),
        _NOT_NPM,
    )  # fmt: skip
    yield 16, "claude", FLORIST, _turn(
        "We decided to send order emails from the florist's own mail server.",
        "Done: the shop now sends through its own server.",
        Work("main", ("shop/mail.py",)),
    )  # fmt: skip
    yield 8, "claude", BAKERY, _turn(
        "We switched the order emails from Postbox to Mailcart, because too many went to spam.",
        "Order emails now go through Mailcart, and the old client is removed.",
        Work("main", ("src/email.js", "package.json"), (_NO_SCRIPT,)),
        _NOT_NPM._replace(call=Call("npm install mailcart"), words="No, use pnpm, not npm."),
    )  # fmt: skip
    yield 1, "claude", BAKERY, _turn(
        "Let customers cancel an order until the day before collection.",
        "The cancel button and its endpoint work. The refund is not sent yet.",
        Work(
            "cancel-orders",
            ("src/cancel.js", "src/order.html"),
            left=("Send the refund", "Email the bakery about each cancellation"),
        ),
    )  # fmt: skip
