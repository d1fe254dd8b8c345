"""The Chinese PropBank over the Chinese Treebank, from their folders as they are distributed."""

import re
from collections import Counter, defaultdict
from pathlib import Path, PureWindowsPath
from typing import Annotated

from pydantic import Field

from srlfw import (
    Corpus,
    CorpusReader,
    Format,
    Proposition,
    RecordError,
    Registry,
    RelativePath,
    Reporter,
    Sentence,
    SrlfwError,
)
from srlfw.files import read_lines
from srlfw.sentences import SPLITS, Origin, Split, marks_predicate
from srlfw.text import lemma_of
from srlfw_corpora.frame_files import read_frames
from srlfw_corpora.pointers import Standoff, Terminals

MAX_MISFITS = 0.05  # of the propositions; past it, the trees are another release's
NO_TREE = "propositions whose sentence or terminal the tree file lacks"
OTHER_WORD = "propositions whose predicate is not their frameset's verb"
NO_NODE = "propositions with a pointer to no node"

FileNumbers = Annotated[str, Field(pattern=r"^\s*(\d{1,9}(\s*-\s*\d{1,9})?\s*(,\s*|$))*$")]
Lines = list[tuple[Origin, Standoff]]

_CORE_SUFFIX = re.compile(r"(?<=ARG\d)-.*")
_NUMBERED = re.compile(r"[a-z]+_(\d+)\.\w+", re.IGNORECASE)


