"""CoNLL-U: plain, with the roles of Universal Propositions, or with the columns that its header names.

The English files of Universal Propositions 1.0 add a column of rolesets, then one for each predicate, to
the ten of CoNLL-U. Its other files put `Y` and the roleset in place of the ninth and tenth.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from pydantic import Field

from srlfw import RecordError, Sentence
from srlfw.reading import Record, blocks
from srlfw.sentences import CONTINUATION, PLACEHOLDER, PREDICATE_ROLE
from srlfw_formats import conllu_plus as plus
from srlfw_formats import head_words
from srlfw_formats.columns import Column, filled, join_columns, tab_fields, transpose
from srlfw_formats.conll2009 import is_conll2009_row
from srlfw_formats.escapes import SPACES, tags_read
from srlfw_formats.head_words import (
    IS_PREDICATE,
    OTHER_ROW,
    Numbered,
    cells_to_write,
    is_blank,
    is_head,
    keep_columns,
    kept_column,
)
from srlfw_formats.props import in_order
from srlfw_formats.repeats import join_repeats

PLAIN_COLUMNS = 10
_UNIVERSAL_TAG = re.compile("ADJ|ADP|ADV|AUX|[CS]?CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SYM|VERB|X")
_NEW_DOCUMENT = re.compile(r"^[ \t]*# *newdoc\b(?: +id *= *(.*))?", re.MULTILINE)
_KNOWN_COMMENT = re.compile(r"# *(sent_id|text) *= *(.*)")
_ROLESET = re.compile(r".+\.\w+")


class Conllu(Numbered):
    """Universal Dependencies, with or without Universal Propositions' roles on head words."""

    name = "conllu"
    suffixes = (".conllu",)

    tags: Literal["upos", "xpos"] = Field(
        "upos", description="The column of tags to use, where both are filled"
    )
    roles: Literal["heads", "spans"] = Field(
        "heads", description="The arguments to use in Universal Propositions 2.0, which has both"
    )

    def fits(self, row: Sequence[str]) -> bool:
        is_of_2008 = row[1:3] == row[5:7] and row[1] != PLACEHOLDER
        return len(row) >= PLAIN_COLUMNS and is_head(row[6]) and not (is_conll2009_row(row) or is_of_2008)

    def recognizes(self, lines: Sequence[str]) -> bool:
        return any(map(plus.HEADER.match, lines[:3])) or super().recognizes(lines)

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        return join_repeats(plus.with_marks(plus.with_headers(_with_documents(blocks(lines)))), self.parse)

    def parse(self, text: str) -> Sentence:
        sentence = Sentence()
        header = plus.HEADER.search(text) if ".columns" in text else None
        names = plus.column_names(header[1]) if header else plus.PLAIN
        rows, places = [], []
        for place, line in enumerate(text.split("\n")):
            line = line.strip(" \t")
            if line.startswith("#"):
                _read_comment(line, sentence)
            elif OTHER_ROW.match(line):
                cells = dict(zip(names, tab_fields(line), strict=False))
                row = "\t".join(cells.get(name, PLACEHOLDER) for name in plus.PLAIN)
                sentence.extra.setdefault("other_rows", []).append(row)
            else:
                rows.append(tab_fields(line))
                places.append(place)
        if not rows:
            raise RecordError("the sentence has comments but no words")
        try:
            self._read_columns(names, transpose(rows), sentence)
        except RecordError as error:
            raise RecordError(str(error), places[error.line]) from None
        return sentence

    def _read_columns(self, names: Sequence[str], columns: list[Column], sentence: Sentence) -> None:
        if names == plus.PLAIN and len(columns) < PLAIN_COLUMNS:
            raise RecordError(f"{len(columns)} columns, where a row has at least {PLAIN_COLUMNS}")
        if names != plus.PLAIN and len(columns) != len(names):
            raise RecordError(f"{len(columns)} columns, where `# global.columns` names {len(names)}")
        named, roles = dict(zip(names, columns, strict=False)), columns[len(names) :]
        if "ID" in named:
            head_words.check_numbers(named["ID"])
        blank = [PLACEHOLDER] * len(columns[0])
        _, words, lemmas, upos, xpos, features, heads, relations, enhanced, misc = [
            named.pop(name, blank) for name in plus.PLAIN
        ]
        sentence.words = SPACES.restore_all(words)
        uses_xpos = is_blank(upos) or (self.tags == "xpos" and not is_blank(xpos))
        sentence.pos = tags_read(xpos if uses_xpos else upos)
        kept = ({"upos": upos} if uses_xpos else {"xpos": xpos}) | {
            "features": features,
            "relations": relations,
        }
        if IS_PREDICATE in enhanced:
            sentence.props = head_words.read_propositions(filled(enhanced, PLACEHOLDER), lemmas, misc, roles)
        else:
            kept |= {"enhanced": enhanced, "misc": misc}
            if roles and not (named := _names_of(roles)):
                predicates = filled(roles[0], PLACEHOLDER)
                sentence.props = head_words.read_propositions(predicates, lemmas, roles[0], roles[1:])
        if plus.PREDICATES in named:
            sentence.props = plus.take_propositions(named, lemmas, self.roles == "spans")
        head_words.keep_lemmas(sentence, lemmas)
        head_words.read_heads(sentence, heads)
        keep_columns(sentence, kept | named)

    def heading(self, document: object) -> str:
        return "# newdoc\n" if document is None else f"# newdoc id = {_one_line(document)}\n"

    def write(self, sentence: Sentence) -> str:
        blank = [PLACEHOLDER] * len(sentence.words)
        kept = {
            key: kept_column(sentence, key) or blank
            for key in ("upos", "xpos", "features", "relations", "enhanced", "misc")
        }
        if sentence.pos:
            is_upos = "xpos" in sentence.extra or all(map(_UNIVERSAL_TAG.fullmatch, sentence.pos))
            kept["upos" if is_upos and "upos" not in sentence.extra else "xpos"] = cells_to_write(
                sentence.pos
            )
        columns = [
            [str(row + 1) for row in range(len(blank))], cells_to_write(sentence.words),
            head_words.lemma_column(sentence), kept["upos"], kept["xpos"], kept["features"],
            head_words.head_column(sentence), kept["relations"], kept["enhanced"], kept["misc"],
        ]  # fmt: skip
        if sentence.props is not None:
            columns += head_words.roleset_column(sentence), *_role_columns(sentence)
        return _comments(sentence) + _with_other_rows(join_columns(columns), sentence, len(columns))


