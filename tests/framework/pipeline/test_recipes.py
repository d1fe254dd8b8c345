from pathlib import Path

import pytest

from srlfw import SrlfwError, load_recipe
from srlfw.pipeline.recipe import Recipe
from srlfw.pipeline.recipe_files import SHIPPED, parse_setting, parse_settings


def load(*settings, name="m2_svm"):
    return load_recipe(name, dict(map(parse_setting, settings)))


def marks_of(path):
    return [pytest.mark.encoder] if path.stem in ("encoder", "zh_neural", "en_neural") else []


@pytest.mark.parametrize(
    "path",
    [pytest.param(path, id=path.stem, marks=marks_of(path)) for path in sorted(SHIPPED.glob("*.toml"))],
)
def test_each_shipped_recipe_is_valid_and_survives_being_stored(path, registry):
    recipe = load_recipe(f"recipes/{path.name}", registry=registry)
    assert recipe.description
    assert Recipe.from_table(recipe.table(), registry, "stored").table() == recipe.table()


def test_a_bare_name_replaces_the_whole_learner_and_a_key_only_itself():
    identify = (
        load("stages.roles.identify.learner=crf", "stages.roles.identify.learner.c2=2")
        .stages["roles"]
        .identify
    )
    assert (identify.learner.name, identify.learner.c2) == ("crf", 2)
    learner = load("stages.roles.classify.learner.c=5").stages["roles"].classify.learner
    assert (learner.kernel, learner.c) == ("linear", 5)


def test_extends_merges_stages_by_name_and_paths_follow_their_file(tmp_path):
    folder = tmp_path / "experiments"
    folder.mkdir()
    (folder / "base.toml").write_text(
        'extends = "m1_svm"\ncorpus = "mine.jsonl"\nstages.roles.learner.beam = 7'
    )
    (tmp_path / "mine.toml").write_bytes(
        b'\xef\xbb\xbfextends = "experiments/base.toml"\r\nstages.chunks.learner = { name = "crf" }\r\n'
    )
    recipe = load_recipe("mine.toml")
    assert (recipe.name, recipe.corpus) == ("mine", "experiments/mine.jsonl")
    assert recipe.stages["chunks"].learner.name == "crf"
    assert (recipe.stages["roles"].learner.beam, recipe.stages["roles"].learner.kernel) == (7, "poly2")


def test_a_stage_can_be_dropped_when_its_layer_is_given():
    recipe = load("stages.chunks=false", 'given=["words", "pos", "predicates", "chunks"]')
    assert list(recipe.stages) == ["roles"]


def test_a_stage_that_nothing_needs_does_not_become_the_last(tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "fast"\nstages.chunks.extends = "chunk_crf"')
    assert load_recipe("mine.toml").predicts == ["chunks", "arguments"]


def test_a_recipe_cannot_extend_itself(tmp_path):
    (tmp_path / "a.toml").write_text('extends = "b.toml"')
    (tmp_path / "b.toml").write_text('extends = "a.toml"')
    with pytest.raises(SrlfwError, match="extends itself"):
        load_recipe("a.toml")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        (
            "stages.roles.identify.learner.kernal=linear",
            "identify.learner: unknown key 'kernal'; did you mean 'kernel'",
        ),
        ("stages.roles.identify.learner.kernel=rbf", "'linear' or 'poly2', not 'rbf'"),
        ("stages.roles.classify.learner=svn", "unknown learner 'svn'; did you mean 'svm'"),
        (
            'stages.chunks.templates=["windows"]',
            "stages.chunks.templates: unknown template 'windows'; did you",
        ),
        ("stages.chunks.templates=[]", "at least one template"),
        ("stages.chunks.templates=[window]", "quote its strings"),
        ("stages.roles.unit=word", "unknown unit 'word'"),
        ("stages.chunks=false", "roles needs chunks: add a stage"),
        ('given=["words", "pos", "predicates", "arguments"]', "roles gives arguments, which `given`"),
        ('stages.roles.identify.templates=["frame"]', "units that have a frame"),
        ("stages.roles.classify.learner.multiclass=pairwise", 'needs kernel = "poly2"'),
        ("templates.verb_formation.complement=[]", "did you mean 'complements'"),
        ("sead=1", "did you mean 'seed'"),
        ("seed", "write it as KEY=VALUE"),
    ],
)
def test_a_mistake_is_named_before_any_work(setting, message):
    with pytest.raises(SrlfwError) as error:
        load(setting)
    assert message in str(error.value)


def test_an_unknown_recipe_gets_its_near_match():
    with pytest.raises(SrlfwError, match="did you mean 'm2_svm'"):
        load(name="recipes/m2_svn.toml")


def test_a_stage_names_the_stage_that_it_extends_if_there_are_several(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('stages.first.extends = "m2_svm#chunks"')
    assert load_recipe(path).stages["first"] == load_recipe("chunk_svm").stages["chunks"]
    path.write_text('stages.first.extends = "m2_svm"')
    with pytest.raises(SrlfwError, match='stages: "m2_svm#chunks", "m2_svm#roles"'):
        load_recipe(path)


def test_a_recipe_adds_to_an_inherited_list():
    Path("base.toml").write_text('extends = "m1_svm"\nstages.roles.templates = ["chunk"]')
    Path("child.toml").write_text('extends = "base"\nstages.roles.templates.add = ["link", "chunk"]')
    key = "stages.roles.templates.add"
    settings = parse_settings([f"{key}=word", f'{key}=["pos"]', "stages.roles.constraints.add=framed_roles"])
    stage = load_recipe("child.toml", settings).stages["roles"]
    assert stage.templates == ["chunk", "link", "word", "pos"]
    assert stage.constraints == [*load_recipe("m1_svm").stages["roles"].constraints, "framed_roles"]


def test_adding_to_no_list_is_an_error():
    Path("r.toml").write_text(
        'stages.c = { strategy = "chunking", learner = "crf", templates.add = ["pos"] }'
    )
    with pytest.raises(SrlfwError, match=r"stages\.c: templates: there is no list to add to"):
        load_recipe("r.toml")
