"""The lexicon of frames: which roles each sense of a predicate takes."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from srlfw.sentences.annotations import Proposition
from srlfw.sentences.sentence import Sentence
from srlfw.text.language import Language

Frames: TypeAlias = dict[str, list[list[str]]]
"""For each word, its framesets; for each frameset, its core roles."""

Glossary: TypeAlias = dict[str, dict[str, str]]
"""For each sense, such as `buy.01`, its `meaning` and what each of its roles is, in plain words."""

# A rarer verb's frame would only repeat the answer to its own few training propositions.
MIN_PROPOSITIONS = 5
MIN_FRAMESET_SHARE = 0.25


def frames_by_word(frames: Frames, train: Iterable[Sentence], language: Language) -> Frames:
    """The table that a model keeps, which finds frames from a normalized word in lower case.

    A word that training has takes the frames of its commonest lemma there: "saw" is mostly "see".
    A corpus with no frame files gets frames from its training propositions.
    """
    lemmas: defaultdict[str, Counter[str]] = defaultdict(Counter)
    uses: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for sentence in train:
        for prop in sentence.props or ():
            word = language.normalize(sentence.words[prop.predicate]).lower()
            if prop.lemma in frames:
                lemmas[word][prop.lemma] += 1
            if prop.args is not None and not frames:
                core = {arg.role for arg in prop.args if language.is_core_role(arg.role)}
                uses[word][tuple(sorted(core))] += 1
    return (
        {word: _framesets(seen) for word, seen in uses.items() if seen.total() >= MIN_PROPOSITIONS}
        | {language.normalize(word).lower(): framesets for word, framesets in frames.items()}
        | {word: frames[seen.most_common(1)[0][0]] for word, seen in lemmas.items()}
    )


def _framesets(uses: Counter[tuple[str, ...]]) -> list[list[str]]:
    """The common sets of core roles. One that lies within another is that one with a role unsaid."""
    common = [set(roles) for roles, n in uses.items() if n >= MIN_FRAMESET_SHARE * uses.total()]
    return sorted(sorted(roles) for roles in common if not any(roles < other for other in common))


def lemma_of(sense: str) -> str:
    """The lemma of a `sense`: `give_up.07` gives `give`."""
    return (sense.rpartition(".")[0] or sense).partition("_")[0]


def glossary_for(glossary: Glossary, train: Iterable[Sentence]) -> Glossary:
    """What a model keeps: all the senses of the lemmas that training has."""
    props = ((sentence, prop) for sentence in train for prop in sentence.props or ())
    seen = {lemma_of(p.roleset) if p.roleset else p.lemma or s.words[p.predicate] for s, p in props}
    return {sense: entry for sense, entry in glossary.items() if lemma_of(sense) in seen}


def senses_of(word: str, glossary: Glossary, language: Language) -> Glossary:
    """The senses of the lemma that `word` is, or is an inflection of. "give up" has only its own."""
    verb, *particles = language.normalize(word).lower().replace("_", " ").split() or [""]
    for stem in verb, *language.stems(verb):
        start = "_".join([stem, *particles])
        if found := {
            sense: it for sense, it in glossary.items() if sense.startswith((f"{start}.", f"{start}_"))
        }:
            return found
    return {}


def role_meanings(sentence: Sentence, prop: Proposition, glossary: Glossary) -> dict[str, str]:
    """What each role of the proposition means, if its sense is known or its verb has only one."""
    if prop.roleset:
        return glossary.get(prop.roleset, {})
    verb = sentence.words[prop.predicate]
    return {} if f"{verb}.02" in glossary else glossary.get(f"{verb}.01", {})
