import gc
import os
from pathlib import Path

import pytest

import srlfw
from format_examples import EXAMPLES, parse
from srlfw import files
from srlfw.files import read_toml

TEXT = EXAMPLES["conll2005"]


@pytest.mark.parametrize("name", ["a.gz", "a.conll2005.BZ2", "a.xz", "a"])
def test_what_is_written_is_read(name):
    files.write_texts([TEXT], Path(name))
    assert (Path(name).read_bytes() == TEXT.encode()) == (name == "a")
    assert list(srlfw.read(name)) == parse("conll2005", TEXT)


@pytest.mark.parametrize("suffix", files.COMPRESSED)
@pytest.mark.parametrize("damage", [lambda data: data[:-20], lambda data: b"plain" + data])
def test_damaged_compression_is_named(suffix, damage):
    path = Path(f"a{suffix}")
    files.write_texts([TEXT], path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(srlfw.SrlfwError, match=f"a{suffix} is damaged"):
        list(srlfw.read(path))


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16"])
def test_other_encoding_is_refused_until_named(encoding):
    Path("a").write_text(TEXT, encoding)
    with pytest.raises(srlfw.SrlfwError, match=r"^a is not utf-8 text; name its encoding with --encoding"):
        list(srlfw.read("a"))
    assert list(srlfw.read("a", encoding=encoding)) == parse("conll2005", TEXT)


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_unknown_encoding(encoding):
    Path("a").write_text("x")
    with pytest.raises(srlfw.SrlfwError, match="unknown encoding"):
        list(srlfw.read("a", encoding=encoding))


def test_files_joined_end_to_end_keep_no_byte_order_mark():
    Path("a").write_text(("\ufeff" + TEXT + "\n") * 2, "utf-8")
    assert list(srlfw.read("a")) == parse("conll2005", TEXT) * 2


def test_line_limit(monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_CHARACTERS", 10)
    Path("a").write_text("x" * 11)
    with pytest.raises(srlfw.SrlfwError, match="a line is past the limit of 10"):
        list(srlfw.read("a"))


def test_unclear_shape_asks_for_the_format():
    Path("a.dat").write_text("1,2,3\n4,5,6\n")
    with pytest.raises(srlfw.SrlfwError, match=r"cannot tell the format of a.dat; give --format \(.*conllu"):
        list(srlfw.read("a.dat"))


def test_lines_are_counted_past_those_that_were_looked_at():
    Path("a").write_text("\n\n" + "a X O\n\n" * 10_000 + "a X bad\n")
    with pytest.raises(srlfw.SrlfwError, match="a, line 20003: "):
        list(srlfw.read("a"))


def test_failed_write_leaves_the_old_file_and_no_scratch():
    def texts():
        yield "new"
        raise srlfw.SrlfwError("stop")

    Path("a").write_text("old")
    with pytest.raises(srlfw.SrlfwError):
        files.write_texts(texts(), Path("a"))
    assert (Path("a").read_text(), os.listdir()) == ("old", ["a"])  # noqa: PTH208


def test_replaced_file_stays_as_private_as_it_was():
    Path("a").touch(0o600)
    files.write_texts(["new"], Path("a"))
    assert Path("a").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("content", "message"), [(b"a = ", "not valid TOML"), (b"a = '\xb5'", "not UTF-8")])
def test_bad_toml(content, message):
    Path("a.toml").write_bytes(content)
    with pytest.raises(srlfw.SrlfwError, match=f"a.toml is {message}"):
        read_toml(Path("a.toml"))


def test_reading_leaves_the_garbage_collector_on():
    Path("a").write_text(TEXT, "utf-8")
    assert [gc.isenabled() for _ in srlfw.read("a")] == [True, True]
    with pytest.raises(srlfw.SrlfwError):
        srlfw.load_corpus("a", "jsonl")
    assert gc.isenabled()
