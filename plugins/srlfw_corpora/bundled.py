"""The bundled sample. `sample/README.md` describes its files."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from srlfw import (
    Argument,
    Corpus,
    CorpusReader,
    Format,
    Proposition,
    RecordError,
    Registry,
    Reporter,
    Sentence,
)
from srlfw.files import read_toml
from srlfw.reading import Record, blocks
from srlfw.sentences import PREDICATE_ROLE, by_tenths

FOLDER = Path(__file__).parent / "sample"


class Sample(CorpusReader):
    """480 model-written, model-labeled Chinese sentences, whose score shows only that the pipeline works."""

    name = "sample"
    license = "MIT"

    def read(self, registry: Registry, reporter: Reporter) -> Corpus:
        reporter.note("The sample is tiny and model-labeled: its score shows only that the pipeline works.")
        layout = _TreeAndRoles(trees=registry.create(Format, "penn"))
        sentences = [
            sentence
            for path in sorted(FOLDER.glob("*.txt"))
            for sentence in layout.read(path.read_text("utf-8").splitlines(keepends=True), path.name)
        ]
        described = {
            verb: [{f"ARG{number}": text for number, text in enumerate(roles)} for roles in framesets]
            for verb, framesets in read_toml(FOLDER / "frames.toml").items()
        }
        frames = {verb: list(map(list, framesets)) for verb, framesets in described.items()}
        glossary = {
            f"{verb}.{n:02}": roles for verb, own in described.items() for n, roles in enumerate(own, 1)
        }
        splits = by_tenths(sentences, range(len(sentences)))
        return Corpus(self.name, splits, "zh_ctb", frames, self.license, glossary=glossary)


class _TreeAndRoles(Format):
    name = "sample"
    trees: Format

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        return blocks(lines)

    def parse(self, text: str) -> Sentence:
        tree, *lines = text.split("\n")
        sentence = self.trees.parse(tree)
        sentence.props = [_proposition(line, sentence.words, number) for number, line in enumerate(lines, 1)]
        return sentence


def _proposition(line: str, expected: list[str], number: int) -> Proposition:
    """Read `[ARG0 我] [V 看] [ARG1 书] 。`"""
    words: list[str] = []
    spans = []
    for role, inside, outside in re.findall(r"\[(\S+) ([^\]]+)\]|(\S+)", line):
        start = len(words)
        words += (inside or outside).split()
        if role:
            spans.append(Argument(start, len(words), role))
    predicates = [span.start for span in spans if span.role == PREDICATE_ROLE]
    if words != expected or len(predicates) != 1:
        raise RecordError("a proposition must repeat the tree's words, with one of them as [V ...]", number)
    return Proposition(predicates[0]).take_spans(spans)
