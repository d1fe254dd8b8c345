"""Where a pretrained encoder comes from: a Hugging Face name or a folder."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from srlfw import SrlfwError
from srlfw.plugins import Provenance

_CARD = "README.md"
_CONFIGURATION = ["*.json", "*.txt", "*.model"]
_WEIGHTS = "model*.safetensors", "pytorch_model*.bin"


def _folder_or_name(source: str | Path, info: ValidationInfo) -> str | Path:
    """A folder becomes a path, which starts from the recipe's folder and whose files count in a cache key."""
    folder = (info.context.folder if info.context else Path()) / Path(source).expanduser()
    return folder if folder.is_dir() else str(source)


Source = Annotated[str | Path, AfterValidator(_folder_or_name)]


def fetched(source: str | Path, revision: str | None = None) -> Path:
    """The encoder's folder. One that is named is downloaded, unless Hugging Face's cache has it."""
    if Path(source).is_dir():
        return Path(source)
    with suppress(OSError, ValueError):  # the cache lacks it, or a part of it
        if _weights_in(folder := _snapshot(str(source), revision, local_files_only=True)):
            return folder
    try:
        return _snapshot(str(source), revision, local_files_only=False)
    except Exception as error:  # the errors of the hub's HTTP client have no base in common with its own
        cause = str(error).strip().partition("\n")[0]
        raise SrlfwError(f"cannot get the encoder {str(source)!r}, as a folder or by name: {cause}") from None


def _snapshot(name: str, revision: str | None, local_files_only: bool) -> Path:
    """A repository's configuration, and its weights in the first form that it has."""
    from huggingface_hub import snapshot_download

    for weights in _WEIGHTS:
        folder = snapshot_download(
            name, revision=revision, local_files_only=local_files_only,
            allow_patterns=[*_CONFIGURATION, weights], ignore_patterns="*/*",
        )  # fmt: skip
        if any(Path(folder).glob(weights)):
            break
    return Path(folder)


def _weights_in(folder: Path) -> list[Path]:
    return next(filter(None, (sorted(folder.glob(pattern)) for pattern in _WEIGHTS)), [])


def provenance(source: str | Path) -> Provenance:
    """The encoder, with the license that its model card states."""
    from huggingface_hub import ModelCard, try_to_load_from_cache

    is_folder, stated = Path(source).is_dir(), None
    with suppress(Exception):  # as in `fetched`; with no card, the license is unknown
        file = Path(source, _CARD) if is_folder else try_to_load_from_cache(str(source), _CARD)
        card = ModelCard(Path(file).read_text("utf-8")) if file else ModelCard.load(source)
        stated = card.data.license
    name = Path(source).name if is_folder else str(source)
    return {"what": "pretrained encoder", "name": name, "license": str(stated or "unknown")}


def revision_of(folder: Path) -> str | None:
    """The commit that a downloaded encoder is of."""
    return folder.name if folder.parent.name == "snapshots" else None


def checksum(folder: Path) -> str:
    """The SHA-256 of the encoder's weights, their files taken in order."""
    digest = hashlib.sha256()
    for path in _weights_in(folder):
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()
