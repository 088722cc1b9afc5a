"""The entry point of `knight` and of `python -m knight`.

A hook runs on every prompt, so its usual command line is recognised here, before the parser and
the hub are imported.
"""

import gc
import sys


def run() -> None:
    """Run the command line, and exit with its status."""
    gc.set_threshold(50_000)  # At the usual 700, reading a large index is mostly collecting.
    status = 0
    match sys.argv[1:]:
        case ["hook", agent] if agent.isidentifier():
            _hook(agent, None)
        case ["hook", agent, "--workspace", workspace] if agent.isidentifier():
            _hook(agent, workspace)
        case words:
            from knight.cli import main

            status = main(words)
    gc.freeze()  # Collecting at exit would cost a hook a tenth of its time.
    sys.exit(status)


def _hook(agent: str, workspace: str | None) -> None:
    from knight.hooks.process import run_hook

    run_hook(agent, workspace)


if __name__ == "__main__":
    run()
