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
    scores = "F1 65.0 from raw text and 75.3 given words and predicates, on srl4il, which people labeled"
    limits = f"{CHINESE_LIMITS} It often gets the edges of long arguments wrong, where `zh` does far better."


@hookimpl
def srlfw_models() -> list[type]:
    return [SmallChinese]
