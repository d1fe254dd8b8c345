"""Templates, their groups, and the expressions by which a recipe combines them.

An expression is terms joined by `&`. A term is a template or a group, with an optional shift to a
neighboring unit: `word[-1] & pos`. A group stands for each of its members in turn.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import chain, compress, product
from numbers import Real
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import AfterValidator, ConfigDict, ValidationInfo

from srlfw.arrays import ints, offsets_of
from srlfw.errors import SrlfwError
from srlfw.features.columns import Bag, Column, Texts, place_names
from srlfw.features.table import Features, Layout, conjunction
from srlfw.features.units import Units
from srlfw.plugins.component import Component, Scope, validate
from srlfw.text.language import Language

MAX_SHIFT = 1000
MAX_FEATURES = 2000
_FLOAT = float | np.floating
_TERM = re.compile(r"\s*(\w+)\s*(?:\[\s*([+-]?[0-9]+)\s*\])?\s*")


class Template:
    """A named function from units to a column. Models depend on its values, so rename one that changes."""

    def __init__(self, compute: Callable[..., Column | Bag], needs: Iterable[str], like: Any) -> None:
        self.compute = self.compute_without_vectors = compute
        self.needs = frozenset(needs)
        self.name: str = like.__name__
        self.__doc__ = like.__doc__
        self.__module__ = like.__module__
        self.group: type[TemplateGroup] | None = None

    def __set_name__(self, owner: type[TemplateGroup], name: str) -> None:
        self.group, self.name, self.__module__ = owner, name, owner.__module__


def template(*needs: str) -> Callable[[Callable[..., Column | Bag]], Template]:
    """Mark a function of `Units`, or a group's method, as a template.

    `needs` are the layers that it reads besides words, and "predicate" if its units must have one.
    """
    return lambda compute: Template(compute, needs, compute)


def unit_template(*needs: str) -> Callable[[Callable[..., Any]], Template]:
    """Mark a plain function of one `Unit`, or a group's method, as a template. It is easier, and slower.

    A float is a number, and a list or array of floats is a vector. Any other list or set is a bag,
    and anything else is a category.

    Args:
        needs: The layers that it reads besides words, and "predicate" if its units must have one.
    """

    def mark(describe: Callable[..., Any]) -> Template:
        def compute(*arguments: Any, has_vectors: bool = True) -> Column | Bag:
            *group, units = arguments  # a group's method gets the group first
            values = [describe(*group, unit) for unit in units.each()]
            column = _column_of(values if has_vectors else list(map(_as_in_format_1, values)))
            if isinstance(column, Bag) and not np.isfinite(column.weights).all():
                raise SrlfwError(f"the template {describe.__name__} gave a number that is not finite")
            return column

        made = Template(compute, needs, describe)
        made.compute_without_vectors = partial(compute, has_vectors=False)
        return made

    return mark


def _as_in_format_1(value: Any) -> Any:
    """Only a lone Python float was a number then. Those in a list or an array were categories."""
    if isinstance(value, list | set):
        return list(map(str, value))
    return value if isinstance(value, float) else str(value)


def _column_of(values: list[Any]) -> Column | Bag:
    """Each value is judged alone, so that a unit's features do not depend on the rest of its batch."""
    if not any(isinstance(value, _FLOAT | list | set) or _is_vector(value) for value in values):
        return Texts.from_strings(map(str, values))
    bags = list(map(_weighted, values))
    return Bag(
        offsets_of(ints(map(len, bags))),
        Texts.from_strings(name for bag in bags for name, _ in bag),
        np.array([weight for bag in bags for _, weight in bag], np.float32),
    )


def _weighted(value: Any) -> list[tuple[str, Any]]:
    if _is_vector(value):
        return list(zip(place_names(len(value)), value, strict=True))
    if isinstance(value, list | set):
        return [(name, 1) for name in sorted(map(str, value))]
    return [("", value) if isinstance(value, _FLOAT) else (str(value), 1)]


def _is_vector(value: Any) -> bool:
    """One float among numbers is enough, since Python writes `[0, 0.5]` as readily as `[0.0, 0.5]`."""
    return (
        isinstance(value, list | np.ndarray)
        and any(isinstance(item, _FLOAT) for item in value)
        and all(isinstance(item, Real) for item in value)
    )


