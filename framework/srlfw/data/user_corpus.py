"""A corpus of the user's own: one file, a folder of splits, or the files that a TOML names."""

import glob
import re
from pathlib import Path

from pydantic import Field

from srlfw.data.corpus import SPLITS, Corpus, CorpusReader, Split, deal
from srlfw.data.reading import read
from srlfw.data.sentence import Sentence
from srlfw.errors import SrlfwError
from srlfw.plugins.component import Paths
from srlfw.plugins.registry import Registry
from srlfw.reporting import Reporter

MIN_DOCUMENTS = 10
SPLIT_NAMES: dict[Split, set[str]] = {
    "train": {"train", "training"},
    "dev": {"dev", "devel", "development", "valid", "validation"},
    "test": {"test", "testing"},
}


class Files(CorpusReader):
    """Files in any format that srlfw reads."""

    name = "files"
    train: Paths = Field([], description="Files or glob patterns to train on")
    dev: Paths = Field([], description="Files to tune on")
    test: Paths = Field([], description="Files to score at the end")
    all: Paths = Field([], description="Files that srlfw splits by itself, in place of those three")
    format: str | None = Field(None, description="Their format, where name and shape leave doubt")
    encoding: str | None = Field(None, description="Their encoding, if not the format's usual one")

    def read(self, registry: Registry, reporter: Reporter) -> Corpus:
        def sentences(patterns: list[Path]) -> list[Sentence]:
            paths = [path for pattern in patterns for path in _matches(pattern)]
            return [s for path in paths for s in read(path, self.format, self.encoding, registry=registry)]

        splits = _split_whole(sentences(self.all))
        for split in SPLITS:
            splits[split] += sentences(getattr(self, split))
        return Corpus(self.name, splits)


def splits_in(folder: Path) -> dict[str, list[Path]]:
    """The files of a folder whose names say their split, such as `train.jsonl` or `zh-dev.conllu`."""
    files = sorted(path for path in folder.iterdir() if path.is_file() and not path.name.startswith("."))
    found = {
        split: [path for path in files if names & set(re.split(r"[^a-z]+", path.name.lower()))]
        for split, names in SPLIT_NAMES.items()
    }
    for split, paths in found.items():
        if len(paths) > 1:
            raise SrlfwError(
                f"{folder} has several {split} files ({', '.join(path.name for path in paths)}); "
                "name the ones to use in a corpus TOML"
            )
    if not any(found.values()):
        raise SrlfwError(f"{folder} has no file with train, dev or test in its name")
    return {str(split): paths for split, paths in found.items()}


def _matches(pattern: Path) -> list[Path]:
    if pattern.exists():
        return [pattern]
    if paths := sorted(glob.glob(str(pattern), recursive=True)):  # noqa: PTH207 - may be absolute
        return [Path(path) for path in paths]
    raise SrlfwError(f"no file matches {pattern}")


def _split_whole(sentences: list[Sentence]) -> dict[Split, list[Sentence]]:
    """Deal out documents if there are enough of them, and else sentences, keeping repeats together."""
    by_document = len({str(s.document) for s in sentences}) >= MIN_DOCUMENTS
    numbers: dict[object, int] = {}
    keys = (
        str(s.document) if by_document and s.document is not None else tuple(s.words) or s.text
        for s in sentences
    )
    return deal(sentences, [numbers.setdefault(key, len(numbers)) for key in keys])
