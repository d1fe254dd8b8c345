"""From a corpus's name or path to a corpus that is ready to train on."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from srlfw.data.corpus import Corpus, CorpusReader, Split
from srlfw.data.language import Language
from srlfw.data.reading import read
from srlfw.data.sentence import Sentence
from srlfw.data.user_corpus import splits_in
from srlfw.errors import SrlfwError
from srlfw.files import STANDARD_INPUT, PathLike, read_toml
from srlfw.plugins.component import Scope, validate
from srlfw.plugins.registry import Registry
from srlfw.reporting import Reporter

MIN_KNOWN_TAGS = 0.95
FALLBACK_LANGUAGE = "generic"


def load_corpus(
    corpus: PathLike,
    format: str | None = None,
    encoding: str | None = None,
    *,
    registry: Registry | None = None,
    reporter: Reporter | None = None,
) -> Corpus:
    """Read a registered corpus, one file, a folder of splits, or what a corpus TOML describes."""
    registry, reporter = registry or Registry(), reporter or Reporter()
    table, folder = _describe(corpus, registry)
    table |= {key: value for key, value in (("format", format), ("encoding", encoding)) if value}
    stated = {key: str(table.pop(key)) for key in ("name", "language", "license") if key in table}
    reader = validate(CorpusReader, table, Scope(registry, folder), str(corpus))
    loaded = replace(reader.read(registry, reporter), reader=reader.name, **stated)  # type: ignore[arg-type]
    for reason, count in loaded.left_out.items():
        reporter.note(f"{loaded.name}: left out {reason}: {count:,}")
    if not any(loaded.splits.values()):
        raise SrlfwError(f"the corpus {corpus} is empty")
    loaded.language = loaded.language or _recognize_language(loaded, registry, reporter)
    _add_chunks(loaded, registry.create(Language, loaded.language))
    return loaded


def _describe(corpus: PathLike, registry: Registry) -> tuple[dict[str, Any], Path]:
    """The table of a corpus reader, and the folder that its paths start from."""
    path = Path(corpus)
    if corpus in registry.names("corpus") or (isinstance(corpus, str) and _is_bare_name(path)):
        return {"reader": corpus}, Path()
    table = {"reader": "files", "name": path.resolve().name}
    if path.is_dir():
        return table | splits_in(path), Path()
    if _is_toml(path):
        return table | read_toml(path), path.parent
    return table | {"all": path}, Path()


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


def _add_chunks(corpus: Corpus, language: Language) -> None:
    for split in corpus.splits.values():
        for sentence in split:
            if sentence.chunks is None and sentence.tree and sentence.pos:
                sentence.chunks = language.chunks(sentence.tree, sentence.pos)


def sentences_of(
    source: PathLike,
    split: Split | None = None,
    format: str | None = None,
    encoding: str | None = None,
    *,
    registry: Registry | None = None,
    reporter: Reporter | None = None,
) -> Iterable[Sentence]:
    """The sentences of a corpus, or of one split of it. A plain file, unsplit, is streamed."""
    registry = registry or Registry()
    if (
        not split
        and (source == STANDARD_INPUT or "all" in _describe(source, registry)[0])
        and not _is_toml(source)
    ):
        return read(source, format, encoding, registry=registry)
    corpus = load_corpus(source, format, encoding, registry=registry, reporter=reporter)
    return corpus.split(split) if split else chain.from_iterable(corpus.splits.values())


def _is_toml(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".toml"
