"""Where agents have worked, and sealing those places."""

from pathlib import Path

from knight.hub.operations import Operations, for_user
from knight.upkeep import seals
from knight.upkeep.seals import RepositoryData
from knight.workspace.paths import expand
from knight.workspace.plan import Outcome


class Repositories(Operations):
    """Where agents have worked, and which of those places are sealed."""

    @for_user("list the repositories")
    def known(self) -> list[RepositoryData]:
        """Each repository that has notes or a seal, or that this machine has seen."""
        return seals.listed(self.hub.workspace, self.hub.index.ask(lambda view: view.scopes()))

    @for_user("seal a repository")
    def seal(self, folder: str | Path) -> Outcome[list[str]]:
        """Keep a folder's repository, and any below it, from every agent that works elsewhere."""
        return self._change("seal", expand(folder))

    @for_user("unseal a repository")
    def unseal(self, folder: str | Path) -> Outcome[list[str]]:
        """Take a seal off. What was said there still stays there, unless it is asked for."""
        return self._change("unseal", expand(folder))

    def _change(self, verb: str, folder: Path) -> Outcome[list[str]]:
        workspace = self.hub.workspace
        change = seals.plan_seal if verb == "seal" else seals.plan_unseal
        outcome = self.hub.writer.commit(
            f"{verb} {folder.name}", lambda plan: change(plan, workspace, folder)
        )
        workspace.reload()
        return outcome
