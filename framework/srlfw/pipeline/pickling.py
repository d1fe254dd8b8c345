"""A model on its way to another process, which opens it once, when it is first used there."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from srlfw.errors import SrlfwError
from srlfw.pipeline.model import Model, read_content
from srlfw.pipeline.pins import check_pins
from srlfw.pipeline.ready import model_file
from srlfw.plugins.local import LocalPlugin
from srlfw.plugins.registry import Registry
from srlfw.storage import content_key

MODELS_KEPT = 4  # in each process
_opening = Lock()  # Dask starts several threads at once


@dataclass(frozen=True)
class Pickled:
    """What the pickle of a model holds.

    Attributes:
        key: A hash of the model's content, so that no other model can answer in its place.
        terms: The user's dictionary.
        plugins: The local plugins, with their source.
        places: The path and the name that the model was loaded by.
        content: The model itself, if no file holds it.
    """

    key: bytes
    terms: tuple[str, ...]
    plugins: tuple[LocalPlugin, ...]
    places: tuple[str, ...]
    content: Mapping[str, Any] | None = field(compare=False, repr=False)

    @staticmethod
    def of(model: Model, whole: bool = False) -> Pickled:
        places = model.file.places(model.content) if model.file and not whole else ()
        key, content = content_key(model.content), None if places else model.content
        return Pickled(key, tuple(model.terms), tuple(model.registry.files), places, content)


class LazyModel(Model):
    """An unpickled model. An error while unpickling would hang a pool, so it waits for the first use."""

    def __init__(self, pickled: Pickled) -> None:
        self._pickled = pickled

    def __repr__(self) -> str:
        return f"<srlfw.Model {self._pickled.key.hex()}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return LazyModel, (self._pickled,)

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__", "_pickled")):
            raise AttributeError(name)
        with _opening:
            vars(self).update(vars(_opened(self._pickled)))
        return object.__getattribute__(self, name)


@lru_cache(MODELS_KEPT)
def _opened(pickled: Pickled) -> Model:
    registry = Registry().with_files(pickled.plugins)
    model = Model(pickled.content or _content_of_file(pickled, registry), registry, pickled.terms)
    check_pins(model.content, model.recipe, model.context, registry)
    return model


def _content_of_file(pickled: Pickled, registry: Registry) -> Mapping[str, Any]:
    for place in pickled.places:
        with suppress(SrlfwError, OSError):
            content = read_content(model_file(place, registry), registry)
            if content_key(content) == pickled.key:
                break
    else:
        path = pickled.places[0]
        raise SrlfwError(
            f"this process was sent the model at {path}, but that file "
            f"{'has changed since it was loaded' if Path(path).exists() else 'is not here'}. "
            "Give each worker the same file, or send `model.self_contained()`, whose pickle holds all of it."
        )
    return content
