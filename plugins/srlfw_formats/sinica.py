"""The Sinica Treebank's lines: `#3:3.[39029] S(agent:NP(Head:Nhaa:我)|Head:VC2:看)#。(PERIODCATEGORY)`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from srlfw import MAX_TREE_DEPTH, Argument, Format, Proposition, RecordError, Sentence, Tree, span_of

HEAD = "Head"
CLAUSES = ("S", "VP")
_LINE = re.compile(r"(?:#([^\s\]]*+\]?)\s*+)?(.*?\))\s*+(?:#\s*+(.*?)(?:\([A-Z]+\))?\s*)?")
_TOKEN = re.compile(r"([^()|]+)(\(?)|([()])")


@dataclass
class _Open:
    """A phrase whose bracket has not closed yet."""

    tree: Tree
    roles: list[str] = field(default_factory=list)


class Sinica(Format):
    """Sinica Treebank clauses. The sisters of a verb that heads an S or a VP are its arguments."""

    name = "sinica"

    def recognizes(self, lines: Sequence[str]) -> bool:
        return bool(re.match(r"(#\S+\s*)?[^\s(){\[]+\([A-Za-z][^\s():]*:", lines[0]))

    def parse(self, text: str) -> Sentence:
        match = _LINE.fullmatch(text)
        if not match:
            raise RecordError(
                "a line is like #1:1.[1] S(agent:NP(Head:Nhaa:我)|Head:VA4:走)#。(PERIODCATEGORY)"
            )
        identifier, body, mark = match.groups()
        sentence = Sentence(id=identifier, extra={"mark": mark} if mark else {})
        _read_tree(body, sentence)
        return sentence


def _read_tree(body: str, sentence: Sentence) -> None:
    words, tags, props = sentence.words, [], []
    stack = [_Open(Tree("", []))]
    for name, opens, bracket in _TOKEN.findall(body):
        if name:
            fields = name.split(":")
            parent = stack[-1]
            parent.roles.append(_bare(fields[0]))
            if opens:
                stack.append(_Open(Tree(_bare(fields[-1]), [])))
                parent.tree.children.append(stack[-1].tree)
            elif len(fields) < 3:
                raise RecordError(f"cannot read the word {name!r}; a word is role:tag:word")
            else:
                parent.tree.children.append(len(words))
                words.append(fields[-1])
                tags.append(_bare(fields[-2]))
            if len(stack) > MAX_TREE_DEPTH + 1:
                raise RecordError(f"the tree is past the limit of {MAX_TREE_DEPTH} levels")
        elif bracket == "(" or len(stack) == 1 or not stack[-1].roles:
            raise RecordError("the tree has a bracket with no phrase to it")
        elif prop := _close(stack.pop(), tags):
            props.append(prop)
    roots = stack[0].tree.children
    if len(stack) > 1 or len(roots) != 1 or not isinstance(roots[0], Tree):
        raise RecordError("the brackets do not make one tree")
    sentence.pos, sentence.tree = tags, roots[0]
    sentence.props = sorted(props, key=lambda prop: prop.predicate)


def _close(phrase: _Open, tags: list[str]) -> Proposition | None:
    tree = phrase.tree
    tree.heads = [place for place, role in enumerate(phrase.roles) if role == HEAD]
    head = tree.children[tree.heads[0]] if len(tree.heads) == 1 else None
    if tree.label not in CLAUSES or not isinstance(head, int) or not tags[head].startswith("V"):
        return None
    sisters = zip(tree.children, phrase.roles, strict=True)
    return Proposition(head, [Argument(*span_of(child), role) for child, role in sisters if role != HEAD])


def _bare(name: str) -> str:
    """Without its feature suffix, balanced or not: `VH11[+ASP]` is `VH11`."""
    return name.partition("[")[0].strip()
