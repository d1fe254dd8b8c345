"""The Sinica Treebank sample, annotated by the CKIP group of Academia Sinica."""

import zipfile

from srlfw import Corpus, CorpusReader, Download, Format, Registry, Reporter, decode_lines, split_by_tenths

NLTK_DATA = "https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora"
MEMBER = "sinica_treebank/parsed"


class Sinica(CorpusReader):
    """10,000 clauses of traditional Chinese with trees, heads and roles, by Academia Sinica's CKIP group."""

    name = "sinica"
    license = "CC BY-NC-SA 2.5: non-commercial use only"
    download = Download(
        "sinica_treebank.zip",
        f"{NLTK_DATA}/sinica_treebank.zip",
        "395958a28f06d92ce1de0f0cf1bb17dc4a5cc882d27487447252ad615641e9ba",
    )

    def read(self, registry: Registry, reporter: Reporter) -> Corpus:
        with zipfile.ZipFile(self.archive(reporter)) as archive, archive.open(MEMBER) as file:
            sentences = list(registry.create(Format, "sinica").read(decode_lines(file, MEMBER), MEMBER))
        return Corpus(self.name, split_by_tenths(sentences, run=100), "zh_sinica", license=self.license)