class Cpb(CorpusReader):
    """Standoff propositions with their treebank and frames, as in the Chinese PropBank."""

    name = "cpb"
    license = "licensed from the Linguistic Data Consortium"

    trees: RelativePath = Field(description="The treebank's folder")
    propositions: RelativePath = Field(
        description="The file of propositions, or a folder that holds cpb*.txt"
    )
    frames: RelativePath | None = Field(None, description="The folder of frame files")
    train: FileNumbers = Field("81-899", description="The numbers of the tree files to train on")
    dev: FileNumbers = Field("41-80", description="Those to tune on")
    test: FileNumbers = Field("1-40, 900-931", description="Those to score at the end")
    suffixes: bool = Field(True, description="Keep the suffixes of core roles, as in ARG0-PSR")
    encoding: str | None = Field(None, description="Of trees and propositions, if not UTF-8, GB18030 or Big5")

    def read(self, registry: Registry, reporter: Reporter) -> Corpus:
        left_out: Counter[str] = Counter()
        lines = self._read_propositions()
        files = _tree_files(self.trees)
        corpus = Corpus(self.name, {split: [] for split in SPLITS}, license=self.license)
        misfits: list[tuple[Origin, str]] = []
        tried = 0
        for number in reporter.track(sorted(files.keys() | lines.keys()), "Reading trees"):
            own, split = lines.get(number, []), self._split_of(number)
            if number not in files:
                left_out["propositions whose tree file is not there"] += len(own)
            elif not split:
                left_out["tree files that are in no split"] += 1
                left_out["propositions in files that are in no split"] += len(own)
            else:
                tried += len(own)
                corpus.splits[split] += self._document(files[number], own, registry, left_out, misfits)
        self._check_release(misfits, tried)
        if self.frames:
            paths = sorted(_files_under(self.frames, r".*\.xml", "frame files (*.xml)"))
            corpus.frames, corpus.glossary = read_frames({str(path): path.read_bytes() for path in paths})
        corpus.left_out = dict(left_out + Counter(reason for _, reason in misfits))
        return corpus

    def _read_propositions(self) -> dict[int, Lines]:
        path = self.propositions
        if path.is_dir():
            path = _only(_files_under(path, r"cpb.*\.txt", "propositions (cpb*.txt)"), "propositions")
        by_file: dict[int, Lines] = defaultdict(list)
        for place, text in enumerate(read_lines(path, self.encoding), 1):
            if text.isspace():
                continue
            origin = Origin(str(path), place)
            try:
                line = Standoff.parse(text)
                if not (name := _NUMBERED.fullmatch(PureWindowsPath(line.file).name)):
                    raise RecordError(f"{line.file!r} is not a tree file's name, such as chtb_001.fid")
            except RecordError as error:
                raise SrlfwError(f"{origin}: {error}") from None
            by_file[int(name[1])].append((origin, line))
        return by_file

    def _split_of(self, number: int) -> Split | None:
        found = [
            split
            for split in SPLITS
            for first, last in re.findall(r"(\d+)(?:\s*-\s*(\d+))?", getattr(self, split))
            if int(first) <= number <= int(last or first)
        ]
        if len(set(found)) > 1:
            raise SrlfwError(f"tree file {number} is in both {found[0]} and {found[-1]}; give it to one")
        return found[0] if found else None

    def _document(
        self,
        path: Path,
        lines: Lines,
        registry: Registry,
        left_out: Counter[str],
        misfits: list[tuple[Origin, str]],
    ) -> list[Sentence]:
        text = list(read_lines(path, self.encoding))
        sentences, full = (
            list(registry.create(Format, {"name": "penn", "keep_empty": keep}).read(text, str(path)))
            for keep in (False, True)
        )
        terminals = list(map(Terminals, full))
        for number, sentence in enumerate(sentences):
            sentence.document, sentence.id = path.stem, f"{path.stem}-{number}"
            sentence.props = [] if lines else None  # a file that no line names was never annotated
        spoiled = set()
        for origin, line in lines:
            found: Proposition | str = NO_TREE
            if line.sentence < len(sentences):
                found = self._proposition(line, sentences[line.sentence], terminals[line.sentence], left_out)
            if isinstance(found, str):
                misfits.append((origin, found))
                spoiled.add(line.sentence)
            elif any(p.predicate == found.predicate for p in sentences[line.sentence].props or ()):
                left_out["propositions that repeat an earlier one's predicate"] += 1
            else:
                props = [*(sentences[line.sentence].props or ()), found]
                sentences[line.sentence].props = sorted(props, key=lambda prop: prop.predicate)
        for number, sentence in enumerate(sentences):
            if number in spoiled and not sentence.props:
                sentence.props = None
        left_out["trees of only empty elements"] += sum(not sentence.words for sentence in sentences)
        return [sentence for sentence in sentences if sentence.words]

    def _proposition(
        self, line: Standoff, sentence: Sentence, terminals: Terminals, left_out: Counter[str]
    ) -> Proposition | str:
        """The proposition, or why the line does not fit the tree."""
        if line.terminal >= len(terminals.tags):
            return NO_TREE
        predicate, verb = terminals.word(line.terminal), lemma_of(line.frameset)
        if predicate is None:
            return OTHER_WORD
        try:
            arguments = [
                terminals.pieces(pointer, label if self.suffixes else _CORE_SUFFIX.sub("", label))
                for pointer, label in line.arguments
            ]
        except IndexError:
            return NO_NODE
        spans = sorted((piece for pieces in arguments for piece in pieces), key=lambda piece: piece.start)
        prop = Proposition(predicate, lemma=verb, roleset=line.frameset).take_spans(spans)
        written = "".join(sentence.words[word] for word in sorted([predicate, *(prop.particles or ())]))
        # An English verb inflects, so there only its tag can be checked.
        is_inflected = verb.isascii() and terminals.tags[line.terminal].startswith("V")
        if not (verb in written.lower() or verb in written or is_inflected):
            return OTHER_WORD
        left_out["arguments that cover only empty elements"] += sum(
            not pieces and not marks_predicate(label)
            for pieces, (_, label) in zip(arguments, line.arguments, strict=True)
        )
        return prop

    def _check_release(self, misfits: list[tuple[Origin, str]], tried: int) -> None:
        if not tried:
            raise SrlfwError(
                f"no proposition of {self.propositions} is in a file of {self.trees} that a split has"
            )
        if len(misfits) > MAX_MISFITS * tried:
            counts = Counter(reason for _, reason in misfits)
            reasons = "; ".join(f"{count:,} {reason}" for reason, count in counts.most_common())
            raise SrlfwError(
                f"{len(misfits):,} of {tried:,} propositions do not fit the trees in {self.trees}, "
                f"the first at {misfits[0][0]} ({reasons}). "
                "Is it the right release? Chinese PropBank 1.0 is built on Chinese Treebank 5.1."
            )


def _files_under(folder: Path, name: str, what: str) -> list[Path]:
    if not folder.is_dir():
        raise SrlfwError(f"{folder} is not a folder; it should hold the {what}")
    paths = [
        path
        for path in folder.rglob("[!.]*")
        if re.fullmatch(name, path.name, re.IGNORECASE) and path.is_file()
    ]
    if not paths:
        raise SrlfwError(f"{folder} holds no {what}")
    return paths


def _only(paths: list[Path], key: str) -> Path:
    if len(paths) > 1:
        first, second, *_ = sorted(paths)
        raise SrlfwError(f"both {first} and {second} could be meant; make `{key}` name just the one to use")
    return paths[0]


def _tree_files(folder: Path) -> dict[int, Path]:
    """By their numbers. A release has its raw, segmented and tagged text beside the `bracketed` folder."""
    paths = _files_under(folder, _NUMBERED.pattern, "tree files (such as chtb_001.fid)")
    bracketed = [path for path in paths if "bracketed" in str(path.relative_to(folder).parent).lower()]
    by_number: dict[int, list[Path]] = defaultdict(list)
    for path in bracketed or paths:
        by_number[int(path.stem.rpartition("_")[2])].append(path)
    return {number: _only(same, "trees") for number, same in by_number.items()}
