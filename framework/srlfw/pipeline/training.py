"""Training a model: from nothing or from an earlier one, and with or without a teacher."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from srlfw.errors import SrlfwError
from srlfw.files import PathLike
from srlfw.learning.learner import State
from srlfw.pipeline.continuing import learning_stages, matched, note_new_roles
from srlfw.pipeline.gold import ready_to_train, with_rule_heads, with_words
from srlfw.pipeline.inputs import Input
from srlfw.pipeline.model import Model, opened
from srlfw.pipeline.overlap import inherited, trained_on
from srlfw.pipeline.pins import probes_of, stored_recipe, with_pinned_groups
from srlfw.pipeline.recipe import Recipe
from srlfw.pipeline.sources import distinct, sources_of
from srlfw.pipeline.stage_training import fit_stages
from srlfw.pipeline.steps import as_stages_see
from srlfw.pipeline.teaching import read_unlabeled, taught_by
from srlfw.plugins.registry import Registry
from srlfw.reading.corpus import Corpus
from srlfw.reporting import Reporter
from srlfw.scoring.calibration import Calibration, Outcomes
from srlfw.sentences.sentence import Sentence
from srlfw.stages.stage import Context
from srlfw.text.conventions import Conventions, conventions_of
from srlfw.text.frames import frames_by_word, glossary_for
from srlfw.text.language import Language


def train(
    recipe: Recipe,
    corpus: Corpus,
    sentences: Sequence[Sentence] | None = None,
    *,
    from_model: PathLike | Model | None = None,
    teacher: PathLike | Model | None = None,
    unlabeled: PathLike | Iterable[Input] | None = None,
    jobs: int = 1,
    registry: Registry | None = None,
    reporter: Reporter | None = None,
    make_context: Callable[..., Context] = Context,
) -> Model:
    """Train a recipe.

    Args:
        recipe: The stages to train.
        corpus: The annotated sentences, with their language, frames and license.
        sentences: Those to train on; by default, the corpus's train split.
        from_model: A model to go on from, or its path or name. It must have the recipe's stages.
        teacher: A model, or its path or name, whose labels of `unlabeled` are trained on too.
        unlabeled: A file, or any inputs that the teacher's `label` takes.
        jobs: How many cores to use.
        registry: The plugins to use; by default, all that are installed.
        reporter: Hears notes and progress.
        make_context: Makes the stages' context, from the arguments of `Context`.
    """
    registry, reporter = (registry or Registry()).with_files(recipe.plugins), reporter or Reporter()
    if (teacher is None) != (unlabeled is None):
        raise SrlfwError("a teacher needs unlabeled text to label: give both --teacher and --unlabeled")
    if isinstance(from_model, Model):
        registry = from_model.registry.with_files(recipe.plugins)
    gold = corpus.split("train") if sentences is None else sentences
    earlier = None if from_model is None else opened(from_model, registry, reporter)
    teacher = None if teacher is None else opened(teacher, registry, reporter)
    language = (
        earlier.context.language
        if earlier
        else registry.create(Language, corpus.language or "generic").pinned()
    )
    context = make_context(language, {}, recipe.seed, jobs, reporter, layers=registry.layers)
    gold = seen = with_words(gold, recipe, earlier.predictors if earlier else {}, context)
    conventions = earlier.content["conventions"] if earlier else conventions_of(gold, language)
    sources = [{"what": "corpus", "name": corpus.name, "license": corpus.license}]
    recipe = with_pinned_groups(recipe, gold, language, registry, earlier.recipe if earlier else None)
    if earlier:
        recipe = matched(recipe, earlier)
        gold = as_stages_see(with_rule_heads(gold, recipe, language, reporter), recipe, conventions, context)
        learning_stages(recipe, earlier, gold, corpus.name)  # so that a refusal comes before a teacher's work
        note_new_roles(earlier, gold, reporter)
        sources += sources_of(earlier.content, "earlier model")
    taught: list[Sentence] = []
    if teacher and unlabeled is not None:
        sources += sources_of(teacher.content, "teacher")
        if isinstance(unlabeled, str | os.PathLike):
            sources.append({"what": "unlabeled text", "name": Path(unlabeled).name, "license": "unknown"})
            unlabeled = read_unlabeled(unlabeled, registry)
        taught = taught_by(teacher, unlabeled, recipe, corpus, gold, conventions, context)

    trainer = _Trainer(recipe, corpus, taught, conventions, registry, context)
    content = trainer.continued(earlier, gold) if earlier else trainer.calibrated(gold)
    sources += [source for stage in recipe.stages.values() for source in stage.sources(language.name)]
    known = trained_on(recipe, [*seen, *taught], language, *inherited(earlier, teacher))
    return Model(content | {"sources": distinct(sources), "trained_on": known}, registry)


@dataclass(frozen=True)
class _Trainer:
    """Makes a model's content of gold sentences and the `taught` ones, which a teacher labeled."""

    recipe: Recipe
    corpus: Corpus
    taught: Sequence[Sentence]
    conventions: Conventions | None
    registry: Registry
    context: Context

    def calibrated(self, gold: Sequence[Sentence]) -> State:
        """A new model, whose confidence is calibrated on a held-out part of `gold`."""
        recipe = self.recipe
        kept, held = recipe.calibration.split(gold)
        if "arguments" not in recipe.predicts or not any(sentence.has("arguments") for sentence in held):
            return self._new(gold)
        content = self._new(kept)
        trial = Model(content | {"calibration": Calibration()}, self.registry)
        held = [sentence for sentence in held if sentence.has_all(["words", *trial.recipe.needs])]
        calibration = Calibration.fit(
            Outcomes.of(held, trial.complete((s.only(recipe.given) for s in held), self.context.jobs))
        )
        if recipe.calibration.refit:
            content = self._new(gold)
        else:
            self.context.reporter.note(
                f"Held out {len(held):,} of {len(gold):,} training sentences to calibrate confidence."
            )
        return content | {"calibration": list(calibration)}

    def _new(self, gold: Sequence[Sentence]) -> State:
        gold, language = [*gold, *self.taught], self.context.language
        learn_frames = partial(frames_by_word, self.corpus.frames, language=language)
        context = replace(self.context, frames=learn_frames(gold), learn_frames=learn_frames)
        recipe, gold = ready_to_train(self.recipe, gold, self.corpus.name, self.registry, context)
        tags = Counter(tag for sentence in gold for tag in sentence.pos or ())
        return {
            "recipe": stored_recipe(recipe),
            "corpus": {"name": self.corpus.name, "license": self.corpus.license},
            "plugins": self.registry.versions_in_use(),
            "language": language.table(),
            "tags": [tag for tag, _ in tags.most_common()],
            "frames": context.frames,
            "glossary": glossary_for(self.corpus.glossary, gold) if "arguments" in recipe.predicts else {},
            "conventions": self.conventions,
            "stages": (states := fit_stages(recipe, gold, context, recipe.stages, bool(self.taught))),
            "probes": probes_of(recipe, states, gold, context, self.registry),
        }

    def continued(self, earlier: Model, gold: Sequence[Sentence]) -> State:
        """The `earlier` model, with its stages trained further. It keeps all that it knew of its corpus."""
        gold, corpus, old = [*gold, *self.taught], self.corpus, earlier.content
        context = replace(self.context, frames=old["frames"], earlier=old["stages"])
        learning = learning_stages(self.recipe, earlier, gold, corpus.name)
        for name, stage in self.recipe.stages.items():
            if stage.learns_from and name not in learning:
                context.within(name).note(f"{corpus.name} has nothing to teach it, so it stays as it was")
        tags = [tag for sentence in gold for tag in sentence.pos or ()]
        return {key: value for key, value in old.items() if key != "scores"} | {
            "recipe": stored_recipe(self.recipe),
            "corpus": {"name": corpus.name, "license": corpus.license},
            "plugins": old["plugins"] | self.registry.versions_in_use(),
            "tags": list(dict.fromkeys([*old["tags"], *tags])),
            "glossary": glossary_for(corpus.glossary, gold) | earlier.glossary,
            "stages": (states := fit_stages(self.recipe, gold, context, learning, fills_gaps=True)),
            "probes": probes_of(self.recipe, states, gold, context, self.registry, old.get("probes")),
        }
