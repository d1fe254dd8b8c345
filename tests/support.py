"""Builders that several test modules share."""

import json
import re
from itertools import product
from pathlib import Path

import numpy as np

import srlfw
from srlfw import Argument, Bag, Chunk, Proposition, Sentence
from srlfw.arrays import offsets_of
from srlfw.learning import Grammar


def marked(text, **layers):
    """A sentence from `[ARG0 我/PN] [V 看/VV] 了/AS`, with one proposition, or chunks if there is no V."""
    tokens, spans = [], []
    for label, inside, outside in re.findall(r"\[(\S+) ([^\]]+)\]|(\S+)", text):
        start = len(tokens)
        tokens += [token.split("/") for token in (inside or outside).split()]
        if label:
            spans.append((start, len(tokens), label))
    sentence = Sentence([token[0] for token in tokens], **layers)
    if tokens and len(tokens[0]) > 1:
        sentence.pos = [token[1] for token in tokens]
    if predicates := [start for start, _, label in spans if label == "V"]:
        sentence.props = [Proposition(predicates[0]).take_spans(Argument(*span) for span in spans)]
    elif spans:
        sentence.chunks = [Chunk(*span) for span in spans]
    return sentence


def figure_1():
    """The role labeling paper's example."""
    return marked(
        "[AM-TMP 截止/P 目前/NT] [A0 保险/NN 公司/NN] [AM-ADV 已/AD] [A2 为/P 三峡/NR 工程/NN] "
        "[V 提供/VV] [A1 保险/NN 服务/NN]",
        chunks=marked(
            "[PP 截止] [NP 目前] [NP 保险 公司] [ADVP 已] [PP 为] [NP 三峡] [NP 工程] "
            "[VP 提供] [NP 保险 服务]"
        ).chunks,
    )


def context_of(registry, language="zh_ctb", **options):
    return srlfw.Context(registry.create(srlfw.Language, language), **options)


def stage_of(registry, strategy, templates=("word",), learner="svm", **options):
    table = {"strategy": strategy, "templates": list(templates), "learner": learner, **options}
    return registry.create(srlfw.Stage, table)


def write_jsonl(path, records):
    lines = [srlfw.to_json(r) if isinstance(r, Sentence) else json.dumps(r) + "\n" for r in records]
    Path(path).write_text("".join(lines), "utf-8")
    return path


def examples_of(rows, lengths, labels, grammar=None, structure="chain", allowed=None, numbers=None):
    """Examples with made-up sentences behind them. `rows` is [units, columns] of small integers."""
    rows = np.asarray(rows)
    columns = [srlfw.Column.of(column) for column in rows.T]
    if numbers is not None:
        columns.append(Bag.of(numbers))
    features = srlfw.Features.of([f"c{n}" for n in range(len(columns))], columns, len(rows))
    places = np.arange(len(rows))
    sentences = [Sentence([str(number)] * length) for number, length in enumerate(lengths)]
    units = srlfw.Units(srlfw.Batch(sentences, None, {}), offsets_of(np.asarray(lengths)), places, places + 1)
    allowed = np.ones((len(rows), len(labels)), bool) if allowed is None else allowed
    return srlfw.Examples(features, units, structure, labels, grammar or Grammar.free(len(labels)), allowed)


def well_formed_paths(grammar, allowed):
    """Every label sequence that the constraints permit, by enumeration."""
    return [
        path
        for path in product(*(np.flatnonzero(row) for row in allowed))
        if grammar.first[path[0]] and grammar.last[path[-1]] and grammar.follows[path[:-1], path[1:]].all()
    ]


def path_score(path, emissions, transitions):
    return emissions[range(len(path)), path].sum() + transitions[path[:-1], path[1:]].sum()
