"""What a model came from, and so which licenses bind it."""

from collections.abc import Iterable, Mapping
from typing import Any

from srlfw.plugins.component import Provenance


def sources_of(content: Mapping[str, Any], holder: str) -> list[Provenance]:
    """The sources of a model's `content`, for a model that has it as its `holder`, such as "teacher"."""
    own = content.get("sources") or [{"what": "corpus", **content["corpus"]}]
    prefix = f"{holder} {content['recipe']['name']}'s "
    return [source | {"what": prefix * ("'s " not in source["what"]) + source["what"]} for source in own]


def distinct(sources: Iterable[Provenance]) -> list[Provenance]:
    """Each of the sources once."""
    return list({tuple(sorted(source.items())): source for source in sources}.values())
