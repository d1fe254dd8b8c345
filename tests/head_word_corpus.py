"""Made-up sentences with dependency trees, senses and roles on head words."""

import random

import srlfw
from srlfw import Argument, Proposition, Sentence

PEOPLE = ["Ann", "Bob", "Eve", "Kim", "Lee", "Max", "Pia", "Tom", "Uma", "Zoe"]
THINGS = ["shop", "farm", "mill", "bank", "club", "mine", "firm", "dock"]


def parsed(text, *props):
    """A sentence from `word/lemma/TAG/head/relation`, and propositions as `(word, sense, {word: roles})`."""
    words, lemmas, tags, heads, relations = map(list, zip(*(t.split("/") for t in text.split()), strict=True))
    extra = {"lemmas": lemmas, "dependency_heads": list(map(int, heads)), "relations": relations}
    propositions = [
        Proposition(
            word,
            [Argument(w, w + 1, role) for w, own in roles.items() for role in own.split()],
            lemmas[word],
            sense,
        )
        for word, sense, roles in props
    ]
    return Sentence(words, tags, props=propositions, extra=extra)


def _sentence(choose):
    one, other, thing = choose(PEOPLE), choose(PEOPLE), choose(THINGS)
    subject = f"{one}/{one}/PROPN/1/nsubj"
    return choose(
        [
            parsed(
                f"{subject} runs/run/VERB/-1/root the/the/DET/3/det {thing}/{thing}/NOUN/1/obj",
                (1, "run.01", {0: "A0", 3: "A1"}),
            ),
            parsed(
                f"{subject} runs/run/VERB/-1/root to/to/ADP/3/case {other}/{other}/PROPN/1/obl",
                (1, "run.02", {0: "A0", 3: "AM-DIR"}),
            ),
            parsed(
                f"{one}/{one}/PROPN/2/nsubj:pass was/be/AUX/2/aux:pass hired/hire/VERB/-1/root "
                f"by/by/ADP/4/case {other}/{other}/PROPN/2/obl",
                (2, "hire.01", {0: "A1", 4: "A0"}),
            ),
            parsed(  # the noun is its own argument
                f"{subject} hired/hire/VERB/-1/root a/a/DET/4/det {thing}/{thing}/NOUN/4/compound "
                "owner/owner/NOUN/1/obj",
                (1, "hire.01", {0: "A0", 4: "A1"}),
                (4, "owner.01", {3: "A1", 4: "A0"}),
            ),
            parsed(  # one word has two roles, and is a sibling of the second predicate
                f"{subject} shaved/shave/VERB/-1/root to/to/PART/3/mark meet/meet/VERB/1/advcl "
                f"{other}/{other}/PROPN/3/obj",
                (1, "shave.01", {0: "A0 A1", 3: "AM-PRP"}),
                (3, "meet.01", {0: "A0", 4: "A1"}),
            ),
        ]
    )


def head_word_corpus(without=()):
    """120 distinct sentences to train on, and 30 others."""
    choose = random.Random(0).choice
    distinct = list(
        {tuple(s.words): s.without(without) for s in (_sentence(choose) for _ in range(400))}.values()
    )
    return srlfw.Corpus("made up", {"train": distinct[:120], "dev": distinct[120:150]}, language="universal")
