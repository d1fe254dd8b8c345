"""Role labeling as tagging (section 4.1.1)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from srlfw import Context, Labeling, Sentence, SpanTagging, Units
from srlfw.arrays import Bools, Floats
from srlfw.learning import TaggedSpans, span_tags, spans_of, tags_of
from srlfw.sentences import OUTSIDE, PREDICATE_ROLE
from srlfw.stages import tagged_span_probabilities
from srlfw_strategies.marking import Marking


class OneStage(Marking, SpanTagging):
    """Tags each unit with its place in an argument and that argument's role."""

    name = "one_stage"

    @classmethod
    def check_options(cls, folder: Path) -> list[dict[str, Any]]:
        (usual,) = super().check_options(folder)
        return [usual, usual | {"unit": "word_by_word", "scheme": "iobes"}]

    @property
    def predicate_tag(self) -> str:
        return span_tags(PREDICATE_ROLE, 1, self.scheme)[0]

    def required_labels(self) -> set[str]:
        return {OUTSIDE, self.predicate_tag}

    def allowed(self, units: Units, labels: Sequence[str]) -> Bools:
        """The predicate, and nothing else, has the predicate's tag."""
        return (units.start == units.predicate)[:, None] == (np.array(labels) == self.predicate_tag)

    def encode(self, units: Units, gold: Sequence[Sentence], context: Context) -> list[str]:
        predicates = [
            (u, u + 1, PREDICATE_ROLE) for u in np.flatnonzero(units.start == units.predicate).tolist()
        ]
        return tags_of(self.gold_spans(units, gold, context) + predicates, len(units), self.scheme)

    def role_of(self, label: str) -> str:
        return label[2:]

    def arguments(self, labeling: Labeling) -> TaggedSpans:
        tags = [OUTSIDE if tag == self.predicate_tag else tag for tag in labeling.labels]
        return spans_of(labeling.path, tags)

    def probabilities(self, labeling: Labeling, found: TaggedSpans) -> Floats:
        return tagged_span_probabilities(labeling, found)
