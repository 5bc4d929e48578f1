"""What every file model shares: frozen, strict about keys, and holding normalised text."""

import ast
import inspect
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import Annotated, Any, Literal, Union

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    GetPydanticSchema,
    Tag,
)
from pydantic_core import CoreSchema, core_schema


def field_notes(model: type[BaseModel]) -> dict[str, str]:
    """The docstring under each field. Pydantic would collect these at import, slowing every command."""
    notes: dict[str, str] = {}
    for parent in reversed(model.__mro__):
        if issubclass(parent, Frozen):
            (definition,) = ast.parse(textwrap.dedent(inspect.getsource(parent))).body
            for field, note in pairwise(ast.iter_child_nodes(definition)):
                match field, note:
                    case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        notes[name] = inspect.cleandoc(text)
    return notes


def _describe_fields(schema: dict[str, Any], model: type[BaseModel]) -> None:
    for name, note in field_notes(model).items():
        schema.get("properties", {}).get(name, {}).setdefault("description", note)


class Frozen(BaseModel):
    """An immutable record. An unknown key is an error, since a typo could drop a promise."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        validate_by_name=True,
        serialize_by_alias=True,
        json_schema_extra=_describe_fields,
    )


class BuiltOnUse:
    """Marks a model in a large union, before any `Tag`. Pydantic then builds that model on first use."""

    @staticmethod
    def __get_pydantic_core_schema__(model: type[Frozen], _: object) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(model.model_validate, metadata={"model": model})

    @staticmethod
    def __get_pydantic_json_schema__(schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        model = schema["metadata"]["model"]
        model.model_rebuild()
        # Only a model that lies inside another schema is given its entry in $defs.
        return handler(core_schema.union_schema([model.__pydantic_core_schema__]))


def one_of(models: dict[str, type[Frozen]]) -> Any:
    """A tagged union of many models, of which a file uses a few. Annotate it with a `Discriminator`."""
    return Union[tuple(Annotated[each, BuiltOnUse, Tag(tag)] for tag, each in models.items())]  # noqa: UP007


def spelled(
    parse: Callable[[Any], Any],
    write: Callable[[Any], Any],
    *,
    given: Any = str,
    written: Any = str,
    when: Literal["json", "always"] = "json",
) -> GetPydanticSchema:
    """Annotates a type that files spell in their own way. `given` and `written` are the JSON types.

    `PlainValidator` and `PlainSerializer` would do, but build the type's own schema twice for each field.
    """
    return GetPydanticSchema(
        lambda _, handler: core_schema.no_info_plain_validator_function(
            parse,
            json_schema_input_schema=handler.generate_schema(given),
            serialization=core_schema.plain_serializer_function_ser_schema(
                write, return_schema=handler.generate_schema(written), when_used=when
            ),
        )
    )


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def listed(value: Any) -> Any:
    """Let a single item stand for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


def keyed(value: Any, default: Any) -> Any:
    """Let a list of ids stand for a mapping that gives each the default."""
    if isinstance(value, dict):
        return value
    ids = listed(value)
    if not all(isinstance(each, str) for each in ids):
        raise ValueError("write a list of ids, such as [a, b], or a mapping, such as {a: 2, b: 1}")
    if len(set(ids)) < len(ids):
        repeated = Counter(ids).most_common(1)[0][0]
        raise ValueError(f'"{repeated}" is listed twice. List it once, or write a mapping with its amount')
    return dict.fromkeys(ids, default)


MOST = 1_000_000
"""The largest count, weight or price in points. It keeps every total inside the solver's integers."""

Text = Annotated[str, AfterValidator(_composed)]
Id = Annotated[str, Field(min_length=1), AfterValidator(_composed)]
Count = Annotated[int, Field(ge=0, le=MOST)]
Positive = Annotated[int, Field(ge=1, le=MOST)]
Sequence = Annotated[tuple[Id, ...], BeforeValidator(listed, json_schema_input_type=list[str] | str)]
Ids = Annotated[Sequence, AfterValidator(lambda ids: tuple(sorted(set(ids))))]
Counts = Annotated[
    dict[Id, Positive],
    BeforeValidator(lambda value: keyed(value, 1), json_schema_input_type=list[str] | dict[str, int] | str),
]
