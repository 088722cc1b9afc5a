"""KNIGHT_TEST_KILLS=200 is the full run, and KNIGHT_TEST_SEED varies it. `-s` shows the counts."""

import json
import os
import re
from collections import Counter

from knight.agents import hook_failures
from tests.faults.crowd import Crowd, body_of
from tests.files import put

WORD = re.compile(r"w\dx\d+x")


def test_killed_processes_lose_double_and_tear_nothing(root, hub, knight):
    put(root, {"Shared.md": "# Shared\n\n- the list\n"})
    crowd = Crowd(os.environ.get("KNIGHT_TEST_SEED", "1"), hub.workspace.state.lock("write"))
    crowd.run(kills=int(os.environ.get("KNIGHT_TEST_KILLS", "10")))
    assert not crowd.failures

    # Nobody is locked out, and turns that met a busy lock are written by the next captures.
    knight("remember", "Still here")
    stop = json.dumps({"hook_event_name": "Stop", "session_id": "last"})
    for _ in list(hub.workspace.state.folder.glob("postponed-turns/*.json")):
        knight("hook", "codex", stdin=stop)

    found = Counter()
    for path in filter(os.path.isfile, root.rglob("*")):
        text = path.read_text()
        assert path.suffix in (".md", ".jsonl") and text.endswith("\n"), path
        if WORD.fullmatch(path.stem):
            assert text.endswith(body_of(path.stem)), path
            found[path.stem] += 1
        else:
            found.update(WORD.findall(text))
        if path.suffix == ".jsonl":
            assert all(json.loads(line)["context"] for line in text.splitlines())
    lost = crowd.acknowledged - found.keys()
    print(
        f"\n{dict(crowd.counts)}, {len(crowd.tried)} writes tried, {len(found)} stored, "
        f"{len(crowd.acknowledged)} acknowledged, {len(lost)} lost"
    )
    assert not {word: crowd.tried[word] for word in lost}, hook_failures.recent(root)
    assert max(found.values()) == 1, found.most_common(3)

    unsearchable = [word for word in found if not hub.search.search(word)["results"]]
    assert not unsearchable
