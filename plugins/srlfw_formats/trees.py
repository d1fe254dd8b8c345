"""Building a tree from its brackets, in the order that a file gives them."""

from collections.abc import Callable, Iterable, Iterator

from srlfw import RecordError, Tree
from srlfw.reading import MAX_RECORD_LINES, Record
from srlfw.sentences import MAX_TREE_DEPTH

ROOT = "TOP"  # holds phrases that a file leaves side by side
TOO_DEEP = f"the tree is past the limit of {MAX_TREE_DEPTH} levels"


class TreeBuilder:
    def __init__(self) -> None:
        self.words = 0
        self._open = [Tree(ROOT, [])]

    def open(self, label: str, heads: list[int] | None = None) -> None:
        if len(self._open) > MAX_TREE_DEPTH:
            raise RecordError(TOO_DEEP)
        self._open[-1].children.append(phrase := Tree(label, [], heads))
        self._open.append(phrase)

    def word(self) -> None:
        self._open[-1].children.append(self.words)
        self.words += 1

    def close(self) -> Tree:
        if len(self._open) == 1:
            raise RecordError("a bracket closes that was never opened")
        phrase = self._open.pop()
        if not phrase.children:
            raise RecordError(f"the phrase {phrase.label!r} has no children")
        return phrase

    def finish(self) -> Tree | None:
        if len(self._open) > 1:
            raise RecordError(f"the bracket of {self._open[-1].label!r} is never closed")
        return root_of(self._open[0].children)


def root_of(nodes: list[Tree | int]) -> Tree | None:
    """The tree of what stands outside all phrases. Words alone make none."""
    if len(nodes) == 1 and isinstance(nodes[0], Tree):
        return nodes[0]
    return Tree(ROOT, nodes) if any(isinstance(node, Tree) for node in nodes) else None


def balanced(lines: Iterable[tuple[int, str]], depth_change: Callable[[str], int]) -> Iterator[Record]:
    """Records of numbered lines, each running until its brackets close. Blank lines do not end one."""
    held: list[str] = []
    first = depth = 0
    for number, line in lines:
        if not held:
            if line.isspace() or not line:
                continue
            first = number
        held.append(line)
        depth += depth_change(line)
        if depth < 0:
            raise RecordError("a bracket closes that was never opened", number)
        if depth == 0:
            yield Record(first, "".join(held).strip(" \t\n"))
            held = []
        elif len(held) > MAX_RECORD_LINES:
            break
    if held:
        raise RecordError("the tree that starts here never closes; it lacks a closing bracket", first)
