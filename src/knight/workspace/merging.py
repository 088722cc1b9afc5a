"""A git merge driver for the files that two machines both add lines to.

Git's own `union` driver keeps both sides of a conflict whole, which brings back a line that one
side removed, and it drops lines that both sides added alike, such as a `<private>` tag. This one
takes its place in the workspace's repository. Git runs it as `python -m knight.workspace.merging`.
"""

import io
import os
import sys
from contextlib import suppress
from pathlib import Path

from knight.workspace.conventions import is_generated
from knight.workspace.plan import Plan
from knight.workspace.secrets import PRIVATE_NOTE, PRIVATE_TEXT, redact
from knight.workspace.text import decode, read_bytes

_MODULE = "knight.workspace.merging"
_SECTION = b'[merge "union"]'


def merge(base: bytes, ours: bytes, theirs: bytes) -> bytes:
    """The lines that neither side removed, with what each side added, ours first."""
    old = _lines(base)
    (our_kept, our_new), (their_kept, their_new) = (_edits(old, side) for side in (ours, theirs))
    merged: list[bytes] = []
    for at in range(len(old) + 1):
        merged += _both(our_new.get(at, []), their_new.get(at, []), opening=not merged)
        if at in our_kept and at in their_kept:
            merged.append(old[at])
    return b"".join(_kept_private(merged, _lines(ours), _lines(theirs)))


def _kept_private(merged: list[bytes], *sides: list[bytes]) -> list[bytes]:
    """A line that one side added to a private block stays private if the other removed that."""
    shown = {line for side in sides for line, hidden in _marked(side) if not hidden}
    return [
        line if hidden or line in shown else b"<private>" + line.rstrip() + b"</private>\n"
        for line, hidden in _marked(merged)
    ]


def _marked(lines: list[bytes]) -> list[tuple[bytes, bool]]:
    """Each line, and whether any of it is private."""
    text, hidden = b"".join(lines).decode(errors="replace"), set[int]()
    for held in redact(text).held:
        if held.kind in (PRIVATE_NOTE, PRIVATE_TEXT):
            hidden.update(range(held.line, held.line + text.count("\n", held.start, held.end) + 1))
    return [(line, number in hidden) for number, line in enumerate(lines, 1)]


def _lines(data: bytes) -> list[bytes]:
    ending = b"\r\n" if b"\r\n" in data else b"\n"
    return io.BytesIO(data if data.endswith(b"\n") or not data else data + ending).readlines()


def _shared(a: list[bytes], b: list[bytes]) -> int:
    return next(
        (n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b))
    )


def _edits(old: list[bytes], side: bytes) -> tuple[set[int], dict[int, list[bytes]]]:
    """Which old lines a side kept, and the lines that it put before each."""
    from difflib import SequenceMatcher

    new = _lines(side)
    same = _shared(old, new)
    kept, added = set(range(same)), {}
    for tag, i1, i2, j1, j2 in SequenceMatcher(None, old[same:], new[same:]).get_opcodes():
        if tag == "equal":
            kept.update(range(same + i1, same + i2))
        elif j2 > j1:
            # Lines in place of others go before the last of those, and so stay in its block.
            added[same + max(i1, i2 - 1)] = new[same + j1 : same + j2]
    return kept, added


def _both(ours: list[bytes], theirs: list[bytes], *, opening: bool) -> list[bytes]:
    """What both sides added at one place. Only what opens both, such as a heading, is shared."""
    shared = _shared(ours, theirs)
    if shared == min(len(ours), len(theirs)):
        return max(ours, theirs, key=len)
    start = 0
    if opening and ours[0].strip() == theirs[0].strip() == b"---":  # a file has one frontmatter
        start = next((n + 1 for n, line in enumerate(theirs) if n and line.strip() == b"---"), 0)
        shared = shared if shared >= start else start
    while start < shared and not _opens_a_block(theirs[start]):
        start += 1
    return [*ours, *theirs[start:]]


def _opens_a_block(line: bytes) -> bool:
    """Such a line belongs with the lines after it, so each side needs its own."""
    return b"<" in line or line.lstrip().startswith((b"```", b"~~~", b">", b"##"))


def register(root: Path) -> bool:
    """Have the workspace's repository use this driver, and say whether it did not before.

    Git does not clone that setting, so each machine makes it. A driver of the user's own stays.
    """
    try:
        settings = read_bytes(root / ".git" / "config")
        if settings is None or b"merge=union" not in (read_bytes(root / ".gitattributes") or b""):
            return False
    except OSError:
        return False
    ours = _MODULE.encode() in settings
    if os.fsencode(sys.executable) in settings if ours else _SECTION in settings:
        return False
    import shlex

    # Should Knight be gone, the ordinary merge shows a conflict, and loses nothing.
    python = shlex.quote(sys.executable).replace("%", "%%")
    driver = f"{python} -E -P -m {_MODULE} %O %A %B || git merge-file %A %O %B"
    return _git(root, "config", "--local", "merge.union.driver", driver) is not None and not ours


def plan_mending(plan: Plan) -> None:
    """If git's last act was a merge without this driver, merge those files again with it."""
    root = plan.root
    act = _git(root, "reflog", "-1", "--format=%gs") or b""
    if not act.startswith((b"pull", b"merge", b"rebase")) or b"Fast-forward" in act:
        return
    other = "HEAD^2" if _git(root, "rev-parse", "--verify", "HEAD^2") else "@{upstream}"
    base = (_git(root, "merge-base", "ORIG_HEAD", other) or b"").decode().strip()
    if not base or _git(root, "merge-base", "--is-ancestor", other, "HEAD") is None:
        return
    ours, theirs = (
        set((_git(root, "diff", "-z", "--name-only", base, side) or b"").split(b"\0"))
        for side in ("ORIG_HEAD", other)
    )
    for name in map(os.fsdecode, sorted(ours & theirs - {b""})):
        if not (_git(root, "check-attr", "merge", "--", name) or b"").endswith(b": union\n"):
            continue
        now, *versions = (
            _git(root, "show", f"{commit}:{name}") or b""
            for commit in ("HEAD", base, "ORIG_HEAD", other)
        )
        if (node := plan.node(name)) and node.kind == "file" and not is_generated(decode(now)):
            plan.write(name, merge(now, merge(*versions), node.data))


def _git(root: Path, *words: str) -> bytes | None:
    """What git prints, or None if it fails."""
    import subprocess

    command = ["git", "-c", "core.fsmonitor=false", "--git-dir", str(root / ".git"), *words]
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.run(command, cwd=root, capture_output=True, check=True, timeout=10).stdout
    return None


if __name__ == "__main__":
    files = [Path(name) for name in sys.argv[1:4]]
    files[1].write_bytes(merge(*(file.read_bytes() for file in files)))
