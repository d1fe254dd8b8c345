"""Reading spans from tags: IOB1, IOB2 and IOBES, with or without labels."""

import re
from collections.abc import Iterable
from functools import lru_cache

from srlfw import Argument, RecordError
from srlfw.sentences import OUTSIDE, PREDICATE_ROLE, marks_predicate

UNLABELED = "X"
_TAG = re.compile(r"O|[BIESLU]-.+|[BIES]|rel|REL|V")
_LABELED = re.compile(r"[BI]-[A-Z][A-Z\d][-A-Z\d]*|[BI]-[a-z]{4,}|S-A(?:RG)?[\dM].*|[BS]-V")


@lru_cache(maxsize=1 << 12)
def _edge_and_label(tag: str) -> tuple[str, str] | None:
    if not _TAG.fullmatch(tag):
        return None
    return ("S", PREDICATE_ROLE) if marks_predicate(tag) else (tag[0], tag[2:] or UNLABELED)


def is_span_tag(tag: str) -> bool:
    return _edge_and_label(tag) is not None


def starts_labeled_span(tag: str) -> bool:
    """Whether a tag is like `B-NP` or `I-A0`, and not like the `B`, `B-52` or `E-mail` of prose."""
    return bool(_LABELED.fullmatch(tag))


def spans_of_tags(tags: Iterable[str]) -> list[Argument]:
    """As the CoNLL scorers do, a tag that cannot continue the span before it starts a new one."""
    spans: list[Argument] = []
    current = None
    for place, tag in enumerate(tags):
        if tag == OUTSIDE:
            current = None
            continue
        if not (parts := _edge_and_label(tag)):
            raise RecordError(f"cannot read the tag {tag!r}; a tag is O, or like B-X, I-X, E-X or S-X", place)
        edge, label = parts
        if current and edge in "IEL" and label == current.role:
            current.end += 1
        else:
            spans.append(current := Argument(place, place + 1, label))
        if edge not in "BI":
            current = None
    return spans


def has_predicate_tag(tags: Iterable[str]) -> bool:
    return any(marks_predicate(tag) or marks_predicate(tag[2:]) for tag in tags)
