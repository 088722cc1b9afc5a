"""The whole workspace at a glance."""

from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from typing import TypedDict

from knight import __version__
from knight.agents import NAMES, agents_named
from knight.context.project_list import Project, read_projects
from knight.context.records import GivenSource
from knight.errors import KnightError, RefusedError
from knight.hub import Listener
from knight.hub.learning import RuleData
from knight.hub.operations import Operations, for_user
from knight.index.graph.note_map import MapNote, note_map
from knight.learning.evidence import time_of
from knight.learning.reflections import Stored, read_reflections
from knight.upkeep import gitfiles
from knight.workspace import conventions, disk, settings
from knight.workspace.conventions import DASHBOARD, DASHBOARD_MARK
from knight.workspace.paths import expand
from knight.workspace.plan import Outcome, Plan
from knight.workspace.secrets import redact
from knight.workspace.text import digest, read_text

_DAYS = 60
_MOST_LISTED = 200


class Glance(TypedDict):
    """Everything on the dashboard. All of its text has passed the secret filter."""

    version: str
    generated: str
    language: str
    ai_name: str
    user_name: str
    counts: dict[str, int]
    notes: list[MapNote]
    links: list[tuple[int, int]]
    agents: list[dict[str, object]]
    activity: list[dict[str, object]]
    projects: list[Project]
    tasks: list[dict[str, object]]
    candidates: list[dict[str, object]]
    rules: list[RuleData]
    findings: list[dict[str, object]]


class Overview(Operations):
    """The whole workspace at a glance, as the dashboard shows it."""

    @for_user("see the dashboard")
    def glance(self) -> Glance:
        """Gather the figures and lists."""
        hub, workspace = self.hub, self.hub.workspace
        findings = hub.health.doctor().findings
        places, pairs = hub.index.ask(note_map, hub.viewer, complete=True)
        learned, tasks = hub.learning.rules(), hub.graph.tasks()
        reflections = read_reflections(workspace, Listener())
        projects = read_projects(redact(read_text(workspace.root / "PROJECTS.md") or "").text)
        return Glance(
            version=__version__,
            generated=workspace.now().isoformat(timespec="seconds"),
            language=workspace.config[settings.LANGUAGE],
            ai_name=workspace.config[settings.AI_NAME],
            user_name=workspace.config[settings.USER_NAME],
            counts={
                "notes": len(places),
                "links": len(pairs),
                "active_projects": sum(project["active"] for project in projects),
                "open_tasks": len(tasks),
                "reflections": len(reflections),
                "rules": len(learned["rules"]),
            },
            notes=places,
            links=pairs,
            agents=self._agents(),
            activity=self._activity(places, reflections),
            projects=projects,
            tasks=[
                {"text": task["text"], "place": _place(task["file_path"], task["line"])}
                for task in tasks[:_MOST_LISTED]
            ],
            candidates=[
                {"id": c["id"], "text": c["text"], "count": c["count"]}
                for c in learned["candidates"][:_MOST_LISTED]
            ],
            rules=sorted(learned["rules"], key=lambda r: (not r["recurring"], r["before"] is None)),
            findings=[
                {
                    "level": finding.severity,
                    "problem": finding.message,
                    "place": _place(finding.file, finding.line),
                    "step": finding.step,
                }
                for finding in findings[:_MOST_LISTED]
            ],
        )

    @for_user("save the dashboard")
    def save_page(self, html: str, output: str | Path | None = None) -> Outcome[Path]:
        """Write the page for its owner alone and, in the workspace, keep it out of git."""
        root = self.hub.workspace.root
        chosen = expand(output) if output is not None else root
        chosen = chosen / DASHBOARD if chosen.is_dir() else chosen
        path = chosen.parent.resolve() / chosen.name

        def build(plan: Plan) -> Path:
            current = plan.read(path)
            if current and DASHBOARD_MARK.encode() not in current:
                if path != root / DASHBOARD:
                    raise RefusedError(
                        f"{plan.name(path)} exists and is not a dashboard.",
                        "Choose another --output.",
                    )
                # Most likely the page of knight-os, but nothing shows that it is not the user's.
                copy = f"{conventions.BACKUPS_DIR}/dashboard-{digest(current)[:8]}.html"
                plan.mkdir(conventions.BACKUPS_DIR, mode=0o700)
                plan.write(copy, current, mode=0o600, why=f"the earlier {DASHBOARD}")
                plan.remarks.append(f"The earlier {DASHBOARD} is kept as {copy}.")
            plan.mkdir(path.parent)
            if path.is_relative_to(root):
                gitfiles.plan_ignore(plan, plan.name(path))
            # Derived, like the index: in the journal it would outlive a purge of its notes.
            page = disk.Node("file", html.encode(errors="replace"), 0o600)
            plan.then(
                f"write {plan.name(path)}",
                lambda: disk.swap(path, disk.look(path), page),
            )
            return path

        return self.hub.writer.commit("dashboard", build, automatic=True)

    def _agents(self) -> list[dict[str, object]]:
        found: list[dict[str, object]] = []
        for agent in agents_named(NAMES):
            try:
                given = self.hub.context.inspect(agent.name)["agent"]
            except KnightError:  # the doctor's findings say why
                continue
            sources = [
                {"path": source["path"], "size": source["given"], "remark": _remark(source)}
                for source in given["sources"]
            ]
            figures = {"size": given["size"], "budget": given["limit"], "sources": sources}
            found.append({"title": agent.title, "connected": given["connected"], **figures})
        return sorted(found, key=lambda agent: not agent["connected"])

    def _activity(
        self, places: Iterable[MapNote], reflections: Iterable[Stored]
    ) -> list[dict[str, object]]:
        now = self.hub.workspace.now()
        talks = f"{conventions.CONVERSATIONS_DIR}/"
        counts = Counter(
            (place.day, "conversations" if place.path.startswith(talks) else "notes")
            for place in places
        )
        times = filter(None, map(time_of, reflections))
        counts.update((f"{time.astimezone(now.tzinfo):%Y-%m-%d}", "reflections") for time in times)
        days = [(now.date() - timedelta(ago)).isoformat() for ago in reversed(range(_DAYS))]
        kinds = ("notes", "conversations", "reflections")
        return [{"day": day} | {kind: counts[day, kind] for kind in kinds} for day in days]


def _place(path: str, line: int | None) -> str:
    return f"{path}:{line}" if line else path


def _remark(source: GivenSource) -> str:
    remarks = [source["skipped"], source["heldBack"] and "secrets held back"]
    return ", ".join(map(str, filter(None, [*remarks, source["leftOut"] and "cut to fit"])))
