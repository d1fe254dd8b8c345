"""The parser's options."""

from typing import Annotated, Literal

from pydantic import Field

from srlfw.plugins import Options

MAX_CYCLES = 6

Direction = Literal["left", "right", "head"]


class Smoothing(Options):
    """What keeps a state from learning its few examples by heart. With all at 0, training is plain EM."""

    rules: float = Field(
        0.01, ge=0, le=1, description="The share that a state takes of its symbol's mean rules"
    )
    words: float = Field(0.1, ge=0, le=1, description="The same, for a tag's words")
    rule_prior: float = Field(8, ge=0, description="A rule seen this often is half independent of states")
    word_prior: float = Field(4, ge=0, description="A word seen this often is judged half by its spelling")


class ParserOptions(Options):
    """How the grammar is built, trained and used."""

    binarization: Direction = Field("right", description="The child of a phrase that ends up deepest")
    pair_deepest: bool | None = Field(
        None, description="One rule makes the two deepest children: by default, with few tags and no sisters"
    )
    horizontal: int = Field(0, ge=0, le=3, description="How many sisters a binarized symbol remembers")
    vertical: int = Field(
        1, ge=1, le=3, description="2 marks a phrase with its parent, 3 its grandparent too"
    )
    max_tags: int | None = Field(
        None,
        ge=1,
        description="With more tags than this, rules see coarse tags, and states tell the fine ones",
    )
    cycles: Annotated[int, Field(ge=0, le=MAX_CYCLES)] | Literal["held_out"] = Field(
        "held_out", description="Split-merge cycles; `held_out` has a tenth of the training trees choose"
    )
    iterations: int = Field(20, ge=2, description="EM iterations after a split; half as many follow a merge")
    merge: float = Field(0.5, ge=0, lt=1, description="The share of each cycle's splits that is undone")
    smoothing: Smoothing = Field(default_factory=Smoothing, description="A table of four strengths")
    grammars: int = Field(1, ge=1, le=64, description="More than one makes a product of grammars")
    rescoring: float = Field(0, ge=0, description="The weight of a discriminative span model; 0 trains none")
    threshold: float = Field(1e-4, ge=1e-7, le=0.1, description="Rules with a lower posterior are pruned")
    beam: float = Field(
        0, ge=0, le=0.1, description="In long sentences, the chart skips what is under this share of the best"
    )
    max_length: int = Field(200, ge=1, le=250, description="A longer sentence gets a fallback tree")
