from srlfw import Argument, Language, Proposition, Sentence
from srlfw.text.frames import MIN_PROPOSITIONS, frames_by_word


def use(word, lemma=None, *roles):
    return Sentence([word, "x"], props=[Proposition(0, [Argument(1, 2, role) for role in roles], lemma)])


def test_inflected_word_finds_its_commonest_lemmas_frames(registry):
    frames = {"see": [["ARG0", "ARG1"]], "saw": [["ARG0", "ARG1", "ARG2"]], "Run": [["ARG0"]]}
    train = [use("Saw", "see"), use("saw", "see"), use("saw", "saw"), use("sees", "see"), use("odd", "odd")]
    table = frames_by_word(frames, train, registry.create(Language, "en_ptb"))
    assert table == {"see": frames["see"], "saw": frames["see"], "sees": frames["see"], "run": [["ARG0"]]}


def test_corpus_without_frame_files_gets_frames_of_its_common_verbs(registry):
    train = [use("give", None, "ARG0", "ARG1", "ARGM-TMP"), use("give", None, "ARG1")] * MIN_PROPOSITIONS
    table = frames_by_word({}, [*train, use("rare", None, "ARG0")], registry.create(Language, "en_ptb"))
    assert table == {"give": [["ARG0", "ARG1"]]}
