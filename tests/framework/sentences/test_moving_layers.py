"""Every layer follows its words when they are cut, joined, hidden or put back."""

from copy import deepcopy
from itertools import accumulate, pairwise, starmap

from hypothesis import given
from hypothesis import strategies as st

from entity_plugin import Entities, Genre, Links, Readings
from srlfw import Argument, Chunk, Proposition, Sentence, Tree, from_json, to_json
from srlfw.sentences.layers import BUILT_IN, Dependencies, DependencyTree, Layers, Lemmas, Morphology
from srlfw.sentences.renumbering import renumbered
from srlfw.text.alignment import joined, projected

LAYERS = Layers([*BUILT_IN.values(), Links, Entities, Readings, Genre])


@st.composite
def sentences(draw, first=0):
    """Each word is two characters that no other has, and every layer is known."""
    length = draw(st.integers(1, 7))
    words = [chr(0x4E00 + first + n) + chr(0x5E00 + first + n) for n in range(length)]
    word = st.integers(0, length - 1)

    def spans():
        return [
            span for span in pairwise(sorted(draw(st.sets(st.integers(0, length))))) if draw(st.booleans())
        ]

    def tree(start, end):
        cut = draw(st.integers(start, end - 1))
        children = [tree(start, cut), tree(cut, end)] if cut > start else [*range(start, end)]
        return Tree("XP", children, [draw(st.integers(0, len(children) - 1))])

    props = [
        Proposition(p, [Argument(*span, "A0") for span in spans()], roleset="x.01")
        for p in sorted(draw(st.sets(word, max_size=2)))
    ]
    made = Sentence(
        words, [f"T{w}" for w in words], [Chunk(*s, "NP") for s in spans()], tree(0, length), props
    )
    Lemmas.set(made, [f"L{w}" for w in words])
    Morphology.set(made, [f"F={w}" for w in words])
    heads = [draw(st.integers(-1, n - 1)) for n in range(length)]
    Dependencies.set(made, DependencyTree(heads, [f"R{w}" for w in words]))
    Entities.set(made, [Chunk(*span, "NAME") for span in spans()])
    Links.set(made, Links.example(made))
    Readings.set(made, Readings.example(made))
    Genre.set(made, "news")
    return made


def places_of(sizes):
    return list(starmap(range, pairwise(accumulate(sizes, initial=0))))


def spelled(sentence):
    """All the spans by their characters, which no renumbering may change."""
    args = [(a.start, a.end, a.role) for prop in sentence.props for a in prop.args]
    chunks = [(c.start, c.end, c.label) for c in (*sentence.chunks, *Entities.get(sentence))]
    return sorted((label, "".join(sentence.words[start:end])) for start, end, label in args + chunks)


def assert_well_formed(sentence):
    LAYERS.check(from_json(to_json(sentence)).check(), LAYERS)
    assert all(layer.has(sentence) for layer in LAYERS.values())


@given(sentences(), st.data())
def test_adding_words_and_hiding_them_again_changes_nothing(sentence, data):
    before, is_own = deepcopy(sentence), []
    for _ in sentence.words:
        is_own += [False] * data.draw(st.integers(0, 2)) + [True]
    own, kept = iter(sentence.words), [place for place, it in enumerate(is_own) if it]
    words = [next(own) if it else "，" for it in is_own]
    wider = renumbered(sentence, words, [range(place, place + 1) for place in kept], layers=LAYERS)
    assert_well_formed(wider)
    assert renumbered(wider, sentence.words, places_of(is_own), layers=LAYERS) == sentence == before


@given(sentences(), st.data())
def test_hiding_words_drops_only_what_has_no_word_left(sentence, data):
    kept = data.draw(st.sets(st.sampled_from(sentence.words), min_size=1))
    kept |= {sentence.words[prop.predicate] for prop in sentence.props}
    words = [word for word in sentence.words if word in kept]
    reduced = renumbered(sentence, words, places_of(word in kept for word in sentence.words), layers=LAYERS)
    assert_well_formed(reduced)
    left = ((label, "".join(word for word in words if word in text)) for label, text in spelled(sentence))
    assert spelled(reduced) == sorted(span for span in left if span[1])
    assert Readings.get(reduced) == [word[0] for word in words]


@given(sentences(), st.data())
def test_gold_projected_onto_other_words_is_well_formed(sentence, data):
    text = "".join(sentence.words)
    cuts = sorted({0, len(text), *data.draw(st.sets(st.integers(1, len(text) - 1)))})
    assert_well_formed(projected(sentence, Sentence([text[a:b] for a, b in pairwise(cuts)]), LAYERS))
    assert spelled(projected(sentence, Sentence(list(text)), LAYERS)) == spelled(sentence)


@given(sentences(), sentences(10), sentences(20))
def test_joined_clauses_can_be_cut_apart_again(a, b, c):
    whole = joined([a, b, c], LAYERS)
    whole.offsets = None
    assert_well_formed(whole)
    for part in a, b, c:
        again = renumbered(whole, part.words, places_of(w in part.words for w in whole.words), layers=LAYERS)
        (again.tree,) = again.tree.children
        assert again == part
