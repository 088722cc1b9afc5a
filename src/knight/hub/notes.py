"""Read, write, edit, move and delete notes."""

from collections.abc import Mapping, Sequence

from knight.editing import moving, reading, writing
from knight.editing.reading import Reading
from knight.editing.writing import Written
from knight.hub.operations import Operations, for_anyone, for_private
from knight.notes.edit import Edit
from knight.notes.model import Value
from knight.workspace.plan import Outcome


class Notes(Operations):
    """Notes are named by path, title, alias, permalink or memory:// URL.

    A change is on disk, and in the index, before it is reported. `knight undo` reverses it.
    """

    @for_anyone
    def read(
        self, identifier: str, *, start_line: int | None = None, end_line: int | None = None
    ) -> Reading:
        """A note, or some of its lines. A search result's id names its whole note."""
        return reading.read(self.hub.editor, identifier, start_line=start_line, end_line=end_line)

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
        """Create a note, by default in `memory/`. One that exists needs `overwrite`.

        An overwritten note keeps its permalink, and its other keys unless `content` brings
        frontmatter of its own.
        """
        return writing.write(
            self.hub.editor,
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
            self.hub.editor, identifier, edit, expected_checksum=expected_checksum, create=create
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
        return moving.move(self.hub.editor, identifier, destination, folder, is_directory)

    @for_private("change notes")
    def delete(self, identifier: str, *, is_directory: bool = False) -> Outcome[moving.Deleted]:
        """Remove a note, or a folder with all that it holds."""
        from knight.conversations.conversation_notes import keep_marks

        return moving.delete(
            self.hub.editor, identifier, is_directory=is_directory, record=keep_marks
        )
