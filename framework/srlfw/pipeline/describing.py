"""What a model file says of itself. Nothing here loads its stages."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from srlfw import storage
from srlfw.files import PathLike
from srlfw.pipeline.model import Model
from srlfw.pipeline.ready import model_file
from srlfw.plugins.registry import Registry
from srlfw.text.frames import Glossary, senses_of
from srlfw.text.language import Language


def describe(model: PathLike | Model, *, registry: Registry | None = None) -> dict[str, str]:
    """Say what a model is, what it came from and which licenses bind it, as text under headings.

    Args:
        model: A model, its file or its run's folder, or the name of a ready one or on Hugging Face.
        registry: The plugins to use; by default, all that are installed.
    """
    content, file, registry = _read(model, registry)
    recipe, corpus = content["recipe"], content["corpus"]
    about = {
        "what": recipe["description"],
        "recipe": recipe["name"],
        "takes": ", ".join(recipe["given"]) or "raw text",
        "data": corpus["name"],
        "license": corpus["license"],
        "comes from": "; ".join(
            "{what} {name} ({license})".format_map(it) for it in content.get("sources", ())
        ),
        "scores": content.get("scores", ""),
    }
    for entry in registry:
        if entry.kind == "model" and entry.thing.file == file:
            keys = "data", "license", "scores", "limits"
            about |= {"what": entry.summary} | {key: getattr(entry.thing, key) for key in keys}
    if file:
        about["file"] = f"{file} ({file.stat().st_size / 1e6:.1f} MB)"
    return {heading: text for heading, text in about.items() if text}


def senses(model: PathLike | Model, verb: str, *, registry: Registry | None = None) -> Glossary:
    """The senses that a model's corpus describes for a verb, each with its `meaning` and its roles.

    Args:
        model: A model, its file or its run's folder, or the name of a ready one or on Hugging Face.
        verb: The verb, in any of its forms.
        registry: The plugins to use; by default, all that are installed.
    """
    content, _, registry = _read(model, registry)
    return senses_of(verb, content.get("glossary", {}), registry.create(Language, content["language"]))


def _read(
    model: PathLike | Model, registry: Registry | None
) -> tuple[Mapping[str, Any], Path | None, Registry]:
    if isinstance(model, Model):
        return model.content, model.file.path if model.file else None, registry or model.registry
    file = model_file(model, registry := registry or Registry())
    return storage.load(file), file, registry
