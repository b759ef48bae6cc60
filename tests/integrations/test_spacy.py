import itertools
import random
import shutil
import subprocess
import sys

import pytest
from helpers import DATA, ROOT, is_tree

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


def pipeline(language, **config):
    import spacy

    nlp = spacy.blank(language)
    nlp.add_pipe("pydfs", config=config)
    return nlp


def test_the_model_follows_the_pipelines_language():
    assert pipeline("de")("Die Kinder spielen.")[1].lemma_ == "Kind"
    assert pipeline("xx")("The children play.")[1].lemma_ == "child"
    with pytest.raises(pydfs.ModelError, match="no model for the pipeline's language, 'pl'"):
        pipeline("pl")("Dzieci grają.")
    assert pipeline("pl", model="de")("Die Kinder spielen.")[1].lemma_ == "Kind"


@pytest.mark.parametrize(
    ("language", "text", "contractions"),
    [
        ("it", "Il libro della ragazza è nel cassetto.", ["della", "nel"]),
        ("fr", "Il parle du projet aux enfants près du lac.", ["du", "aux", "du"]),
        ("pt", "O livro da menina está no quarto.", ["da", "no"]),
        ("de", "Wir gehen zum Bahnhof und warten im Café.", ["zum", "im"]),
    ],
)
def test_contractions_are_split_for_the_parser(language, text, contractions):
    from spacy.tokens import Doc

    nlp = pipeline(language)
    (sentence,) = pydfs.load(language)(text)
    wanted = {}
    for word in sentence:
        head = sentence.parent(word) or word
        label = word.deprel if word.head else "ROOT"
        wanted.setdefault(word.start_char, (word.upos, label, head.start_char))
    doc = nlp(text)
    assert [t.text for t in doc] == [t.text for t in nlp.make_doc(text)]
    assert {t.idx: (t.pos_, t.dep_, t.head.idx) for t in doc} == wanted
    assert [t.text for t in doc if t.text in contractions and t.pos_ == "ADP"] == contractions
    given = nlp(Doc(nlp.vocab, [t.text for t in doc], sent_starts=[t.i == 0 for t in doc]))
    assert annotations(given) == annotations(doc)


def test_punctuation_that_spacy_splits_off_a_word_does_not_change_the_tree():
    from spacy.tokens import Doc

    nlp = pipeline("it")
    words = ["L", "'", "uomo", "dell", "'", "isola", "parla", "."]
    doc = nlp(Doc(nlp.vocab, words, [False, False, True, False, False, True, False, False]))
    assert [t.pos_ for t in doc] == [
        "DET",
        "PUNCT",
        "NOUN",
        "ADP",
        "PUNCT",
        "NOUN",
        "VERB",
        "PUNCT",
    ]
    assert [t.head.i for t in doc] == [2, 0, 6, 5, 3, 2, 6, 6] and doc[0].lemma_ == "il"


def test_any_tokens_and_boundaries_are_kept():
    from spacy.tokens import Doc

    nlp, rng = pipeline("it"), random.Random(1)
    text = "L'uomo dell'isola,  storico-culturale!!! #Monti 'x' va\nnel bosco. C'è 10 000."
    for _ in range(200):
        cuts = {0, len(text), *rng.sample(range(len(text)), rng.randrange(len(text)))}
        words = [text[start:end] for start, end in itertools.pairwise(sorted(cuts))]
        starts = [not word.isspace() and rng.random() < 0.1 for word in words]
        starts[0] = True
        doc = nlp(Doc(nlp.vocab, words, [False] * len(words), sent_starts=list(starts)))
        assert [t.text for t in doc] == words
        assert is_tree([0 if t.head == t else t.head.i + 1 for t in doc], single_root=False)
        assert [t.is_sent_start for t in doc] == starts
        assert [t.pos_ == "SPACE" for t in doc] == [t.is_space for t in doc]


def test_words_that_share_tokens_always_give_a_tree():
    import spacy
    from spacy.tokens import Doc

    from pydfs._base.spacy_doc import AlignedSentence, annotate

    rng, vocab = random.Random(1), spacy.blank("xx").vocab
    for _ in range(500):
        order = rng.sample(range(1, 9), 8)
        heads = {word: rng.choice(order[:at] or [0]) for at, word in enumerate(order)}
        words = [pydfs.Word(n, "a", *[None] * 4, heads[n], "dep", None, None) for n in range(1, 9)]
        tokens = list(itertools.accumulate((rng.randint(0, 1) for _ in range(7)), initial=0))
        doc = Doc(vocab, ["a"] * (tokens[-1] + 1))
        annotate(doc, [AlignedSentence(tokens, words)], {})
        assert is_tree([0 if t.head == t else t.head.i + 1 for t in doc])


