"""Readers and writers of the field's file formats."""

from srlfw import hookimpl
from srlfw_formats.conll2000 import Conll2000
from srlfw_formats.conll2005 import Conll2005
from srlfw_formats.conll2008 import Conll2008
from srlfw_formats.conll2009 import Conll2009
from srlfw_formats.conll2012 import Conll2012
from srlfw_formats.conllu import Conllu
from srlfw_formats.cpb import Cpb
from srlfw_formats.delimited import Csv, Tsv
from srlfw_formats.jsonl import Jsonl
from srlfw_formats.parquet import Parquet
from srlfw_formats.penn import Penn
from srlfw_formats.props import Props
from srlfw_formats.sinica import Sinica
from srlfw_formats.slashed import Slashed
from srlfw_formats.tct import Tct


@hookimpl
def srlfw_formats() -> list[type]:
    return [
        Jsonl, Props, Conll2005, Conll2012, Conll2008, Conll2009, Conllu, Conll2000, Slashed, Penn, Cpb,
        Sinica, Tct, Csv, Tsv, Parquet,
    ]  # fmt: skip
