"""What made the results: recipes, seeds, versions and data."""

from collections.abc import Iterator
from importlib.metadata import version
from platform import python_version
from typing import Any

from srlfw.reading.corpus import Corpus
from srlfw.studies.experiment import Experiment, checksums
from srlfw.studies.results import Scores
from srlfw.studies.runner import Runner
from srlfw.studies.systems import spelled
from srlfw.views.table import Rows, Table


def record(experiments: list[Experiment], runner: Runner) -> dict[str, Any]:
    """What `study.json` holds."""
    study = experiments[0].study

    def of_corpus(corpus: Corpus) -> dict[str, Any]:
        return {"name": corpus.name, "license": corpus.license, "sha256": checksums(corpus)}

    def of_system(final: Scores) -> dict[str, Any]:
        return {
            "f1_by_seed": dict(zip(study.seeds, final.by_seed().tolist(), strict=True)),
            "training_sentences": final.each[0].trained,
            "scored_sentences": final.scored,
            "recipe": {k: v for k, v in final.each[0].recipe.items() if k not in ("corpus", "seed")},
        }

    versions = {name: found[0] for name, found in runner.cache.code.items()} | {"python": python_version()}
    for system in (scores.final.system for on in experiments for scores in on.systems.values()):
        versions |= {file.path.name: file.version for file in system.registry.files}
    return {
        "srlfw": version("srlfw"),
        "study": study.table(),
        "versions": dict(sorted(versions.items())),
        "corpora": [
            of_corpus(on.corpus)
            | {"overlap": on.overlap, "systems": {name: of_system(s.final) for name, s in on.systems.items()}}
            for on in experiments
        ],
        "test_on": list(map(of_corpus, experiments[0].test_on.values())),
        "failures": {title: vars(failure) for title, failure in runner.failures.items()},
    }


def tables(experiments: list[Experiment], record: dict[str, Any]) -> Iterator[Table]:
    several = len(experiments) > 1
    rows: Rows = [
        [on["name"] if several else None, name, stage, count, spelled(own["recipe"]["stages"][stage])]
        for on in record["corpora"]
        for name, own in on["systems"].items()
        for stage, count in own["training_sentences"].items()
    ]
    note = "The stages that were trained, with the chosen settings. study.json has each whole recipe."
    yield Table("recipes", "Recipes", note, ["Corpus", "System", "Stage", "Sentences", "Options"], rows)
    corpora = [*(on.corpus for on in experiments), *experiments[0].test_on.values()]
    rows = [
        [corpus.name, corpus.license, split, len(corpus.splits[split]), checksum]
        for corpus, own in zip(corpora, record["corpora"] + record["test_on"], strict=True)
        for split, checksum in own["sha256"].items()
    ]
    note = "A checksum is that of the split as JSONL, which srlfw convert writes."
    yield Table("data", "Data", note, ["Corpus", "License", "Split", "Sentences", "SHA-256"], rows)
    notes = [(c.name, f"left out {why}: {count:,}") for c in corpora for why, count in c.left_out.items()]
    for on in experiments:
        notes += [(on.corpus.name, warning) for warning in on.warnings]
        notes += [(on.corpus.name, note) for s in on.systems.values() for note in s.final.each[0].notes]
    note = "What reading left out, and what training said with the first seed."
    yield Table("notes", "Notes on the data", note, ["Corpus", "Note"], list(dict.fromkeys(notes)))
    note = "Each module that was loaded: a library's version, or else a digest of the source."
    title, rows = f"Versions, under srlfw {record['srlfw']}", list(record["versions"].items())
    yield Table("versions", title, note, ["Code", "Version"], rows)
