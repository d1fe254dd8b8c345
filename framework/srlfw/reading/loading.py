"""From a corpus's name or path to a corpus that is ready to train on."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

from srlfw.errors import SrlfwError
from srlfw.files import STANDARD_INPUT, PathLike, display_name, read_toml, refuse_to_overwrite
from srlfw.parallel import collection_paused
from srlfw.plugins.component import Scope, validate
from srlfw.plugins.registry import Registry
from srlfw.reading.corpus import Corpus, CorpusReader
from srlfw.reading.joining import FALLBACK_LANGUAGE, joined
from srlfw.reading.selection import selected, without_conditions
from srlfw.reading.sources import read
from srlfw.reading.user_corpus import splits_in
from srlfw.reporting import Reporter
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.splits import SPLITS, Split
from srlfw.text.language import Language

MIN_KNOWN_TAGS = 0.95
_NON_COMMERCIAL = re.compile(r"non-?commercial|\bNC\b", re.IGNORECASE)


@collection_paused()
def load_corpus(
    corpus: PathLike | Sequence[PathLike],
    format: str | None = None,
    encoding: str | None = None,
    *,
    language: str | None = None,
    whole_as: Split | None = None,
    registry: Registry | None = None,
    reporter: Reporter | None = None,
) -> Corpus:
    """Read a registered corpus, one file, a folder of splits, or what a corpus TOML describes.

    Args:
        corpus: Its name or path, or a list of them to join. Conditions after one select a part of it, as in
            `zh_open:genre=news`.
        format: The format of the user's files, where their names and shape leave doubt.
        encoding: Their encoding, if it is not recognized.
        language: The name of the language's rules, if they are not to be recognized from the tags.
        whole_as: The split that all of a single file is. Otherwise such a file is split three ways.
        registry: The plugins to use; by default, all that are installed.
        reporter: Where notes and progress go.
    """
    registry, reporter = registry or Registry(), reporter or Reporter()
    sources = [corpus] if isinstance(corpus, str | os.PathLike) else list(dict.fromkeys(corpus))
    parts = []
    for source in sources:
        is_own = len(sources) == 1 or not _is_named(source, registry)
        given = {"language": language} | ({"format": format, "encoding": encoding} if is_own else {})
        parts.append(_load(source, {k: v for k, v in given.items() if v}, whole_as, registry, reporter))
    return joined(parts)


def _load(
    source: PathLike, given: dict[str, str], whole_as: Split | None, registry: Registry, reporter: Reporter
) -> Corpus:
    corpus, conditions = without_conditions(source)
    table, folder = _describe(corpus, registry)
    is_whole = whole_as and is_one_file(corpus, registry)
    if is_whole:
        table[str(whole_as)] = table.pop("all")
    table |= given
    if _is_toml(corpus) and table.get("format") in _layouts(registry):
        table["reader"] = table.pop("format")  # a format that takes several files has its own reader
    stated = {key: str(table.pop(key)) for key in ("name", "language", "license") if key in table}
    parts = _take_named(table, folder, stated.get("language"), registry, reporter)
    reader = validate(CorpusReader, table, Scope(registry, folder), str(corpus))
    own = replace(reader.read(registry, reporter), reader=reader.name, **stated)  # type: ignore[arg-type]
    own.files = own.files or _files_of(reader)
    if is_whole:
        own.undeclared = {display_name(str(path)) for path in own.files}
    for reason, count in own.left_out.items():
        reporter.note(f"{own.name}: left out {reason}: {count:,}")
    if any(own.splits.values()):
        parts.insert(0, _with_language(own, registry, reporter))
        if _NON_COMMERCIAL.search(own.license):
            reporter.note(f"{own.name} is a non-commercial corpus. Its license: {own.license}")
    if not parts:
        raise SrlfwError(f"the corpus {corpus} is empty")
    whole = replace(joined(parts), name=own.name)
    return selected(whole, conditions) if conditions else whole


def _take_named(
    table: dict[str, Any], folder: Path, language: str | None, registry: Registry, reporter: Reporter
) -> list[Corpus]:
    """Take out of a corpus TOML's lists the registered corpora. Each gives the splits that it is under."""
    wanted: dict[str, list[str]] = {}
    for key in (key for key in (*SPLITS, "all") if key in table and table["reader"] == "files"):
        listed, table[key] = table[key] if isinstance(table[key], list) else [table[key]], []
        for entry in listed:
            if _is_named(entry, registry) and not (folder / entry).is_file():
                wanted.setdefault(entry, []).extend(SPLITS if key == "all" else [key])
            else:
                table[key].append(entry)
    parts = []
    for name, splits in wanted.items():
        part = load_corpus(name, language=language, registry=registry, reporter=reporter)
        parts.append(replace(part, splits={key: own for key, own in part.splits.items() if key in splits}))
    return parts


