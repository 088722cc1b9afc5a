"""What an agent is told with a prompt: the few passages and exchanges that bear on it, or none."""

from collections.abc import Callable, Sequence

from knight.conversations.conversation import Conversation
from knight.conversations.excerpts import Excerpts, Handed
from knight.conversations.exchanges import Exchanges
from knight.conversations.finding import Finder
from knight.conversations.prompts import Prompt, possible_names, read_prompt
from knight.index import Index
from knight.index.conversations import notes_of
from knight.index.search.results import Result
from knight.index.store.view import View
from knight.language.terms import is_courtesy
from knight.workspace.scope import Known, Viewer

BUDGET = 2_000

IsLoaded = Callable[[str, str], bool]
"""Tells from a passage's path and text whether the agent has it in its standing context."""


def recall(
    index: Index,
    viewer: Viewer,
    conversation: Conversation,
    words: str,
    known: Sequence[str],
    is_loaded: IsLoaded,
) -> Handed:
    """The block for a clean prompt. `known` has the digests of what the agent has had."""
    prompt, excerpts = read_prompt(words), Excerpts("knight-recall", BUDGET, known)
    if viewer.repository is None:
        viewer = viewer._replace(named=Known(viewer.workspace).named_in(possible_names(words)))
    if prompt.asks_where_we_were:
        from knight.conversations.brief import INDEXING_SECONDS
        from knight.conversations.handoff import Handoff

        def hand_off(view: View) -> None:
            Handoff(Exchanges(view), conversation).tell(excerpts)

        index.ask(hand_off, viewer, time_limit=INDEXING_SECONDS)
    elif prompt.errors or not is_courtesy(prompt.query):
        _add_found(excerpts, index, viewer, conversation, prompt, is_loaded)
    is_routine = prompt.is_routine and not prompt.asks_where_we_were
    return excerpts.handed()._replace(silence="routine" if is_routine else "")


def _add_found(
    excerpts: Excerpts,
    index: Index,
    viewer: Viewer,
    conversation: Conversation,
    prompt: Prompt,
    is_loaded: IsLoaded,
) -> None:
    finder = Finder(index, viewer, conversation)
    found = finder.find(prompt)
    # These need numpy, which the search has imported while the model was loading.
    from knight.conversations.block import Block
    from knight.conversations.gate import worth_giving
    from knight.index.time.latest import latest_first

    def choose(view: View) -> list[Result]:
        exchanges = Exchanges(view)
        is_first = not notes_of(view, conversation.key)
        return worth_giving(index.corpus(view), exchanges, prompt, found.hits, is_first)

    def compose(view: View) -> None:
        block = Block(excerpts, Exchanges(view), prompt)
        block.add_due_tasks()
        block.add_fixes(found.same_error)
        block.add_hits(hits)
        block.add_related(index.corpus(view), conversation, found.hits)

    hits = (index.peek(choose, viewer) or []) if found.hits else []
    # A line that the agent has loaded may be the only way to a later word on its subject.
    hits = [
        hit
        for hit in latest_first(index, viewer, prompt.query, hits)
        if not (finder.is_own(hit) or is_loaded(hit["file_path"], hit["content"]))
    ]
    index.peek(compose, viewer)
