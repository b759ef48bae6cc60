"""Pickles and saved spaCy pipelines: today's, and those in tests/data/stored of each release."""

import io
import json
import multiprocessing
import pickle
import subprocess
import sys
import tarfile

import pytest
from helpers import DATA

import pydfs

MODELS = {"1e60ea1": "format-1.pydfs", "dfa2a5e": "format-2.dense.pydfs"}
SWEDISH = "Anna bor i Stockholm\nByggn. Tre rivs."


class Stored:
    def __init__(self, release, folder):
        with tarfile.open(DATA / "stored" / f"{release}.tar.xz") as archive:
            for entry in filter(tarfile.TarInfo.isfile, archive):
                (folder / entry.name).parent.mkdir(parents=True, exist_ok=True)
                (folder / entry.name).write_bytes(archive.extractfile(entry).read())
        self.folder = folder
        self.model = DATA / MODELS[release]
        self.expected = json.loads((folder / "expected.json").read_text())

    def __getitem__(self, name):
        return pickle.loads((self.folder / f"{name}.pickle").read_bytes())


@pytest.fixture(scope="module", params=MODELS)
def stored(request, tmp_path_factory):
    return Stored(request.param, tmp_path_factory.mktemp(request.param))


@pytest.fixture(scope="module")
def second(tmp_path_factory):
    return Stored("dfa2a5e", tmp_path_factory.mktemp("second"))


def annotations(doc):
    return [[t.text, t.lemma_, t.pos_, t.head.i, t.dep_] for t in doc]


def test_an_old_parser_has_its_model_and_settings(stored):
    parser = stored["parser"]
    same = pydfs.load(stored.model, selection="winners", max_loss=0.5, confidence=True, retag=True)
    assert parser._settings == same._settings and parser.info() == same.info()
    words = [list(word[:8]) for sentence in parser(stored.expected["text"]) for word in sentence]
    assert words == [word[:8] for word in stored.expected["words"]]


def test_old_results_are_whole(stored):
    document, expected = stored["document"], stored.expected
    assert (document.text, document.to_conllu()) == (expected["text"], expected["conllu"])
    assert [list(word) for sentence in document for word in sentence] == expected["words"]
    assert stored["sentence"].words == document.sentences[0].words
    assert stored["word"] == document.sentences[0][1] and type(stored["word"]) is pydfs.Word
    arrays = stored["arrays"]
    assert type(arrays) is pydfs.Arrays and arrays.forms.ndim == 1
    assert arrays.heads.tolist() == [word[6] for word in expected["words"]]
    scores = stored["scores"]
    assert type(scores) is pydfs.Scores and scores.las == scores.by["root"]["f1"] == 100
    assert [type(error) for error in stored["errors"]] == [pydfs.InputError, pydfs.ModelError]
    assert stored["functions"] == [pydfs.load, pydfs.read_conllu, pydfs.to_arrays, pydfs.evaluate]


def test_old_spans_and_matches_are_whole(second):
    sentence = second["sentence"]
    assert second["span"] == sentence.noun_chunks[0]
    assert second["match"] == next(pydfs.search("{}=verb >nsubj {}=subject", sentence))
    assert second["more-functions"] == [pydfs.search, pydfs.languages, pydfs.to_arrow]


def test_an_old_shipped_parser_gets_the_current_model_and_says_so(second, caplog):
    parser = second["sv-parser"]
    same = pydfs.load("sv", entities=True, lines="end", abbreviations=["Byggn."])
    assert parser(SWEDISH) == same(SWEDISH) != pydfs.load("sv")(SWEDISH)
    assert f"uses the shipped model {same.info()['id']}" in caplog.text
    assert second["default-parser"].info()["id"] == pydfs.load().info()["id"]
    assert second["default-parser"]._settings.max_loss == 0.5


def test_an_old_shipped_parser_opens_after_retraining(second, caplog, monkeypatch):
    monkeypatch.setattr("pydfs._models.registry.shipped_path", lambda code: second.model)
    assert second["sv-parser"].info() == pydfs.load(second.model).info()
    assert "which is not the one that it was written with" in caplog.text


@pytest.mark.spacy
def test_old_spacy_pipelines_are_whole(stored):
    import spacy
    from spacy.util import load_config

    config = load_config(stored.folder / "pipeline/config.cfg")
    from_bytes = spacy.util.get_lang_class("en").from_config(config)
    from_bytes.from_bytes((stored.folder / "pipeline.bytes").read_bytes())
    again = pickle.loads(pickle.dumps(stored["pipeline"]))
    for nlp in (stored["pipeline"], spacy.load(stored.folder / "pipeline"), from_bytes, again):
        assert nlp.get_pipe("pydfs")._parser._settings[:2] == ("winners", 0.5)
        doc = nlp(stored.expected["text"])
        # The old component did not split the contraction "prax", which is fifth.
        assert annotations(doc)[:5] == stored.expected["spacy"][:5]
        assert annotations(doc) == annotations(
            pydfs.load(stored.model, selection="winners", max_loss=0.5)(doc.text).to_spacy()
        )
    assert annotations(stored["spacy-doc"]) == stored.expected["spacy"]
    assert list(stored["spacy-doc"].noun_chunks)


