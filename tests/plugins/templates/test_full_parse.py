import srlfw
from srlfw import Proposition, Tree
from srlfw.learning import Segments
from srlfw.sentences import span_of
from support import context_of, stage_of

TREE = "(IP (NP (NN 保险) (NN 公司)) (VP (PP (P 为) (NP (NN 工程))) (VP (VV 提供) (AS 了) (NP (NN 服务)))))"


def described(registry, sentences, templates, language="zh_ctb"):
    """Each candidate argument, with its features."""
    stage = stage_of(registry, "spans", learner={"name": "svm", "loss": "sequence"}, whole=templates)
    units = stage.units(context_of(registry, language).batch(sentences))
    for block in Segments.within(units, units.start != units.predicate, 99, lambda units: units).blocks():
        columns = list(stage.whole.columns(block.features))
        yield from ((unit, [c.show(row) for c in columns]) for row, unit in enumerate(block.features.each()))


def test_a_candidates_place_in_the_tree(registry):
    sentence = registry.create(srlfw.Format, "penn").parse(TREE)
    sentence.props = [Proposition(4)]
    names = ["matching_phrase", "branch_label", "branch_edges", "tree_path", "tree_heads"]
    found = {"".join(unit.words): values for unit, values in described(registry, [sentence] * 2, names)}
    assert found["保险公司"] == ["NP", "NP", "starts, ends", "VP↑VP↑IP", "公司", "NN", "VP|AS_NP"]
    assert found["为工程"][:6] == ["PP", "PP", "starts, ends", "VP↑VP", "为", "P"]
    assert found["公司为"][:3] == ["∅", "NP", "within, long"]
    assert found["服务"][:4] == ["NP", "NP", "starts, ends", "VP"]


def test_paths_and_heads_equal_a_walk_down_each_sample_tree(registry, sample):
    def last_child_heads(node):
        children = [last_child_heads(c) if isinstance(c, Tree) else c for c in node.children]
        return Tree(node.label, children, [len(children) - 1])

    def line_to(word, node):
        below = next(child for child in node.children if word in range(*span_of(child)))
        return [node, *(line_to(word, below) if isinstance(below, Tree) else [below])]

    sentences = [sentence.without([]) for sentence in sample.split("dev")]
    for sentence in sentences:
        sentence.tree = last_child_heads(sentence.tree)
    for unit, values in described(registry, sentences, ["tree_path", "marked_head_word"]):
        own, predicates = (line_to(word, unit.sentence.tree) for word in (unit.start, unit.predicate))
        shared = sum(a is b for a, b in zip(own, predicates, strict=False))
        path = "↑".join(phrase.label for phrase in reversed(predicates[shared - 1 : -1]))
        head = unit.sentence.words[span_of(own[shared])[1] - 1]
        assert values == [path, registry.create(srlfw.Language, "zh_ctb").normalize(head)]


def test_branches_are_the_sisters_of_the_predicate_and_of_the_phrases_above_it(registry):
    sentence = registry.create(srlfw.Format, "penn").parse(TREE)
    sentence.props = [Proposition(4), Proposition(2)]
    units = registry.create(srlfw.UnitKind, "branch_by_branch").units(
        context_of(registry).batch([sentence] * 2)
    )
    around_verb, around_preposition = "保险公司 为工程 提供 了 服务", "保险公司 为 工程 提供了服务"
    assert ["".join(unit.words) for unit in units.each()] == f"{around_verb} {around_preposition}".split() * 2
    assert units.offsets.tolist() == [0, 5, 9, 14, 18]
