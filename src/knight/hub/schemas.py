"""Validate notes against their schemas, infer a schema, and compare one with its use."""

from knight.editing import schemas
from knight.editing.schemas import Difference, Inference, Validation
from knight.hub.operations import Operations, for_anyone


class Schemas(Operations):
    """Picoschema. Nothing here writes, and no schema ever blocks a write."""

    @for_anyone
    def validate(self, note_type: str | None = None, identifier: str | None = None) -> Validation:
        """Check one note, the notes of a type or, given neither, every note with a schema."""
        return schemas.validate(self.hub.editor, note_type, identifier)

    @for_anyone
    def infer(self, note_type: str, threshold: float = 0.25) -> Inference:
        """Fields in 95% of the type's notes are required; those at `threshold` are optional."""
        return schemas.infer(self.hub.editor, note_type, threshold)

    @for_anyone
    def diff(self, note_type: str) -> Difference:
        """How the notes of a type have drifted from its schema."""
        return schemas.diff(self.hub.editor, note_type)
