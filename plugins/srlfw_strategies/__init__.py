"""What gets labeled: chunks, senses, and arguments as spans or as head words."""

from srlfw import hookimpl
from srlfw_strategies.chunking import Chunking
from srlfw_strategies.combination import Combination
from srlfw_strategies.head_words import HeadWords
from srlfw_strategies.one_stage import OneStage
from srlfw_strategies.selection import Proposals
from srlfw_strategies.senses import SenseContext, Senses
from srlfw_strategies.spans import Spans
from srlfw_strategies.two_stage import TwoStage
from srlfw_strategies.units import BranchByBranch, ChunkByChunk, WordByWord
from srlfw_strategies.word_chunks import WordChunks


@hookimpl
def srlfw_strategies() -> list[type]:
    return [Chunking, WordChunks, OneStage, TwoStage, Spans, Combination, HeadWords, Senses]


@hookimpl
def srlfw_units() -> list[type]:
    return [ChunkByChunk, WordByWord, BranchByBranch]


@hookimpl
def srlfw_templates() -> list[type]:
    return [Proposals, SenseContext]
