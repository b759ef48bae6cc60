import shutil

import pytest
from helpers import DATA

import pydfs

pytestmark = pytest.mark.spacy

TEXT = "  The old  dog didn't chase\nthe cats.\n\nWe sold it to Anna. \t"


def annotations(doc):
    return [(t.text, t.lemma_, t.pos_, t.tag_, str(t.morph), t.head.i, t.dep_) for t in doc]


@pytest.fixture(scope="module")
def nlp():
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("pydfs")
    return nlp


def test_the_component_annotates_spacys_own_tokens(nlp):
    doc = nlp(TEXT)
    assert [t.text for t in doc] == [t.text for t in nlp.make_doc(TEXT)]
    assert [s.text.strip() for s in doc.sents] == [
        "The old  dog didn't chase\nthe cats.",
        "We sold it to Anna.",
    ]
    assert annotations(doc)[9] == (
        "the",
        "the",
        "DET",
        "DT",
        "Definite=Def|PronType=Art",
        10,
        "det",
    )
    assert (doc[10].lemma_, doc[10].head.text, doc[10].head.dep_) == ("cat", "chase", "ROOT")
    assert all(t.pos_ == "SPACE" and not t.head.is_space for t in doc if t.is_space)


def test_spacys_tools_run_on_the_result(nlp):
    from spacy import displacy
    from spacy.matcher import DependencyMatcher

    doc = nlp(TEXT)
    assert [c.text for c in doc.noun_chunks] == ["The old  dog", "the cats", "We", "it", "Anna"]
    matcher = DependencyMatcher(nlp.vocab)
    verb = {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"LEMMA": "sell"}}
    thing = {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "thing", "RIGHT_ATTRS": {"DEP": "obj"}}
    matcher.add("sale", [[verb, thing]])
    assert [[doc[i].text for i in found] for _, found in matcher(doc)] == [["sold", "it"]]
    assert ">nsubj<" in displacy.render(doc, jupyter=False)


@pytest.mark.parametrize("text", ["", " ", "\n\n \n", "a"])
def test_empty_and_blank_texts(nlp, english, text):
    for doc in (nlp(text), english(text).to_spacy()):
        assert doc.text == text and [t.dep_ for t in doc if t.head == t] == ["ROOT"] * bool(text)


def test_sentences_that_are_set_are_kept(nlp):
    from spacy.tokens import Doc

    doc = nlp(
        Doc(
            nlp.vocab,
            ["Yes", ".", "No", "we", "left"],
            sent_starts=[True, False, False, True, False],
        )
    )
    assert [len(sentence) for sentence in doc.sents] == [3, 2]


def test_a_saved_pipeline_needs_no_other_file_and_runs_in_processes(tmp_path):
    import spacy

    shutil.copy(DATA / "format-1.pydfs", tmp_path / "model")
    nlp = spacy.blank("en")
    nlp.add_pipe("pydfs", config={"model": str(tmp_path / "model")})
    texts = [f"dea noas vea no{letter}. " for letter in "abcdef"]
    wanted = [annotations(nlp(text)) for text in texts]
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "model").unlink()
    again = spacy.load(tmp_path / "saved")
    assert [annotations(doc) for doc in again.pipe(texts, n_process=2, batch_size=2)] == wanted
    assert wanted[0][1][1:3] == ("noa", "NOUN")
    assert (
        annotations(type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes())(texts[0]))
        == wanted[0]
    )


def test_to_spacy_keeps_the_text_and_the_trees(english, nlp):
    text = "\ufeff" + TEXT + "\u00a0Café\u200b."
    document = english(text)
    doc = document.to_spacy(nlp.vocab)
    assert doc.text == text and len(list(doc.sents)) == len(document)
    arcs = [(w.form, s[w.head - 1].form if w.head else w.form) for s in document for w in s]
    assert [(t.text, t.head.text) for t in doc if t.pos_ != "SPACE"] == arcs and list(
        doc.noun_chunks
    )


def test_a_token_that_its_words_do_not_spell_stays_whole():
    doc = pydfs.load(DATA / "format-1.pydfs")("noa vea nob prax nocs.").to_spacy()
    assert [(t.text, t.head.text) for t in doc[3:5]] == [("prax", "nocs"), ("nocs", "vea")]
