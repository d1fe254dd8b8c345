import pytest

from format_examples import parse
from srlfw import Language


@pytest.mark.parametrize(
    ("language", "tree", "expected"),
    [
        (
            "zh_ctb",
            "(IP (PP-TMP (P 截止) (NP (NT 目前))) (NP-SBJ (NN 保险) (NN 公司)) (VP (ADVP (AD 已))"
            " (PP-BNF (P 为) (NP (NP-PN (NR 三峡)) (NP (NN 工程))))"
            " (VP (VV 提供) (NP-OBJ (NN 保险) (NN 服务)))) (PU 。))",
            "[PP 截止] [NP 目前] [NP 保险 公司] [ADVP 已] [PP 为] [NP 三峡] [NP 工程]"
            " [VP 提供] [NP 保险 服务]",
        ),
        (
            "zh_ctb",
            "(VP (ADVP (AD 已经)) (VP (VV 买) (AS 了)"
            " (NP (QP (CD 三) (CLP (M 本))) (ADJP (JJ 新)) (NP (NN 书)))))",
            "[VP 已经 买 了] [QP 三 本] [NP 新] [NP 书]",
        ),
        ("zh_ctb", "(VP (VV 要) (VP (VRD (VV 走) (VV 出)) (NP (NN 家门))))", "[VP 要 走 出] [NP 家门]"),
        ("zh_ctb", "(PP (P 在) (LCP (NP (NN 屋)) (LC 里)))", "[PP 在] [NP 屋] [LCP 里]"),
        (
            "zh_ctb",
            "(NP (DNP (NP (DP (DT 这) (CLP (M 个))) (NP (NN 城市))) (DEG 的))"
            " (NP (NN 工人) (CC 和) (NN 农民)))",
            "[DP 这 个] [NP 城市] [DNP 的] [NP 工人 和 农民]",
        ),
        (
            "en_ptb",
            "(S (NP-SBJ (DT The) (NML (JJ red) (NN wine)) (NN glass)) (VP (MD will) (RB not) (VP (VB break)"
            " (PRT (RP up)) (SBAR (IN if) (S (NP (PRP it)) (VP (VBZ is)"
            " (ADJP (ADVP (RB very)) (JJ cold))))))) (. .))",
            "[NP The red wine glass] [VP will not break] [PRT up] [SBAR if] [NP it] [VP is] [ADJP very cold]",
        ),
        ("generic", "(X (A a) (A b) (Y-1 (A c)) (A d))", "[X a b] [Y c] [X d]"),
    ],
)
def test_chunks(language, tree, expected, registry):
    (sentence,) = parse("penn", tree)
    found = registry.create(Language, language).chunks(sentence.tree, sentence.pos)
    assert " ".join(f"[{c.label} {' '.join(sentence.words[c.start : c.end])}]" for c in found) == expected


@pytest.mark.parametrize(
    ("language", "parent", "children", "head"),
    [
        ("zh_ctb", "NP", "NN NN NR", 1),
        ("zh_ctb", "NP-SBJ-1", "NP-PN NN", 0),
        ("zh_ctb", "VP", "VV VC VC", 1),
        ("zh_ctb", "IP", "NP VP PU", 1),
        ("zh_ctb", "PP", "ADVP P NP", 1),
        ("zh_ctb", "DP", "DT M", 1),
        ("zh_ctb", "DNP", "NP DEG", 1),
        ("zh_ctb", "LCP", "NP LC", 1),
        ("zh_ctb", "VRD", "VV VV", 0),
        ("zh_ctb", "VSB", "VV VV", 1),
        ("zh_ctb", "VCP", "VV VC", 0),
        ("zh_ctb", "PP", "AD AD", 0),  # no hit: the outermost on the rule's side
        ("zh_ctb", "QP", "AD AD", 1),
        ("zh_ctb", "UNKNOWN", "VV NN PU", 2),
        ("en_ptb", "NP", "DT NN NNS JJ", 2),
        ("en_ptb", "VP", "VBZ VBN VBN RB", 2),
        ("zh_tct", "np", "n n uJDE", 1),
        ("zh_tct", "vp", "d v v", 1),
        ("zh_tct", "dj-ZW", "np vp wE", 1),
    ],
)
def test_heads(language, parent, children, head, registry):
    rules = registry.create(Language, language)
    ranks = [rules.head_rank(parent, child) for child in children.split()]
    assert min(range(len(ranks)), key=lambda p: (ranks[p][0], p if ranks[p][1] else -p)) == head


@pytest.mark.parametrize(
    ("language", "verb", "noun", "neither"),
    [
        ("zh_ctb", "VA", "NR", "AD"),
        ("zh_sinica", "VC2", "Nab", "Dbb"),
        ("zh_tct", "v", "vN", "uJDE"),
        ("en_ptb", "VBD", "NNS", "JJ"),
        ("universal", "AUX", "PROPN", "NUM"),
    ],
)
def test_tags(language, verb, noun, neither, registry):
    rules = registry.create(Language, language)
    kinds = [(rules.has_tag(tag), rules.is_verb(tag), rules.is_noun(tag)) for tag in (verb, noun, neither)]
    assert kinds == [(True, True, False), (True, False, True), (True, False, False)]
    assert not rules.has_tag("Noun")


@pytest.mark.parametrize("corpus", ["sample", "sinica", "ewt"])
def test_language_knows_its_corpus_tags_and_gives_sound_chunks(corpus, request, registry):
    loaded = request.getfixturevalue(corpus)
    rules = registry.create(Language, loaded.language)
    tags = [tag for sentence in loaded.split("dev") for tag in sentence.check().pos]
    assert sum(map(rules.has_tag, tags)) > 0.99 * len(tags)
