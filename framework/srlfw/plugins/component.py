"""The base of everything that a plugin registers: a name, and options as a pydantic model."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Literal,
    Self,
    TypeAlias,
    TypeVar,
    cast,
    get_origin,
)

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from srlfw.errors import SrlfwError, unknown
from srlfw.plugins.additions import added, is_addition
from srlfw.plugins.hookspecs import HOOKS
from srlfw.plugins.paths import Written, located, types_in

if TYPE_CHECKING:
    from srlfw.plugins.registry import Registry

O = TypeVar("O", bound="Options")  # noqa: E741

Provenance: TypeAlias = dict[str, str]
"""Something that a model came from: `what` it is, its `name` and its `license`."""


@dataclass
class Scope:
    """The registry, folder and template options against which a table is validated."""

    registry: Registry
    folder: Path = Path()  # relative paths start here
    template_options: Mapping[str, Any] = field(default_factory=dict)
    has_vectors: bool = True  # a model of format 1 was trained before a `unit_template` could give one


class Options(BaseModel):
    """A table of a TOML file, which refuses keys that it does not declare.

    Attributes:
        stores: For an option that names a file, what a model keeps in place of a copy of that file: its
            `name`, if only training reads it, or its `path`.
        shorthands: Further keys that a validator accepts, and moves to where they belong.
        tunable: The options, besides those of its bases, that may change when training goes on from a model.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)
    shorthands: ClassVar[tuple[str, ...]] = ()
    stores: ClassVar[Mapping[str, Literal["name", "path"]]] = {}
    tunable: ClassVar[tuple[str, ...]] = ()

    @model_validator(mode="wrap")
    @classmethod
    def _validate(cls, value: Any, handler: Callable[[Any], Self], info: ValidationInfo) -> Self:
        scope = cast(Scope, info.context)
        return value if isinstance(value, cls) else cls._from_table(value, handler, scope)

    @classmethod
    def _from_table(cls, table: Any, handler: Callable[[Any], Self], scope: Scope) -> Self:
        for key in table if isinstance(table, Mapping) else ():
            if key not in cls.model_fields and key not in cls.shorthands:
                raise unknown("key", key, [*cls.model_fields, *cls.shorthands])
        if isinstance(table, Mapping) and any(map(is_addition, table.values())):
            table = {key: cls._added_to_default(key, v) if is_addition(v) else v for key, v in table.items()}
        if isinstance(table, Mapping) and (paths := _path_options(cls)):
            table = {key: located(v, paths[key]) if key in paths else v for key, v in table.items()}
        return handler(table)

    @classmethod
    def _added_to_default(cls, key: str, addition: Mapping[str, Any]) -> Any:
        option = cls.model_fields[key]
        if isinstance(default := option.get_default(call_default_factory=True), list | tuple):
            return added(list(default), addition)
        if get_origin(option.annotation) is list:
            raise SrlfwError(f"{key}: there is no list to add to; write the whole list")
        return addition

    def table(self) -> dict[str, Any]:
        """Every option, defaults included, as plain data that validates to the same options."""
        return {key: _plain(getattr(self, key)) for key in type(self).model_fields}


@cache
def _path_options(options: type[Options]) -> dict[str, bool]:
    """The options that take a path, and for each, whether it takes a name as well."""
    types = {key: list(types_in(field.annotation)) for key, field in options.model_fields.items()}
    return {key: str in own for key, own in types.items() if Path in own}


class Component(Options):
    """The base of all that a plugin registers with options. The first line of its docstring is its help.

    In a recipe, a component is its bare name, or a table with the name among the options.

    Attributes:
        kind: What it is, such as `learner`. The base class of each kind sets this.
        name: What recipes and commands call it.
        selectors: The keys of a table that may hold the name.
        extra: The extra of its package that it needs, if any.
    """

    kind: ClassVar[str]
    name: ClassVar[str]
    selectors: ClassVar[tuple[str, ...]] = ("name",)
    extra: ClassVar[str | None] = None

    @classmethod
    def _from_table(cls, table: Any, handler: Callable[[Any], Self], scope: Scope) -> Self:
        if hasattr(cls, "name"):
            if isinstance(table, Mapping):
                table = {k: v for k, v in table.items() if k not in cls.selectors or v != cls.name}
            return super()._from_table(table, handler, scope)
        if isinstance(table, str):
            table = {cls.selectors[0]: table}
        key = next((key for key in cls.selectors if isinstance(table, Mapping) and key in table), None)
        if key is None:
            raise SrlfwError(f"say which {cls.kind} this is, with the key {' or '.join(cls.selectors)}")
        kind = key if key in HOOKS else cls.kind
        chosen: type[Self] = scope.registry.get(kind, table[key])
        if advice := scope.registry.missing_extra(kind, table[key]):
            raise SrlfwError(advice)
        return chosen.model_validate(table, context=scope)

    @classmethod
    def selector(cls) -> str:
        return cls.kind if cls.kind in cls.selectors else cls.selectors[0]

    def table(self) -> dict[str, Any]:
        return {self.selector(): self.name} | super().table()

    @classmethod
    def check_options(cls, folder: Path) -> list[dict[str, Any]]:
        """The settings that `srlfw plugins check` tries, as tables. Files that they name go in `folder`."""
        return [{}]

    def sources(self, language: str) -> list[Provenance]:
        """What training on the `language` of this name takes into a model, such as pretrained weights."""
        options = [value for _, value in self]
        options += [inner for value in options if isinstance(value, Mapping) for inner in value.values()]
        return [it for option in options if isinstance(option, Component) for it in option.sources(language)]


def named(default: str, description: str) -> Any:
    """The field of an option that is a component, with a registered name as `default` and a `description`."""
    return Field(default, description=description, validate_default=True)


def validate(options: type[O], table: Any, scope: Scope, source: str) -> O:
    """Build options from a table, or raise an error that names the file and the keys at fault."""
    try:
        return options.model_validate(table, context=scope)
    except ValidationError as error:
        raise SrlfwError("\n".join(_explain(fault, source) for fault in error.errors())) from None


def _explain(fault: Any, source: str) -> str:
    where = ".".join(str(key) for key in fault["loc"])
    cause = fault["msg"].removeprefix("Value error, ")
    if fault["type"] not in ("value_error", "missing"):
        cause += f", not {fault['input']!r}"
    return ": ".join(filter(None, (source, where, cause)))


def _plain(value: Any) -> Any:
    if isinstance(value, Options):
        return value.table()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, Path | Written) else value


def _from_scope_folder(path: Path, info: ValidationInfo) -> Path:
    return info.context.folder / path.expanduser() if info.context else path


RelativePath = Annotated[Path, AfterValidator(_from_scope_folder)]
"""An option that names a file, relative to the TOML that holds it."""

Paths = Annotated[list[RelativePath], BeforeValidator(lambda v: v if isinstance(v, list) else [v])]
"""One such path, or a list of them."""
