"""Tokenizers, taggers and word classes, learned from invented languages."""

import json
import random

import pytest
from helpers import invent_sentence, invent_treebank, run, tokens_of

import pydfs


def write_language(path, count, seed, spell=str, space=" ", with_text=True):
    """Nouns after a determiner take -s, and a preposition fuses with the determiner `dea`."""
    rng = random.Random(seed)
    texts, blocks = [], []
    for _ in range(count):
        words = invent_sentence(rng)
        rows, text = [], ""
        for number, (form, upos, xpos, feats, head, deprel) in enumerate(words, 1):
            before, after = words[number - 2], words[number % len(words)]
            plural = upos == "NOUN" and before[1] == "DET"
            shown = "." if upos == "PUNCT" else spell(form + "s" * plural)
            gap = "" if after[1] == "PUNCT" else space
            misc = "_" if gap or with_text else "SpaceAfter=No"
            if upos == "ADP" and after[0] == "dea":
                text += spell(form + "x") + space
                rows.append(f"{number}-{number + 1}\t{spell(form + 'x')}" + "\t_" * 7 + f"\t{misc}")
            elif not (form == "dea" and before[1] == "ADP"):
                text += shown + gap
            lemma = shown if upos == "PUNCT" else spell(form)
            cells = (number, shown, lemma, upos, xpos, feats, head, deprel, "_", misc)
            rows.append("\t".join(map(str, cells)))
        texts.append(text.strip())
        blocks.append(f"# text = {texts[-1]}\n" * with_text + "\n".join(rows) + "\n\n")
    path.write_text("".join(blocks), "utf-8")
    return space.join(texts)


def as_ideographs(form):
    return "".join(chr(0x4E00 + ord(letter)) for letter in form)


@pytest.mark.parametrize(
    "style",
    [
        {},
        {"with_text": False},
        {"space": ""},
        {"space": "", "spell": as_ideographs, "with_text": False},
    ],
    ids=["text", "space after", "no spaces", "ideographs"],
)
def test_the_whole_pipeline_is_learned(tmp_path, style):
    write_language(tmp_path / "train", 400, 1, **style)
    text = write_language(tmp_path / "test", 100, 2, **style)
    scores = pydfs.evaluate(tmp_path / "test", pydfs.train(tmp_path / "train")(text))
    assert min(scores.words, scores.upos, scores.xpos, scores.feats, scores.lemmas) > 97
    assert scores.sentences > 97 and scores.las > 90


def test_without_recorded_spacing_usual_spacing_is_understood(tmp_path):
    def change(word):
        return ("." if word[1] == "PUNCT" else word[0], *word[1:])

    parser = pydfs.train(invent_treebank(tmp_path / "train", 300, 1, change=change))
    for text in ("dea noa vea nob. noc veb nod.", "dea noa vea nob . noc veb nod ."):
        assert [tokens_of(s) for s in parser(text)] == [
            ["dea", "noa", "vea", "nob", "."],
            ["noc", "veb", "nod", "."],
        ]


def test_lemmas_of_unseen_words_follow_their_ending(tmp_path):
    write_language(tmp_path / "train", 300, 1)
    sentence = pydfs.train(tmp_path / "train").parse(
        ["dea", "quirks", "vea", "blob"], upos=["DET", "NOUN", "VERB", "NOUN"]
    )
    assert [word.lemma for word in sentence] == ["dea", "quirk", "vea", "blob"]


def opaque(variants, tags=True):
    """Each word gets one of some spellings that say nothing about it."""
    rng = random.Random(len(variants))

    def change(word):
        spelling = "".join(
            random.Random(f"{word[0]}{rng.choice(variants)}").choices("abcdefghij", k=7)
        )
        return (spelling, *(word[1:4] if tags else "___"), *word[4:])

    return change


@pytest.mark.parametrize("tags", [True, False], ids=["tagged", "no tags at all"])
def test_raw_text_teaches_words_that_the_treebank_lacks(tmp_path, tags):
    train = invent_treebank(tmp_path / "train", 300, 1, change=opaque([0], tags))
    test = invent_treebank(tmp_path / "test", 100, 2, change=opaque([0, 1, 1], tags))
    raw = pydfs.read_conllu(invent_treebank(tmp_path / "raw", 4000, 3, change=opaque([0, 1])))
    (tmp_path / "raw.txt").write_text("\n\n".join(" ".join(tokens_of(s)) for s in raw))

    def score(*flags):
        run("train", train, "-o", tmp_path / "model", *flags)
        run("parse", "-m", tmp_path / "model", test, "--retag", "-o", tmp_path / "out")
        return pydfs.evaluate(test, tmp_path / "out")

    without, with_text = score(), score("--raw-text", tmp_path / "raw.txt")
    assert with_text.las > without.las + 20 and with_text.upos > 85
    assert json.loads(run("info", tmp_path / "model", "--json").stdout)["raw_text"] == ["raw.txt"]


def test_model_labelled_sentences_teach_but_never_calibrate(tmp_path, train_file, test_file):
    gold = invent_treebank(tmp_path / "gold", 12, 5)
    alone, helped = pydfs.train(gold), pydfs.train(gold, model_labelled=train_file)
    before, after = (
        pydfs.evaluate(test_file, p.parse_all(pydfs.read_conllu(test_file))).las
        for p in (alone, helped)
    )
    assert after > max(before + 2, 95)
    info = helped.info()
    assert info["held_out"]["words"] == info["words"] < info["model_labelled_words"] / 20


def test_empty_extra_files_are_refused(tmp_path, test_file):
    (tmp_path / "empty").write_text("\n")
    for option, message in (("raw_text", "has no words"), ("model_labelled", "no word has a HEAD")):
        with pytest.raises(pydfs.InputError, match=f"empty:1: .*{message}"):
            pydfs.train(test_file, **{option: tmp_path / "empty"})
