"""The Sinica Treebank's lines: `#3:3.[39029] S(agent:NP(Head:Nhaa:我)|Head:VC2:看)#。(PERIODCATEGORY)`."""

import re
from collections.abc import Sequence

from srlfw import Argument, Format, Proposition, RecordError, Sentence, Tree
from srlfw.reading import most
from srlfw.sentences import PLACEHOLDER, span_of
from srlfw_formats.escapes import Escapes, tags_read, tags_to_write
from srlfw_formats.trees import TreeBuilder

HEAD = "Head"
CLAUSES = ("S", "VP")
MARK = "mark"  # the key of the punctuation after a clause, which is not a word
CATEGORIES = {
    "。": "PERIOD",
    "，": "COMMA",
    "！": "EXCLAMATION",
    "？": "QUESTION",
    "；": "SEMICOLON",
    "：": "COLON",
}

_NUMBER = re.compile(r"#([^\s\]]*+\]?)\s*+")
_START = re.compile(r"(?:#[^\s\]]*+\]?\s*+)?[A-Za-z_][^\s(){]*+\([A-Za-z_][^\s():]*+:")
_LINE = re.compile(_START.pattern + r"[A-Za-z_][^\s():]*+[:(].*\)(?:\s*+#.*)?")
_TAIL = re.compile(r"\)\s*+#")
_CATEGORY = re.compile(r"\([A-Z]++\)$")
_TOKEN = re.compile(r"([^()|]+)(\(?)|([()])")
_WORDS = Escapes("()|:")
_NAMES = Escapes("()|:[")
_TAGS = Escapes("|:[")  # -LRB- is a tag in its own right


class Sinica(Format):
    """Sinica Treebank clauses. The sisters of a verb that heads an S or a VP are its arguments."""

    name = "sinica"
    suffixes = (".sinica",)

    def recognizes(self, lines: Sequence[str]) -> bool:
        return bool(_START.match(lines[0]))

    def is_unmistakable(self, lines: Sequence[str]) -> bool:
        return most(_LINE.fullmatch, lines)

    def parse(self, text: str) -> Sentence:
        sentence = Sentence()
        if number := _NUMBER.match(text):
            sentence.id, text = number[1] or None, text[number.end() :]
        if tail := _TAIL.search(text):
            if mark := _CATEGORY.sub("", text[tail.end() :].strip()).strip():
                sentence.extra[MARK] = mark
            text = text[: tail.start() + 1]
        if not text.endswith(")"):
            raise RecordError(
                "a line is like #1:1.[1] S(agent:NP(Head:Nhaa:我)|Head:VA4:走)#。(PERIODCATEGORY)"
            )
        _read_tree(text, sentence)
        return sentence

    def write(self, sentence: Sentence) -> str:
        pairs = zip(tags_to_write(sentence, _NAMES), _WORDS.spell_all(sentence.words), strict=True)
        leaves = [f"{tag}:{word}" for tag, word in pairs]
        tree = sentence.tree or Tree(PLACEHOLDER, list(range(len(leaves))))
        props = {prop.predicate: prop for prop in sentence.props or ()}
        number = "" if sentence.id is None else re.sub(r"\s|\](?!$)", "_", f"#{sentence.id}") + " "
        mark = "".join(str(sentence.extra.get(MARK, "")).splitlines())
        category = f"({CATEGORIES[mark]}CATEGORY)" if mark in CATEGORIES else ""
        return f"{number}{_phrase(tree, leaves, props)}#{mark}{category}\n"


def _read_tree(body: str, sentence: Sentence) -> None:
    words, tags, props = [], [], []
    builder = TreeBuilder()
    roles: list[list[str]] = [[]]  # of the children so far, for each open phrase
    for name, opens, bracket in _TOKEN.findall(body):
        if name:
            fields = name.split(":")
            roles[-1].append(_bare(fields[0]))
            if opens:
                builder.open(_NAMES.restore(_bare(fields[-1])))
                roles.append([])
            elif len(fields) < 3:
                raise RecordError(f"cannot read the word {name[:40]!r}; a word is role:tag:word")
            else:
                builder.word()
                words.append(fields[-1])
                tags.append(_bare(fields[-2]))
        elif bracket == "(":
            raise RecordError("a bracket opens with no phrase label before it")
        elif prop := _proposition(builder.close(), roles.pop(), tags):
            props.append(prop)
    tree = builder.finish()
    if not tree or len(roles[0]) != 1:
        raise RecordError("the brackets do not make one tree")
    sentence.words, sentence.pos = _WORDS.restore_all(words), tags_read(tags, _TAGS)
    if tree.label != PLACEHOLDER:
        sentence.tree, sentence.props = tree, sorted(props, key=lambda prop: prop.predicate)


def _proposition(phrase: Tree, roles: list[str], tags: list[str]) -> Proposition | None:
    phrase.heads = [place for place, role in enumerate(roles) if role == HEAD]
    head = phrase.children[phrase.heads[0]] if len(phrase.heads) == 1 else None
    if phrase.label not in CLAUSES or not isinstance(head, int) or not tags[head].startswith("V"):
        return None
    sisters = zip(phrase.children, _NAMES.restore_all(roles), strict=True)
    return Proposition(
        head, [Argument(*span_of(c), role) for c, role in sisters if role not in (HEAD, PLACEHOLDER)]
    )


def _bare(name: str) -> str:
    """Without its feature suffix, balanced or not: `VH11[+ASP]` is `VH11`."""
    return name.partition("[")[0].strip()


def _phrase(tree: Tree, leaves: Sequence[str], props: dict[int, Proposition]) -> str:
    """Only heads and the arguments of a clause's verb have roles. Other children get the placeholder."""
    heads = tree.heads
    if heads is None:
        heads = [p for p, child in enumerate(tree.children) if isinstance(child, int) and child in props][:1]
    head = tree.children[heads[0]] if len(heads) == 1 else None
    args = props[head].args if isinstance(head, int) and head in props else None
    roles = {(arg.start, arg.end): _NAMES.spell(arg.role) for arg in args or ()}
    children = [
        (HEAD if place in heads else roles.get(span_of(child), PLACEHOLDER))
        + f":{_phrase(child, leaves, props) if isinstance(child, Tree) else leaves[child]}"
        for place, child in enumerate(tree.children)
    ]
    return f"{_NAMES.spell(tree.label)}({'|'.join(children)})"
