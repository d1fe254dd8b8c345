"""What the training sentences say of a word, for the tagger and the predicate finder."""

from srlfw import Column, template
from srlfw_text.lexicon import LexicalUnits


@template("lexicon")
def known_labels(units: LexicalUnits) -> Column:
    """The word's commonest labels in the training sentences, such as its tags, or `unknown`."""
    return units.entry(units.batch.words.map(str.lower))


TEMPLATES = (known_labels,)
