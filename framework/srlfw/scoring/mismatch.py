"""Signs that gold and predictions follow different schemes, so that their score means nothing."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from srlfw.sentences.roles import canonical_role
from srlfw.sentences.sentence import Sentence

MIN_ARGUMENTS = 8  # fewer can look like this by chance
FEW = 0.1
MANY = 0.3


@dataclass
class Scheme:
    """What one side's arguments look like."""

    roles: Counter[str] = field(default_factory=Counter)
    wide: int = 0  # how many have several words

    def add(self, sentence: Sentence) -> None:
        for prop in sentence.props or ():
            for arg in prop.args or ():
                self.roles[canonical_role(arg.role)] += 1
                self.wide += arg.end - arg.start > 1

    @property
    def wide_share(self) -> float:
        return self.wide / self.roles.total()

    def share_among(self, other: "Scheme") -> float:
        """The share of the arguments whose role the other side has too."""
        return sum(count for role, count in self.roles.items() if role in other.roles) / self.roles.total()

    def __str__(self) -> str:
        return ", ".join(role for role, _ in self.roles.most_common(3))


def mismatches(gold: Scheme, predicted: Scheme) -> Iterator[str]:
    if min(gold.roles.total(), predicted.roles.total()) < MIN_ARGUMENTS:
        return
    if max(gold.share_among(predicted), predicted.share_among(gold)) < MANY:
        yield (
            f"The scores of roles mean nothing: gold has one role set ({gold}, ...), and the predictions "
            f"another ({predicted}, ...). Use a model that was trained on gold's roles."
        )
    for heads, spans, sides in (
        (gold, predicted, "gold's roles are on head words, and the predictions' on spans"),
        (predicted, gold, "the predictions' roles are on head words, and gold's on spans"),
    ):
        if heads.wide_share < FEW and spans.wide_share > MANY:
            yield (
                f"The scores of arguments mean nothing: {sides}. Make spans of head words with "
                "`srlfw convert --widen`, or head words of spans with `srlfw convert --to conll2009`."
            )
