"""What checks run on: sample sentences that have every layer, and each plugin's settings."""

import weakref
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, TypeVar
from unittest import SkipTest

from srlfw.errors import SrlfwError
from srlfw.kit.common import CheckFailed
from srlfw.kit.oracle import OraclePlugin
from srlfw.pipeline.gold import rule_heads
from srlfw.pipeline.recipe import Recipe
from srlfw.plugins.component import Component
from srlfw.plugins.registry import Entry, Registry
from srlfw.reading.corpus import Corpus
from srlfw.reading.loading import load_corpus
from srlfw.sentences.annotations import Argument
from srlfw.sentences.dependencies import head_word
from srlfw.sentences.layers import Dependencies, DependencyTree, Lemmas
from srlfw.sentences.sentence import Sentence
from srlfw.sentences.tree import Tree
from srlfw.stages.stage import Context
from srlfw.text.frames import frames_by_word
from srlfw.text.language import Language

C = TypeVar("C", bound=Component)
Case = TypeVar("Case")

SENTENCES = 100
FEW = 12  # for a check that needs no statistics


class Fixtures:
    """What one run of checks shares. Each part is made once, when a check first needs it."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry.with_plugin(OraclePlugin, "srlfw's checks")
        self._scratch = TemporaryDirectory()
        weakref.finalize(self, self._scratch.cleanup)
        self._cases: dict[Entry, list[Any]] = {}

    def new_folder(self) -> Path:
        return Path(mkdtemp(dir=self._scratch.name))

    def configured(self, thing: type[C]) -> list[C]:
        """The component under each of the settings that its `check_options` lists."""
        if not (settings := thing.check_options(self.new_folder())):
            raise SkipTest("its `check_options` lists no settings to try")
        try:
            return [self.registry.create(thing, own) for own in settings]
        except SrlfwError as error:
            raise CheckFailed(f"{error}; return options that work from `check_options`") from None

    def cases(self, entry: Entry, make: Callable[[Entry, "Fixtures"], Iterable[Case]]) -> list[Case]:
        """What `make` prepares for the entry's checks, such as a trained stage for each of its settings."""
        if entry not in self._cases:
            self._cases[entry] = list(make(entry, self))
        return self._cases[entry]

    @cached_property
    def _corpus(self) -> Corpus:
        return load_corpus(Recipe.model_fields["corpus"].default, registry=self.registry)

    @cached_property
    def _language(self) -> Language:
        return self.registry.create(Language, self._corpus.language or "")

    @cached_property
    def context(self) -> Context:
        frames = frames_by_word(self._corpus.frames, self.sentences, language=self._language)
        return Context(self._language, frames, name="checked", layers=self.registry.layers)

    @cached_property
    def sentences(self) -> list[Sentence]:
        """Sentences of the default corpus, with made-up values for the layers that it lacks."""
        sentences = rule_heads(self._corpus.split("train")[:SENTENCES], self._language)
        for sentence in sentences:
            _complete(sentence)
            for layer in self.registry.layers.added:
                with suppress(Exception):  # a broken layer fails its own checks
                    layer.set(trial := sentence.without(()), layer.example(sentence))
                    layer.check(trial)
                    sentence.extra = trial.extra
        return sentences


def _complete(sentence: Sentence) -> None:
    """Add the built-in layers that no bundled corpus has together with trees."""
    heads, relations = [-1] * len(sentence.words), ["root"] * len(sentence.words)

    def attach(phrase: Tree) -> int:
        words = [child if isinstance(child, int) else attach(child) for child in phrase.children]
        head = words.pop((phrase.heads or [0])[0])
        for word in words:
            heads[word], relations[word] = head, phrase.label
        return head

    if sentence.tree:
        attach(sentence.tree)
    Dependencies.set(sentence, DependencyTree(heads, relations))
    Lemmas.set(sentence, sentence.words)
    for prop in sentence.props or ():
        prop.roleset = f"{sentence.words[prop.predicate]}.0{1 + prop.predicate % 2}"


def on_head_words(sentence: Sentence) -> Sentence:
    """A copy in which each role is on its argument's head word, as a corpus with dependencies has it."""
    copy = sentence.without(())
    for prop in copy.props or ():
        heads = [(head_word(sentence, arg.start, arg.end), arg.role) for arg in prop.args or ()]
        prop.args = prop.args and [Argument(head, head + 1, role) for head, role in heads]
    return copy
