"""The teacher that the package ships. The tests on a treebank download its encoder."""

import json

import pytest

import pydfs
from pydfs._models.languages import read_recipe
from pydfs._teacher import layout, shipped

pytestmark = pytest.mark.neural


@pytest.fixture(autouse=True)
def no_other_teacher(monkeypatch):
    monkeypatch.delenv(shipped.FOLDER_VARIABLE, raising=False)


def test_it_is_small_and_has_what_its_recipe_lists():
    from language_build.teacher_data import RECIPE, TeacherRecipe

    from pydfs._teacher.folder import read_tensors
    from pydfs._teacher.segmenter import stored_treebanks

    folder, recipe = shipped.find(), read_recipe(RECIPE, TeacherRecipe)
    assert sum(path.stat().st_size for path in folder.iterdir()) <= 12_000_000
    assert len(read_tensors(folder / layout.WEIGHTS)["conditions"]) == len(recipe.budgets)
    assert set(stored_treebanks(read_tensors(folder / layout.SEGMENTER))) == set(recipe.segmented)
    credits = json.loads((folder / layout.CREDITS).read_bytes())["credits"]
    assert [one["source"] for one in credits] == [one.source for one in recipe.all_credits()]


@pytest.mark.treebank
def test_refining_repairs_portuguese_trees(treebanks):
    gold = list(pydfs.read_conllu(next((treebanks / "pt_bosque").glob("dev.conllu*"))))[::20]
    fast, refined = (
        pydfs.evaluate(gold, pydfs.load("pt", retag=True, refine=mode).parse_all(gold)).las
        for mode in (None, "all")
    )
    assert refined > fast + 0.5


@pytest.mark.treebank
def test_the_segmenter_cuts_chinese_and_japanese():
    import torch

    from pydfs._teacher.pretrained import ENCODER
    from pydfs._teacher.segmenter import load_segmenter

    segmenter = load_segmenter(shipped.find() / layout.SEGMENTER, ENCODER, torch.device("cpu"))
    for treebank, words in [
        ("zh_gsdsimp", "他 昨天 在 北京 学习 历史 。"),
        ("ja_gsd", "猫 が 庭 で 遊ん だ 。"),
    ]:
        assert segmenter.cut([words.replace(" ", "")], treebank, False) == [words.split()]
