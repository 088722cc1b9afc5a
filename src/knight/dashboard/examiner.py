"""The doctor, in a process of its own.

On a large workspace it computes for seconds, which in a thread would hold up every other answer.
"""

import json
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import TypedDict

from knight.errors import KnightError
from knight.hub import Hub

_REUSE = 10
"""A report is kept for this many times as long as it took, unless the workspace changes."""


class Problem(TypedDict):
    """One of the doctor's findings."""

    severity: str
    message: str
    step: str
    file_path: str
    line: int | None
    is_fixable: bool


class Report(TypedDict):
    """What is wrong, errors first, and what is only worth knowing."""

    problems: list[Problem]
    facts: list[str]


class Examiner:
    """Examines one workspace. Threads that ask at once wait for the same report."""

    def __init__(self, root: Path) -> None:
        self._command = [sys.executable, "-P", "-m", __name__, str(root)]
        self._lock = threading.Lock()
        self._kept: tuple[object, float, Report] | None = None
        self._process: subprocess.Popen[bytes] | None = None

    def report(self, version: object) -> Report:
        """The report on this version of the workspace."""
        with self._lock:
            start = time.monotonic()
            if not self._kept or self._kept[0] != version or self._kept[1] < start:
                report, end = self._examine(), time.monotonic()
                self._kept = version, end + _REUSE * (end - start), report
            return self._kept[2]

    def stop(self) -> None:
        """End an examination that is under way."""
        if self._process:
            self._process.kill()

    def _examine(self) -> Report:
        # Ctrl-C reaches this process too, and its traceback would be noise.
        self._process = subprocess.Popen(
            self._command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        printed, _ = self._process.communicate()
        if self._process.returncode:
            raise KnightError("The health check did not finish.", "Run `knight doctor`.")
        report: Report = json.loads(printed)
        return report


def _report(hub: Hub) -> Report:
    diagnosis = hub.health.doctor()
    problems = [
        Problem(
            severity=it.severity,
            message=it.message,
            step=it.step,
            file_path=it.file,
            line=it.line,
            is_fixable=it.repair is not None,
        )
        for it in diagnosis.findings
    ]
    return Report(problems=problems, facts=diagnosis.facts)


if __name__ == "__main__":
    print(json.dumps(_report(Hub(sys.argv[1]))))
