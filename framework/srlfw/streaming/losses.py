"""What a format fails to keep of a sentence. It is found by reading back, so nothing goes unnamed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from srlfw.reporting import Reporter
from srlfw.sentences.annotations import PLACEHOLDER
from srlfw.sentences.roles import canonical_role
from srlfw.sentences.sentence import Sentence

_LEFT_OUT = "Left out, since {} cannot hold it"
_CHANGED = "Changed, since {} cannot hold it exactly"
_FILLED = "Written as none, since {} cannot say that it is unknown"
MAX_NAMES = 100  # keys can be data, and a count for each would grow with the file


@dataclass
class Losses:
    """For each kind of loss and each thing lost: in how many sentences, and where first."""

    found: dict[str, dict[str, tuple[int, str]]] = field(default_factory=dict)

    def compare(self, sentence: Sentence, read_back: Sentence | None) -> None:
        losses = _losses(sentence, read_back) if read_back else [(_LEFT_OUT, "a sentence with no words")]
        for kind, name in losses:
            self._count(kind, name, 1, "" if name in self.found.get(kind, ()) else sentence.where)

    def add(self, other: "Losses") -> None:
        for kind, lost in other.found.items():
            for name, (count, where) in lost.items():
                self._count(kind, name, count, where)

    def _count(self, kind: str, name: str, count: int, where: str) -> None:
        lost = self.found.setdefault(kind, {})
        if name not in lost and len(lost) >= MAX_NAMES:
            name = "further keys"
        before, first = lost.get(name, (0, where))
        lost[name] = before + count, first

    def report(self, format: str, reporter: Reporter) -> None:
        for kind in filter(self.found.get, (_LEFT_OUT, _CHANGED, _FILLED)):
            items = [
                f"{name} ({count:,} sentence{'s' * (count > 1)}"
                + (f", first at {where})" if kind == _CHANGED else ")")
                for name, (count, where) in sorted(self.found[kind].items())
            ]
            reporter.note(f"{kind.format(format)}: {', '.join(items)}")


def _losses(sentence: Sentence, read_back: Sentence) -> Iterator[tuple[str, str]]:
    had, has = _contents(sentence), _contents(read_back)
    for name, value in had.items():
        if name not in has:
            yield _LEFT_OUT, name
        elif not (value <= has[name] if isinstance(value, frozenset) else value == has[name]):
            yield _CHANGED, name
    if "predicates" not in had and "predicates" in has:
        yield _FILLED, "predicates"
    elif had.get("arguments", {}).keys() < has.get("arguments", {}).keys():
        yield _FILLED, "arguments"


def _contents(s: Sentence) -> dict[str, Any]:
    """All that is known of a sentence, by name. A format may add to a frozenset, as by a word for a lemma."""
    props = s.props or ()
    args = [arg for prop in props for arg in prop.args or ()]
    phrases = list(s.tree.phrases()) if s.tree else []
    contents: dict[str, Any] = {
        "id": None if s.id is None else str(s.id),
        "document": None if s.document is None else str(s.document),
        "input_line": s.input_line,
        "input_start": s.input_start,
        "text": s.text,
        "offsets": s.offsets,
        "words": s.words if s.words.count(PLACEHOLDER) < len(s.words) else None,
        "pos": s.pos,
        "chunks": None if s.chunks is None else [(c.start, c.end, c.label) for c in s.chunks],
        "tree": [(p.label, [c if type(c) is int else None for c in p.children]) for p in phrases] or None,
        "heads": [phrase.heads for phrase in phrases] if s.has("heads") else None,
        "predicates": s.props and sorted(prop.predicate for prop in props),
        "arguments": {
            prop.predicate: sorted([(arg.start, arg.end, canonical_role(arg.role)) for arg in prop.args])
            for prop in props
            if prop.args is not None
        } or None,
        "lemma": frozenset([(p.predicate, p.lemma) for p in props if p.lemma]) or None,
        "roleset": frozenset([(p.predicate, p.roleset) for p in props if p.roleset]) or None,
        "particles": frozenset([(p.predicate, word) for p in props for word in p.particles or ()]) or None,
        "confidence": [arg.confidence for arg in args if arg.confidence is not None] or None,
    }  # fmt: skip
    contents |= {f'"{key}"': value for key, value in s.extra.items()}
    for owner, parts in ("props", props), ("args", args), ("chunks", s.chunks or ()), ("tree", phrases):
        contents |= {f'"{key}" in {owner}': True for part in parts if part.extra for key in part.extra}
    return {name: value for name, value in contents.items() if value is not None}
