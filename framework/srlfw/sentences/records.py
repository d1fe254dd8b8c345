"""A sentence as a line of JSON, and back. Keys that srlfw does not know pass through."""

import re
from collections.abc import Collection, Iterator
from itertools import count
from typing import Any, Required, TypedDict

import msgspec

from srlfw.errors import RecordError
from srlfw.sentences.annotations import Argument, Chunk, Proposition
from srlfw.sentences.corrections import CHARACTER_KEYS, by_characters, on_words
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.tree import MAX_TREE_DEPTH, Tree

# Any escape, or a whole surrogate pair, is passed over. The group is half a pair.
_ESCAPE = re.compile(r"(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f][\da-f]{2})|\\.")


class _Chunk(TypedDict):
    start: int
    end: int
    label: str


class _Place(TypedDict, total=False):
    start: int | None
    end: int | None
    char_start: int | None
    char_end: int | None
    text: str | None


class _Argument(_Place, total=False):
    role: Required[str]
    confidence: float | None


class _Proposition(TypedDict, total=False):
    predicate: Required[int | str | _Place]
    args: list[_Argument] | None
    lemma: str | None
    roleset: str | None
    particles: list[int | str | _Place] | None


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


KEYS = frozenset(_Sentence.__annotations__)
_USUAL_KEYS = _Argument.__annotations__.keys() - CHARACTER_KEYS


def from_record(record: Any, word_layers: Collection[str] = ()) -> Sentence:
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
    sentence = Sentence(
        words,
        known.get("pos"),
        chunks and [Chunk(c["start"], c["end"], c["label"], _extra(c, _Chunk)) for c in chunks],
        tree,
        None,
        known.get("id"),
        known.get("document"),
        known.get("text"),
        known.get("offsets"),
        _extra(record, _Sentence) or {},
        None,
        known.get("input_line"),
        known.get("input_start"),
    )
    if props is not None:
        sentence.props = _propositions(props, sentence) if sentence.has("words") else None
        if sentence.props is None:
            sentence, props = on_words(sentence, props, word_layers)
            sentence.props = _propositions(props, sentence)
    return sentence


def _extra(record: dict[str, Any], schema: type) -> dict[str, Any] | None:
    known = schema.__annotations__
    if record.keys() <= known.keys():
        return None
    return {key: value for key, value in record.items() if key not in known}


def _propositions(records: list[dict[str, Any]], sentence: Sentence) -> list[Proposition] | None:
    """None unless they are as srlfw writes them: by word indices, with any text unchanged."""
    props, length, spell = [], len(sentence.words), sentence.speller()
    for record in records:
        get = record.get
        predicate, particles, args = record["predicate"], get("particles"), []
        if type(predicate) is not int or (particles and set(map(type, particles)) != {int}):
            return None
        for arg in get("args") or ():
            start, end, text = arg.get("start"), arg.get("end"), arg.get("text")
            is_usual = arg.keys() <= _USUAL_KEYS
            if start is None or end is None or not (is_usual or arg.keys().isdisjoint(CHARACTER_KEYS)):
                return None
            if text is not None and not (0 <= start < end <= length and text == spell(start, end)):
                return None
            extra = None if is_usual else _extra(arg, _Argument)
            args.append(Argument(start, end, arg["role"], arg.get("confidence"), extra))
        prop = Proposition(
            predicate, None, get("lemma"), get("roleset"), particles, _extra(record, _Proposition)
        )
        props.append(prop if get("args") is None else prop.take_spans(args))
    return props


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
    has_words = s.has("words") and not s.provisional_words
    record = {
        "id": s.id,
        "document": s.document,
        "input_line": s.input_line,
        "input_start": s.input_start,
        "text": s.text,
        "words": s.words if has_words else None,
        "offsets": s.offsets if has_words else None,
        "pos": s.pos,
        "chunks": None
        if s.chunks is None
        else [c if c.extra is None else _with_extra(c, c.extra) for c in s.chunks],
        "tree": s.tree and _tree_record(s.tree),
        "props": s.props and _proposition_records(s, s.props),
    }
    return {key: value for key, value in record.items() if value is not None} | s.extra


def _with_extra(span: msgspec.Struct, extra: dict[str, Any]) -> dict[str, Any]:
    record = msgspec.to_builtins(span)
    record.pop("extra", None)
    return record | extra


class _Written(msgspec.Struct, gc=False, omit_defaults=True):
    start: int
    end: int
    role: str
    confidence: float | None = None
    text: str | None = None


def _proposition_records(sentence: Sentence, props: list[Proposition]) -> list[dict[str, Any]]:
    records, spell = [], sentence.speller()
    for prop in props:
        record: dict[str, Any] = {"predicate": prop.predicate}
        if prop.lemma is not None:
            record["lemma"] = prop.lemma
        if prop.roleset is not None:
            record["roleset"] = prop.roleset
        if prop.particles is not None:
            record["particles"] = prop.particles
        if prop.args is not None:
            args = record["args"] = []
            for arg in prop.args:
                written = _Written(arg.start, arg.end, arg.role, arg.confidence, spell(arg.start, arg.end))
                args.append(written if arg.extra is None else _with_extra(written, arg.extra))
        records.append(record | prop.extra if prop.extra else record)
    return by_characters(sentence, msgspec.to_builtins(records)) if sentence.provisional_words else records


def _tree_record(tree: Tree) -> dict[str, Any]:
    children = [_tree_record(c) if isinstance(c, Tree) else c for c in tree.children]
    heads = {} if tree.heads is None else {"heads": tree.heads}
    record = {"label": tree.label, **heads, "children": children}
    return record | tree.extra if tree.extra else record


def to_json(sentence: Sentence) -> str:
    """A `sentence` as one line of JSONL, with its line end."""
    return msgspec.json.encode(_sentence_record(sentence)).decode() + "\n"


def from_json(line: str, word_layers: Collection[str] = ()) -> Sentence:
    """The sentence that a `line` of JSONL holds. A malformed one raises `RecordError`.

    `word_layers` names the plugins' layers that rest on words. A correction that cuts a word drops them.
    """
    try:
        return from_record(msgspec.json.decode(line), word_layers)
    except msgspec.DecodeError as error:
        if half := next(filter(None, _ESCAPE.findall(line)), None):
            raise RecordError(
                f"{half} is half of a character, as is left when an emoji is cut in two; remove it"
            ) from None
        raise RecordError(f"{error}; each line must be one whole JSON object") from None
    except RecursionError:
        raise RecordError(f"the JSON is nested too deep; a tree's limit is {MAX_TREE_DEPTH} levels") from None