def _with_documents(records: Iterable[Record]) -> Iterator[Record]:
    """Each record with the latest `# newdoc`. Comments that a blank line cuts off go with the next words."""
    document, waiting = None, None
    for record in records:
        if waiting:
            gap = record.line - waiting.line - waiting.text.count("\n") - 1
            record = Record(waiting.line, waiting.text + "\n#" * min(gap, 100) + "\n" + record.text)
        waiting = None
        if record.text.rpartition("\n")[2].lstrip().startswith("#") and record.text.count("\n") < 1000:
            waiting = record
            continue
        if "newdoc" in record.text and (match := _NEW_DOCUMENT.search(record.text)):
            document = match[1] and match[1].rstrip(" \t")
        yield record._replace(document=document)
    if waiting and not all(line.lstrip().startswith("#") for line in waiting.text.split("\n")):
        yield waiting._replace(document=document)


def _read_comment(line: str, sentence: Sentence) -> None:
    if known := _KNOWN_COMMENT.fullmatch(line):
        setattr(sentence, "id" if known[1] == "sent_id" else "text", known[2])
    elif line != "#" and not (_NEW_DOCUMENT.match(line) or plus.HEADER.match(line)):
        sentence.extra.setdefault("comments", []).append(line)


def _names_of(columns: list[Column]) -> dict[str, Column]:
    """Names for the columns after the tenth, unless they are those of Universal Propositions 1.0."""
    if len(columns) == 3 and ":" in "".join(columns[1]) and any(map(plus.ARGUMENT.fullmatch, columns[1])):
        return dict(zip((plus.PREDICATES, plus.HEADS, plus.SPANS), columns, strict=True))
    cells = [cell for cell in columns[0] if cell != PLACEHOLDER]
    if not cells or len(cells) == len(columns) - 1 or any(map(_ROLESET.fullmatch, cells)):
        return {}
    return {f"column_{number}": column for number, column in enumerate(columns, PLAIN_COLUMNS + 1)}


def _lines(sentence: Sentence, key: str) -> list[str]:
    kept = sentence.extra.get(key)
    return [line for line in kept if isinstance(line, str)] if isinstance(kept, list) else []


def _one_line(value: object) -> str:
    return re.sub("[\r\n]", " ", str(value))


def _comments(sentence: Sentence) -> str:
    lines = [line for line in _lines(sentence, "comments") if line.startswith("#")]
    known = ("sent_id", sentence.id), ("text", sentence.text)
    lines += [f"# {key} = {value}" for key, value in known if value is not None]
    return "".join(f"{_one_line(line)}\n" for line in lines)


def _role_columns(sentence: Sentence) -> list[list[str]]:
    columns = head_words.role_columns(sentence)
    for prop, cells in zip(in_order(sentence), columns, strict=False):
        own = dict.fromkeys(prop.particles or (), CONTINUATION + PREDICATE_ROLE) | {
            prop.predicate: PREDICATE_ROLE
        }
        for row, role in own.items():
            if cells[row] == PLACEHOLDER:
                cells[row] = role
    return columns


def _with_other_rows(text: str, sentence: Sentence, width: int) -> str:
    """A multiword token goes before its first word, and an empty node after the word that it follows."""
    others = [(match, line) for line in _lines(sentence, "other_rows") if (match := OTHER_ROW.match(line))]
    if not others:
        return text
    padding = f"\t{PLACEHOLDER}" * (width - PLAIN_COLUMNS)
    rows = [((row, 1), line) for row, line in enumerate(text.rstrip("\n").split("\n"), 1)]
    rows += [((int(m[1]), 0 if m[2] == "-" else 2), _one_line(line) + padding) for m, line in others]
    return "".join(f"{line}\n" for _, line in sorted(rows, key=lambda row: row[0])) + "\n"
