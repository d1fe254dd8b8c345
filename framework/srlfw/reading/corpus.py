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
    """Annotated sentences in splits, with what is known of them.

    Attributes:
        name: What reports call it.
        splits: The sentences of `train`, `dev` and `test`.
        language: The registered name of its language's rules. With None, they are recognized from the tags.
        frames: The core roles that each sense of a predicate takes.
        license: Its license.
        left_out: How much its reader could not use, by reason.
        reader: The registered name of what read it.
        glossary: What each sense's roles mean.
        undeclared: The files whose sentences srlfw itself put into splits.
        files: The user's files that it was read from.
    """

    name: str
    splits: dict[Split, list[Sentence]]
    language: str | None = None
    frames: Frames = field(default_factory=dict)
    license: str = "unknown"
    left_out: dict[str, int] = field(default_factory=dict)
    reader: str = ""
    glossary: Glossary = field(default_factory=dict)
    undeclared: set[str] = field(default_factory=set)
    files: list[Path] = field(default_factory=list)

    def split(self, name: Split) -> list[Sentence]:
        """The sentences of the split of this `name`, which must have some."""
        if name not in SPLITS:
            raise unknown("split", name, SPLITS)
        if not self.splits.get(name):
            sizes = ", ".join(f"{len(self.splits.get(split, ())):,} {split}" for split in SPLITS)
            raise SrlfwError(f"the corpus {self.name} has no {name} sentences (it has {sizes})")
        return self.splits[name]


class CorpusReader(Component):
    """A named corpus, or a layout of files whose options a corpus TOML gives.

    Attributes:
        license: The corpus's license.
        download: Where its archive comes from, if it is public.
    """

    kind = "corpus"
    selectors = ("reader",)
    shorthands = ("name", "language", "license")
    license: ClassVar[str] = "unknown"
    download: ClassVar[Download | None] = None

    def read(self, registry: Registry, reporter: Reporter) -> Corpus:
        """Read the corpus. `registry` has the formats, and `reporter` takes notes for the user."""
        raise NotImplementedError

    def files(self, reporter: Reporter, copy_of: Path | None = None) -> dict[str, bytes]:
        """The files of the verified download, which is taken from the path `copy_of` if that is given.

        The first time, `reporter` is told of the license.
        """
        if self.download is None:
            raise SrlfwError(f"the corpus {self.name} needs no download")
        if copy_of or not self.download.find():
            reporter.note(f"Getting {self.name}. Its license: {self.license}")
        return self.download.get(reporter, copy_of)
