"""A spaCy component: `nlp.add_pipe("srlfw", config={"model": "zh_small"})` gives `doc._.propositions`.

spaCy imports this module for every pipeline that it makes, so srlfw's own modules load only when used.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

import srlfw

KEY = "srlfw"  # in `doc.user_data`, which holds character offsets, since spaCy cannot save a span there


class Proposition(NamedTuple):
    """A predicate and its arguments.

    Attributes:
        predicate: The verb.
        particles: The other words of a predicate such as "give up".
        sense: Such as `give_up.07`, if the model predicts senses.
        arguments: Spans whose `label_` is the role.
        confidences: One for each argument.
    """

    predicate: Span
    particles: list[Span]
    sense: str | None
    arguments: list[Span]
    confidences: list[float | None]


class Labeler:
    """Labels a document's text by the model's own words. A span takes in each token that it touches."""

    def __init__(self, model: "srlfw.Model", min_confidence: float) -> None:
        self.model = model
        self.min_confidence = min_confidence
        Doc.set_extension("propositions", getter=propositions_of, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for number, batch in enumerate(minibatch(docs, batch_size)):
            for doc in batch:
                doc.user_data[KEY] = []
            # The first batch shows the language. A later one may be just one stray document.
            texts, is_later = [doc.text for doc in batch], number > 0
            for sentence in self.model.label(texts, min_confidence=self.min_confidence, any_script=is_later):
                batch[(sentence.input_line or 1) - 1].user_data[KEY] += _stored(sentence)
            yield from batch


@Language.factory(  # type: ignore[untyped-decorator]
    "srlfw",
    default_config={"model": "zh_small", "dictionary": [], "min_confidence": 0.0},
    assigns=["doc._.propositions"],
)
def make_labeler(
    nlp: Language, name: str, model: str, dictionary: str | list[str], min_confidence: float
) -> Labeler:
    """The factory of the component.

    Args:
        model: The name or path of a model that reads raw text.
        dictionary: Terms to keep whole, or a file of them.
        min_confidence: Less confident arguments are left out.
    """
    loaded = srlfw.load(model, dictionary=dictionary)
    if loaded.recipe.given:
        raise srlfw.SrlfwError(
            f"{model} must be given {', '.join(loaded.recipe.given)}; spaCy needs a model that reads raw text"
        )
    return Labeler(loaded, min_confidence)


def propositions_of(doc: Doc) -> list[Proposition] | None:
    """The value of `doc._.propositions`, which is None until the component has seen the document."""

    def span(start: int, end: int, label: str = "V") -> Span:
        return doc.char_span(start, end, label, alignment_mode="expand")

    if KEY not in doc.user_data:
        return None
    return [
        Proposition(
            span(*verb), [span(*word) for word in particles], sense, [span(*arg) for arg in args], [*chances]
        )
        for (verb, *particles), sense, args, chances in doc.user_data[KEY]
    ]


def _stored(sentence: "srlfw.Sentence") -> Iterator[tuple[Any, ...]]:
    base = sentence.input_start or 0
    offsets = [(base + start, base + end) for start, end in sentence.offsets or ()]
    for prop in sentence.props or ():
        yield (
            [offsets[word] for word in (prop.predicate, *(prop.particles or ()))],
            prop.roleset,
            [(offsets[arg.start][0], offsets[arg.end - 1][1], arg.role) for arg in prop.args or ()],
            [arg.confidence for arg in prop.args or ()],
        )
