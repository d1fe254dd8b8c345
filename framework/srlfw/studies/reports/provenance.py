"""What made the results: recipes, seeds, versions and data."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

from srlfw.studies.reports.table import COUNT, Column, Table, columns
from srlfw.studies.results import CorpusResult, Results
from srlfw.studies.systems import spelled


def tables(results: Results) -> Iterator[Table]:
    several = len(results.corpora) > 1
    yield Table(
        "recipes",
        "Recipes",
        "With the chosen settings. study.json has each whole recipe, as data.",
        columns(None, "Corpus", "System", "Seeds", "Stage", "Options"),
        [
            [
                on.corpus.name if several else None,
                system.name,
                spelled(results.study.seeds),
                name,
                spelled(stage.table()),
            ]
            for on in results.corpora
            for system in on.systems.values()
            for name, stage in system.recipe.stages.items()
        ],
    )
    yield Table(
        "data",
        "Data",
        "A checksum is that of the split as JSONL, which srlfw convert writes.",
        [*columns(None, "Corpus", "License", "Split"), Column("Sentences", COUNT), Column("SHA-256")],
        [
            [on.corpus.name, on.corpus.license, split, len(on.corpus.splits[split]), checksum]
            for on in results.corpora
            for split, checksum in on.checksums.items()
        ],
    )
    yield Table(
        "notes",
        "Notes on the data",
        "What reading left out, and what training said with the first seed.",
        columns(None, "Corpus", "Note"),
        [[on.corpus.name, note] for on in results.corpora for note in dict.fromkeys(_notes(on))],
    )
    yield Table(
        "versions",
        f"Versions, under srlfw {version('srlfw')}",
        "A library's version, or a digest of the source for srlfw and its plugins.",
        columns(None, "Code", "Version"),
        sorted(results.code.items()),
    )


def _notes(on: CorpusResult) -> Iterator[str]:
    yield from (f"left out {reason}: {count:,}" for reason, count in on.corpus.left_out.items())
    for system in on.systems.values():
        yield from system.final.outcomes[0].notes


def record(results: Results) -> dict[str, Any]:
    """What `study.json` holds."""
    return {
        "srlfw": version("srlfw"),
        "study": results.study.table(),
        "versions": results.code,
        "corpora": [
            {
                "name": on.corpus.name,
                "license": on.corpus.license,
                "sha256": on.checksums,
                "systems": {
                    name: {
                        "f1_by_seed": dict(
                            zip(results.study.seeds, system.final.by_seed().tolist(), strict=True)
                        ),
                        "recipe": {
                            k: v for k, v in system.recipe.table().items() if k not in ("corpus", "seed")
                        },
                    }
                    for name, system in on.systems.items()
                },
            }
            for on in results.corpora
        ],
        "failures": {title: vars(failure) for title, failure in results.failures.items()},
    }
