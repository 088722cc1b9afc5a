"""A workspace with a marker in each source, for the plugin's tests with and without OpenClaw."""

import re

SOURCES = {
    "SOUL.md": "Be brief. MARK_SOUL\n",
    "USER.md": "Lives by the sea. MARK_USER\n",
    "MEMORY.md": "- MARK_MEMORY\n- The boiler was serviced in May.\n- The spare key is at Ana's.\n",
    "REDLINES.md": "- Never spend money. MARK_REDLINES\n",
    "PROJECTS.md": "- The shed. MARK_PROJECTS\n",
    "memory/ai-patterns.md": "- Run the tests first. MARK_RULES\n",
}
NOTES = {
    "AGENTS.md": "Answer in English.\n",
    "memory/Kiln.md": "The pottery kiln lock opens with PRIVATE_PLUM. See [[Club]].\n",
    "memory/Club.md": "---\nshareable: true\n---\nThe pottery kiln is fired on OPEN_FRIDAY.\n",
}
ALL_ONCE = ["MEMORY", "PROJECTS", "REDLINES", "RULES", "SOUL", "USER"]


def markers(text):
    """The markers in a text, sorted, each as often as it occurs."""
    return sorted(re.findall(r"MARK_([A-Z]+)", text))
