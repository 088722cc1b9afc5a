"""The skills that candidates become.

Agents load skills from one folder for the whole machine. So a skill that holds in one repository
is kept beside that repository's rules, and its agents are given it with them.
"""

import json
from collections.abc import Iterator

from knight.learning import rules
from knight.learning.proposals import Proposal
from knight.notes.frontmatter import as_text, read_frontmatter
from knight.notes.scopes import scope_line
from knight.workspace.location import Workspace
from knight.workspace.paths import names_in
from knight.workspace.scope import folder_for
from knight.workspace.secrets import redact
from knight.workspace.text import read_text


def file_for(name: str, scope: str) -> str:
    """Where an accepted skill is kept."""
    return f"{_folder(scope)}/{name}/SKILL.md"


def text_of(proposal: Proposal, scope: str) -> str:
    """A proposed skill as its file."""
    description = json.dumps(proposal.why, ensure_ascii=False)
    head = f"name: {proposal.target}\ndescription: {description}\n{scope_line(scope)}"
    return f"---\n{head}---\n\n{proposal.new.strip()}\n"


def as_rules(workspace: Workspace, scope: str) -> Iterator[str]:
    """Each of a repository's skills on one line."""
    for name in sorted(names_in(workspace.root / _folder(scope))):
        path = file_for(name, scope)
        if lines := rules.read_lines(workspace, path):
            head = read_frontmatter(redact(read_text(workspace.root / path) or "").text).values
            steps = " ".join(f"{at}. {line.text}" for at, line in enumerate(lines, 1))
            yield f"Skill {name}: {as_text(head.get('description'))} {steps}"


def _folder(scope: str) -> str:
    return f"{folder_for(scope)}/skills" if scope else "skills"
