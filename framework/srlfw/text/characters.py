"""Raw text as its smallest pieces, which neither a word nor a sentence may end inside."""

import unicodedata
from collections.abc import Callable
from functools import cache

import regex

from srlfw.sentences.spacing import UNSPACED
from srlfw.text.language import Language

_ALPHANUMERIC = rf"[[\p{{L}}\p{{Nd}}]--[{UNSPACED}]]"
_RUN = rf"{_ALPHANUMERIC}[{_ALPHANUMERIC}\p{{M}}]*+"
_IN_PATH = r"[[!-~]--[\"()<>]]"
URL = (
    r"(?i:https?://|ftp://|www\.)[-.:@%_A-Za-z0-9]+"
    rf"(?:[/?#](?:{_IN_PATH}|\({_IN_PATH}*+\))*)?(?<![.,;:!?'\[\]])"
)
"""A pattern for the module `regex` that matches a web address."""
_JOINT = r"[-.'’_@&/]|(?<=\d):(?=\d)|(?<=\d)(?<!\d{4}),(?=\d{3}(?!\d))"
_SIGN = r"(?:(?:\p{Sc}|(?<!\d.?)[-+])(?=\d))?"
ATTACHED = r"(?:[\p{M}\p{Emoji_Modifier}\U000e0020-\U000e007f]|\u200d\p{Extended_Pictographic}?)*+"
"""A pattern for the module `regex` that matches what belongs to the character before, such as accents."""

WHOLE = rf"{URL}|{_SIGN}{_RUN}(?:(?:{_JOINT}){_RUN})*+(?:(?<=\d)[%‰℃℉°])?"
"""A URL, a number such as -3.5% or $1,000, or a run of letters such as COVID-19."""

_PIECE = regex.compile(
    rf"(?V1)[ \n]++|(?:{WHOLE}|\p{{Regional_Indicator}}{{2}}|\.++|-++|…++|—++|.){ATTACHED}", regex.DOTALL
)
# Unicode has set aside the places of future emoji, so an old version of `regex` knows those too.
_MARK = regex.compile(
    r"[\p{P}\p{S}\p{Cc}\p{Cf}\p{Extended_Pictographic}]"
    r"(?:[^\p{L}\p{N}\p{Co}\p{Cn}\p{Cs}]|\p{Extended_Pictographic})*"
)
_NUMERALS = frozenset(  # the letters that Unicode 14 gives a value; later versions add 两, 京 and more
    "㐅㒃㠪㭍一七万三九二五亖亿什仟仨伍佰億兆兩八六十千卄卅卌叁参參叄四壱壹幺廾廿弌弍弎弐拾捌柒漆玖百肆萬貮貳贰"
    "阡陆陌陸零𠀁𠁤𠃢𠄡𠤪𠦃𠦌𠦜𠫪𠫽𠬙𢎐𢦘𣬛𦉭\uf96b\uf973\uf978\uf9b2\uf9d1\uf9d3\uf9fd\U0002f890"
)


class Folding(dict[int, str]):
    """Spells text a character at a time, so that every offset holds for the text as it was written.

    A line end becomes a newline, and any other white space a space.
    """

    def __init__(self, normalize: Callable[[str], str]) -> None:
        self._normalize = normalize

    @staticmethod
    @cache
    def of(language: Language) -> "Folding":
        return Folding(language.normalize)

    def __call__(self, text: str) -> str:
        return text.translate(self)

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character.isspace():
            folded = " " if character.splitlines()[0] else "\n"
        elif unicodedata.category(character) == "Cs":  # half a surrogate pair, which no library takes
            folded = "\N{REPLACEMENT CHARACTER}"
        elif len(folded := self._normalize(character)) != 1 or folded.isspace():
            folded = character
        self[code] = folded
        return folded


def pieces_of(folded: str) -> list[str]:
    """Cut `folded` text into characters, whole numbers, URLs, emoji and the like, and runs of spaces."""
    return _PIECE.findall(folded)


def is_numeric(text: str) -> bool:
    """Like `text.isnumeric()`, but with the same Chinese numerals on every version of Python."""
    return text.isnumeric() and all(not c.isalpha() or c in _NUMERALS for c in text)


def is_letter(character: str) -> bool:
    """Like `character.isalpha()`, but true of the rare Chinese ones that only a later Python knows."""
    return character.isalpha() or "\U00020000" <= character <= "\U0003fffd"


def is_mark(word: str) -> bool:
    """Whether `word` is only punctuation, symbols or emoji."""
    return not word.isalnum() and bool(_MARK.fullmatch(word))
