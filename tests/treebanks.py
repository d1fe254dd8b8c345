"""Small treebanks, and inference over their grammars by enumeration."""

import re
from functools import cache
from itertools import pairwise

import numpy as np

from srlfw import Sentence, Tree


def bracketed(text):
    """A sentence from `[S *[NP *我/N] *看/V]`, where a star marks a head."""
    words, tags, stack = [], [], [Tree("", [], [])]
    for star, label, word, tag in re.findall(r"(\*?)(?:\[(\S+)|([^\s\]/]+)/([^\s\]]+)|\])", text):
        if not (label or word):
            stack.pop()
            continue
        if star:
            stack[-1].heads.append(len(stack[-1].children))
        stack[-1].children.append(Tree(label, [], []) if label else len(words))
        if label:
            stack.append(stack[-1].children[-1])
        else:
            words.append(word)
            tags.append(tag)
    tree = stack[0].children[0]
    return Sentence(words, tags, tree=tree if "*" in text else tree.without_heads())


def random_treebank(seed, size, longest=5):
    """Trees over two tags and two labels, with unary chains, flat phrases and any root."""
    random = np.random.default_rng(seed)

    def grow(start, end, chain=0):
        if end - start == 1 and (chain > 1 or random.random() < 0.8):
            return start
        parts = 1 if chain < 1 and random.random() < 0.1 else min(end - start, random.integers(2, 5))
        cuts = [start, *sorted(random.choice(range(start + 1, end), parts - 1, replace=False).tolist()), end]
        children = [grow(a, b, chain + 1 if parts == 1 else 0) for a, b in pairwise(cuts)]
        return Tree("AB"[random.integers(2)], children, [int(random.integers(parts))])

    def sentence(length):
        words, tags = (random.choice(list(choices), length).tolist() for choices in ("uvw", "xy"))
        return Sentence(words, tags, tree=grow(0, length))

    return [sentence(int(length)) for length in random.integers(2, longest + 1, size)]


def derivations(backbone, leaves):
    """A sentence's derivations, as nested (rule, start, end, children); a leaf's rule is ~its number."""
    rules = list(enumerate(backbone.rules.tolist()))

    @cache
    def of(symbol, start, end):
        words = range(leaves.offsets[start], leaves.offsets[end]) if end == start + 1 else ()
        found = [(~leaf, start, end, ()) for leaf in words if leaves.symbols[leaf] == symbol]
        for rule, (parent, left, right) in rules:
            if parent == symbol and not right:
                found += [(rule, start, end, (child,)) for child in of(left, start, end)]
            elif parent == symbol:
                for cut in range(start + 1, end):
                    pairs = ((a, b) for a in of(left, start, cut) for b in of(right, cut, end))
                    found += [(rule, start, end, pair) for pair in pairs]
        return found

    return of(len(backbone.labels) - 1, 0, len(leaves.offsets) - 1)


def probability(derivation, weights, emissions):
    """Summed over the latent states, by tensor products in double precision."""

    def inside(rule, _start, _end, children):
        if rule < 0:
            return emissions[~rule].astype(float)
        block = weights.table[weights.offsets[rule] : weights.offsets[rule + 1]].reshape(weights.shapes[rule])
        left, right = [*(inside(*child) for child in children), np.ones(1)][:2]
        return np.einsum("xyz,y,z->x", block.astype(float), left[: block.shape[1]], right[: block.shape[2]])

    return inside(*derivation)[0]


def anchored_rules(derivation):
    """(rule, start, split, end) in preorder."""
    rule, start, end, children = derivation
    own = rule, start, children[0][2] if children else end, end
    return [own, *(below for child in children for below in anchored_rules(child))]
