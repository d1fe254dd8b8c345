"""The role labeling paper's features under its own names, and srlfw's additions in groups of their own."""

from srlfw import hookimpl
from srlfw_templates import (
    classification,
    dependencies,
    full_parse,
    semantic_chunking,
    shallow_parsing,
    skeleton,
    surroundings,
    verb_formation,
    word_forms,
    word_tables,
)


@hookimpl
def srlfw_templates() -> list[object]:
    modules = (
        shallow_parsing,
        semantic_chunking,
        classification,
        verb_formation,
        word_forms,
        surroundings,
        full_parse,
        dependencies,
        word_tables,
        skeleton,
    )
    return [thing for module in modules for thing in module.TEMPLATES]
