"""The Tsinghua Chinese Treebank's brackets: `[np-0-2 工人/n 和/cC 农民/n ]`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from srlfw import Format, RecordError, Sentence, Tree
from srlfw.reading import Record, most
from srlfw_formats.columns import fields
from srlfw_formats.escapes import SPACES, Escapes, tags_read, tags_to_write
from srlfw_formats.trees import TreeBuilder, balanced

_NAMES = Escapes("[]/")  # of labels and tags; a word needs none, as the token's last slash ends it
_LINE = re.compile(r"(?:\d+\s+)?(?:(?:\S+/\S+|\[\S+|\]+)(?:\s+|$))++", re.ASCII)
_OPENS, _WORD = r"\[[A-Za-z][-=\w]*+ ++", r"(?<!\S)\S+/[A-Za-z_]\w*+ ++"
_PHRASE = re.compile(rf"{_OPENS}{_WORD}(?:{_WORD}|\] *+[][]|{_OPENS}{_WORD})|{_OPENS * 2}{_WORD}", re.ASCII)


class Tct(Format):
    """Tsinghua Chinese Treebank trees, with head positions after each label, as in CIPS-ParsEval-2009."""

    name = "tct"
    suffixes = (".tct",)

    def recognizes(self, lines: Sequence[str]) -> bool:
        return any(
            re.match(r"(\d+\s+)?\[[^\s/\]]+\s.*/|\d+ \S+/\S+( \S+/\S+)*+$", line) for line in lines[:20]
        )

    def is_unmistakable(self, lines: Sequence[str]) -> bool:
        return most(_LINE.fullmatch, lines) and bool(_PHRASE.search(" ".join(lines)))

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        return balanced(enumerate(lines, 1), _depth_change)

    def parse(self, text: str) -> Sentence:
        tokens = fields(text.replace("\n", " "))
        number = tokens.pop(0) if tokens[0].isdecimal() else None
        builder = TreeBuilder()
        words, tags = [], []
        for token in tokens:
            word, slash, rest = token.rpartition("/")
            name = rest.rstrip("]")
            if word and name:
                builder.word()
                words.append(word)
                tags.append(name)
            elif not slash and name[:1] in ("", "["):
                for label in name.split("[")[1:]:
                    builder.open(*_label_and_heads(label))
            else:
                raise RecordError(f"cannot read {token[:40]!r}; a word is written word/tag")
            for _ in range(len(rest) - len(name)):
                _check_heads(builder.close())
        tree = builder.finish()
        if tree and any(phrase.heads is not None for phrase in tree.phrases()):
            for phrase in tree.phrases():
                phrase.heads = phrase.heads or []
        return Sentence(SPACES.restore_all(words), tags_read(tags, _NAMES), tree=tree, id=number)

    def write(self, sentence: Sentence) -> str:
        pairs = zip(SPACES.spell_all(sentence.words), tags_to_write(sentence, _NAMES), strict=True)
        leaves = [f"{word}/{tag}" for word, tag in pairs]
        tree = sentence.tree
        text = _phrase(tree, leaves) if tree else " ".join(leaves)
        if tree and tree.heads == [] and not any(phrase.heads for phrase in tree.phrases()):
            text = text.replace(" ", "- ", 1)  # says that there are no heads, not that they are unknown
        return f"{sentence.id} {text}\n" if str(sentence.id).isdecimal() else f"{text}\n"


def _depth_change(line: str) -> int:
    """Brackets in a word do not count: `[/wLB` is a word."""
    outside = "".join([token.rpartition("/")[2] for token in fields(line)])
    return outside.count("[") - outside.count("]")


def _label_and_heads(text: str) -> tuple[str, list[int] | None]:
    parts = text.removesuffix("-").split("-")
    heads: list[int] = []
    while len(parts) > 1 and parts[-1].isdecimal() and len(parts[-1]) < 10:
        heads.append(int(parts.pop()))
    if not parts[0] and len(parts) == 1:
        raise RecordError("a bracket has no label; a phrase is written like [np-0 书/n ]")
    return _NAMES.restore("-".join(parts)), heads[::-1] if heads or text.endswith("-") else None


def _check_heads(phrase: Tree) -> None:
    if phrase.heads and max(phrase.heads) >= len(phrase.children):
        raise RecordError(
            f"{phrase.label!r} has head {max(phrase.heads)}, but {len(phrase.children)} children, "
            "which count from 0"
        )


def _phrase(tree: Tree, leaves: Sequence[str]) -> str:
    # An index, as in NP-SBJ-1, must not read as a head.
    label = re.sub(r"-(\d*)$", r"=\1", _NAMES.spell(tree.label))
    heads = "".join(f"-{head}" for head in tree.heads or ())
    children = [
        _phrase(child, leaves) if isinstance(child, Tree) else leaves[child] for child in tree.children
    ]
    return f"[{label}{heads} {' '.join(children)} ]"
