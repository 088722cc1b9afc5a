"""The doctor's findings, and its fixes."""

from knight.errors import KnightError
from knight.hub import Hub
from knight.hub.operations import Operations, for_user
from knight.language.identify import code_of
from knight.upkeep.doctor import Diagnosis, Finding, Services, Survey, examine, plan_repairs
from knight.upkeep.doctor.configuration import usable
from knight.workspace import settings
from knight.workspace.plan import Outcome, Plan
from knight.workspace.translation import speaking


class Health(Operations):
    """Whether the workspace is in good order."""

    @for_user("see the report, which names private files")
    def doctor(self) -> Diagnosis:
        """Check everything, and report in the user's language.

        No file is changed, and nothing that is broken makes it raise.
        """
        try:
            self.hub.workspace.require_folder()
        except KnightError as error:
            place = str(self.hub.workspace.root)
            gone = Finding("workspace", place, error.problem, error.next_step, severity="error")
            return Diagnosis([gone], [])
        workspace = usable(self.hub.workspace)
        hub = Hub(workspace, listener=self.hub.listener)
        services = Services(hub.context.status, hub.agents.connected, hub.agents.check)
        language = code_of(workspace.config[settings.LANGUAGE])
        with speaking(language):
            return examine(Survey(workspace, services, self.hub.listener))

    @for_user("repair the workspace")
    def fix(self) -> Outcome[Diagnosis]:
        """Make the fixes that lose nothing, as one plan. The value is the diagnosis before it."""
        self.hub.workspace.require_folder()
        _ = self.hub.workspace.config  # nothing is made from settings that do not parse
        found = self.doctor()

        def build(plan: Plan) -> Diagnosis:
            plan_repairs(plan, found.findings)
            return found

        return self.hub.writer.commit("doctor --fix", build)
