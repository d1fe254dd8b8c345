"""A corpus of the user's own: one file, a folder of splits, or the files that a TOML names."""

import glob
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from pydantic import Field

from srlfw.errors import SrlfwError
from srlfw.files import STANDARD_INPUT, display_name
from srlfw.plugins.component import Paths
from srlfw.plugins.registry import Registry
from srlfw.reading.corpus import Corpus, CorpusReader
from srlfw.reading.formats import Format
from srlfw.reading.sources import read
from srlfw.reporting import Reporter
from srlfw.sentences.dependencies import widen
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.splits import SPLITS, Split, by_tenths, groups

SPLIT_NAMES: dict[Split, set[str]] = {
    "train": {"train", "training", "trn"},
    "dev": {"dev", "devel", "development", "val", "valid", "validation"},
    "test": {"test", "testing", "tst"},
}


class Files(CorpusReader):
    """Files in any format that srlfw reads."""

    name = "files"
    train: Paths = Field([], description="Files, glob patterns or named corpora to train on")
    dev: Paths = Field([], description="Files to tune on")
    test: Paths = Field([], description="Files to score at the end")
    all: Paths = Field([], description="Files that srlfw splits by itself, in place of those three")
    format: Format | None = Field(None, description="Their format, or a table of its name and options")
    encoding: str | None = Field(None, description="Their encoding, if not UTF-8, UTF-16, GB18030 or Big5")
    widen: bool = Field(False, description="Widen roles on head words to spans, over the dependency tree")

    def read(self, registry: Registry, reporter: Reporter) -> Corpus:
        paths = {part: _matches(getattr(self, part)) for part in (*SPLITS, "all")}
        _refuse_sharing(paths)

        def sentences(part: str) -> list[Sentence]:
            found = (
                s
                for path in paths[part]
                for s in read(str(path), self.format, self.encoding, registry=registry)
            )
            return list(map(widen, found) if self.widen else found)

        splits = split_whole(sentences("all"), reporter)
        if paths["all"]:
            reporter.note(f"Split the sentences into {', '.join(f'{len(splits[s]):,} {s}' for s in SPLITS)}.")
        for split in SPLITS:
            splits[split] += sentences(split)
        files = [path for own in paths.values() for path in own]
        return Corpus(
            self.name, splits, undeclared=set(map(display_name, map(str, paths["all"]))), files=files
        )


def splits_in(folder: Path) -> dict[str, list[Path]]:
    """The files of a folder whose names say their split, such as `train.jsonl` or `zh-dev.conllu`."""
    files = sorted(path for path in folder.iterdir() if path.is_file() and not path.name.startswith("."))
    words = {path: set(re.split(r"[^a-z]+", path.name.lower())) for path in files}
    # cpbtrain.txt goes with cpbtest.txt, but latest.txt is no test file.
    every = set().union(*words.values())
    stems = {"", *(word[:-5] for word in every if word.endswith("train"))}
    stems |= {word[:-3] for word in every if word.endswith("dev") and f"{word[:-3]}test" in every}
    found = {
        split: [path for path in files if words[path] & {stem + name for stem in stems for name in names}]
        for split, names in SPLIT_NAMES.items()
    }
    for split, paths in found.items():
        if len(paths) > 1:
            raise SrlfwError(
                f"{folder} has several {split} files ({', '.join(path.name for path in paths)}); "
                "name the ones to use in a corpus TOML"
            )
    if not any(found.values()):
        raise SrlfwError(
            f"no file directly in {folder} is named for a split, as train.jsonl and zh-dev.conllu are; "
            "give one file as the corpus, or list the files of each split in a corpus TOML"
        )
    return {str(split): paths for split, paths in found.items()}


def _matches(patterns: Iterable[Path]) -> list[Path]:
    paths: list[Path] = []
    for pattern in patterns:
        if pattern.is_dir():
            raise SrlfwError(
                f"{pattern} is a folder; name its files with a pattern, such as {pattern / '*.conll'}"
            )
        # The folders above may have brackets in their names, which are no pattern.
        base = next((folder for folder in pattern.parents if folder.is_dir()), Path())
        found = (
            [pattern]
            if pattern.exists() or str(pattern) == STANDARD_INPUT
            else _glob(base, pattern.relative_to(base))
        )
        if not found:
            raise SrlfwError(f"no file matches {pattern}")
        paths += found
    return list(dict.fromkeys(paths))


def _glob(base: Path, pattern: Path) -> list[Path]:
    names = glob.glob(str(pattern), root_dir=base, recursive=True)  # noqa: PTH207 - skips hidden files
    return sorted(base / name for name in names if (base / name).is_file())


def _refuse_sharing(paths: dict[str, list[Path]]) -> None:
    """Testing on a training file by a stray pattern would be a leak. Dev may serve as test too."""
    for part in "dev", "test", "all":
        trained = {path.resolve() for other in ("train", "all") if other != part for path in paths[other]}
        if shared := [path for path in paths[part] if path.resolve() in trained]:
            raise SrlfwError(f"{shared[0]} is both trained on and listed under {part}; give it to one split")


def split_whole(sentences: list[Sentence], reporter: Reporter) -> dict[Split, list[Sentence]]:
    """Deal out groups of sentences, so that neither a document nor a repeated sentence is on two sides."""
    own = groups(sentences, tied=True)
    if len(set(own)) < len(SPLITS) and any(sentence.document is not None for sentence in sentences):
        reporter.note("There are too few separate documents to split by, so sentences are dealt out singly.")
        own = groups(sentences, by_document=False)
    sizes = Counter(own)
    # Shared sentences can tie many documents into one group, which must not be the one held out.
    order = list(dict.fromkeys([*(group for group, _ in sizes.most_common(1)), *sizes]))
    # Of fewer than ten groups, the last two are held out.
    first = max(0, 10 - len(order)) if len(order) >= len(SPLITS) else 0
    numbers = {group: number for number, group in enumerate(order, first)}
    return by_tenths(sentences, [numbers[group] for group in own])
