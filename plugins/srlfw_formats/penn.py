"""Penn Treebank brackets, bare or among the Chinese Treebank's SGML."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from pydantic import Field

from srlfw import Format, RecordError, Sentence, Tree
from srlfw.reading import Record, most
from srlfw.sentences import MAX_TREE_DEPTH
from srlfw_formats.escapes import SPACES, Escapes, tags_read, tags_to_write
from srlfw_formats.trees import TOO_DEEP, balanced, root_of

EMPTY_ELEMENT = "-NONE-"
_BRACKETS = Escapes("()")
_PIECE = re.compile(r"\s*+([^\s)]*+)\s*+(?:([^\s)]++)\s*+\)([\s)]*+))?", re.ASCII)
_TAG = re.compile(r"<(/?)([?!]?[\w-]*+)[^<>]*+>")
_CLOSING_TAGS = re.compile(r"(?<=\))(?:\s*+</\w+>)++\s*+$")
_TREE_LINE = re.compile(r"(?:<[^<>]*>\s*)*+[()].*?(?:[()>]|\([-=|\w]+)", re.ASCII)
_LEAF_IN_PHRASE = re.compile(r"(?a)\((?:[A-Z_][^\s()]*+)?\s*+\([A-Z_][^\s()]*+\s++[^\s()]++\s*+\)\s*+[()]")
_HEADERS = {"DOCID", "DOCNO", "DOCTYPE", "HEADER", "DATE", "DATETIME", "DATE_TIME", "ENDTIME", "END_TIME"}


class Penn(Format):
    """Bracketed trees, as in the Penn Treebank and the Chinese Treebank."""

    name = "penn"
    suffixes = (".mrg", ".fid", ".ptb", ".penn")

    keep_empty: bool = Field(False, description="Read empty elements, which are tagged -NONE-, as words")

    def recognizes(self, lines: Sequence[str]) -> bool:
        start = re.sub(r"<[^<>]*>", "", "\n".join(lines)) if lines[0].startswith(("<", "*x*")) else lines[0]
        return bool(re.search(r"^\s*\(\s*(\(|$|[^\s()*]+\s*(\(|$|\s[^\s()]+\)$))", start, re.MULTILINE))

    def is_unmistakable(self, lines: Sequence[str]) -> bool:
        trees = [line for line in lines if not line.startswith(("<", "*x*")) or "(" in line]
        return most(_TREE_LINE.fullmatch, trees) and bool(_LEAF_IN_PHRASE.search(" ".join(trees)))

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        return balanced(_without_markup(lines), lambda line: line.count("(") - line.count(")"))

    def parse(self, text: str) -> Sentence:
        words: list[str] = []
        tags: list[str] = []
        children: list[Tree | int] = []
        unclosed: list[tuple[str, list[Tree | int]]] = []  # each phrase's label, and its elder sisters
        dropped = None if self.keep_empty else EMPTY_ELEMENT
        before, *pieces = text.split("(")
        if before:
            raise _stray(before)
        # This loop is the cost of reading a treebank, so it builds the tree without a TreeBuilder's calls.
        for label, word, closed in map(_read_piece, pieces):
            if not word:
                if unclosed and not label:
                    raise RecordError(
                        "a bracket inside the tree has no label; an earlier one may not be closed"
                    )
                if len(unclosed) == MAX_TREE_DEPTH:
                    raise RecordError(TOO_DEEP)
                unclosed.append((label, children))
                children = []
                continue
            if label != dropped:
                children.append(len(words))
                words.append(word)
                tags.append(label)
            while closed:
                if not unclosed:
                    raise RecordError("a bracket closes that was never opened")
                label, sisters = unclosed.pop()
                if children:
                    sisters.append(Tree(label, children))
                children = sisters
                closed -= 1
        if unclosed or len(children) > 1:
            raise RecordError("the brackets do not make one tree; start each tree on a new line")
        tree = root_of(children)
        if tree and not tree.label:
            tree = root_of(tree.children)
        return Sentence(_BRACKETS.restore_all(words), tags_read(tags, SPACES), tree=tree)

    def write(self, sentence: Sentence) -> str:
        pairs = zip(tags_to_write(sentence, _BRACKETS), _BRACKETS.spell_all(sentence.words), strict=True)
        leaves = [f"({tag} {word})" for tag, word in pairs]
        text = _phrase(sentence.tree, leaves) if sentence.tree else f"( {' '.join(leaves)})"
        return text.replace("\\)", "\\ )") + "\n"  # NLTK takes a bracket after a backslash as text


def _phrase(tree: Tree, leaves: Sequence[str]) -> str:
    children = [
        _phrase(child, leaves) if isinstance(child, Tree) else leaves[child] for child in tree.children
    ]
    return f"({_BRACKETS.spell(tree.label)} {' '.join(children)})"


@lru_cache(maxsize=1 << 15)
def _read_piece(piece: str) -> tuple[str, str, int]:
    """What follows one opening bracket: a label, perhaps a word, and how many phrases close after it."""
    match = _PIECE.match(piece)
    assert match, "every part of the pattern is optional"
    label, word, closing = match.groups("")
    if rest := piece[match.end() :]:
        raise RecordError(f"({label}) has neither a word nor children") if rest[0] == ")" else _stray(rest)
    return label, word, closing.count(")")


def _stray(text: str) -> RecordError:
    return RecordError(f"{text.strip()[:40]!r} is no part of a tree; a word is written like (NN dog)")


def _without_markup(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The numbered lines, less SGML tags, the text of header elements, and the Penn Treebank's banner."""
    header, opened = None, 0
    for number, line in enumerate(lines, 1):
        if header or "<" in line:
            reached = 0
            for tag in _TAG.finditer(line):
                if not header and line[reached : tag.start()].strip():
                    break  # a tree has begun, and its words may look like tags
                reached, name = tag.end(), tag[2].upper()
                if header and tag[1] and name == header:
                    header = None
                elif not header and not tag[1] and name in _HEADERS:
                    header, opened = name, number
            line = "\n" if header else _CLOSING_TAGS.sub("\n", line[reached:])
        if not line.startswith("*x*"):
            yield number, line
    if header:
        raise RecordError(f"<{header}> is never closed", opened)
