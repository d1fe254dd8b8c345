"""Two corpora, as NLTK distributes them."""

from srlfw import Corpus, CorpusReader, Format, Registry, Reporter
from srlfw.reading import WebDownload
from srlfw.sentences import by_tenths

NLTK_DATA = "https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora"


def _zip(name: str, sha256: str) -> WebDownload:
    return WebDownload(f"{name}.zip", sha256, f"{NLTK_DATA}/{name}.zip")


class Sinica(CorpusReader):
    """10,000 clauses of traditional Chinese with trees, heads and roles, by Academia Sinica's CKIP group."""

    name = "sinica"
    license = "CC BY-NC-SA 2.5: non-commercial use only"
    download = _zip("sinica_treebank", "395958a28f06d92ce1de0f0cf1bb17dc4a5cc882d27487447252ad615641e9ba")

    def read(self, registry: Registry, reporter: Reporter) -> Corpus:
        member = "sinica_treebank/parsed"
        sentences = registry.create(Format, "sinica").read_bytes(self.files(reporter)[member], member)
        return Corpus(
            self.name,
            by_tenths(sentences, [line // 100 for line in range(len(sentences))]),
            "zh_sinica",
            license=self.license,
        )


class Conll2000(CorpusReader):
    """English chunks from the CoNLL-2000 shared task, by Tjong Kim Sang and Buchholz."""

    name = "conll2000"
    license = "none stated; its text is the Wall Street Journal's, shared for research"
    download = _zip("conll2000", "01e65164f268366e7caa0db92332a1955d081908c87016e2c7640c3c5279b7cd")

    def read(self, registry: Registry, reporter: Reporter) -> Corpus:
        files, layout = self.files(reporter), registry.create(Format, "conll2000")
        train, test = (layout.read_bytes(files[m], m) for m in ("conll2000/train.txt", "conll2000/test.txt"))
        cut = len(train) * 9 // 10
        return Corpus(
            self.name,
            {"train": train[:cut], "dev": train[cut:], "test": test},
            "en_ptb",
            license=self.license,
        )
