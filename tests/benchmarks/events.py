"""How many events of invented news sentences a model gets: python tests/benchmarks/events.py MODEL zh|en

An event is right when the model finds its predicate, ARG0 is exactly who, and ARG1 is exactly what. Only the
marker of a passive's agent and commas at the edges are overlooked. The sentences and answers are
model-written, and no model was trained or tuned on them.
"""

import csv
import re
import sys
from pathlib import Path

import srlfw


def bare(text):
    return re.sub(r"^(由|被|by )", "", text).strip(",， ")


def misses(model, language):
    """The number of events, and for each one that is missed, its row and what the model found."""
    with Path(__file__).with_name(f"events_{language}.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    missed = []
    for row in rows:
        found = [
            {arg.role: bare(sentence.text_of(arg)) for arg in prop.args}
            for sentence in model(row["sentence"])
            for prop in sentence.props
            if sentence.words[prop.predicate] == row["predicate"]
        ]
        if (bare(row["who"]), row["what"]) not in [(roles.get("ARG0"), roles.get("ARG1")) for roles in found]:
            missed.append((row, found))
    return len(rows), missed


if __name__ == "__main__":
    count, missed = misses(srlfw.load(sys.argv[1]), sys.argv[2])
    for row, found in missed:
        print(row["sentence"], row["predicate"], found)
    print(f"{count - len(missed)} of {count} events")
