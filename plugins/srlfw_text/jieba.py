"""The opinions of rjieba, whose dictionary is far larger than a treebank. Its words and tags are its own."""

import sys
from functools import cache, lru_cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any, NamedTuple

import numpy as np

from srlfw import Column, Ints, SrlfwError, TemplateGroup, Texts, Units, template
from srlfw.arrays import offsets_of
from srlfw.features import once
from srlfw.storage import content_key
from srlfw_text.segmentation import Pieces

PLACES = ["inside", "last", "first", "alone"]

# A model cannot hold rjieba, so these templates are defined by one version, which srlfw's install pins.
# Any other must cut and tag this text, which has common words, unknown words and names, in the same way.
VERSION = "0.2.2"
_TEXT = "王小明昨天在北京大学用iPhone15花了3.5元，买了两本C++的书，50%寄到网易杭研大厦。" + "".join(
    first + second for first in "一大上中不发老张" for second in "人子出生会学国家地时行好山明水文海成"
)
_ANSWERS = "74556759021d82b50d3169b2f2f56469"


def _compiled_module() -> Any:
    """rjieba less its package, whose import takes a tenth of a short command to build a default cutter."""
    name = "rjieba.rjieba"
    if name not in sys.modules:
        spec = PathFinder.find_spec(name, find_spec("rjieba").submodule_search_locations)  # type: ignore[union-attr]
        assert spec and spec.loader
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


@cache
def _jieba() -> Any:
    """Not rjieba's default one, to which the rest of a program may add words."""
    jieba = _compiled_module().Jieba()
    if content_key(jieba.tag(_TEXT), jieba.tag(_TEXT, False), jieba.cut(_TEXT, False)).hex() != _ANSWERS:
        raise SrlfwError(
            f"the installed rjieba cuts or tags text otherwise than version {VERSION}, which a model's "
            f"features depend on; run `pip install rjieba=={VERSION}`"
        )
    return jieba


class _Cuts(NamedTuple):
    words: Texts
    word: Ints  # the one that each piece starts in
    place: Column


def _cuts(units: Units, words: list[str]) -> _Cuts:
    pieces, texts = units.batch, Texts.from_strings(words)
    assert isinstance(pieces, Pieces)
    edges = offsets_of(texts.measure(len))
    word = edges.searchsorted(pieces.starts, "right") - 1
    return _Cuts(
        texts, word, Texts(2 * (edges[word] == pieces.starts) + (edges[word + 1] <= pieces.ends), PLACES)
    )


@once
def _tagged(units: Units) -> tuple[_Cuts, Texts]:
    tagged = _jieba().tag(units.batch.text)  # type: ignore[attr-defined]
    return _cuts(units, [word for word, _ in tagged]), Texts.from_strings(tag for _, tag in tagged)


class JiebaCuts(TemplateGroup):
    """How rjieba cuts the text, for the segmenter."""

    name = "jieba_cuts"
    expressions = ("jieba_place[-1]", "jieba_place[1]")

    def model_post_init(self, context: Any) -> None:
        _jieba()  # the wrong one is refused before any work starts

    @template("piece")
    def jieba_place(self, units: Units) -> Column:
        """The character's place in rjieba's word: first, inside, last or alone."""
        return _tagged(units)[0].place

    @template("piece")
    def jieba_word(self, units: Units) -> Column:
        """The word that rjieba puts the character in."""
        cuts, _ = _tagged(units)
        return cuts.words[cuts.word]

    @template("piece")
    def jieba_word_tag(self, units: Units) -> Column:
        """rjieba's tag of the word that it puts the character in."""
        cuts, tags = _tagged(units)
        return tags[cuts.word]

    @template("piece")
    def jieba_word_length(self, units: Units) -> Column:
        """The length of the word that rjieba puts the character in, up to five."""
        cuts, _ = _tagged(units)
        return Column.of(np.minimum(cuts.words.measure(len), 5))[cuts.word]

    @template("piece")
    def jieba_dictionary_place(self, units: Units) -> Column:
        """The character's place in its word when rjieba may guess no new ones."""
        return _cuts(units, _jieba().cut(units.batch.text, False)).place  # type: ignore[attr-defined]


@lru_cache(maxsize=1 << 16)
def _tags(word: str) -> str:
    return "+".join(tag for _, tag in _jieba().tag(word.encode(errors="replace").decode(), False)[-3:])


@template()
def jieba_tag(units: Units) -> Column:
    """rjieba's tag of the word, or the tags of the last three parts that it cuts the word into."""
    return units.batch.words.map(_tags)[units.last]


TEMPLATES = JiebaCuts, jieba_tag
