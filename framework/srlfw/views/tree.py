"""A tree, drawn for a person at a terminal. A star marks a head."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.text import Text

from srlfw.reporting import printable

if TYPE_CHECKING:
    from srlfw.sentences.sentence import Sentence
    from srlfw.sentences.tree import Tree

HEAD_MARK = "*"


def tree_lines(tree: Tree, sentence: Sentence) -> Iterator[Text]:
    """A line for each child, except that a phrase of words alone takes one line in all."""

    def name(node: Tree | int, is_head: bool) -> Text:
        mark = (HEAD_MARK if is_head else "", "bold red")
        if not isinstance(node, int):
            return Text.assemble(mark, (printable(node.label), "bold cyan"))
        tag = f"/{printable(sentence.pos[node])}" if sentence.pos else ""
        return Text.assemble(mark, (printable(sentence.words[node]), "bold" if is_head else ""), (tag, "dim"))

    pending: list[tuple[Tree | int, bool, str, str]] = [(tree, False, "  ", "  ")]
    while pending:
        node, is_head, branch, indent = pending.pop()
        line = Text.assemble((branch, "dim"), name(node, is_head))
        if not isinstance(node, int):
            children = [(child, place in (node.heads or ())) for place, child in enumerate(node.children)]
            if all(isinstance(child, int) for child in node.children):
                line = Text(" ").join([line, *(name(*child) for child in children)])
            else:
                pending.append((*children.pop(), f"{indent}└─ ", f"{indent}   "))
                pending += [(*child, f"{indent}├─ ", f"{indent}│  ") for child in reversed(children)]
        yield line
