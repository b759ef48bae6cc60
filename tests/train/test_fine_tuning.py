"""`train --init`: a shipped model learns corrections, and keeps what they do not touch."""

import pytest
from helpers import DATA, EXAMPLE_TEXT, run

import pydfs
from pydfs._base.sentence import with_words
from pydfs._models.languages import load_language

pytestmark = pytest.mark.neural


@pytest.fixture(scope="module")
def corrected(folder, english):
    """It has no XPOS, and a label of its own for the object of "reboot"."""
    things = ["server", "router", "laptop", "phone", "printer", "machine"]
    texts = [f"{who} reboot the {thing}." for who in ("We", "They", "You") for thing in things]
    sentences = [english(text).sentences[0] for text in texts]

    def correct(word):
        return word._replace(xpos=None, deprel="obj:device" if word.id == 4 else word.deprel)

    path = folder / "corrected.conllu"
    path.write_text("".join(with_words(s, map(correct, s)).to_conllu() for s in sentences) * 30)
    return path


@pytest.fixture(scope="module")
def tuned(folder, corrected):
    pydfs.train(corrected, init="en", credit="Our team", device="cpu").save(folder / "tuned.pydfs")
    return folder / "tuned.pydfs"


def test_it_learns_a_new_label(tuned):
    assert pydfs.load(tuned)("We reboot the modem.").sentences[0][3].deprel == "obj:device"


def test_it_keeps_the_words_tags_and_entities_that_the_corrections_lack(tuned, english):
    text = EXAMPLE_TEXT.read_text("utf-8") + " Maria Jones didn't fly to Chicago on Monday."
    before, after = english(text).sentences, pydfs.load(tuned, entities=True)(text).sentences
    scores = pydfs.evaluate(before, after)
    assert scores.words == 100 and min(scores.las, scores.xpos, scores.lemmas) > 85
    assert [span.text for span in after[-1].entities] == ["Maria Jones", "Chicago"]


def test_it_keeps_the_language_licence_and_credits(tuned, english):
    info, parent = pydfs.load(tuned).info(), english.info()
    assert (info["language"], info["licence"]) == ("en", parent["licence"])
    own, *inherited = info["credits"]
    assert own["source"] == "Our team"
    assert inherited == [parent["credits"][0] | {"role": "First weights"}, *parent["credits"][1:]]
    assert b"Trained on  corrected.conllu" in run("info", tuned).stdout


def test_it_reports_the_gain_on_held_out_sentences(tmp_path, corrected, caplog):
    """The corrections attach the full stop to the object, which the shipped model never does."""
    text = corrected.read_text().replace("\t2\tpunct", "\t4\tpunct")
    (tmp_path / "moved.conllu").write_text(text)
    with caplog.at_level("INFO", "pydfs"):
        pydfs.train(tmp_path / "moved.conllu", init="en", device="cpu")
    assert "held-out sentences: 80.0 before fine-tuning, and 100.0 after" in caplog.text


def test_the_rates_follow_what_there_is_to_learn(english):
    from pydfs._train.distill.novelty import rate_scales

    own = english(EXAMPLE_TEXT.read_text("utf-8") * 5).sentences

    def scales(correct):
        corrected = [with_words(sentence, map(correct, sentence)) for sentence in own]
        found = rate_scales(english._archive, corrected)
        return round(found.others, 1), round(found.labels, 1)

    assert scales(lambda word: word) == (0.3, 0.3)
    assert scales(lambda w: w._replace(deprel=w.deprel.replace("det", "det:art"))) == (0.3, 10.1)
    assert scales(lambda w: w._replace(upos=w.upos.replace("DET", "PRON"))) == (1, 1)
    assert scales(lambda word: word._replace(head=word.id - 1)) == (1, 1)


def test_another_language_takes_only_the_weights(test_file):
    info = pydfs.train(test_file, init="de", language="xx", passes=1, device="cpu").info()
    assert info["language"] == "xx" and "GSD" in info["credit"]
    assert set(info["labels"]) == {w.deprel for s in pydfs.read_conllu(test_file) for w in s}


def test_what_cannot_be_used_is_refused(corrected, tuned, raw_file):
    with pytest.raises(pydfs.ModelError, match="only a dense model"):
        pydfs.train(corrected, init=DATA / "format-2.sparse.pydfs")
    with pytest.raises(pydfs.InputError, match="keeps its lemmatizer"):
        pydfs.train(corrected, init="en", lexicon=raw_file)
    with pytest.raises(pydfs.InputError, match="only through a teacher"):
        pydfs.train(corrected, init="en", raw_text=raw_file)
    with pytest.raises(ValueError, match="init for a dense one"):
        pydfs.train(corrected, init="en", order=2)
    assert b"destroy" in run("train", corrected, "--init", tuned, "-o", tuned, status=1).stderr


@pytest.mark.parametrize("code", ["en", "sv"])
def test_it_starts_from_the_old_models_trees_whatever_labels_it_adds(tmp_path, monkeypatch, code):
    from pydfs._train.student import training

    monkeypatch.setattr(training, "_FINE_TUNING_RATE_FACTOR", 0)
    monkeypatch.setattr(training, "_TRAINED_EMBEDDING_RATE", 0)
    parent, text = pydfs.load(code, selection="none"), EXAMPLE_TEXT.read_text("utf-8")
    (sentence,) = parent(load_language(code).sample)
    words = (w._replace(deprel=f"{w.deprel.partition(':')[0]}:new{w.id}") for w in sentence)
    (tmp_path / "new.conllu").write_text(with_words(sentence, words).to_conllu() * 3, "utf-8")
    tuned = pydfs.train(tmp_path / "new.conllu", init=code, passes=1, device="cpu")
    assert len(tuned.info()["labels"]) > len(parent.info()["labels"]) + 15
    labels = [label for one in tuned._with(selection="none")(text) for label in one.deprels]
    assert not [label for label in labels if ":new" in label]
    assert tuned._archive.text("style") == parent._archive.text("style")
