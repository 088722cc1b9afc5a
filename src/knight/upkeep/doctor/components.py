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
from knight.index.store.statistics import statistics
from knight.index.store.view import View
from knight.learning import reflections
from knight.upkeep.doctor.survey import Fact, Finding, Indexed, Results, Survey
from knight.upkeep.heartbeat import logs, schedule
from knight.workspace import conventions, settings
from knight.workspace.conventions import STANDING_FILES
from knight.workspace.location import Workspace
from knight.workspace.notices import Collector, Listener, Notice
from knight.workspace.paths import shorten
from knight.workspace.plan import Plan
from knight.workspace.scope import Viewer
from knight.workspace.state import hook_failures_folder
from knight.workspace.text import plural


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
        return Indexed(unresolved, view.filtered_files())

    with _index_of(survey.workspace, warnings) as index:
        counts = statistics(index, Viewer(survey.workspace))
        survey.indexed = index.ask(gather)
    for warning in warnings.heard:
        yield Finding("index", shorten(Path(counts["path"])), warning, "knight index")
    for warning in counts["warnings"]:
        if warning.code != "encoding" or warning.file not in STANDING_FILES:  # see `content`
            yield _about_a_file(warning.code, warning)

    size = f"{plural(counts['notes'], 'note')}, {plural(counts['passages'], 'passage')}"
    yield Fact(f"Index: {size}." if existed else f"No index yet ({size}); a search builds it.")
    problem = counts["model_problem"]
    if problem and problem.code not in ("not_downloaded", "no_runtime"):
        origin = survey.workspace.config.origin(settings.MODEL)
        yield Finding("model", origin, problem, f"Correct {settings.MODEL.key}, or remove it.")
    elif problem:
        yield Fact(str(problem))
    elif not counts["model"]:
        yield Fact("No model is configured, so search is by keyword.")
    elif existed and (waiting := counts["passages"] - counts["embedded"]):
        yield Fact(f"{plural(waiting, 'passage')} not embedded yet; `knight index` does that.")


def _about_a_file(check: str, notice: Notice) -> Finding:
    message = notice.cause.removeprefix(f"{notice.file} ")
    step = notice.next_step or "Correct the file, or remove it."
    return Finding(check, notice.file or ".", message[0].upper() + message[1:], step, notice.line)


def links(survey: Survey) -> Results:
    """Every link leads to one note."""
    for link in survey.indexed.unresolved if survey.indexed else ():
        message = f"The link to {link['target']!r} leads to no note, or to more than one."
        step = "Correct the link, or write that note."
        yield Finding("links", link["from_path"], message, step, link["line"])


def context(survey: Survey) -> Results:
    """The generated files say what the sources say."""
    if survey.workspace.data_version() > conventions.DATA_VERSION:
        return  # reported with the version
    status = survey.services.status()

    def sync(plan: Plan) -> None:
        delivery.plan_workspace(Outputs(survey.workspace, plan))

    if damage := status["damagedManifest"]:
        message = f"It is damaged: {damage}."
        yield Finding("context", conventions.MANIFEST, message, "knight sync", repair=sync)
    for conflict in status["outputConflicts"]:
        path = str(conflict["path"])
        step = "Move it out of the way, or correct it; then run `knight sync`."
        if conflict["currentHash"]:
            step = f"Move your edit into a source, then: knight sync --force {shlex.quote(path)}"
        yield Finding("context", path, f"It {str(conflict['reason']).rstrip('.')}.", step)
    for path in status["stale"]:
        if path not in PROJECTIONS.values():
            message = "An agent started here would not get what the sources now say."
            yield Finding("context", path, message, "knight sync", repair=sync)
    if not (status["clean"] or damage or status["outputConflicts"]):
        state = "are behind their sources" if status["synced"] else "have not been generated"
        yield Fact(f"The projections {state}; `knight sync` does that.")


def agents(survey: Survey) -> Results:
    """Each connected agent has the context, the server and the hooks, and the hooks work."""
    names = survey.services.connected()
    yield Fact(
        f"Connected: {', '.join(names)}."
        if names
        else "No agent is connected; `knight connect --all` does that."
    )
    for check in survey.services.agent_checks():
        if not check.ok:
            file = shorten(check.path) if check.path else check.agent
            yield Finding("agents", file, check.problem, check.fix)
    for failure in hook_failures.recent(survey.root):
        yield Finding(
            "hooks",
            shorten(hook_failures_folder()),
            f"The {failure.event or 'last'} hook of {failure.agent} failed at {failure.time}: "
            + failure.problem,
            "Once the cause is gone, `knight doctor --fix` forgets this.",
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
        message = f"The logs hold {lines:,} lines ({size / 2**20:.1f} MB)."
        yield Finding("logs", survey.workspace.config[settings.LOGS_DIR], message, step)
    warnings = Collector(survey.listener)
    count = len(reflections.read_reflections(survey.workspace, warnings))
    yield from (_about_a_file("reflections", warning) for warning in warnings.heard)
    if notice := reflections.remote_store_notice(survey.workspace):
        yield _about_a_file("config", notice)
    yield Fact(
        f"{plural(count, 'reflection')}; `knight rules list` shows what recurs."
        if count
        else "No reflections yet; `knight reflect` logs one."
    )


def heartbeat(survey: Survey) -> Results:
    """A heartbeat that is enabled is also scheduled."""
    if not survey.workspace.config[settings.HEARTBEAT_ENABLED]:
        yield Fact("The heartbeat is off; `knight heartbeat --schedule` turns it on.")
    elif entry := schedule.read_schedule(survey.workspace):
        every = f" every {plural(entry.hours, 'hour')}" if entry.hours else ""
        yield Fact(f"The heartbeat is run by {entry.scheduler}{every}.")
    else:
        message = "The heartbeat is enabled, but nothing on this machine runs it for this folder."
        yield Finding("heartbeat", conventions.CONFIG, message, "knight heartbeat --schedule")
