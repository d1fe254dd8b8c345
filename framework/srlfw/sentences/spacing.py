"""Words as running text."""

import re
from collections.abc import Sequence

UNSPACED = (
    "\u0e00-\u109f\u1780-\u17ff\u2e80-\u312f\u3190-\ua4cf\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
)
"""The characters of scripts that put no space between words: Chinese, Japanese, Thai and their neighbors."""

_UNSPACED = re.compile(f"[{UNSPACED}]")
_NEEDLESS_GAP = re.compile("(?<![A-Za-z])\n|\n(?![A-Za-z])")


def running_text(words: Sequence[str]) -> str:
    """The words as someone would type them, so that Chinese shows no trace of its segmentation."""
    text = "\n".join(words)
    return (_NEEDLESS_GAP.sub("", text) if _UNSPACED.search(text) else text).replace("\n", " ")


def squeezed(text: str) -> str:
    return "".join(text.split())
