from pathlib import Path

import pytest

import srlfw
from srlfw import Sentence
from srlfw.text import Folding, pieces_of
from srlfw.text.conventions import conventions_of
from srlfw.text.dictionary import Dictionary
from srlfw.text.splitting import MAX_CHARACTERS, MAX_PIECES, Splitter


def split(registry, text, language="zh_ctb", clauses=False, terms=()):
    rules = registry.create(srlfw.Language, language)
    splitter = Splitter(conventions_of([], rules) | {"clauses": clauses}, rules, Dictionary(terms, rules))
    parts = list(splitter(Sentence(text=text)))
    assert all(text.startswith(part.text, part.input_start) for part in parts)
    return parts


def texts(*arguments, **options):
    return [part.text for part in split(*arguments, **options)]


@pytest.mark.parametrize(
    "pieces",
    [
        "涨|3.5%|,|共|1,000|人|,|$2,000.50|或|者|-4℃",
        "2019|,|300|人|在|9:30|到",
        "见|https://a.com/x_(y)?a=1,2|。|(|www.b.cn|)|,|http://c.org|,|ABC",
        "COVID-19|和|a.b@c.de|……|好",
        "👨‍👩‍👧|👍🏽|🇨🇳|🇯🇵|❤️|𠮷|e\u0301",
    ],
)
def test_numbers_urls_and_emoji_are_single_pieces(pieces):
    assert pieces_of(pieces.replace("|", "")) == pieces.split("|")


def test_folding_keeps_every_offset(registry):
    fold = Folding.of(registry.create(srlfw.Language, "zh_ctb"))
    assert fold("ＧＤＰ増長３％，㍿ﬁ\u3000\r\x85´\ud800") == "GDP増长3%,㍿ﬁ \n\n´\ufffd"


@pytest.mark.parametrize(
    "parts",
    [
        "他说：“我来了。”|她笑了，很开心！|真的？！|好",
        "价格涨了3.5%，达1,000元。|见http://a.com/b?c=d。",
        "价格涨了３．５％。|他来了.|她走了",
        "1. 他来了😀。😀|她走了。 。",
        "他看了《谁？我！》。|好。",
        "他喊着“加油！快跑！”冲过了终点。|大家笑了。",
        "她问了声「在嗎？」便推門進去。",
        '他回了句"不去!"转身走了。',
        "她说了一句：“走吧。”就出了门。|天黑了。",
        "“快看！”小周指着窗外喊道。|“来了。”|妈妈说：“慢点。”|他点点头。",
        "她问：“去吗？”，没人回答。",
        "这个办法（真的！）很管用。",
        "他说“我累了。”|大家都散了。",
        "排名No.1的球队输了。",
    ],
)
def test_chinese_sentences(registry, parts):
    assert texts(registry, parts.replace("|", "")) == parts.split("|")


def test_chinese_clauses(registry):
    parts = [
        "他说：",
        "“来了1,000人，",
        "１，０００人；",
        "9:30到……",
        "苹果、梨，",
        "见http://a.com/1,2，",
        "好。”",
    ]
    assert texts(registry, "".join(parts), clauses=True) == parts


@pytest.mark.parametrize(
    "parts",
    [
        "Gov. Lee met J. K. Smith in the U.S. today.|He paid $3.50.|ok then",
        "“Stop!” he said... and left.|Why?|See a.com/b.html, e.g. now.",
        'She said "go."|He went.',
        "They sell to Initech Inc., Globex Corp.; and the U.K., too.",
        "Bring fruit, e.g., Gala apples, etc., and cups etc. for all.|Lee et al. (2020) agree.",
        "Is it far?|No.|Buses go there.|Take No. 12 on Sat. at noon.|We sat in the Sun.|Rain came.",
        "She moved to the U.K.|The U.K. Navy hired Mr. He.|So did I.|We left.",
        '"Who is it?" Ann asked.|"Me!"|Bob said, "Come in."|He came.',
        'He wrote "No. Never!" on the wall (really!) and joined Yahoo!, Inc. in May.',
        "A. The first item",
    ],
)
def test_english_sentences(registry, parts):
    assert texts(registry, parts.replace("|", " "), "en_ptb") == parts.split("|")


def test_a_line_end_ends_a_sentence_and_white_space_is_none(registry):
    assert texts(registry, " 标题\r\n\r\n\u3000正文 好\u2028完\n") == ["标题", "正文 好", "完"]


def test_a_term_is_not_split(registry):
    assert texts(registry, "他看了你好，李焕英，哭了", clauses=True, terms=["你好,李煥英"]) == [
        "他看了你好，李焕英，",
        "哭了",
    ]


def test_an_endless_sentence_is_cut_at_a_comma_if_it_has_one(registry):
    assert {len(text) for text in texts(registry, "好" * 4 * MAX_PIECES)} == {MAX_PIECES}
    assert all(text.endswith("，") for text in texts(registry, "他买了很多书，" * 200))
    assert max(map(len, texts(registry, "extraordinarily " * 500, "en_ptb"))) <= MAX_CHARACTERS


def test_an_endless_piece_is_one_word(registry):
    endless = "a-" * MAX_CHARACTERS + "a"
    assert [part.words or part.text for part in split(registry, f"好{endless}好")] == ["好", [endless], "好"]


def test_conventions_come_from_the_corpus(registry, sample):
    language = registry.create(srlfw.Language, "generic")
    learned = conventions_of(sample.split("train"), language)
    assert (learned["clauses"], set(learned["marks"]) >= set(",。")) == (False, True)
    clauses = [Sentence(["Ing.", "Li", "came", "no", "."]), Sentence(["no.", "1", ","])] * 5
    clauses += [Sentence(["Then", "then"])] * 3
    expected = {"clauses": True, "marks": ",.", "abbreviations": ["Ing."], "starters": ["Then"]}
    assert conventions_of(clauses, language).items() >= expected.items()


@pytest.mark.parametrize(
    ("language", "parts"),
    [
        ("de", "Am 12. Mai holt er z. B. Brot bzw. Milch.|Das war 1999.|Anna kam am 03.10. um neun."),
        ("de", "„Halt!“ rief sie.|„Warum?“|Er wurde 2.|Dann ging er."),
        ("en", "She counted to 12.|Ann lives in Calif. now."),
    ],
)
def test_cuts_follow_the_tokenizers_language(language, parts):
    Path("r.toml").write_text(f'given = []\n[stages.words]\nstage = "tokenizer"\nlanguage = "{language}"')
    corpus = srlfw.Corpus("toy", {"train": [Sentence(["Dann", ",", "dann", "."])] * 3}, "universal")
    model = srlfw.train(srlfw.load_recipe("r.toml"), corpus)
    assert [sentence.text for sentence in model(parts.replace("|", " "))] == parts.split("|")
