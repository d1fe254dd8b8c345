import gc
import io
import os
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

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


def decoded(content, **options):
    return "".join(files.decode_lines(io.BytesIO(content), "a", **options))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5"])
@pytest.mark.parametrize("lines", [1, 2, 20_000])
@pytest.mark.parametrize("before", ["", "x", "plain ASCII\n" * 30_000], ids=len)
def test_encoding_is_recognized(encoding, lines, before):
    text = before + "老師給學生講了一個故事。\n" * lines
    assert decoded(text.replace("\n", "\r\n").encode(encoding)) == text


def test_each_sentence_of_the_sample_is_recognized_in_gb18030(sample):
    for sentence in sample.split("dev"):
        assert decoded(sentence.raw_text().encode("gb18030")) == sentence.raw_text()


@pytest.mark.parametrize("encoding", ["utf-16", "gb18030"])
def test_a_pipe_needs_no_encoding(cli, encoding):
    assert cli("convert", "-", stdin=TEXT.encode(encoding)).out == cli("convert", "-", stdin=TEXT).out != ""


@pytest.mark.parametrize("before", [0, 3, 50_000])
@pytest.mark.parametrize("line", ["An ASCII line\n", "猫睡着了\r\n"])
@pytest.mark.parametrize("bad", [b"na\xefve", "猫醒了".encode() + b"\xb5a", "猫醒了".encode()[:-1]])
def test_a_bad_byte_in_utf8_is_an_error_with_its_line(before, line, bad):
    with pytest.raises(srlfw.SrlfwError, match=f"^a, line {before + 1}: its bytes are not utf-8 text"):
        decoded(line.encode() * before + bad + b"\n" + line.encode())


@pytest.mark.parametrize("text", ["Die Größe der Häuser überrascht Jürgen.", "“I’m here,” she said."])
def test_another_encoding_is_refused_until_named(text):
    with pytest.raises(srlfw.SrlfwError, match=r"line 1: .* --encoding"):
        decoded(text.encode("cp1252"))
    assert decoded(text.encode("cp1252"), encoding="cp1252") == text


@given(st.text("a猫\r\n"), st.integers(1, 5))
def test_lines_are_pythons_wherever_chunks_end(text, size):
    with patch.object(files, "CHUNK_BYTES", size):
        lines = list(files.decode_lines(io.BytesIO(text.encode()), "a", "utf-8"))
    assert lines == list(io.StringIO(text, newline=None))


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
    Path("a.dat").write_text("one two\nthree\n")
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


@pytest.mark.parametrize(("content", "message"), [(b"a = ", "not valid TOML"), (b"a = '\xb5'", "line 1")])
def test_bad_toml(content, message):
    Path("a.toml").write_bytes(content)
    with pytest.raises(srlfw.SrlfwError, match=f"a.toml.* {message}"):
        read_toml(Path("a.toml"))


def test_reading_leaves_the_garbage_collector_on():
    Path("a").write_text(TEXT, "utf-8")
    assert [gc.isenabled() for _ in srlfw.read("a")] == [True, True]
    with pytest.raises(srlfw.SrlfwError):
        srlfw.load_corpus("a", "jsonl")
    assert gc.isenabled()
