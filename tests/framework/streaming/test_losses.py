from format_examples import EXAMPLES, Notes, parse, roles, write
from srlfw import Argument, Proposition, Sentence


def notes_on(format, sentences):
    notes = Notes()
    write(format, sentences, notes)
    return notes.heard


def test_everything_left_out_is_named():
    prop = Proposition(1, [Argument(0, 1, "A0", 0.5, {"why": 1})], "go", "go.01", extra={"by": "x"})
    sentence = Sentence(
        ["I", "go"], ["N", "V"], [], None, [prop], 7, "d", "I go", [(0, 1), (2, 4)], {"url": ""}
    )
    assert notes_on("jsonl", [sentence]) == []
    (note,) = notes_on("slashed", [sentence])
    assert note.replace(" (1 sentence)", "") == (
        'Left out, since slashed cannot hold it: "by" in props, "url", "why" in args, '
        "chunks, confidence, document, id, lemma, offsets, roleset, text"
    )


def test_nothing_is_said_when_nothing_is_lost():
    assert [notes_on(format, parse(format, text)) for format, text in EXAMPLES.items()] == [[]] * len(
        EXAMPLES
    )


def test_crossing_argument_is_dropped_and_its_place_named():
    (sentence,) = parse("jsonl", '\n{"words": ["a", "b", "c", "d"]}')
    sentence.props = [Proposition(0, [Argument(1, 3, "A0"), Argument(2, 4, "A1")])]
    for format in "conll2005", "slashed":
        assert roles(parse(format, write(format, [sentence]))[0]) == {0: [(1, 3, "A0")]}
        assert notes_on(format, [sentence]) == [
            f"Changed, since {format} cannot hold it exactly: arguments (1 sentence, first at file, line 2)"
        ]


def test_unknown_written_as_none_is_named():
    assert notes_on("props", [Sentence(["_"])])[0].endswith("it is unknown: predicates (1 sentence)")
    asked = Sentence(["a"], props=[Proposition(0)])
    assert notes_on("slashed", [asked])[0].endswith("it is unknown: arguments (1 sentence)")


def test_names_do_not_grow_with_the_file():
    (note,) = notes_on("penn", [Sentence(["a"], extra={f"key{n}": 0}) for n in range(1000)])
    assert note.count('"key') == 100
    assert "further keys (900 sentences)" in note