class TemplateGroup(Component):
    """Templates that a recipe names as one: the group's own methods, then its `expressions`.

    The group's fields are options, which a recipe sets under `[templates.NAME]`.
    """

    model_config = ConfigDict(ignored_types=(Template,))
    kind = "template"
    expressions: ClassVar[Sequence[str]] = ()

    @classmethod
    def parts(cls) -> list[Template]:
        return [value for value in vars(cls).values() if isinstance(value, Template)]

    def pinned(self, language: Language, words: Collection[str], earlier: Self | None = None) -> Self:
        """The group as it is trained and stored, such as with a small file in place of a large one.

        Args:
            language: That of the corpus.
            words: Those of the training sentences, as the language normalizes them.
            earlier: The group in the model that training goes on from, if there is one.
        """
        return self


class Term(NamedTuple):
    name: str
    shift: int

    def __str__(self) -> str:
        return f"{self.name}[{self.shift:+}]" if self.shift else self.name


class Templates(list[str]):
    """A recipe's list of template expressions, and the conjunctions that they expand to."""

    def __init__(self, expressions: Iterable[str], scope: Scope) -> None:
        super().__init__(expressions)
        self.scope = scope
        self.conjunctions = list(dict.fromkeys(chain.from_iterable(map(self._expand, self))))
        self.names = [" & ".join(map(str, feature)) for feature in self.conjunctions]
        self.used: dict[str, Template] = {
            term.name: scope.registry.get("template", term.name) for term in chain(*self.conjunctions)
        }
        wanted = {need for template in self.used.values() for need in template.needs}
        self.needs = wanted.intersection(scope.registry.layers)
        self.groups = {
            group.name: validate(
                group, scope.template_options.get(group.name, {}), scope, f"templates.{group.name}"
            )
            for group in dict.fromkeys(template.group for template in self.used.values())
            if group
        }
        self._sources = list(map(self._bound, self.used.values()))
        numbers = {name: number for number, name in enumerate(self.used)}
        self._terms = [[(numbers[name], shift) for name, shift in terms] for terms in self.conjunctions]
        self._layout = Layout(self.names, self._terms)

    def _bound(self, template: Template) -> Callable[[Units], Column | Bag]:
        compute = template.compute if self.scope.has_vectors else template.compute_without_vectors
        return partial(compute, self.groups[template.group.name]) if template.group else compute

    def _expand(self, expression: str) -> list[tuple[Term, ...]]:
        choices = [self._expand_term(text, expression) for text in expression.split("&")]
        if np.prod([len(choice) for choice in choices], dtype=float) > MAX_FEATURES:
            raise SrlfwError(f"{expression!r} is past the limit of {MAX_FEATURES:,} features")
        return [tuple(chain(*features)) for features in product(*choices)]

    def _expand_term(self, text: str, expression: str) -> list[tuple[Term, ...]]:
        match = _TERM.fullmatch(text)
        if not match or abs(shift := int(match[2] or 0)) > MAX_SHIFT:
            raise SrlfwError(f"cannot read the template {expression!r}; write it like 'word[-1] & pos'")
        found = self.scope.registry.get("template", match[1])
        if isinstance(found, Template):
            return [(Term(found.name, shift),)]
        members = [part.name for part in found.parts()] + list(found.expressions)
        features = chain.from_iterable(map(self._expand, members))
        return [tuple(Term(term.name, term.shift + shift) for term in feature) for feature in features]

    def without(self, layers: Collection[str]) -> Templates:
        """The features that read none of `layers`."""
        if self.needs.isdisjoint(layers):
            return self
        kept = (all(self.used[term.name].needs.isdisjoint(layers) for term in it) for it in self.conjunctions)
        return Templates(compress(self.names, kept), self.scope)

    def features(self, units: Units) -> Features:
        sources = (compute(units) for compute in self._sources if len(units))
        return self._layout.table(sources, units.offsets, units.shift)

    def columns(self, units: Units) -> list[Column | Bag]:
        """The column of each feature, which can spell its values."""
        sources = [compute(units) for compute in self._sources]
        return [conjunction(terms, sources.__getitem__, units.shift) for terms in self._terms]


def _resolve(expressions: list[str], info: ValidationInfo) -> Templates:
    if not expressions:
        raise SrlfwError("name at least one template; `srlfw plugins` lists them")
    return Templates(expressions, info.context)  # type: ignore[arg-type]


if TYPE_CHECKING:
    TemplateList = Templates
else:
    TemplateList = Annotated[list[str], AfterValidator(_resolve)]
    """The type of an option that lists template expressions."""
