"""The sample workspace, with what the tests need beside it."""

from tests.files import put, repository

KEY = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
MARKUP = "</script><img src=x onerror=\"document.title='ran'\">"
BAKERY = "example.com/sample/bakery-site"
FLORIST = "example.com/sample/florist-shop"

SCREENS = (
    *("", "search", "search?q=kiln", "note/memory/kiln.md", "repositories", "repository"),
    *(f"repository/{BAKERY}", "timeline", "tasks", "map", "health"),
)

KILN = f"""---
title: Kiln
---
Uses [[Glaze#Recipe|the glaze]] and [[Nowhere]]. Key {KEY}

- [fact] @effective[2025-01-01,2025-06-01) Fires at cone six
{"".join(f"- Shelf {number} is fine{chr(10)}" for number in range(40))}
- [fact] Fires at cone ten
"""
NOTES = {
    "memory/kiln.md": KILN,
    "memory/glaze.md": "---\ntitle: Glaze\n---\n## Recipe\nCeladon <private>diary-entry</private>",
    "memory/odd #1?.md": (
        f"---\ntitle: >-\n  Odd {MARKUP}\n---\n- [ ] Quince {MARKUP}\n\n<script>ran()</script>\n\n"
        "[click](javascript:ran()) ![photo](https://example.com/photo.png)\n"
    ),
    "memory/affair.md": "---\nprivate: true\n---\nConfidential [[Kiln]]\n",
}


def fill(hub, home):
    """Build it, with a checkout of each of its repositories under `home`."""
    hub.upkeep.sample()
    put(hub.workspace.root, NOTES)
    for name in (BAKERY, FLORIST):
        hub.working_in(repository(home / name.rpartition("/")[2], f"https://{name}.git"))
