"""A corpus, and the contract of a plugin that supplies one."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from srlfw.errors import SrlfwError, unknown
from srlfw.plugins.component import Component
from srlfw.plugins.registry import Registry
from srlfw.reading.downloads import Download
from srlfw.reporting import Reporter
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.splits import SPLITS, Split
from srlfw.text.frames import Frames, Glossary


@dataclass
class Corpus:
    name: str
    splits: dict[Split, list[Sentence]]
    language: str | None = None  # a registered name; None has it recognized from the tags
    frames: Frames = field(default_factory=dict)
    license: str = "unknown"
    left_out: dict[str, int] = field(default_factory=dict)  # what its reader could not use, by reason
    reader: str = ""  # the registered name of what read it
    glossary: Glossary = field(default_factory=dict)
    undeclared: set[str] = field(default_factory=set)  # the files whose sentences srlfw gave a split to
    files: list[Path] = field(default_factory=list)  # the user's files that it was read from

    def split(self, name: Split) -> list[Sentence]:
        """The sentences of one split, which must have some."""
        if name not in SPLITS:
            raise unknown("split", name, SPLITS)
        if not self.splits.get(name):
            sizes = ", ".join(f"{len(self.splits.get(split, ())):,} {split}" for split in SPLITS)
            raise SrlfwError(f"the corpus {self.name} has no {name} sentences (it has {sizes})")
        return self.splits[name]


class CorpusReader(Component):
    """A named corpus, or a layout of files whose options a corpus TOML gives."""

    kind = "corpus"
    selectors = ("reader",)
    shorthands = ("name", "language", "license")
    license: ClassVar[str] = "unknown"
    download: ClassVar[Download | None] = None

    def read(self, registry: Registry, reporter: Reporter) -> Corpus:
        raise NotImplementedError

    def files(self, reporter: Reporter, copy_of: Path | None = None) -> dict[str, bytes]:
        """The files of the corpus's verified download. The user hears of its license on first getting it."""
        if self.download is None:
            raise SrlfwError(f"the corpus {self.name} needs no download")
        if copy_of or not self.download.find():
            reporter.note(f"Getting {self.name}. Its license: {self.license}")
        return self.download.get(reporter, copy_of)
