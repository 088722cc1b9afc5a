"""How a tool is declared, and how a model's arguments are checked."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from knight.errors import UsageError
from knight.hub import Hub
from knight.workspace.text import well_formed

Kind = Literal["string", "integer", "number", "boolean", "array", "object"]

Arguments = dict[str, Any]
"""Checked values under their proper names. What the model left out is absent."""

_PYTHON_TYPES: dict[Kind, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
}


class Answer(NamedTuple):
    """A tool's result: compact text for the model, and the same as data."""

    text: str
    data: Mapping[str, object]
    is_error: bool = False
    listing: object = None
    """What `output_format=json` gives where that is a list, which `data` cannot be."""


@dataclass(frozen=True, slots=True)
class Parameter:
    """An argument. One that is not `listed` is accepted but costs no tokens in the schema."""

    name: str
    kind: Kind = "string"
    description: str = ""
    required: bool = False
    aliases: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    listed: bool = True

    @property
    def schema(self) -> dict[str, object]:
        """Its JSON Schema."""
        details = {
            "type": self.kind,
            "items": {"type": "string"} if self.kind == "array" else None,
            "enum": list(self.choices),
            "description": self.description,
        }
        return {key: value for key, value in details.items() if value}

    @property
    def unlisted(self) -> Parameter:
        """The same argument, left out of the schema."""
        return replace(self, listed=False)

    def check(self, value: object) -> object:
        """The value as this kind. Models often send numbers, flags and lists as text."""
        if isinstance(value, str):
            value = well_formed(value)
        if isinstance(value, str) and self.kind != "string":
            value = self._from_text(value)
        elif self.kind == "string" and type(value) in (int, float):
            value = str(value)
        if self.kind == "integer" and isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) not in _PYTHON_TYPES[self.kind]:
            raise UsageError(f"{self.name} must be of type {self.kind}.")
        if isinstance(value, list):
            if any(type(item) not in (str, int, float) for item in value):
                raise UsageError(f"{self.name} must be a list of strings.")
            return [str(item) for item in value]
        if self.choices and value not in self.choices:
            raise UsageError(f"{self.name} must be one of {', '.join(self.choices)}.")
        return value

    def _from_text(self, text: str) -> object:
        try:
            value = json.loads(text.lower() if self.kind == "boolean" else text)
        except ValueError, RecursionError:
            value = text
        if self.kind == "array" and not isinstance(value, list):
            return [item.strip() for item in text.split(",") if item.strip()]
        return value


IDENTIFIER = Parameter("identifier", description="Title, path or permalink", required=True)

_EVERY_TOOL = (
    Parameter("project", aliases=("project_id",), listed=False),
    Parameter("everywhere", "boolean", listed=False),
    Parameter("output_format", choices=("text", "json"), listed=False),
)


@dataclass(frozen=True, slots=True)
class Tool:
    """One operation as a model sees it."""

    name: str
    description: str
    parameters: tuple[Parameter, ...]
    handler: Callable[[Hub, Arguments], Answer]
    read_only: bool = False
    destructive: bool = False

    @property
    def input_schema(self) -> dict[str, object]:
        """The JSON Schema that is advertised."""
        listed = [parameter for parameter in self.parameters if parameter.listed]
        schema: dict[str, object] = {
            "type": "object",
            "properties": {parameter.name: parameter.schema for parameter in listed},
        }
        required = [parameter.name for parameter in listed if parameter.required]
        return schema | ({"required": required} if required else {})

    def bind(self, given: Mapping[str, object]) -> Arguments:
        """Check a model's arguments. An unknown one is an error: ignoring it would mislead."""
        known = {
            name: parameter
            for parameter in (*_EVERY_TOOL, *self.parameters)
            for name in (parameter.name, *parameter.aliases)
        }
        arguments: Arguments = {}
        for name, value in given.items():
            parameter = known.get(re.sub(r"(?<=[a-z])[A-Z]", r"_\g<0>", name).lower())
            if parameter is None:
                names = ", ".join(p.name for p in self.parameters if p.listed)
                raise UsageError(f"{self.name} has no argument {name[:80]!r}.", f"Use {names}.")
            # Models send "" for what they mean to leave out. Only content can really be empty.
            if value is None or (value == "" and parameter.name != "content"):
                continue
            checked = parameter.check(value)
            if arguments.setdefault(parameter.name, checked) != checked:
                raise UsageError(f"{parameter.name} was given twice, once as {name}.", "Give one.")
        if missing := [p.name for p in self.parameters if p.required and p.name not in arguments]:
            raise UsageError(f"{self.name} needs {' and '.join(missing)}.", "Add it and try again.")
        return arguments


PAGE = Parameter("page", "integer")

PAGE_SIZE = Parameter("page_size", "integer", aliases=("limit", "per_page"))

COMPACT = Parameter("compact", "boolean", listed=False)
