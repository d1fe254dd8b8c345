"""PropBank's frame files, English and Chinese."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from srlfw import SrlfwError
from srlfw.text import Frames, Glossary, lemma_of

_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.-]+)""")


def read_frames(files: Mapping[str, bytes]) -> tuple[Frames, Glossary]:
    """The frames of each lemma and of each alias that is no lemma itself, and what their roles mean."""
    glossary: Glossary = {}
    by_lemma: Frames = defaultdict(list)
    by_alias: Frames = defaultdict(list)
    for name, content in files.items():
        for lemma, frameset in _framesets(_parse(content, name)):
            roles = sorted(described := _core_roles(frameset.iter("role")))
            by_lemma[lemma].append(roles)
            sense = (
                frameset.get("id", "") if frameset.tag == "roleset" else f"{lemma}.{len(by_lemma[lemma]):02}"
            )
            glossary[sense] = {"meaning": frameset.get("name", "").strip()} | described
            for alias in {(alias.text or "").strip() for alias in frameset.iter("alias")}:
                if alias and "_" not in alias:
                    by_alias[alias].append(roles)
    return dict(sorted((by_alias | by_lemma).items())), glossary


def _framesets(root: Element) -> Iterator[tuple[str, Element]]:
    for roleset in root.iter("roleset"):
        yield lemma_of(roleset.get("id", "")), roleset
    for verb in root.iter("verb"):
        for frameset in verb.iter("frameset"):
            yield (verb.findtext("id") or verb.get("id", "")).strip(), frameset


def _core_roles(roles: Iterable[Element]) -> dict[str, str]:
    numbered = (((role.get("n") or role.get("argnum") or "").strip(), role) for role in roles)
    return {
        f"ARG{number}": (role.get("descr") or role.get("argrole") or "").strip()
        for number, role in numbered
        if number.isdecimal()
    }


def _parse(content: bytes, name: str) -> Element:
    """The XML parser refuses GB encodings, so it gets text. It loads no DTD, and entities are refused."""
    declared = _DECLARED_ENCODING.match(content)
    encoding = declared[1].decode() if declared else "utf-8-sig"
    try:
        # Files that declare GB2312 hold rarer characters too.
        text = content.decode("gb18030" if encoding.lower().startswith("gb") else encoding)
        if "<!ENTITY" in text:
            raise SrlfwError(f"{name} declares an entity, which a frame file may not; write its text out")
        return ElementTree.fromstring(text.lstrip())
    except (UnicodeError, LookupError):
        raise SrlfwError(f"{name} is not {encoding} text; correct its <?xml encoding=...?> line") from None
    except ElementTree.ParseError as error:
        raise SrlfwError(f"{name} is not valid XML: {error}") from None
