"""The systems that are compared with each other: those on one corpus with one main layer."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from srlfw.statistics.resampling import Resampling
from srlfw.studies.definition import Study
from srlfw.studies.reports.svg import COLORS, OTHER
from srlfw.studies.results import CorpusResult, SystemResult


@dataclass(frozen=True)
class Standings:
    study: Study
    on: CorpusResult
    layer: str

    @cached_property
    def systems(self) -> list[SystemResult]:
        """The best first."""
        systems = (system for system in self.on.systems.values() if system.final.layer == self.layer)
        return sorted(systems, key=lambda system: -system.final.f1)

    @cached_property
    def names(self) -> list[str]:
        return [system.name for system in self.systems]

    @cached_property
    def colors(self) -> Mapping[str, str]:
        return dict.fromkeys(self.names, OTHER) | dict(zip(self.names, COLORS, strict=False))

    @property
    def drawn(self) -> list[SystemResult]:
        """As many of the best as a chart can tell apart."""
        return self.systems[: len(COLORS)]

    @cached_property
    def resampling(self) -> Resampling:
        return Resampling([system.final.counts() for system in self.systems], self.study.resamples)


def dev_name(study: Study) -> str:
    return f"{study.folds}-fold cross-validation" if study.folds else "dev"


def final_name(study: Study) -> str:
    return "test" if study.split == "test" else dev_name(study)
