"""One hook's process: it reads the event, has a server or itself answer, and ends in time.

When a server answers, nothing is imported but `relay`.
"""

import _thread
import os
import sys

from knight.hooks import relay

DEADLINE_SECONDS = 4.0
_MOST_INPUT = 64 * 1024 * 1024


def run_hook(agent: str, workspace: str | None, *, refresh: bool = False) -> None:
    """Answer the event on standard input; with `refresh`, only bring the context up to date."""
    running = _thread.allocate_lock()
    with running:
        # A thread, since a signal would wait for a call into SQLite or the model to return.
        _thread.start_new_thread(_watch, (running, agent, workspace))
        try:
            if refresh:
                from knight.hooks.hook import Hook

                Hook(agent, workspace).refresh()
            else:
                answer = _answer(agent, workspace, sys.stdin.buffer.read(_MOST_INPUT))
                sys.stdout.buffer.write(answer)
                sys.stdout.flush()
        except Exception as error:
            _record(agent, workspace, error)


def _answer(agent: str, workspace: str | None, event: bytes) -> bytes:
    try:
        answer, again = relay.ask_server(_root(workspace), agent, event), False
    except relay.InterruptedAnswerError:
        answer, again = None, True
    if answer is not None:
        return answer
    from knight.hooks.hook import Hook

    return Hook(agent, workspace, again=again).respond(event).encode(errors="replace")


def _root(workspace: str | None) -> str:
    if workspace and os.path.isabs(workspace):
        return os.path.realpath(workspace)
    from knight.workspace.location import locate

    return str(locate(workspace).root)


def _watch(running: _thread.LockType, agent: str, workspace: str | None) -> None:
    if not running.acquire(timeout=DEADLINE_SECONDS):
        from knight.errors import KnightError

        _record(
            agent,
            workspace,
            KnightError(f"The hook was stopped after {DEADLINE_SECONDS:g} seconds."),
        )
        os._exit(0)  # The next writer settles anything half done.


def _record(agent: str, workspace: str | None, error: Exception) -> None:
    from knight.hooks.hook import Hook

    with Hook(agent, workspace).guarded():
        raise error
