"""Periodic maintenance and its schedule."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

from knight.errors import BusyError, KnightError
from knight.hub.operations import Operations, for_user
from knight.upkeep.heartbeat import logs, telegram
from knight.upkeep.heartbeat.report import ANALYSIS, LOG_ARCHIVE, MEMORY_SCAN, TASKS, Report
from knight.upkeep.heartbeat.sealed import leave_out_sealed
from knight.workspace import conventions, settings
from knight.workspace.lock import locked
from knight.workspace.notices import Notice
from knight.workspace.plan import Outcome, Plan

if TYPE_CHECKING:
    from knight.learning.candidates import Analysis


class Heartbeat(Operations):
    """Periodic maintenance and its schedule."""

    @for_user("run the heartbeat's tasks")
    def run(self) -> Report:
        """Archive logs, refresh the index, find candidates and due tasks, sync, and send news.

        A task that fails is reported and the rest go on. A second run waits for the first.
        """
        hub, report = self.hub, Report()
        hub.workspace.require_folder()
        with ExitStack() as held:
            try:
                if not hub.preview:
                    lock = hub.workspace.state.lock("heartbeat")
                    held.enter_context(locked(lock, hub.timeout))
            except BusyError:
                report.warn(
                    Notice(
                        "busy", "An earlier heartbeat is still running, so this one did nothing."
                    )
                )
            else:
                self._run_tasks(report)
        return report

    def _run_tasks(self, report: Report) -> None:
        hub, config = self.hub, self.hub.workspace.config
        chosen = config[settings.HEARTBEAT_TASKS]
        if unknown := [name for name in chosen if name not in TASKS]:
            report.warn(
                Notice(
                    "config",
                    f"{unknown[0]} is not a heartbeat task.",
                    f"Choose from {', '.join(TASKS)}.",
                    config.origin(settings.HEARTBEAT_TASKS),
                )
            )
        if LOG_ARCHIVE in chosen:
            with report.task(LOG_ARCHIVE):
                self.compress(automatic=True)
        if not hub.preview:
            with report.task("index"):
                hub.search.index()
        if ANALYSIS in chosen or MEMORY_SCAN in chosen:
            with report.task("analysis"):
                _take_in(report, hub.learning.analyse(listener=report), chosen)
        with report.task("sync"):
            for obstacle in hub.learning.deliver():
                report.warn(obstacle)
        with report.task("due"):
            report.due = hub.graph.tasks(due="today")
        leave_out_sealed(report, hub.workspace)
        with report.task("notification"):
            if telegram.is_enabled(hub.workspace) and not hub.preview:
                telegram.announce(hub.workspace, report.news(), report.problems)

    @for_user("run the heartbeat's tasks")
    def announce(self, analysis: Analysis) -> None:
        """Send what is new in an analysis to Telegram, if that is set up. A failure only warns."""
        if telegram.is_enabled(self.hub.workspace) and not self.hub.preview:
            report = Report()
            _take_in(report, analysis, list(TASKS))
            leave_out_sealed(report, self.hub.workspace)
            try:
                telegram.announce(self.hub.workspace, report.news())
            except KnightError as error:
                self.hub.listener.warn(Notice.of(error))

    @for_user("run the heartbeat's tasks")
    def compress(
        self, days: int = logs.DAYS, threshold: int = logs.THRESHOLD, *, automatic: bool = False
    ) -> Outcome[list[logs.Log]]:
        """Archive the logs older than `days`, if all logs together pass `threshold` lines."""
        return self.hub.writer.commit(
            "archive logs",
            lambda plan: logs.plan_archive(plan, self.hub.workspace, days, threshold),
            automatic=automatic,
        )

    @for_user("run the heartbeat's tasks")
    def schedule(self, hours: int | None) -> Outcome[None]:
        """Have cron or launchd run the heartbeat every so many hours, or with None stop."""
        from knight.upkeep.configure import plan_config
        from knight.upkeep.heartbeat.schedule import plan_schedule

        workspace = self.hub.workspace

        def build(plan: Plan) -> None:
            if not plan_schedule(plan, workspace, hours):
                raise KnightError(plan.remarks[-1])
            values: dict[str, object] = {settings.HEARTBEAT_ENABLED.key: hours is not None}
            if hours:
                values[settings.HEARTBEAT_HOURS.key] = hours
            if hours or workspace.config[settings.HEARTBEAT_ENABLED]:
                plan_config(plan, workspace.root / conventions.CONFIG, values)

        return self.hub.writer.commit(f"{'' if hours else 'un'}schedule the heartbeat", build)

    @for_user("run the heartbeat's tasks")
    def following[T](self, reverse: Callable[[], Outcome[T]]) -> Outcome[T]:
        """Run an undo or a rollback, and have the scheduler follow the settings it brings back."""
        from knight.upkeep.heartbeat.schedule import plan_schedule, steps_for
        from knight.workspace.writer import not_reversed

        workspace, before = self.hub.workspace, self._hours()
        outcome = reverse()
        workspace.reload()
        if (hours := self._hours()) != before:
            done = self.hub.writer.commit(
                "reschedule the heartbeat",
                lambda plan: plan_schedule(plan, workspace, hours),
                automatic=True,
            ).plan
            if done.steps:
                outcome.plan.steps += done.steps
                followed = {not_reversed(step) for step in steps_for(before)}
                outcome.plan.remarks = [r for r in outcome.plan.remarks if r not in followed]
            outcome.plan.remarks += done.remarks
        return outcome

    def _hours(self) -> int | None:
        with suppress(KnightError):  # a config that does not parse must not stand in undo's way
            config = self.hub.workspace.config
            if config[settings.HEARTBEAT_ENABLED]:
                return config[settings.HEARTBEAT_HOURS]
        return None


def _take_in(report: Report, analysis: Analysis, tasks: list[str]) -> None:
    report.candidates = [
        candidate
        for candidate in analysis.candidates
        if (ANALYSIS if candidate.is_rule else MEMORY_SCAN) in tasks
    ]
    if ANALYSIS in tasks:
        report.recurring = [rule for rule in analysis.rules if rule.is_recurring]