def test_chinese_characters_are_joined_into_words():
    from spacy.tokens import Doc

    text = "我们昨天在北京大学学习 Python 语言。他们喜欢音乐。"
    nlp = pipeline("zh")
    expected = pydfs.load("zh")(text).to_spacy(nlp.vocab)
    doc = nlp(text)
    assert doc.text == text and annotations(doc) == annotations(expected)
    assert {"昨天", "Python"} <= {t.text for t in doc}
    words = ["他们", "喜", "欢", "音乐"]
    assert [t.text for t in nlp(Doc(nlp.vocab, words, [False] * 4))] == words


@pytest.mark.parametrize(
    ("language", "words", "heads", "deps", "pos"),
    [
        ("fr", "Le chat noir de Paul", [1, 1, 1, 4, 1], "det ROOT amod case nmod", "D N A P N"),
        ("en", "very big dogs bark", [1, 2, 3, 3], "advmod amod nsubj ROOT", "A A N V"),
        ("en", "only dogs bark", [1, 2, 2], "advmod nsubj ROOT", "A N V"),
        ("de", "das Haus des Mannes", [1, 1, 3, 1], "nk ROOT nk ag", "D N D N"),
    ],
)
def test_other_parsers_trees_keep_spacys_noun_chunks(language, words, heads, deps, pos):
    import spacy
    from spacy.tokens import Doc

    def chunks(vocab):
        names = {"D": "DET", "N": "NOUN", "A": "ADJ", "P": "ADP", "V": "VERB"}
        tags = [names[tag] for tag in pos.split()]
        doc = Doc(vocab, words.split(), heads=heads, deps=deps.split(), pos=tags)
        return [chunk.text for chunk in doc.noun_chunks]

    nlp = pipeline(language)
    nlp(words)
    assert chunks(nlp.vocab) == chunks(spacy.blank(language).vocab) != []


def test_a_chunker_that_reads_universal_labels_is_left_alone():
    import spacy

    nlp = pipeline("fr")
    own = spacy.blank("fr").vocab.get_noun_chunks
    assert nlp("Le chat dort.").noun_chunks_iterator is nlp.vocab.get_noun_chunks is own


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "We sold the boats.", ["We", "the boats"]),
        ("en", "Cats and dogs sleep.", ["Cats", "dogs"]),
        ("de", "Die Kinder lesen ein Buch.", ["Die Kinder", "ein Buch"]),
        ("ru", "Дети читают новую книгу.", ["Дети", "новую книгу"]),
    ],
)
def test_copies_of_a_document_have_its_noun_chunks(language, text, expected):
    from spacy.tokens import Doc

    nlp = pipeline(language)
    doc = nlp(text)
    for copy in (doc, doc[:].as_doc(), Doc(nlp.vocab).from_bytes(doc.to_bytes())):
        assert [chunk.text for chunk in copy.noun_chunks] == expected


def test_tokens_outside_entities_are_marked_if_the_recognizer_ran(nlp, english):
    with_entities, parser = pipeline("en", entities=True), pydfs.load(entities=True)
    for text, marks in (("It rained.", "OOO"), ("Mary Smith left.", "BIOO")):
        for doc in (with_entities(text), parser(text).to_spacy()):
            assert "".join(t.ent_iob_ for t in doc) == marks
        for doc in (nlp(text), english(text).to_spacy()):
            assert not doc.has_annotation("ENT_IOB")


def test_enhanced_arcs_point_at_spacys_tokens(nlp):
    doc = pipeline("en", enhanced=True)("It rained.  She wanted to sing.")
    assert doc[4]._.deps == ((5, "nsubj"), (7, "nsubj:xsubj")) and doc[5]._.deps == ((5, "ROOT"),)
    assert nlp("She wanted to sing.")[0]._.deps == ()


def test_entities_of_an_earlier_component_are_kept():
    nlp = pipeline("en", entities=True)
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "X", "pattern": "Smith"}])
    doc = nlp("Mary Smith lives in Boston.")
    assert [(span.text, span.label_) for span in doc.ents] == [("Smith", "X"), ("Boston", "LOC")]


def test_the_benchmark_compares_the_component_with_parse(tmp_path):
    text = "Il libro della ragazza è nel cassetto. Vado al mercato."
    (tmp_path / "gold.conllu").write_text(pydfs.load("it")(text).to_conllu(), "utf-8")
    script = [sys.executable, ROOT / "bench/spacy_component.py", f"it={tmp_path}/gold.conllu"]
    row = subprocess.run(script, capture_output=True, text=True, check=True).stdout.split("\n")[2]
    assert row == "| it | 9 | 100.00 | 100.00 | 100.00 | 3 of 3 |"