def _with_language(corpus: Corpus, registry: Registry, reporter: Reporter) -> Corpus:
    corpus.language = corpus.language or _recognize_language(corpus, registry, reporter)
    rules = registry.create(Language, corpus.language)
    for sentence in chain.from_iterable(corpus.splits.values()):
        _add_chunks(sentence, rules)
    return corpus


def _is_named(corpus: object, registry: Registry) -> bool:
    name = without_conditions(corpus)[0] if isinstance(corpus, str) else None
    return name in registry.names("corpus") and name not in _layouts(registry)


def _describe(corpus: PathLike, registry: Registry) -> tuple[dict[str, Any], Path]:
    """The table of a corpus reader, and the folder that its paths start from."""
    path = Path(corpus)
    if _is_named(corpus, registry) or (
        isinstance(corpus, str) and corpus != STANDARD_INPUT and _is_bare_name(path)
    ):
        return {"reader": corpus}, Path()
    table = {
        "reader": "files",
        "name": display_name(corpus) if corpus == STANDARD_INPUT else path.resolve().name,
    }
    if path.is_dir():
        return table | splits_in(path), Path()
    if _is_toml(path):
        return table | read_toml(path), path.parent
    return table | {"all": path}, Path()


def _files_of(reader: CorpusReader) -> list[Path]:
    """Its download, the files that its options name, and all those in the folders that they name."""
    named = [value for _, value in reader if isinstance(value, Path)]
    paths = [
        reader.download and reader.download.find(),
        *named,
        *(it for own in named for it in own.rglob("*")),
    ]
    return [path for path in paths if path and path.is_file()]


def is_one_file(corpus: PathLike, registry: Registry) -> bool:
    """Whether a corpus is a plain file, which declares no splits."""
    corpus = without_conditions(corpus)[0]
    return not _is_toml(corpus) and "all" in _describe(corpus, registry)[0]


def _layouts(registry: Registry) -> list[str]:
    """The corpus readers that take options, as opposed to those that are one corpus."""
    return [entry.name for entry in registry if entry.kind == "corpus" and entry.options]


def _is_bare_name(path: Path) -> bool:
    return len(path.parts) == 1 and not path.suffix and not path.exists()


def _recognize_language(corpus: Corpus, registry: Registry, reporter: Reporter) -> str:
    tags = Counter(tag for split in corpus.splits.values() for s in split for tag in s.pos or ())

    def known(name: str) -> int:
        language = registry.create(Language, name)
        return sum(count for tag, count in tags.items() if language.has_tag(tag))

    best = max(registry.names("language"), key=known)
    if known(best) <= MIN_KNOWN_TAGS * tags.total():
        best = FALLBACK_LANGUAGE
    reason = "Going by its tags" if tags else "Having no tags"
    reporter.note(f"{reason}, {corpus.name} gets the language rules {best!r}.")
    return best


def _add_chunks(sentence: Sentence, language: Language) -> Sentence:
    if sentence.chunks is None and sentence.tree and sentence.pos:
        sentence.chunks = language.chunks(sentence.tree, sentence.pos)
    return sentence


def sentences_of(
    source: PathLike,
    split: Split | None = None,
    format: str | None = None,
    encoding: str | None = None,
    *,
    language: str | None = None,
    out: PathLike | IO[str] | None = None,
    registry: Registry | None = None,
    reporter: Reporter | None = None,
) -> Iterable[Sentence]:
    """The sentences of a corpus, or of one split of it. A plain file that is not split is streamed.

    Args:
        source: A corpus's name or path.
        split: The split to take. By default, all are taken.
        format: The format of the user's files, if it is not recognized.
        encoding: Their encoding, if it is not recognized.
        language: The name of the language's rules. A plain file gets chunks from its trees only with this.
        out: Where the caller will write. It is refused if it is one of the files that are read.
        registry: The plugins to use; by default, all that are installed.
        reporter: Where notes and progress go.
    """
    refuse_to_overwrite(out, without_conditions(source)[0])
    registry = registry or Registry()
    if not split and not without_conditions(source)[1] and is_one_file(source, registry):
        sentences = read(source, format, encoding, registry=registry)
        return (
            map(partial(_add_chunks, language=registry.create(Language, language)), sentences)
            if language
            else sentences
        )
    corpus = load_corpus(source, format, encoding, language=language, registry=registry, reporter=reporter)
    refuse_to_overwrite(out, *corpus.files)
    return corpus.split(split) if split else chain.from_iterable(corpus.splits.values())


def _is_toml(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".toml"
