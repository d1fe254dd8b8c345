"""Part of a corpus, which is named by conditions after the corpus's own name: `zh_open:genre=news`."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from srlfw.errors import SrlfwError, unknown
from srlfw.files import PathLike

if TYPE_CHECKING:  # recipes are found without loading these
    from srlfw.reading.corpus import Corpus
    from srlfw.sentences.sentence import Sentence

MAX_SUGGESTIONS = 50
_CONDITION = re.compile(r":([\w-]+)(!?=)([^:]+)")
_CONDITIONS = re.compile(f"(?:{_CONDITION.pattern})+$")


def without_conditions(corpus: PathLike) -> tuple[PathLike, str]:
    """The corpus's own name or path, and the conditions that follow it."""
    found = _CONDITIONS.search(str(corpus))
    if not found or Path(corpus).exists():
        return corpus, ""
    return str(corpus)[: found.start()], found[0]


def selected(corpus: Corpus, conditions: str) -> Corpus:
    """The sentences that meet every condition, each in its own split.

    `KEY=A,B` keeps the sentences whose key has one of those values, and `KEY!=A,B` keeps the others.
    """
    everything, splits = list(chain(*corpus.splits.values())), corpus.splits
    for key, relation, listed in _CONDITION.findall(conditions):
        known = {keys[key] for keys in map(_keys, everything) if key in keys}
        if not known:
            raise unknown(f"key of {corpus.name}", key, set(chain(*map(_keys, everything))))
        values = listed.split(",")
        for value in values:
            if value not in known:
                raise unknown(f"{key} of {corpus.name}", value, sorted(known)[:MAX_SUGGESTIONS])
        splits = {
            split: [s for s in sentences if (_keys(s).get(key) in values) == (relation == "=")]
            for split, sentences in splits.items()
        }
    if not any(splits.values()):
        raise SrlfwError(f"no sentence of {corpus.name} meets all of {conditions[1:]}")
    return replace(corpus, name=corpus.name + conditions, splits=splits)


def _keys(sentence: Sentence) -> dict[str, str]:
    """The keys that hold one plain value, spelled as in JSON."""
    keys = {"id": sentence.id, "document": sentence.document} | sentence.extra
    return {
        key: str(value).lower() if isinstance(value, bool) else str(value)
        for key, value in keys.items()
        if isinstance(value, str | int | float)
    }
