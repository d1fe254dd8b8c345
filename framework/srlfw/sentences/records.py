"""A sentence as a line of JSON, and back. Keys that srlfw does not know pass through."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, Required, TypedDict

import msgspec

from srlfw.errors import RecordError
from srlfw.sentences.annotations import Argument, Chunk, Proposition
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.tree import MAX_TREE_DEPTH, Tree


class _Chunk(TypedDict):
    start: int
    end: int
    label: str


class _Argument(TypedDict, total=False):
    start: Required[int]
    end: Required[int]
    role: Required[str]
    confidence: float | None


class _Proposition(TypedDict, total=False):
    predicate: Required[int]
    args: list[_Argument] | None
    lemma: str | None
    roleset: str | None
    particles: list[int] | None


class _Tree(TypedDict, total=False):
    label: Required[str]
    children: Required[list[Any]]  # checked a level at a time, so that depth can be refused
    heads: list[int] | None


class _Sentence(TypedDict, total=False):
    id: Any
    document: Any
    input_line: int | None
    input_start: int | None
    text: str | None
    words: list[str] | None
    offsets: list[tuple[int, int]] | None
    pos: list[str] | None
    chunks: list[_Chunk] | None
    tree: dict[str, Any] | None
    props: list[_Proposition] | None


def from_record(record: Any) -> Sentence:
    """Check a decoded JSON object, and make a sentence of it."""
    try:
        known = msgspec.convert(record, _Sentence)
        if known.get("words") is None and known.get("text") is None:
            raise RecordError('a sentence needs "words" or "text"')
        if isinstance(record.get("predicates"), list) and "props" not in record:
            raise RecordError('write predicates as "props": [{"predicate": 1}]')
        words = known.get("words") or []
        tree = _whole_tree(record["tree"], len(words)) if known.get("tree") is not None else None
    except msgspec.ValidationError as error:
        raise RecordError(str(error)) from None
    chunks, props = record.get("chunks"), record.get("props")
    return Sentence(
        words,
        known.get("pos"),
        chunks and [Chunk(c["start"], c["end"], c["label"], _extra(c, _Chunk)) for c in chunks],
        tree,
        props and [_proposition(prop) for prop in props],
        known.get("id"),
        known.get("document"),
        known.get("text"),
        known.get("offsets"),
        _extra(record, _Sentence) or {},
        None,
        known.get("input_line"),
        known.get("input_start"),
    )


def _extra(record: dict[str, Any], schema: type) -> dict[str, Any] | None:
    known = schema.__annotations__
    if record.keys() <= known.keys():
        return None
    return {key: value for key, value in record.items() if key not in known}


def _proposition(record: dict[str, Any]) -> Proposition:
    get = record.get
    prop = Proposition(
        record["predicate"], None, get("lemma"), get("roleset"), get("particles"),
        _extra(record, _Proposition),
    )  # fmt: skip
    if get("args") is None:
        return prop
    return prop.take_spans(
        Argument(arg["start"], arg["end"], arg["role"], arg.get("confidence"), _extra(arg, _Argument))
        for arg in record["args"]
    )


def _whole_tree(record: dict[str, Any], length: int) -> Tree:
    leaves = count()
    tree = _tree(record, leaves, 1)
    if (covered := next(leaves)) != length:
        raise RecordError(f"the tree covers {covered} words, but the sentence has {length}")
    return tree


def _tree(record: Any, leaves: Iterator[int], depth: int) -> Tree:
    if depth > MAX_TREE_DEPTH:
        raise RecordError(f"the tree is past the limit of {MAX_TREE_DEPTH} levels")
    node = msgspec.convert(record, _Tree)
    children: list[Tree | int] = []
    for child in node["children"]:
        if type(child) is not int:
            child = _tree(child, leaves, depth + 1)
        elif child != (expected := next(leaves)):
            raise RecordError(f"the tree has word {child} where word {expected} should come")
        children.append(child)
    heads = node.get("heads")
    if not children:
        raise RecordError(f"the phrase {node['label']!r} has no children")
    if heads and not 0 <= min(heads) <= max(heads) < len(children):
        raise RecordError(f"heads {heads} are not positions among {len(children)} children")
    return Tree(node["label"], children, heads, _extra(record, _Tree) if len(record) > len(node) else None)


def _sentence_record(s: Sentence) -> dict[str, Any]:
    """What is unknown has no key."""
    record = {
        "id": s.id,
        "document": s.document,
        "input_line": s.input_line,
        "input_start": s.input_start,
        "text": s.text,
        "words": s.words if s.has("words") else None,
        "offsets": s.offsets,
        "pos": s.pos,
        "chunks": None if s.chunks is None else _span_records(s.chunks),
        "tree": s.tree and _tree_record(s.tree),
        "props": None if s.props is None else list(map(_proposition_record, s.props)),
    }
    return {key: value for key, value in record.items() if value is not None} | s.extra


def _span_records(spans: Iterable[Chunk | Argument]) -> list[Any]:
    return [span if span.extra is None else _with_extra(msgspec.to_builtins(span)) for span in spans]


def _with_extra(record: dict[str, Any]) -> dict[str, Any]:
    extra = record.pop("extra")
    return record | extra


def _proposition_record(prop: Proposition) -> dict[str, Any]:
    record: dict[str, Any] = {"predicate": prop.predicate}
    if prop.lemma is not None:
        record["lemma"] = prop.lemma
    if prop.roleset is not None:
        record["roleset"] = prop.roleset
    if prop.particles is not None:
        record["particles"] = prop.particles
    if prop.args is not None:
        record["args"] = _span_records(prop.args)
    return record | prop.extra if prop.extra else record


def _tree_record(tree: Tree) -> dict[str, Any]:
    children = [_tree_record(c) if isinstance(c, Tree) else c for c in tree.children]
    heads = {} if tree.heads is None else {"heads": tree.heads}
    record = {"label": tree.label, **heads, "children": children}
    return record | tree.extra if tree.extra else record


def to_json(sentence: Sentence) -> str:
    """One line of JSONL."""
    return msgspec.json.encode(_sentence_record(sentence)).decode() + "\n"


def from_json(line: str) -> Sentence:
    try:
        return from_record(msgspec.json.decode(line))
    except msgspec.DecodeError as error:
        raise RecordError(f"{error}; each line must be one whole JSON object") from None
    except RecursionError:
        raise RecordError(f"the JSON is nested too deep; a tree's limit is {MAX_TREE_DEPTH} levels") from None
