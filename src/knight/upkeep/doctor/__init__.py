"""The doctor: small checks, each yielding findings with the step that clears them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache

from knight.errors import KnightError, explain
from knight.upkeep.doctor import components, configuration, content, layout, privacy, skills
from knight.upkeep.doctor.survey import Fact, Finding, Results, Services, Survey, quoting
from knight.workspace import settings
from knight.workspace.plan import Plan
from knight.workspace.secrets import redact
from knight.workspace.text import well_formed
from knight.workspace.translation import _, spoken

__all__ = ["Diagnosis", "Finding", "Services", "Survey", "examine", "plan_repairs"]

# In the order of the report, and of the repairs: a sync comes after the files it reads.
CHECKS: tuple[Callable[[Survey], Results], ...] = (
    configuration.config,
    layout.core_files,
    layout.folders,
    layout.version,
    components.search_index,
    privacy.secrets,
    privacy.permissions,
    privacy.gitignore,
    privacy.repository,
    components.context,
    components.agents,
    content.sizes,
    content.placement,
    content.review,
    layout.rogue_files,
    layout.daily_names,
    layout.leftovers,
    skills.skills,
    layout.competing_workspaces,
    layout.dangling_links,
    components.links,
    components.learning,
    components.heartbeat,
    layout.backup_list,
)


@dataclass(frozen=True)
class Diagnosis:
    """What is wrong, errors first, and what is only worth knowing."""

    findings: list[Finding]
    facts: list[str]
    ignored: int = 0
    """How many warnings the config accepts."""
    language: str = "en"
    """The code of the language that the texts are in."""

    @property
    def failed(self) -> bool:
        """Whether there is an error."""
        return any(finding.severity == "error" for finding in self.findings)


def examine(survey: Survey) -> Diagnosis:
    """Run every check. One that fails stops no other."""
    results: list[Finding | Fact] = []
    for done, check in enumerate(CHECKS):
        survey.listener.progress(_("Checking"), done, len(CHECKS))
        results += _run(check, survey)
    survey.listener.progress(_("Checking"), len(CHECKS), len(CHECKS))
    findings = list(dict.fromkeys(_filtered(r) for r in results if isinstance(r, Finding)))
    accepted = survey.workspace.config[settings.DOCTOR_IGNORE]
    shown = [f for f in findings if f.severity == "error" or not _is_accepted(f, accepted)]
    return Diagnosis(
        sorted(shown, key=lambda finding: finding.severity != "error"),
        [result.text for result in results if isinstance(result, Fact)],
        len(findings) - len(shown),
        spoken(),
    )


def plan_repairs(plan: Plan, findings: list[Finding]) -> None:
    """Plan the safe fixes. One that cannot be made is left for the next report."""
    for repair in dict.fromkeys(finding.repair for finding in findings if finding.repair):
        try:
            with plan.all_or_nothing():
                repair(plan)
        except KnightError as error:
            plan.remarks.append(f"Not fixed: {error}")


def _run(check: Callable[[Survey], Results], survey: Survey) -> Results:
    name = check.__name__.replace("_", "-").removeprefix("search-")
    try:
        yield from check(survey)
    except Exception as failure:  # The other checks may be the ones that explain this.
        error, inside = explain(failure), f"{survey.root}/"
        file, problem = error.file.removeprefix(inside), error.problem.replace(inside, "")
        problem = quoting(_("This check could not be made."), problem)
        yield Finding(name, file or ".", problem, error.next_step or _("Correct that."), error.line)


def _filtered(finding: Finding) -> Finding:
    """File names and link targets are the user's text too."""
    file, message, step = map(_safe, (finding.file, finding.message, finding.step))
    return replace(finding, file=file, message=message, step=step)


@lru_cache(maxsize=64)  # A thousand findings of one kind share their sentences.
def _safe(text: str) -> str:
    return redact(well_formed(text)).text


def _is_accepted(finding: Finding, accepted: list[str]) -> bool:
    return any(
        check == finding.check and (file == finding.file or fnmatchcase(finding.file, file or "*"))
        for check, file in (entry.partition(":")[::2] for entry in accepted)
    )
