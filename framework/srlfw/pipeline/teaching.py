"""More training sentences, from a teacher's labels of unlabeled text."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from srlfw.errors import SrlfwError
from srlfw.files import PathLike
from srlfw.parallel import collection_paused
from srlfw.pipeline.gold import check_labels
from srlfw.pipeline.inputs import Input, as_sentences
from srlfw.pipeline.model import Model
from srlfw.pipeline.recipe import Recipe
from srlfw.pipeline.steps import as_stages_see
from srlfw.plugins.registry import Registry
from srlfw.reading.corpus import Corpus
from srlfw.reading.sources import open_source
from srlfw.sentences.sentence import Sentence
from srlfw.stages.batching import batches
from srlfw.stages.stage import Context
from srlfw.text.conventions import Conventions

# Training holds all its sentences' features, so the teacher stops at whichever of these is more.
MAX_WORDS = 2_000_000
MAX_TIMES_CORPUS = 10


def read_unlabeled(file: PathLike, registry: Registry) -> Iterator[Sentence]:
    """Stream a file that is raw text, unless it is plainly something else."""
    with open_source(file, registry, raw_text=True) as source:
        yield from source


@collection_paused()
def taught_by(
    teacher: Model,
    unlabeled: Iterable[Input],
    recipe: Recipe,
    corpus: Corpus,
    gold: Sequence[Sentence],
    conventions: Conventions | None,
    context: Context,
) -> list[Sentence]:
    """The teacher's labels of `unlabeled`, cut to the student's `conventions` and to the layers that it uses.

    A sentence that `gold` or any split of `corpus` has is left out, so that no scored one is trained on.
    """
    if not set(teacher.recipe.predicts).intersection(recipe.predicts):
        raise SrlfwError(
            f"the teacher gives {', '.join(teacher.recipe.predicts)}, "
            f"and the recipe {recipe.name} learns only {', '.join(recipe.predicts)}"
        )
    layers = {"words", *recipe.given, *recipe.predicts}
    known = {_letters(sentence, context) for sentence in chain(gold, *corpus.splits.values())}
    room = max(MAX_WORDS, MAX_TIMES_CORPUS * sum(len(sentence.words) for sentence in gold))
    left_out = words = 0

    def unknown(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        nonlocal left_out
        for sentence in sentences:
            if _letters(sentence, context) in known:
                left_out += 1
            else:
                yield sentence

    taught: list[Sentence] = []
    inputs = context.reporter.track(unknown(as_sentences(unlabeled)), "Labeling by the teacher")
    # A known sentence may be a whole input, one of its sentences, or a clause.
    for batch in batches(unknown(teacher.label(inputs, jobs=context.jobs))):
        if not taught:
            _check_conventions(batch, gold, layers, corpus.name)
        taught += (s.only(layers) for s in unknown(as_stages_see(batch, recipe, conventions, context)))
        if (words := words + sum(len(sentence.words) for sentence in batch)) > room:
            context.reporter.note(f"To bound memory, only the first {words:,} unlabeled words are used.")
            break
    if not taught:
        raise SrlfwError(f"the unlabeled text has no sentence that {corpus.name} lacks")
    repeats = f", and left out {left_out:,} that {corpus.name} has" * bool(left_out)
    context.reporter.note(f"The teacher labeled {len(taught):,} sentences{repeats}.")
    return taught


def _letters(sentence: Sentence, context: Context) -> str:
    """What is the same however a sentence is cut into words, spaced or punctuated."""
    text = context.language.normalize("".join(sentence.words) or sentence.text or "")
    return "".join(filter(str.isalnum, text)).lower()


def _check_conventions(
    labeled: Sequence[Sentence], gold: Sequence[Sentence], layers: Collection[str], corpus: str
) -> None:
    def tags(sentences: Sequence[Sentence]) -> list[str]:
        return [tag for sentence in sentences for tag in sentence.pos or ()]

    def roles(sentences: Sequence[Sentence]) -> list[str]:
        return [arg.role for s in sentences for prop in s.props or () for arg in prop.args or ()]

    for layer, name, labels in ("pos", "tags", tags), ("arguments", "roles", roles):
        # The smaller set is the one to be found in the other: a few corrections have few of the labels.
        if layer in layers and len(gold) < len(labeled):
            check_labels(labels(gold), labels(labeled), f"{corpus} has the {name}", "the teacher gives")
        elif layer in layers:
            check_labels(labels(labeled), labels(gold), f"the teacher gives the {name}", f"{corpus} has")
