"""From a corpus's name or path to a corpus that is ready to train on."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from srlfw.errors import SrlfwError
from srlfw.files import STANDARD_INPUT, PathLike, display_name, read_toml
from srlfw.parallel import collection_paused
from srlfw.plugins.component import Scope, validate
from srlfw.plugins.registry import Registry
from srlfw.reading.corpus import Corpus, CorpusReader
from srlfw.reading.selection import selected, without_conditions
from srlfw.reading.sources import read
from srlfw.reading.user_corpus import splits_in
from srlfw.reporting import Reporter
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.splits import Split
from srlfw.text.language import Language

MIN_KNOWN_TAGS = 0.95
FALLBACK_LANGUAGE = "generic"


@collection_paused()
def load_corpus(
    corpus: PathLike,
    format: str | None = None,
    encoding: str | None = None,
    *,
    language: str | None = None,
    whole_as: Split | None = None,
    registry: Registry | None = None,
    reporter: Reporter | None = None,
) -> Corpus:
    """Read a registered corpus, one file, a folder of splits, or what a corpus TOML describes.

    One file is split three ways, unless `whole_as` names the split that all of it is.
    Conditions after the name select a part of the corpus, as in `zh_open:genre=news`.
    """
    registry, reporter = registry or Registry(), reporter or Reporter()
    corpus, conditions = without_conditions(corpus)
    table, folder = _describe(corpus, registry)
    if whole_as and is_one_file(corpus, registry):
        table[whole_as] = table.pop("all")
    given = {"format": format, "encoding": encoding, "language": language}
    table |= {key: value for key, value in given.items() if value}
    if _is_toml(corpus) and table.get("format") in _layouts(registry):
        table["reader"] = table.pop("format")  # a format that takes several files has its own reader
    stated = {key: str(table.pop(key)) for key in ("name", "language", "license") if key in table}
    reader = validate(CorpusReader, table, Scope(registry, folder), str(corpus))
    loaded = replace(reader.read(registry, reporter), reader=reader.name, **stated)  # type: ignore[arg-type]
    if whole_as and is_one_file(corpus, registry):
        loaded.undeclared = {display_name(str(path)) for path in loaded.files}
    for reason, count in loaded.left_out.items():
        reporter.note(f"{loaded.name}: left out {reason}: {count:,}")
    if not any(loaded.splits.values()):
        raise SrlfwError(f"the corpus {corpus} is empty")
    loaded.language = loaded.language or _recognize_language(loaded, registry, reporter)
    rules = registry.create(Language, loaded.language)
    for sentence in chain.from_iterable(loaded.splits.values()):
        _add_chunks(sentence, rules)
    return selected(loaded, conditions) if conditions else loaded


def _describe(corpus: PathLike, registry: Registry) -> tuple[dict[str, Any], Path]:
    """The table of a corpus reader, and the folder that its paths start from."""
    path = Path(corpus)
    is_named = corpus in registry.names("corpus") and corpus not in _layouts(registry)
    if is_named or (isinstance(corpus, str) and corpus != STANDARD_INPUT and _is_bare_name(path)):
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
    reporter.note(f"Going by its tags, {corpus.name} gets the language rules {best!r}.")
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
    registry: Registry | None = None,
    reporter: Reporter | None = None,
) -> Iterable[Sentence]:
    """The sentences of a corpus, or of one split of it.

    A plain file, unsplit, is streamed. It gets chunks from its trees only if `language` is given.
    """
    registry = registry or Registry()
    if not split and not without_conditions(source)[1] and is_one_file(source, registry):
        sentences = read(source, format, encoding, registry=registry)
        return (
            map(partial(_add_chunks, language=registry.create(Language, language)), sentences)
            if language
            else sentences
        )
    corpus = load_corpus(source, format, encoding, language=language, registry=registry, reporter=reporter)
    return corpus.split(split) if split else chain.from_iterable(corpus.splits.values())


def _is_toml(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".toml"
