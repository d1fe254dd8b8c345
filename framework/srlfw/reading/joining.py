"""Several corpora as one."""

from collections import Counter
from collections.abc import Sequence

from srlfw.errors import SrlfwError
from srlfw.reading.corpus import Corpus
from srlfw.sentences.splits import SPLITS

FALLBACK_LANGUAGE = "generic"


def joined(parts: Sequence[Corpus]) -> Corpus:
    """Each split has the sentences of that split of every part. Where frames differ, the first's count."""
    if len(parts) == 1:
        return parts[0]
    languages = {part.language: part.name for part in parts if part.language != FALLBACK_LANGUAGE}
    if len(languages) > 1:
        each = ", and ".join(f"{name} has {language}" for language, name in languages.items())
        raise SrlfwError(
            f"these corpora have different tag sets: {each}. To join them all the same, list them in a "
            "corpus TOML that names one `language`."
        )
    licenses = dict.fromkeys(f"{part.name}: {part.license}" for part in parts)
    return Corpus(
        "+".join(dict.fromkeys(part.name for part in parts)),
        {split: [s for part in parts for s in part.splits.get(split, ())] for split in SPLITS},
        next(iter(languages), FALLBACK_LANGUAGE),
        {word: frames for part in reversed(parts) for word, frames in part.frames.items()},
        "; ".join(licenses) if len({part.license for part in parts}) > 1 else parts[0].license,
        dict(sum((Counter(part.left_out) for part in parts), Counter())),
        glossary={sense: entry for part in reversed(parts) for sense, entry in part.glossary.items()},
        undeclared={file for part in parts for file in part.undeclared},
        files=[file for part in parts for file in part.files],
    )
