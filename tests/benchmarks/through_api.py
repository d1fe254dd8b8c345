"""The part of recipes.py that imports srlfw: writes a model's input, and times the Python API on it.

python tests/benchmarks/through_api.py MODEL CORPUS INPUT_TO_WRITE
"""

import json
import sys
from pathlib import Path

from recipes import seconds

import srlfw

SINGLE_CALLS = 100


def main(path, corpus, out):
    model, splits = srlfw.load(path), srlfw.load_corpus(corpus).splits

    def shown(sentence):
        given = model.recipe.given
        return sentence.only(given) if given else srlfw.Sentence(text=sentence.raw_text())

    Path(out).write_text(
        "".join(srlfw.to_json(shown(s)) for split in splits.values() for s in split), "utf-8"
    )
    dev = [shown(sentence) for sentence in splits["dev"]]
    list(model.label(dev[:SINGLE_CALLS]))
    one_by_one = seconds(lambda: [list(model.label([sentence])) for sentence in dev[:SINGLE_CALLS]])
    figures = {
        "API load s": seconds(lambda: srlfw.load(path)),
        "API one ms": 1000 * one_by_one / len(dev[:SINGLE_CALLS]),
        "API sentences/s": len(dev) / seconds(lambda: list(model.label(dev))),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
