"""The segmenters and the script table of tools/build_language.py, from the languages extra."""

import dataclasses

import pytest
from language_build.scripts import tokenizer_rules
from language_build.segment import segmented_line, write_segmented_text

import pydfs
from pydfs._models.languages import SegmenterRecipe, load_language


def test_a_space_of_the_text_is_written_twice():
    assert segmented_line(["用", "Word", " 写", "a b"]) == "用 Word   写 a  b\n"


@pytest.mark.languages
def test_the_chinese_table_maps_to_final_forms():
    table = tokenizer_rules(load_language("zh")).script
    assert "「學習著」".translate(str.maketrans(table)) == "“学习着”"
    assert not table.keys() & set(table.values())


@pytest.mark.languages
def test_the_chinese_segmenter_follows_the_treebanks_standard():
    from language_build.chinese_segmenter import ChineseSegmenter

    # The dictionaries have each of these places as one word.
    places = [["图书", "馆"], ["体育", "馆"], ["美术", "馆"], ["火车", "站"]]
    people = ["我们", "老师", "学生", "朋友", "孩子"]
    gold = [[one, verb, *place, "。"] for one in people for verb in "去在" for place in places]
    segmenter = ChineseSegmenter(gold, lambda letter: {"館": "馆"}.get(letter, letter))
    assert list(segmenter.segment(["医生去博物館。", ""])) == [
        ["医生", "去", "博物", "館", "。"],
        [""],
    ]


@pytest.mark.languages
def test_japanese_is_cut_once_with_kana_and_nouns(tmp_path, monkeypatch):
    from language_build import japanese_segmenter

    language = dataclasses.replace(load_language("ja"), segmenter=SegmenterRecipe("unidic", "raw"))
    (tmp_path / "raw").write_text("学校へ行く。\n", "utf-8")
    (tmp_path / "train.conllu").touch()
    monkeypatch.setattr(japanese_segmenter, "_MAX_NOUNS", 1000)
    (path,) = write_segmented_text(language, language.tokenizer, tmp_path, tmp_path)
    text, kana, *nouns = path.read_text("utf-8").splitlines()
    assert (text, kana) == ("学校 へ 行く 。", "がっこう へ いく 。")
    assert len(nouns) > 900 and all(noun.isalpha() for noun in nouns)
    monkeypatch.delattr(japanese_segmenter, "segment_japanese")
    assert write_segmented_text(language, language.tokenizer, tmp_path, tmp_path) == (path,)


def test_an_unknown_segmenter_is_refused(tmp_path):
    language = dataclasses.replace(load_language("ja"), segmenter=SegmenterRecipe("other", "raw"))
    with pytest.raises(pydfs.InputError, match="other: unknown segmenter; choose from unidic"):
        write_segmented_text(language, language.tokenizer, tmp_path, tmp_path)
