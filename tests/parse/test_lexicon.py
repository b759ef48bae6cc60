"""A user's own lemmas at parse time."""

import pickle

import pytest
from helpers import DATA, run, tokens_of

import pydfs
from pydfs.cli import main

TEXT = "Boats sank. We sold the boats to the US, and they told us."


@pytest.fixture
def lexicon(tmp_path):
    path = tmp_path / "lemmas.tsv"
    path.write_text("# Mine\nboats\tvessel\tNOUN\nsold\tbargain\tNOUN\nUS\tUnited States\tPROPN\n")
    return path


def lemmas(sentences):
    return {word.form: word.lemma for sentence in sentences for word in sentence}


def test_only_the_lemmas_of_matching_words_change(english, lexicon):
    before, after = english(TEXT), pydfs.load(lexicon=lexicon)(TEXT)
    changed = dict(lemmas(after).items() - lemmas(before).items())
    assert changed == {"Boats": "vessel", "boats": "vessel", "US": "United States"}
    assert [w[3:] for s in after for w in s] == [w[3:] for s in before for w in s]


@pytest.mark.parametrize(
    ("entries", "form", "lemma"),
    [
        ([("us", "lower"), ("US", "upper")], "US", "upper"),
        ([("us", "lower"), ("US", "upper")], "Us", "lower"),
        ([("US", "upper")], "us", None),
        ([("a", "first"), ("a", "last")], "a", "last"),
        ([("caf\u00e9s", "found")], "CAFE\u0301S", "found"),
        ([("cafe\u0301s", "found")], "Caf\u00e9s", "found"),
        ([("o'clock", "found")], "o\u2019clock", "found"),
        ([("οδός", "found")], "ΟΔΌΣ", "found"),
    ],
)
def test_how_forms_are_matched(english, entries, form, lemma):
    parser = pydfs.load(lexicon=[(*entry, "NOUN") for entry in entries])
    wanted = lemma or english.parse([form], upos=["NOUN"])[0].lemma
    assert parser.parse([form], upos=["NOUN"])[0].lemma == wanted


def test_a_given_lemma_stays_unless_the_input_is_retagged(english, lexicon):
    given = english(TEXT).sentences
    assert lemmas(pydfs.load(lexicon=lexicon).parse_all(given))["boats"] == "boat"
    assert lemmas(pydfs.load(lexicon=lexicon, retag=True).parse_all(given))["boats"] == "vessel"


def test_a_sparse_model_without_lemmas_gets_them(test_file):
    sentence = next(iter(pydfs.read_conllu(test_file)))
    noun = next(word.form for word in sentence if word.upos == "NOUN")
    parser = pydfs.load(DATA / "format-2.sparse.pydfs", lexicon=[(noun, "mine", "NOUN")])
    parsed = parser.parse(tokens_of(sentence), upos=[word.upos for word in sentence])
    assert {word.form for word in parsed if word.lemma == "mine"} == {noun}


def test_a_pickle_holds_the_entries(lexicon):
    pickled = pickle.dumps(pydfs.load(lexicon=str(lexicon)))
    lexicon.unlink()
    assert lemmas(pickle.loads(pickled)(TEXT))["boats"] == "vessel"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a\tb\tNOUN\nboats vessel NOUN\n", ":2: expected a form, a lemma and a UPOS"),
        ("boats\tves\rsel\tNOUN\n", ":1: expected a form"),
        ("boats\tNOUN\tvessel\n", ":1: 'vessel' is not a UPOS"),
        ("boats\tvessel\tNOUN\tplural\n", ":1: expected .* features such as .*'plural'"),
        ("# Nothing yet\n", ":1: the lexicon has no entries"),
    ],
)
def test_a_bad_file_names_its_line(lexicon, content, cause):
    lexicon.write_bytes(content.encode())
    with pytest.raises(pydfs.InputError, match=f"lemmas.tsv{cause}"):
        pydfs.load(lexicon=lexicon)


def test_a_lexicon_with_features_serves_for_parsing_too(lexicon):
    lexicon.write_text("boats\tvessel\tNOUN\tNumber=Plur\nsank\tsunk\tVERB\t\n")
    assert [word.lemma for word in pydfs.load(lexicon=lexicon).parse(["boats", "sank"])] == [
        "vessel",
        "sunk",
    ]


@pytest.mark.parametrize("entry", [("a", "b"), ("a", "b\tc", "X"), ("a", "", "X"), ("a", 1, "X")])
def test_a_bad_entry_is_refused(entry):
    with pytest.raises(pydfs.InputError, match="lexicon entry 1: expected"):
        pydfs.load(lexicon=[entry])


def test_search_and_collocations_see_the_lemmas(lexicon):
    flags = ("--count", "it.form", "--lexicon", lexicon)
    found = run("search", "{lemma:vessel}=it", *flags, stdin=TEXT.encode()).stdout
    assert found == b"1\tBoats\n1\tboats\n"
    flags = ("--min-count", 1, "--lexicon", lexicon)
    assert b"\nobj,vessel,1," in run("collocations", "sell", *flags, stdin=TEXT.encode()).stdout


def test_resuming_notices_an_edited_lexicon_and_none_is_written_over(tmp_path, lexicon):
    (tmp_path / "in.txt").write_text(TEXT)
    command = ["parse", str(tmp_path / "in.txt"), "--lexicon", str(lexicon), "-o"]
    for lemma in ("vessel", "ship"):
        lexicon.write_text(f"boats\t{lemma}\tNOUN\n")
        assert main([*command, str(tmp_path / "out.conllu"), "--resume"]) == 0
        assert lemmas(pydfs.read_conllu(tmp_path / "out.conllu"))["boats"] == lemma
    assert main([*command, str(lexicon)]) == 1 and "ship" in lexicon.read_text()


@pytest.mark.spacy
def test_a_saved_spacy_pipeline_holds_the_entries(tmp_path, lexicon):
    import spacy

    def pipeline():
        nlp = spacy.blank("en")
        nlp.add_pipe("pydfs", config={"lexicon": str(lexicon)})
        return nlp

    nlp = pipeline()
    nlp.to_disk(tmp_path / "saved")
    data, pickled = nlp.to_bytes(), pickle.dumps(nlp)
    lexicon.unlink()
    copies = spacy.load(tmp_path / "saved"), pipeline().from_bytes(data), pickle.loads(pickled)
    assert [one("Boats sank.")[0].lemma_ for one in (nlp, *copies)] == ["vessel"] * 4
