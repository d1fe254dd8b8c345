"""Sentences a CPU second through a whole pretrained encoder and nothing else, as JSON.

    python tests/benchmarks/bare_pass.py google-bert/bert-base-chinese LINES

It runs in PyTorch with 32-bit floats, on one thread, in batches of 16 sorted by length. That is the least
that a labeler which runs all of that encoder in that way can cost.
"""

import json
import sys
from pathlib import Path

import torch
from recipes import seconds
from transformers import AutoModel, AutoTokenizer

BATCH = 16


@torch.inference_mode()
def main(name, file):
    torch.set_num_threads(1)
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    lines = sorted(Path(file).read_text("utf-8").splitlines(), key=lambda line: len(tokenizer.tokenize(line)))
    batches = [
        tokenizer(lines[start : start + BATCH], padding=True, truncation=True, return_tensors="pt")
        for start in range(0, len(lines), BATCH)
    ]
    model(**batches[0])
    print(json.dumps(len(lines) / seconds(lambda: [model(**batch) and None for batch in batches])))


if __name__ == "__main__":
    main(*sys.argv[1:])
