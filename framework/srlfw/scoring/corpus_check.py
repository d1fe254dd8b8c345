"""What a corpus holds, and what in it could spoil training or scoring."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import median_low

from srlfw.plugins.registry import Registry
from srlfw.reading.corpus import Corpus
from srlfw.scoring.metric import Metric, Tally
from srlfw.sentences.annotations import Proposition
from srlfw.sentences.layers import Layers
from srlfw.sentences.roles import canonical_role
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.splits import wording

CHUNK_CEILING = "chunk_ceiling"
LISTED_LABELS = 10
USUAL_EMPTY = 0.05  # of the propositions
_EMPTY = "propositions whose arguments are empty"


@dataclass
class Finding:
    """Something to look into: how often it occurs in a split, and where first."""

    split: str
    what: str
    count: int
    first: str


@dataclass
class CorpusCheck:
    """What `check_corpus` found.

    Attributes:
        corpus: The corpus's name.
        language: The name of its language's rules.
        counts: For each split, how many sentences, words and so on it has.
        roles: For each split, how often each role occurs, the commonest first.
        findings: What to look into. Each has a `split`, `what` it is, a `count`, and where it is `first`.
        left_out: How much the corpus's reader could not use, by reason.
    """

    corpus: str
    language: str | None
    counts: dict[str, dict[str, float]]
    roles: dict[str, dict[str, int]]
    findings: list[Finding]
    left_out: dict[str, int]


def check_corpus(corpus: Corpus, *, registry: Registry | None = None) -> CorpusCheck:
    """Count what `corpus` holds and look for faults, including in the layers of the plugins in `registry`."""
    registry = registry or Registry()
    ceiling, layers = registry.create(Metric, CHUNK_CEILING), registry.layers
    splits = {str(name): sentences for name, sentences in corpus.splits.items() if sentences}
    findings = [finding for name, split in splits.items() for finding in _faults(name, split, layers)]
    return CorpusCheck(
        corpus.name,
        corpus.language,
        {name: _counts(split, ceiling, layers) for name, split in splits.items()},
        {
            name: dict(Counter(r for s in split for r in _roles(s)).most_common())
            for name, split in splits.items()
        },
        [*findings, *_shared(splits), *_unseen(splits)],
        corpus.left_out,
    )


def _roles(sentence: Sentence) -> list[str]:
    return [arg.role for prop in sentence.props or () for arg in prop.args or ()]


def _counts(sentences: Sequence[Sentence], ceiling: Metric, layers: Layers) -> dict[str, float]:
    lengths = [len(sentence.words) for sentence in sentences]
    props = [prop for sentence in sentences for prop in sentence.props or ()]
    spans = [arg.end - arg.start for prop in props for arg in prop.args or ()]
    counts: dict[str, float] = {
        "documents": len({str(s.document) for s in sentences if s.document is not None}),
        "sentences": len(sentences),
        "words": sum(lengths),
        "propositions": len(props),
        "arguments": len(spans),
        "argumentless": sum(prop.args == [] for prop in props),
        "chunks": sum(len(sentence.chunks or ()) for sentence in sentences),
        "trees": sum(sentence.has("tree") for sentence in sentences),
    }
    for layer in layers.added:
        if known := list(filter(layer.fits, sentences)):
            counts[layer.name] = sum(1 for sentence in known for _ in layer.items(sentence))
    for name, sizes in ("sentence", lengths), ("argument", spans):
        if sizes:
            counts |= {f"median {name} length": median_low(sizes), f"longest {name}": max(sizes)}
    tally = Tally()
    for sentence in sentences:
        ceiling.count(sentence, sentence, tally)
    return counts | ({"recall that chunks allow": tally.total.recall} if tally else {})


def _faults(split: str, sentences: Sequence[Sentence], layers: Layers) -> list[Finding]:
    expected = [
        layer
        for layer in layers
        if layer not in layers.sparse
        if any(sentence.has(layer) for sentence in sentences if sentence.props != [])
    ]
    findings: dict[str, Finding] = {}
    for sentence in sentences:
        faults = [f"sentences with no annotation of {layer}" for layer in expected if not sentence.has(layer)]
        known = (layer for layer in layers.added if layer.has(sentence))
        faults += [f"sentences with malformed {layer.name}" for layer in known if not layer.fits(sentence)]
        faults += [fault for prop in sentence.props or () for fault in _proposition_faults(prop)]
        if not sentence.words and not sentence.text:
            faults.append("empty sentences")
        for fault in faults:
            findings.setdefault(fault, Finding(split, fault, 0, sentence.where)).count += 1
    # Some predicates truly have no argument. Many suggest that unannotated ones were written as empty.
    propositions = sum(len(sentence.props or ()) for sentence in sentences)
    return [it for it in findings.values() if it.what != _EMPTY or it.count > USUAL_EMPTY * propositions]


def _proposition_faults(prop: Proposition) -> Iterator[str]:
    if not prop.args:
        yield "propositions whose arguments are unknown" if prop.args is None else _EMPTY
    reached = 0
    for arg in sorted(prop.args or (), key=lambda arg: arg.start):
        if arg.start < reached:
            yield "arguments that overlap an earlier one"
        if arg.start <= prop.predicate < arg.end:
            yield "arguments that overlap their predicate"
        reached = max(reached, arg.end)


def _shared(splits: dict[str, list[Sentence]]) -> Iterator[Finding]:
    for earlier, later in combinations(splits, 2):
        seen = set(map(wording, splits[earlier]))
        if shared := [sentence for sentence in splits[later] if wording(sentence) in seen]:
            yield Finding(later, f"sentences shared with {earlier}", len(shared), shared[0].where)


def _unseen(splits: dict[str, list[Sentence]]) -> Iterator[Finding]:
    def labels(sentence: Sentence) -> dict[str, list[str]]:
        return {
            "roles": list(map(canonical_role, _roles(sentence))),
            "tags": sentence.pos or [],
            "chunk types": [chunk.label for chunk in sentence.chunks or ()],
        }

    if "train" not in splits:
        return
    labeled = {name: [(sentence, labels(sentence)) for sentence in split] for name, split in splits.items()}
    train = labeled.pop("train")
    for kind in train[0][1]:
        known = {label for _, own in train for label in own[kind]}
        for split, pairs in labeled.items():
            if new := [
                (label, sentence) for sentence, own in pairs for label in own[kind] if label not in known
            ]:
                names = [label for label, _ in Counter(label for label, _ in new).most_common()]
                listed = ", ".join(names[:LISTED_LABELS]) + ", ..." * (len(names) > LISTED_LABELS)
                yield Finding(split, f"{kind} that train lacks: {listed}", len(new), new[0][1].where)
