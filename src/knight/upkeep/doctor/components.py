"""Checks of Knight's own working parts: index, projections, agents, logs and heartbeat."""

import shlex
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from knight.agents import delivery, hook_failures
from knight.context.outputs import Outputs
from knight.context.projections import PROJECTIONS
from knight.index import Index
from knight.index.graph.links import Edges
from knight.index.store.held import held_in_passages
from knight.index.store.statistics import statistics
from knight.index.store.view import View
from knight.learning import reflections
from knight.upkeep.doctor.survey import Fact, Finding, Indexed, Results, Survey, quoting
from knight.upkeep.heartbeat import logs, schedule
from knight.workspace import conventions, settings
from knight.workspace.conventions import STANDING_FILES
from knight.workspace.launcher import launcher_path, launcher_problem, plan_launcher
from knight.workspace.location import Workspace
from knight.workspace.notices import Collector, Listener, Notice
from knight.workspace.paths import shorten
from knight.workspace.plan import Plan
from knight.workspace.state import hook_failures_folder
from knight.workspace.translation import _, ngettext


class _Borrowed(Workspace):
    """A workspace whose index is kept somewhere else for a moment."""

    def __init__(self, workspace: Workspace, folder: Path) -> None:
        super().__init__(workspace.root)
        self.config, self._folder = workspace.config, folder

    @property
    def cache_dir(self) -> Path:
        return self._folder

    def open_cache(self) -> Path:
        return self._folder


@contextmanager
def _index_of(workspace: Workspace, listener: Listener) -> Iterator[Index]:
    """The workspace's index; where it has none, one that leaves nothing behind."""
    if workspace.cache_dir.exists():
        with closing(Index(workspace, listener)) as index:
            yield index
        return
    with (
        TemporaryDirectory(prefix="knight-") as folder,
        closing(Index(_Borrowed(workspace, Path(folder)), listener)) as index,
    ):
        yield index


def search_index(survey: Survey) -> Results:
    """The index and the model can be used, and every note can be read."""
    warnings, existed = Collector(survey.listener), survey.workspace.cache_dir.exists()

    def gather(view: View) -> Indexed:
        unresolved = [edge.report() for edge in Edges(view).unresolved(sites=False)]
        return Indexed(unresolved, view.paths(), held_in_passages(view))

    with _index_of(survey.workspace, warnings) as index, index.still():
        counts = index.ask(statistics(index))
        survey.indexed = index.ask(gather)
    for warning in warnings.heard:
        yield Finding(
            "index",
            shorten(Path(counts["path"])),
            quoting(_("The index had to be repaired."), warning),
            "knight index",
        )
    for warning in counts["warnings"]:
        if warning.code != "encoding" or warning.file not in STANDING_FILES:  # see `content`
            yield _about_a_file(warning.code, warning)

    notes, passages = counts["notes"], counts["passages"]
    size = ngettext("{count:,} note, ", "{count:,} notes, ", notes).format(count=notes)
    size += ngettext("{count:,} passage", "{count:,} passages", passages).format(count=passages)
    yield Fact(
        _("Index: {size}.").format(size=size)
        if existed
        else _("No index yet ({size}); a search builds it.").format(size=size)
    )
    problem = counts["model_problem"]
    if problem and problem.code not in ("not_downloaded", "no_runtime"):
        origin = survey.workspace.config.origin(settings.MODEL)
        yield Finding(
            "model",
            origin,
            quoting(_("The model cannot be used."), problem),
            _("Correct {key}, or remove it.").format(key=settings.MODEL.key),
        )
    elif problem:
        yield Fact(quoting(_("There is no model here yet, so search is by keyword."), problem))
    elif not counts["model"]:
        yield Fact(_("No model is configured, so search is by keyword."))
    elif existed and (waiting := counts["passages"] - counts["embedded"]):
        yield Fact(
            ngettext(
                "{count:,} passage not embedded yet; `knight index` does that.",
                "{count:,} passages not embedded yet; `knight index` does that.",
                waiting,
            ).format(count=waiting)
        )


def _about_a_file(check: str, notice: Notice) -> Finding:
    message = notice.cause.removeprefix(f"{notice.file} ")
    step = notice.next_step or _("Correct the file, or remove it.")
    lead = _("Knight cannot use all of this file.")
    if check == "encoding":
        lead, step = _("It is not saved as UTF-8."), _("Save the file as UTF-8.")
    message = quoting(lead, message[0].upper() + message[1:])
    return Finding(check, notice.file or ".", message, step, notice.line)


def links(survey: Survey) -> Results:
    """Every link leads to one note."""
    for link in survey.indexed.unresolved if survey.indexed else ():
        message = _("The link to {target!r} leads to no note, or to more than one.").format(
            target=link["target"]
        )
        step = _("Correct the link, or write that note.")
        yield Finding("links", link["from_path"], message, step, link["line"])


