"""`doctor`."""

from argparse import Namespace
from collections import Counter
from typing import TYPE_CHECKING

from knight.cli.command import Reply, command, flag
from knight.cli.terminal import paint
from knight.hub import Hub
from knight.workspace.paths import shorten
from knight.workspace.translation import _, ngettext, speaking

if TYPE_CHECKING:
    from knight.upkeep.doctor import Diagnosis, Finding

_SHOWN_PER_CHECK = 10


@command(
    "doctor",
    flag("--fix", help="make the fixes that lose nothing"),
    flag("--all", help=f"show more than {_SHOWN_PER_CHECK} findings of a kind"),
    example="knight doctor\nknight doctor --fix --plan",
    writes=True,
    creates_workspace=True,  # a missing workspace is a finding
)
def doctor(hub: Hub, args: Namespace) -> Reply:
    """Check the workspace, and say how to clear each finding.

    It exits 1 on an error, such as a missing core file, and 0 when there are only warnings.
    """
    from knight.workspace import preview

    lines: list[str] = []
    data: dict[str, object] = {"workspace": str(hub.workspace.root)}
    if args.fix:
        outcome = hub.health.fix()
        data["fixed"] = preview.as_data(outcome.plan, diffs=False)
        lines += [paint("Fixes", "bold"), preview.describe(outcome.plan), ""]
    found = outcome.value if args.fix and args.plan else hub.health.doctor()
    data |= {
        "ok": not found.failed,
        "clean": not found.findings,
        "findings": [_as_data(finding) for finding in found.findings],
        "ignored": found.ignored,
        "facts": found.facts,
    }
    with speaking(found.language):
        lines += [
            paint(shorten(hub.workspace.root), "bold"),
            *_rows(found, args.all),
            _verdict(found),
        ]
    return Reply("\n".join(lines), data, int(found.failed and not (args.fix and args.plan)))


def _as_data(finding: Finding) -> dict[str, object]:
    return {
        "check": finding.check,
        "severity": finding.severity,
        "file": finding.file,
        "line": finding.line,
        "message": finding.message,
        "step": finding.step,
        "fixable": finding.repair is not None,
    }


def _rows(found: Diagnosis, everything: bool) -> list[str]:
    rows = [paint(f"[-] {fact}", "dim") for fact in found.facts]
    seen: Counter[str] = Counter()
    for finding in found.findings:
        seen[finding.check] += 1
        if everything or seen[finding.check] <= _SHOWN_PER_CHECK:
            mark = paint("[x]", "red") if finding.severity == "error" else paint("[!]", "yellow")
            place = finding.file + (f":{finding.line}" if finding.line else "")
            rows.append(f"{mark} {paint(place, 'bold')}  {finding.message}")
            rows.append(f"    {finding.step}  {paint(f'({finding.check})', 'dim')}")
    return rows + [
        "    "
        + _("… and {count:,} more of `{check}`; --all shows them.").format(
            count=count - _SHOWN_PER_CHECK, check=check
        )
        for check, count in seen.items()
        if count > _SHOWN_PER_CHECK and not everything
    ]


def _verdict(found: Diagnosis) -> str:
    errors = sum(finding.severity == "error" for finding in found.findings)
    warnings, ignored = len(found.findings) - errors, found.ignored
    fixable = sum(finding.repair is not None for finding in found.findings)
    sentences = [
        (errors, ngettext("{count:,} error.", "{count:,} errors.", errors)),
        (warnings, ngettext("{count:,} warning.", "{count:,} warnings.", warnings)),
        (fixable, _("`knight doctor --fix` clears {count:,}.")),
        (
            ignored,
            ngettext(
                "{count:,} finding ignored by the config.",
                "{count:,} findings ignored by the config.",
                ignored,
            ),
        ),
    ]
    said = " ".join(text.format(count=count) for count, text in sentences if count)
    if found.findings:
        return f"\n{said}"
    return " ".join([paint("[ok]", "green"), _("Everything is in order."), said]).rstrip()
