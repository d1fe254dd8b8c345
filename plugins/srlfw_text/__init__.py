"""From raw text to the words, tags and predicates that role labeling starts from."""

from srlfw import hookimpl
from srlfw_text import character_templates, jieba, word_templates
from srlfw_text.english import EnglishTokenizer
from srlfw_text.plain import PlainText, Segmented
from srlfw_text.segmentation import Segmentation
from srlfw_text.tagging import PredicateFinding, Tagging
from srlfw_text.tokenizer import Tokenizer


@hookimpl
def srlfw_strategies() -> list[type]:
    return [Segmentation, Tagging, PredicateFinding]


@hookimpl
def srlfw_stages() -> list[type]:
    return [Tokenizer, EnglishTokenizer]


@hookimpl
def srlfw_templates() -> list[object]:
    return [*character_templates.TEMPLATES, *word_templates.TEMPLATES, *jieba.TEMPLATES]


@hookimpl
def srlfw_formats() -> list[type]:
    return [PlainText, Segmented]
