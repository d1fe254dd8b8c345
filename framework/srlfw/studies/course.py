"""The course of a study on one corpus: try settings on dev, choose, and measure the chosen ones."""

from collections.abc import Callable
from dataclasses import replace

from srlfw.reading.corpus import Corpus
from srlfw.studies.agenda import Agenda, Promise
from srlfw.studies.definition import Study
from srlfw.studies.fingerprints import digest
from srlfw.studies.portions import Portion, checksums, sentences_in
from srlfw.studies.results import CorpusResult, Scored, SystemResult, Trial
from srlfw.studies.systems import Entrant, System, ablated, describe


class Course:
    """Call its three steps in turn, and run the agenda between them."""

    def __init__(self, study: Study, entrants: list[Entrant], corpus: Corpus) -> None:
        self.corpus = corpus
        self._study = study
        self._entrants = entrants
        self._checksums = checksums(corpus)
        self.key = digest(self._checksums, corpus.frames, corpus.language)

        folds = study.folds
        self._dev = [Portion(fold=(fold, folds)) for fold in range(folds)] if folds else [Portion("dev")]
        self._final = [Portion("test")] if study.split == "test" else self._dev
        self._gold = [sentence for portion in self._final for sentence in portion.held_out(corpus)]
        if not (corpus.splits.get("dev") or folds or study.trials > 1 or study.sizes or study.ablations):
            self._dev = []
        available = min(len(part.training(corpus, 0, False)) for part in self._dev + self._final)
        for portion in self._dev:
            portion.held_out(corpus)
        sizes = {sentences_in(size, available) for size in study.sizes}
        self._sizes = sorted(size for size in sizes if size < available)
        self._tried: list[list[Promise]] = []
        self._measured: list[Callable[[], SystemResult | None]] = []

    def try_settings(self, agenda: Agenda) -> None:
        if self._study.trials > 1:
            self._tried = [
                [
                    agenda.ask(
                        f"{s.name} {describe(settings)}".strip(),
                        s,
                        self.key,
                        self._dev,
                        self._study.seeds[:1],
                    )
                    for settings, s in entrant.trials
                ]
                for entrant in self._entrants
            ]

    def measure_chosen(self, agenda: Agenda) -> None:
        for place, entrant in enumerate(self._entrants):
            if not self._tried:
                self._measure(entrant, entrant.system, [], agenda)
                continue
            scores = [scored.f1 if (scored := promise()) else None for promise in self._tried[place]]
            if finished := [f1 for f1 in scores if f1 is not None]:
                best = scores.index(max(finished))  # a tie goes to the recipe as written
                trials = [Trial(tried[0], scores[n], n == best) for n, tried in enumerate(entrant.trials)]
                self._measure(entrant, entrant.trials[best][1], trials, agenda)

    def result(self) -> CorpusResult:
        systems = {system.name: system for measured in self._measured if (system := measured())}
        readers = (
            e for e in self._entrants[0].system.registry if (e.kind, e.name) == ("corpus", self.corpus.reader)
        )
        about = next(
            (reader.summary for reader in readers if not reader.options), ""
        )  # one with options is a layout
        return CorpusResult(self.corpus, about, self._checksums, self._gold, systems)

    def _measure(self, entrant: Entrant, system: System, trials: list[Trial], agenda: Agenda) -> None:
        def ask(portions: list[Portion], variant: System = system) -> Promise:
            title = system.name if variant is system else f"{system.name} {variant.name}"
            return (
                agenda.ask(title, variant, self.key, portions, self._study.seeds)
                if portions
                else lambda: None
            )

        dev, final = ask(self._dev), ask(self._final)
        curve = [ask([replace(portion, size=size) for portion in self._dev]) for size in self._sizes]
        ablations = [ask(self._dev, variant) for variant in ablated(system, entrant.ablations)]

        def result() -> SystemResult | None:
            if (scored := final()) is None:
                return None
            points = _kept([*curve, dev]) if curve else []
            variants = [replace(variant, layer=system.layer) for variant in _kept(ablations)]
            return SystemResult(system.recipe, trials, scored, dev(), points, variants)

        self._measured.append(result)


def _kept(promises: list[Promise]) -> list[Scored]:
    return [scored for promise in promises if (scored := promise())]
