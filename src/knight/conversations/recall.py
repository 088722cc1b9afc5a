"""What an agent is told with a prompt: the few passages and exchanges that bear on it, or none."""

from collections.abc import Callable, Sequence

from knight.conversations.conversation import Conversation
from knight.conversations.excerpts import Excerpts, Handed
from knight.conversations.exchanges import Exchanges
from knight.conversations.finding import Finder
from knight.conversations.prompts import Prompt, possible_names, read_prompt
from knight.index import Index
from knight.index.store.view import View
from knight.language.terms import content_terms, is_courtesy
from knight.workspace.scope import Known, Viewer

BUDGET = 2_000

_FULL_SUBJECT = 6
"""A prompt with fewer terms than this is taken to be about its conversation's task as well."""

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
    if viewer.repository is None and (seen := Known(viewer.workspace)).named_in(words):
        viewer = viewer._replace(named=seen.named_in(possible_names(words)))
    finder = Finder(index, viewer, conversation)
    wants_handoff = prompt.asks_where_we_were or (finder.is_first and prompt.asks_to_go_on)
    if prompt.errors or (prompt.subject if wants_handoff else not is_courtesy(prompt.query)):
        with excerpts.keeping(BUDGET // 2 if wants_handoff else 0):
            _add_found(excerpts, index, viewer, finder, prompt, is_loaded)
    if wants_handoff:
        from knight.conversations.handoff import INDEXING_SECONDS, Handoff

        def hand_off(view: View) -> None:
            Handoff(Exchanges(view), conversation).tell(excerpts)

        index.ask(hand_off, viewer, time_limit=INDEXING_SECONDS)
    is_routine = prompt.is_routine and not wants_handoff
    return excerpts.handed()._replace(silence="routine" if is_routine else "")


def _add_found(
    excerpts: Excerpts,
    index: Index,
    viewer: Viewer,
    finder: Finder,
    prompt: Prompt,
    is_loaded: IsLoaded,
) -> None:
    found = finder.find(prompt)
    # These need numpy, which the search has imported while the model was loading.
    from knight.conversations.block import Block
    from knight.conversations.gate import Worth, worth_giving
    from knight.conversations.overlap import Subject
    from knight.conversations.related import Related, related_work

    block = Block(excerpts, viewer, prompt)
    stands_alone = finder.is_first or prompt.looks_back

    def read(view: View) -> tuple[Worth, list[Related]]:
        exchanges, corpus = Exchanges(view), index.corpus(view)
        block.add_due_tasks(view)
        block.add_fixes(exchanges, found.same_error)
        # "What was the fix for that build error?" has only the words of chores to go by.
        subject = Subject(corpus, prompt.subject or content_terms(prompt.query))
        worth = worth_giving(exchanges, prompt, subject, found.hits, finder.is_first)
        if not prompt.may_change_code:
            return worth, []
        own = finder.own_turns(exchanges)
        if own and len(prompt.subject) < _FULL_SUBJECT:
            subject = Subject(corpus, prompt.subject | own[-1].task().subject)
        return worth, related_work(corpus, exchanges, own, prompt.files, subject)

    worth, related = index.peek(read, viewer) or (Worth([], {}, set()), [])
    if worth.hits:
        from knight.index.time.latest import latest_first

        # A line that the agent has loaded may be the only way to a later word on its subject.
        hits = [
            hit
            for hit in latest_first(index, viewer, prompt.query, worth.hits)
            if not (finder.is_own(hit) or is_loaded(hit["file_path"], hit["content"]))
        ]
        block.add_hits(hits, worth, 2 if prompt.asks and stands_alone else 1)
    block.add_related(related)
