"""Read, write, edit, move and delete notes."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from knight.editing import moving, reading, writing
from knight.editing.editor import Editor
from knight.editing.reading import Reading
from knight.editing.writing import Written
from knight.hub.operations import Operations, for_anyone, for_private
from knight.notes.edit import Edit
from knight.notes.model import Value
from knight.workspace.plan import Outcome, Plan
from knight.workspace.scope import EVERYWHERE

if TYPE_CHECKING:
    from knight.hub import Hub


def editor_for(hub: Hub) -> Editor:
    """The hub's editor, with which a change to a source from a repository becomes a candidate."""
    editor = hub.editor

    def propose(plan: Plan, path: str, before: str, after: str) -> None:
        from knight.learning import proposals

        scope = hub.viewer.repository.id if hub.viewer.repository else EVERYWHERE
        why = "An agent asked for this change from inside a repository."
        proposals.plan_proposal(plan, proposals.of_change(path, before, after, scope, why))

    editor.propose = propose
    return editor


class Notes(Operations):
    """Notes are named by path, title, alias, permalink or memory:// URL.

    A change is on disk, and in the index, before it is reported. `knight undo` reverses it.
    """

    @for_anyone
    def read(
        self, identifier: str, *, start_line: int | None = None, end_line: int | None = None
    ) -> Reading:
        """A note, or some of its lines. A search result's id names its whole note."""
        return reading.read(
            editor_for(self.hub), identifier, start_line=start_line, end_line=end_line
        )

    @for_private("change notes")
    def write(
        self,
        title: str,
        content: str,
        *,
        directory: str | None = None,
        tags: Sequence[str] = (),
        note_type: str | None = None,
        metadata: Mapping[str, Value] | None = None,
        overwrite: bool = False,
        expected_checksum: str | None = None,
    ) -> Outcome[Written]:
        """Create a note, by default in `memory/`, or in the repository's own folder there.

        One that exists needs `overwrite`. It then keeps its permalink, and its other keys
        unless `content` brings frontmatter of its own.
        """
        return writing.write(
            editor_for(self.hub),
            title,
            content,
            directory=directory,
            tags=tags,
            note_type=note_type,
            metadata=metadata,
            overwrite=overwrite,
            expected_checksum=expected_checksum,
        )

    @for_private("change notes")
    def edit(
        self,
        identifier: str,
        edit: Edit,
        *,
        expected_checksum: str | None = None,
        create: bool = False,
    ) -> Outcome[Written]:
        """Change part of a note. With `create`, appending or prepending makes a missing one."""
        return writing.edit(
            editor_for(self.hub),
            identifier,
            edit,
            expected_checksum=expected_checksum,
            create=create,
        )

    @for_private("change notes")
    def move(
        self,
        identifier: str,
        destination: str | None = None,
        *,
        folder: str | None = None,
        is_directory: bool = False,
    ) -> Outcome[moving.Moved]:
        """Give a note or a folder a new path, or put it into `folder`. Links to it follow."""
        return moving.move(editor_for(self.hub), identifier, destination, folder, is_directory)

    @for_private("change notes")
    def delete(self, identifier: str, *, is_directory: bool = False) -> Outcome[moving.Deleted]:
        """Remove a note, or a folder with all that it holds."""
        from knight.conversations.conversation_notes import keep_marks

        return moving.delete(
            editor_for(self.hub), identifier, is_directory=is_directory, record=keep_marks
        )
