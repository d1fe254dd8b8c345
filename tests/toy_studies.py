"""A folder in which the tests run small studies of the toy plugin."""

import json
import shutil
from collections import Counter
from pathlib import Path

import srlfw

RECIPE = """
plugins = ["toy.py"]
folds = 2
calibration.share = 0
stages.chunks = { strategy = "chunking", templates = ["pos", "pos[-1] & pos"], learner = "votes" }

[stages.roles]
strategy = "two_stage"
identify = { templates = ["chunk", "link"], learner = "votes" }
classify = { templates = ["boundaries", "predicate"], learner = "votes" }
"""


class Bench:
    def __init__(self, folder, corpus):
        self.folder, self.corpus = folder, corpus
        self.log = folder / "log.jsonl"
        self.plugin = Path(shutil.copy(Path(__file__).with_name("toy_plugin.py"), folder / "toy.py"))
        (folder / "toy.toml").write_text(RECIPE)

    def write(self, study):
        (self.folder / "study.toml").write_text(study, "utf-8")
        return self.folder / "study.toml"

    def run(self, study, corpus=None, **options):
        options = {"out": self.folder / "out", "settings": {"resamples": 1000}} | options
        return srlfw.study(self.write(study), corpus or self.corpus, **options)

    def fits(self):
        """What has been trained since the last call."""
        lines = self.log.read_text().splitlines() if self.log.exists() else []
        self.log.unlink(missing_ok=True)
        return [json.loads(line) for line in lines]

    def stages_fitted(self):
        return Counter(fit["stage"] for fit in self.fits())


def scores(run):
    """Every table that depends neither on time nor on what else a process has imported."""
    return {key: table.rows for key, table in run.tables.items() if not key.endswith(("cost", "versions"))}
