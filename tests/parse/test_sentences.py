"""The tokenizer's general rules, which every model has. The answers are model-labelled."""

import functools
import unicodedata

import pytest
from helpers import tokens_of
from official import validate

import pydfs

load = functools.cache(pydfs.load)


def sentences_of(doc):
    return [doc.text[sentence[0].start_char : sentence[-1].end_char] for sentence in doc]


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("fr", "« Je pars demain. » |Elle ne répondit pas."),
        ("fr", "«\u202fViens\u202f!\u202f» |«\u202fNon\u202f!\u202f»"),
        ("fr", "« Il fait nuit. |Rentrons.\n» |Ils partirent."),
        ("fr", "« Où vas-tu ? » demanda sa mère."),
        ("es", "—¡Cuidado! —gritó el guardia."),
        ("es", "—¿Vienes?\n|—Sí, ahora voy."),
        ("es", "Las FF. AA. desfilaron ayer."),
        ("ru", "— Стой! — крикнул сторож."),
        ("ru", "Он опоздал, т. е. не пришёл вовремя."),
        ("sv", "– Var är du? undrade pappa."),
        ("de", "Wir verkaufen z. B. Äpfel und Birnen."),
        ("ko", "회의는 2020. 3. 5. 열렸다."),
        ("zh", "你是谁?|我不认识你。"),
        ("zh", "他说完了．|大家都走了．"),
        ("zh", "价格是３．５元。"),
        ("zh", "他写了《为什么？怎么办》一书。"),
        ("zh", "妈妈说：「快睡觉。」|孩子关了灯。"),
        ("ja", "本当ですか?|信じられません。"),
        ("ja", "彼は「もう帰る！」と言った。"),
    ],
)
def test_sentences_end_at_the_bars(code, marked):
    doc = load(code)(marked.replace("|", ""))
    assert sentences_of(doc) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    ("code", "text", "token"),
    [
        ("sv", "Ta med t.ex. en bok.", "t.ex."),
        ("nb", "Vi så bl.a. Bergen.", "bl.a."),
        ("en", "Please open main.go.", "main.go"),
        ("zh", "请访问https://example.org/a?b=1了解详情。", "https://example.org/a?b=1"),
        ("ja", "資料はhttp://example.jp/aにあります。", "http://example.jp/a"),
    ],
)
def test_a_token_stays_whole(code, text, token):
    (sentence,) = load(code)(text)
    assert token in tokens_of(sentence)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("width", range(15, 22))
def test_wrapping_chinese_changes_no_word(tmp_path, width, newline):
    text = "为了方便附近的居民，这所大学决定在明年春天开放图书馆，并且延长周末的时间。"
    text += "很多学生表示支持这项计划。"
    wrapped = newline.join(text[at : at + width] for at in range(0, len(text), width))
    doc = load("zh")(wrapped)
    assert list(map(tokens_of, doc)) == list(map(tokens_of, load("zh")(text)))
    for word in (word for sentence in doc for word in sentence):
        assert wrapped[word.start_char : word.end_char].replace(newline, "") == word.form
    if (width, newline) == (15, "\n"):
        assert "SpacesInToken=" in doc.to_conllu()
        (tmp_path / "out").write_text(doc.to_conllu(), "utf-8")
        validate(tmp_path / "out")


@pytest.mark.parametrize(
    ("code", "plain", "written"),
    [
        ("ru", "Мама купила молоко.", "Ма\u0301ма купи\u0301ла молоко\u0301."),
        ("ja", "毎晩テレビを見ます。", "毎晩ﾃﾚﾋﾞを見ます。"),
        ("ja", "バスで行きます。", unicodedata.normalize("NFD", "バスで行きます。")),
        ("en", "The office finally opened.", "The o\ufb03ce \ufb01nally opened."),
    ],
)
def test_another_spelling_gets_the_same_tree_and_keeps_its_forms(code, plain, written):
    (wanted,), (got,) = load(code)(plain), load(code)(written)
    assert [(w.upos, w.head, w.deprel) for w in got] == [(w.upos, w.head, w.deprel) for w in wanted]
    assert [written[w.start_char : w.end_char] for w in got] == tokens_of(got)
