"""The English Web Treebank: PropBank's skeletons, with their words from Universal Dependencies."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from srlfw import Corpus, CorpusReader, Format, Registry, Reporter, Sentence
from srlfw.reading import GitDownload, Repository
from srlfw.sentences import SPLITS
from srlfw.text import lemma_of
from srlfw_corpora.frame_files import read_frames

PROPBANK = Repository(
    "https://github.com/propbank/propbank-release",
    "4abade0b53ce4a181e1d98b3518101c1a44d395a",
    "ewt/propbank-release",
    ("LICENSE", "data/google/ewt/*/*/*.gold_skel", "docs/evaluation/ewt.*.txt"),
)
WORDS = Repository(
    "https://github.com/UniversalDependencies/UD_English-EWT",
    "15d613d8447b3478787d4c278730a1e48a945efb",
    "ewt/UD_English-EWT",
    ("LICENSE.txt", "not-to-release/sources/*/*.conllu"),
)
FRAMES = Repository(
    "https://github.com/propbank/propbank-frames",
    "ccafedadc65bbb73e8b0dfff47ade8bf4ae7db3e",
    "ewt/propbank-frames",
    ("LICENSE", "frames/*.xml"),
)
_WORD = re.compile(r"^\d+\t([^\t]+)", re.MULTILINE)
_TEXT = re.compile(r"^# text = (.*)", re.MULTILINE)


class Ewt(CorpusReader):
    """English web text with trees and roles, by the PropBank and Universal Dependencies projects."""

    name = "ewt"
    license = "CC BY-SA 4.0"
    download = GitDownload(
        "ewt.tar.xz",
        "19dcc7b7cf12a1f87d869f72789b6801770d999fe3c5e97888f80496ad7e1d35",
        (PROPBANK, WORDS, FRAMES),
    )

    def read(self, registry: Registry, reporter: Reporter) -> Corpus:
        files, layout = self.files(reporter), registry.create(Format, "conll2012")
        left_out: Counter[str] = Counter()
        splits = {}
        for split in SPLITS:
            listed = files[f"{PROPBANK.folder}/docs/evaluation/ewt.{split}.txt"].decode().split()
            splits[split] = [
                sentence
                for name in reporter.track(listed, f"Reading {self.name} {split}")
                for sentence in _document(name.removesuffix(".conllu"), files, layout, left_out)
            ]
        frames, glossary = read_frames(
            {name: content for name, content in files.items() if name.endswith(".xml")}
        )
        return Corpus(self.name, splits, "en_ptb", frames, self.license, dict(left_out), glossary=glossary)


def _document(
    name: str, files: Mapping[str, bytes], layout: Format, left_out: Counter[str]
) -> Iterator[Sentence]:
    skeleton = f"{PROPBANK.folder}/data/google/ewt/{name}.gold_skel"
    if skeleton not in files:
        left_out["listed documents that have no .gold_skel file"] += 1
        return
    genre, *_, file = name.split("/")
    sentences = layout.read_bytes(files[skeleton], skeleton)
    source = files[f"{WORDS.folder}/not-to-release/sources/{genre}/{file}.conllu"].decode()
    texts = [
        (words, _TEXT.search(block)) for block in source.split("\n\n") if (words := _WORD.findall(block))
    ]
    if len(texts) != len(sentences):
        left_out["documents whose two sources differ in their number of sentences"] += 1
        return
    for number, (sentence, (words, text)) in enumerate(zip(sentences, texts, strict=True), 1):
        if len(words) != len(sentence.words):
            left_out["sentences whose two sources differ in length"] += 1
            continue
        sentence.words, sentence.text = words, text[1] if text else None
        sentence.document = f"{genre}-{file.removesuffix('.xml')}"
        sentence.id = f"{sentence.document}-{number:04}"
        for prop in sentence.props or ():
            prop.lemma = lemma_of(prop.roleset or "")  # the skeleton's is a file's name: "liken" for "like"
        yield sentence
