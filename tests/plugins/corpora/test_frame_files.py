import pytest

import srlfw
from srlfw_corpora.frame_files import read_frames

ENGLISH = b"""<!DOCTYPE frameset SYSTEM "frameset.dtd">
<frameset><predicate lemma="wake">
  <roleset id="wake.01"><aliases><alias>wake</alias><alias>awake</alias></aliases>
    <roles><role n="0"/><role n="1"/><role n="m"/></roles></roleset></predicate>
  <predicate lemma="wake_up"><roleset id="wake_up.02" name="stop sleeping">
    <roles><role n="1" descr="sleeper"/></roles></roleset>
</predicate></frameset>"""


def test_english_lemmas_and_aliases():
    frames, glossary = read_frames({"a": ENGLISH})
    assert glossary["wake_up.02"] == {"meaning": "stop sleeping", "ARG1": "sleeper"}
    assert frames == {"wake": [["ARG0", "ARG1"], ["ARG1"]], "awake": [["ARG0", "ARG1"]]}


@pytest.mark.parametrize(
    ("declared", "encoding"), [("gb2312", "gb18030"), ("UTF-8", "utf-8-sig"), ("Big5", "big5")]
)
def test_chinese_in_its_declared_encoding(declared, encoding):
    verb = '<verb><id> 說 </id><frameset><role argnum="0"/></frameset></verb>'
    text = f'<?xml version="1.0" encoding="{declared}"?>{verb}'
    assert read_frames({"a": text.encode(encoding)})[0] == {"說": [["ARG0"]]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'<!DOCTYPE v [<!ENTITY s SYSTEM "secret">]><verb><id>&s;</id></verb>', "declares an entity"),
        (b'<!DOCTYPE v SYSTEM "own.dtd"><verb><id>&s;</id></verb>', "is not valid XML: undefined entity"),
        (b"<verb>\n<id></verb>", "is not valid XML: mismatched tag: line 2"),
        (b"<verb>\xb5</verb>", "is not utf-8"),
    ],
)
def test_bad_frame_file_is_named_and_reaches_nothing(content, message, tmp_path):
    (tmp_path / "secret").write_text("secret")
    (tmp_path / "own.dtd").write_text('<!ENTITY s "secret">')
    with pytest.raises(srlfw.SrlfwError, match=f"^a.xml {message}"):
        read_frames({"a.xml": content})