@pytest.mark.spacy
def test_an_old_pipeline_with_no_model_says_which_it_uses(stored, caplog):
    assert stored["unused-default-pipeline"]("The children play.")[1].lemma_ == "child"
    assert pydfs.load().info()["id"] in caplog.text


@pytest.mark.spacy
@pytest.mark.parametrize("name", ["sv-pipeline", "unused-sv-pipeline"])
def test_an_old_pipeline_keeps_its_language_and_settings(second, name, caplog):
    assert [span.text for span in second[name]("Hon bor i Stockholm.").ents] == ["Stockholm"]
    assert pydfs.load("sv").info()["id"] in caplog.text


@pytest.mark.parametrize(
    "name", ["sv-parser", "match", "scores", pytest.param("spacy-doc", marks=pytest.mark.spacy)]
)
def test_an_old_pickle_opens_before_pydfs_is_imported(second, name):
    code = "import pickle, sys; pickle.load(sys.stdin.buffer)"
    data = (second.folder / f"{name}.pickle").read_bytes()
    subprocess.run([sys.executable, "-c", code], input=data, check=True)


def names_in(value):
    """Return the names of pydfs that a pickle of the value refers to."""
    names = set()

    class Recorder(pickle.Unpickler):
        def find_class(self, module, name):
            names.add(f"{module}.{name}")
            return super().find_class(module, name)

    Recorder(io.BytesIO(pickle.dumps(value))).load()
    return {name for name in names if name.startswith("pydfs")}


def test_everything_pickles_under_public_names(english):
    document = english(pydfs.Text("We sold the boat.", "a", {"year": 1999}))
    (sentence,) = document
    values = [english, pydfs.load(DATA / "format-2.dense.pydfs"), document, sentence, sentence[0]]
    values += [sentence.noun_chunks, list(pydfs.search("{}", sentence)), pydfs.to_arrays(document)]
    values += [pydfs.evaluate(document, document), pydfs.InputError(), pydfs.ModelError()]
    values.append(sentence.triples)
    public = set(pydfs.__all__) - {"decode"}
    assert names_in(values) == {f"pydfs.{name}" for name in public if name[0].isupper()}
    assert names_in([getattr(pydfs, name) for name in public]) == {f"pydfs.{n}" for n in public}


def test_a_parser_for_one_language_pickles_with_its_model(monkeypatch, caplog):
    parser = pydfs.load("sv", lines="end")
    pickled = pickle.dumps(parser)
    monkeypatch.setattr(pydfs._core.Archive, "load", None)
    assert pickle.loads(pickled)(SWEDISH) == parser(SWEDISH) and not caplog.text


def test_the_default_parser_pickles_as_its_settings_and_model_ids(caplog):
    parser = pydfs.load(max_loss=0.5)
    pickled = pickle.dumps(parser)
    assert len(pickled) < 1000 and pickle.dumps(pickle.loads(pickled)) == pickled
    assert not caplog.text
    german = pydfs.load("de").info()["id"]
    older = pickled.replace(german.encode(), b"de-00000000")
    assert pickle.loads(older)._settings == parser._settings
    assert caplog.messages == [
        f"pydfs: this pickle was written with the models de-00000000, but now uses {german}"
    ]


def test_a_parser_reaches_a_process_pool():
    parser = pydfs.load("sv")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(parser, [SWEDISH, "Hej."]) == [parser(SWEDISH), parser("Hej.")]


@pytest.mark.spacy
@pytest.mark.parametrize(("language", "model"), [("de", None), ("xx", "de")])
def test_a_pipeline_pickles_with_its_model_before_it_has_run(language, model, monkeypatch):
    import spacy

    nlp = spacy.blank(language)
    nlp.add_pipe("pydfs", config={"model": model})
    pickled = pickle.dumps(nlp)
    expected = annotations(nlp("Die Kinder spielen."))
    monkeypatch.setattr(pydfs._core.Archive, "load", None)
    assert annotations(pickle.loads(pickled)("Die Kinder spielen.")) == expected
    assert names_in(nlp) == {"pydfs.Parser", "pydfs.spacy.Component", "pydfs.spacy.noun_chunks"}
