"""Reading the usual text files of word vectors and word clusters."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from srlfw import SrlfwError
from srlfw.arrays import Floats
from srlfw.files import read_lines

_HEADER = re.compile(r"[0-9]+\s+[0-9]+")
_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+")
_BROWN = re.compile("(?P<cluster>[01]+) (?P<word>.+?)(?: (?P<count>[0-9]{1,18}))?")
_CLASS = re.compile("(?P<word>[^ ]+) (?P<cluster>[^ ]+)(?: [0-9.e-]+)?")  # some programs add a probability


class Entry(NamedTuple):
    """A word of a file, with its vector or its cluster as it is written there."""

    word: str
    value: str
    line: int


def vector_entries(path: Path) -> Iterator[Entry]:
    """A word and its numbers on each line, with word2vec's and fastText's header or, as GloVe, without."""
    if path.name.endswith((".bin", ".bin.gz", ".kv", ".npy")):
        raise SrlfwError(f"{path} is a binary file; give the vectors as text, such as fastText's .vec file")
    lines = _lines(path)
    first = list(islice(lines, 2))
    if len(first) > 1 and _HEADER.fullmatch(first[0][1]):
        size = int(first.pop(0)[1].split()[1])
    else:
        size = first[0][1].count(" ") if first else 1
    for number, line in chain(first, lines):
        if (extra := line.count(" ") - size) < 0 or not size:
            raise SrlfwError(f"{path}, line {number}: a line must have a word and {size or 'some'} numbers")
        *word, numbers = line.split(" ", extra + 1)  # a few of GloVe's words hold spaces
        if extra and _DECIMAL.fullmatch(word[-1]):
            raise SrlfwError(f"{path}, line {number}: it has more than the {size} numbers of a vector")
        yield Entry(" ".join(word), numbers, number)


def vectors_of(entries: Iterable[Entry], path: Path) -> Floats:
    """[entries, numbers]"""
    rows = []
    for entry in entries:
        try:
            rows.append(np.array(entry.value.split(" "), np.float32))
        except ValueError as error:
            raise SrlfwError(f"{path}, line {entry.line}: {error}") from None
        if not np.isfinite(rows[-1]).all():
            raise SrlfwError(f"{path}, line {entry.line}: a number is not finite")
    return np.stack(rows)


def cluster_entries(path: Path) -> Iterator[Entry]:
    """`BITS WORD COUNT` as Brown clustering writes it, the commonest word first, or `WORD CLUSTER`."""
    lines = list(_lines(path))
    is_brown = 2 * sum(bool(_BROWN.fullmatch(line)) for _, line in lines) > len(lines)
    shape, spelled = (_BROWN, "BITS WORD COUNT") if is_brown else (_CLASS, "WORD CLUSTER")
    counted = []
    for number, line in lines:
        if not (match := shape.fullmatch(line)):
            raise SrlfwError(f"{path}, line {number}: a line must be `{spelled}`, not {line[:40]!r}")
        count = int(match["count"] or 0) if is_brown else 0
        counted.append((-count, number, Entry(match["word"], match["cluster"], number)))
    return (entry for _, _, entry in sorted(counted))


def wanted(
    entries: Iterable[Entry], spell: Callable[[str], str], first: int, words: Collection[str]
) -> dict[str, Entry]:
    """The `first` entries and the later ones of `words`, as `spell` has them. Of two, the earlier counts."""
    kept: dict[str, Entry] = {}
    for entry in entries:
        if (word := spell(entry.word)) in words or len(kept) < first:
            kept.setdefault(word, entry)
    return kept


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, by number, with one space between fields."""
    for number, line in enumerate(read_lines(path), 1):
        line = line.replace("\t", " ").strip(" \n")
        if line:
            yield number, re.sub("  +", " ", line) if "  " in line else line