def context(survey: Survey) -> Results:
    """The generated files say what the sources say."""
    if survey.workspace.data_version() > conventions.DATA_VERSION:
        return  # reported with the version
    status = survey.services.status()

    def sync(plan: Plan) -> None:
        delivery.plan_workspace(Outputs(survey.workspace, plan))

    if damage := status["damagedManifest"]:
        message = _("It is damaged: {damage}.").format(damage=damage)
        yield Finding("context", conventions.MANIFEST, message, "knight sync", repair=sync)
    for conflict in status["outputConflicts"]:
        path = str(conflict["path"])
        step = _("Move it out of the way, or correct it; then run `knight sync`.")
        if conflict["currentHash"]:
            step = (
                _("Move your edit into a source, then: ")
                + f"knight sync --force {shlex.quote(path)}"
            )
        reason = "It " + str(conflict["reason"]).rstrip(".") + "."
        yield Finding(
            "context", path, quoting(_("Knight cannot bring it up to date."), reason), step
        )
    for path in status["stale"]:
        if path not in PROJECTIONS.values():
            message = _("An agent started here would not get what the sources now say.")
            yield Finding("context", path, message, "knight sync", repair=sync)
    if not (status["clean"] or damage or status["outputConflicts"]):
        yield Fact(
            _("The projections are behind their sources; `knight sync` does that.")
            if status["synced"]
            else _("The projections have not been generated; `knight sync` does that.")
        )


def agents(survey: Survey) -> Results:
    """Each connected agent has the context, the server and the hooks, and the hooks work."""
    names = survey.services.connected()
    yield Fact(
        _("Connected: {names}.").format(names=", ".join(names))
        if names
        else _("No agent is connected; `knight connect --all` does that.")
    )
    for check in survey.services.agent_checks():
        if not check.ok:
            file = shorten(check.path) if check.path else check.agent
            yield Finding(
                "agents",
                file,
                quoting(_("The agent is not fully connected."), check.problem),
                check.fix,
            )
    scheduled = survey.workspace.config[settings.HEARTBEAT_ENABLED]
    if (names or scheduled) and (problem := launcher_problem()):
        yield Finding(
            "hooks",
            shorten(launcher_path()),
            _("Hooks, the server and the heartbeat start Knight through it.") + f" {problem}",
            "knight doctor --fix",
            severity="error",
            repair=plan_launcher,
        )
    for failure in hook_failures.recent(survey.root):
        yield Finding(
            "hooks",
            shorten(hook_failures_folder()),
            _("The {event} hook of {agent} failed at {time}: ").format(
                event=failure.event or "last", agent=failure.agent, time=failure.time
            )
            + failure.problem,
            _("Once the cause is gone, `knight doctor --fix` forgets this."),
            repair=_plan_forgetting,
        )


def _plan_forgetting(plan: Plan) -> None:
    description = "forget the hook failures"
    if description not in dict(plan.steps):
        plan.then(description, lambda: hook_failures.clear(plan.root))


def learning(survey: Survey) -> Results:
    """The logs are small, and the reflections can be read."""
    active = logs.active_logs(survey.workspace)
    if step := logs.advice(active):
        lines, size = sum(log.lines for log in active), sum(log.size for log in active)
        message = _("The logs hold {lines:,} lines ({size:.1f} MB).").format(
            lines=lines, size=size / 2**20
        )
        yield Finding("logs", survey.workspace.config[settings.LOGS_DIR], message, step)
    warnings = Collector(survey.listener)
    count = len(reflections.read_reflections(survey.workspace, warnings))
    yield from (_about_a_file("reflections", warning) for warning in warnings.heard)
    if notice := reflections.remote_store_notice(survey.workspace):
        yield _about_a_file("config", notice)
    yield Fact(
        ngettext(
            "{count:,} reflection; `knight rules list` shows what recurs.",
            "{count:,} reflections; `knight rules list` shows what recurs.",
            count,
        ).format(count=count)
        if count
        else _("No reflections yet; `knight reflect` logs one.")
    )


def heartbeat(survey: Survey) -> Results:
    """A heartbeat that is enabled is also scheduled."""
    if not survey.workspace.config[settings.HEARTBEAT_ENABLED]:
        yield Fact(_("The heartbeat is off; `knight heartbeat --schedule` turns it on."))
    elif entry := schedule.read_schedule(survey.workspace):
        fact = _("The heartbeat is run by {scheduler}.")
        if entry.hours:
            fact = ngettext(
                "The heartbeat is run by {scheduler} every {hours} hour.",
                "The heartbeat is run by {scheduler} every {hours} hours.",
                entry.hours,
            )
        yield Fact(fact.format(**entry._asdict()))
    else:
        message = _(
            "The heartbeat is enabled, but nothing on this machine runs it for this folder."
        )
        yield Finding("heartbeat", conventions.CONFIG, message, "knight heartbeat --schedule")
