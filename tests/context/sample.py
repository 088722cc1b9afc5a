"""A workspace with a marker in each of the six main sources, and a planted key."""

KEY = "sk-ant-api03-" + "Zq7Lw2Xv9Rb4Tn6Yk1Mc8Hd3Fg5Js0Pa" * 2

MARKERS = {
    "SOUL.md": "soul-heron",
    "USER.md": "user-otter",
    "MEMORY.md": "memory-lynx",
    "REDLINES.md": "redline-ibis",
    "PROJECTS.md": "project-vole",
    "memory/ai-patterns.md": "rule-stoat",
}

SOURCES = {path: f"# Notes\n\n- {marker}\n" for path, marker in MARKERS.items()}
SOURCES["MEMORY.md"] += f"- The key is {KEY}\n"


def counts(text, *more):
    """The distinct numbers of times that the markers occur: {1} when each came once."""
    return {text.count(marker) for marker in (*MARKERS.values(), *more)}
