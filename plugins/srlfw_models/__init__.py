"""The ready models, which load by name. `README.md` here gives their licenses and how each is rebuilt."""

from pathlib import Path

from srlfw import ReadyModel, hookimpl

FOLDER = Path(__file__).parent
ZH_OPEN = (
    "zh_open: invented sentences that a language model wrote and labeled, and that no person has checked"
)
CHINESE_LIMITS = "Modern Chinese only, with only verbs as predicates. It has its corpus's errors."


class SmallChinese(ReadyModel):
    """Chinese from raw text, by features alone. It needs no extra and no network."""

    name = "zh_small"
    file = FOLDER / "zh_small.srlfw"
    data = ZH_OPEN
    license = "MIT"
    scores = "F1 65.2 from raw text and 75.4 given words and predicates, on srl4il, which people labeled"
    limits = f"{CHINESE_LIMITS} It often gets the edges of long arguments wrong, where `zh` does far better."


class Chinese(ReadyModel):
    """Chinese from raw text, by the lower layers of BERT. It needs the `encoder` extra."""

    name = "zh"
    file = FOLDER / "zh.srlfw"
    data = ZH_OPEN
    license = "MIT; the encoder that it downloads, google-bert/bert-base-chinese, is under Apache-2.0"
    scores = "F1 79.8 from raw text and 88.2 given words and predicates, on srl4il, which people labeled"
    limits = CHINESE_LIMITS


class English(ReadyModel):
    """English from raw text, by RoBERTa. It needs the `encoder` extra."""

    name = "en"
    file = FOLDER / "en.srlfw"
    data = (
        "ewt: the English Web Treebank, as the PropBank project at the University of Colorado labeled it, "
        "with the words of UD English-EWT (Silveira and others, 2014) and PropBank's frames"
    )
    license = "CC BY-SA 4.0; the encoder that it downloads, FacebookAI/roberta-base, is under MIT"
    scores = "F1 81.8 from raw text and 83.7 given words and predicates, on EWT test, which people labeled"
    limits = "It learned from blogs, email, reviews and forums, and has seen little edited news."


@hookimpl
def srlfw_models() -> list[type]:
    return [SmallChinese, Chinese, English]
