"""Refining, with a fake teacher whose scores the tests choose."""

import dataclasses
import json
import pickle
import random
import signal
import subprocess
import sys
import time
from collections import Counter

import numpy as np
import pytest
from fake_teacher import FakeTeacher
from helpers import DATA, EXAMPLE, EXAMPLE_TEXT, ROOT, is_tree, run

import pydfs
from pydfs._base.sentence import with_words
from pydfs._models.archives import with_card
from pydfs._models.card import Credit, read_card
from pydfs._models.languages import load_language
from pydfs._models.registry import shipped_codes
from pydfs._parse import refining
from pydfs._parse.joint_scores import KINDS, Opinion, Translation, choices_of
from pydfs._teacher import shipped
from pydfs.cli import main

pytestmark = pytest.mark.neural

TEXT = EXAMPLE_TEXT.read_text("utf-8") + "\nZoë Baker flew from Oslo to the United Nations.\n"
WORDS = [word.form for sentence in pydfs.read_conllu(EXAMPLE) for word in sentence]

# The fast model reads this as a bird that was seen, and the teacher as a tool that ducks.
SAW = "Her saw ducks ."
SAW_ROWS = [
    (
        2,
        "nmod:poss",
        ("PRON", "PRP$", "Case=Gen|Gender=Fem|Number=Sing|Person=3|Poss=Yes|PronType=Prs"),
        "O",
    ),
    (3, "nsubj", ("NOUN", "NN", "Number=Sing"), "B-PER"),
    (0, "root", ("VERB", "VBZ", "Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin"), "O"),
    (3, "punct", ("PUNCT", ".", ""), "O"),
]


def calibrate(monkeypatch, weights, threshold=0.1):
    calibration = refining.Calibration(dict.fromkeys(KINDS, weights), threshold)
    monkeypatch.setattr(refining, "read_calibration", lambda treebank: calibration)


@pytest.fixture
def teacher(monkeypatch):
    teacher = FakeTeacher()
    teacher.known[tuple(SAW.split())] = SAW_ROWS
    monkeypatch.setattr(shipped, "load", lambda: teacher)
    calibrate(monkeypatch, (0.9, 0.3))
    return teacher


@pytest.fixture
def command(teacher, capfd):
    def command(*arguments):
        assert main(list(map(str, arguments))) == 0, capfd.readouterr().err
        return capfd.readouterr().out

    return command


@pytest.fixture
def saw_file(tmp_path):
    (tmp_path / "saw.txt").write_text(SAW)
    return tmp_path / "saw.txt"


def shuffled_sentences(count, seed=0):
    rng = random.Random(seed)
    return [rng.choices(WORDS, k=rng.randint(1, 25)) for _ in range(count)]


def varied_text(paragraphs):
    """Some sentences are ordinary, and some are beyond any model."""
    salads = (" ".join(words) + "." for words in shuffled_sentences(paragraphs))
    return "\n\n".join([TEXT, *salads])


def heads_of(sentence):
    return [word.head for word in sentence]


@pytest.mark.parametrize("code", shipped_codes())
def test_a_teacher_without_weight_leaves_the_unpruned_analysis(teacher, monkeypatch, code):
    calibrate(monkeypatch, (0, 1))
    text = f"{load_language(code).sample}\n\n{TEXT}"
    settings = {"entities": load_language(code).data.entities, "confidence": True}
    plain = pydfs.load(code, selection="none", **settings)(text)
    refined = pydfs.load(code, refine="all", max_loss=100, **settings)(text)
    assert len(teacher.scored) == len(plain) > 1
    for wanted, found in zip(plain, refined, strict=True):
        assert [word[:9] for word in found] == [word[:9] for word in wanted]
        if settings["entities"]:
            assert [span[:2] for span in found.entities] == [span[:2] for span in wanted.entities]
        for name in ("label_confidence", "tag_confidence"):
            figures = [[getattr(word, name) for word in one] for one in (found, wanted)]
            assert figures[0] == pytest.approx(figures[1], abs=0.002)


def test_every_column_follows_the_new_analysis(teacher, english):
    (fast,) = english(SAW)
    assert (fast[1].lemma, fast[1].head) == ("see", 0)
    parser = pydfs.load(refine="all", entities=True, enhanced=True, confidence=True)
    (sentence,) = parser(SAW)
    assert [(w.head, w.deprel, (w.upos, w.xpos, w.feats or "")) for w in sentence] == [
        row[:3] for row in SAW_ROWS
    ]
    assert [word.lemma for word in sentence] == ["her", "saw", "duck", "."]
    assert [word.deps for word in sentence] == [f"{row[0]}:{row[1]}" for row in SAW_ROWS]
    assert [(span.text, span.label) for span in sentence.entities] == [("saw", "PER")]
    assert all(min(w.confidence, w.label_confidence, w.tag_confidence) > 0.99 for w in sentence)
    assert pydfs.load(refine="all")(SAW).sentences[0][1].misc is None
    with_lexicon = pydfs.load(refine="all", lexicon=[("saw", "tool", "NOUN")])
    assert with_lexicon(SAW).sentences[0][1].lemma == "tool"


def test_scores_are_a_weighted_product_over_the_models_choices():
    translation = Translation(["b", "x", "a", "b"], ["a", "b", "c", "d"])
    scores = FakeTeacher()
    scores.tags = np.log([[0.1, 0.4, 0.2, 0.3]])
    opinion = Opinion(scores, {"full_tags": translation}, {"full_tags": (2, 1)})
    fast = np.array([[*np.log([0.5, 0.2, 0.3]), -np.inf]])
    # The teacher lacks c, which counts as 3 nats behind its best. The model rules d out.
    wanted = np.array([0.2**2 * 0.5, 0.4**2 * 0.2, (0.4 * np.exp(-3)) ** 2 * 0.3, 0])
    found = np.exp(opinion.combine("full_tags", fast, []))
    assert found[0] == pytest.approx(wanted / wanted.sum(), rel=1e-5)


@pytest.mark.parametrize("code", ["en", "de", "ja"])
def test_any_scores_give_a_tree_that_keeps_the_conventions(teacher, code):
    parser, fast = pydfs.load(code, refine="all", entities=code == "en"), pydfs.load(code)
    choices, changed = choices_of(parser._archive), 0
    for forms in shuffled_sentences(60):
        sentence = parser.parse(forms)
        changed += heads_of(sentence) != heads_of(fast.parse(forms))
        assert is_tree(heads_of(sentence))
        if code == "en":
            assert {span.label for span in sentence.entities} <= {"PER", "LOC", "ORG"}
        for word in sentence:
            assert word.deprel in choices["labels"] and (word.deprel == "root") == (word.head == 0)
            assert (word.upos, word.xpos or "", word.feats or "") in choices["full_tags"]
            assert word.deprel != "conj" or word.head < word.id
        assert max(Counter(w.head for w in sentence if w.deprel == "obj").values(), default=0) < 2
    assert changed > 40


def test_a_second_subject_is_repaired(teacher):
    forms = tuple(SAW.split())
    pronoun = ("PRON", "PRP", "Case=Acc|Gender=Fem|Number=Sing|Person=3|PronType=Prs")
    teacher.known[forms] = [(3, "nsubj", pronoun, "O"), *SAW_ROWS[1:]]
    sentence = pydfs.load(refine="all").parse(forms)
    assert heads_of(sentence) == [3, 3, 0, 3] and sentence.deprels.count("nsubj") == 1


def test_given_heads_labels_tags_and_lemmas_are_kept(teacher, english):
    rng = random.Random(1)
    parser = pydfs.load(refine="all", keep_heads=True, confidence=True)
    for forms in shuffled_sentences(60, seed=1):
        words = []
        for word in english.parse(forms):
            blank = rng.choice([(), ("deprel",), ("head", "deprel"), ("head", "deprel")])
            blank += rng.choice([(), ("lemma", "upos", "xpos", "feats"), ("upos", "lemma")])
            word = word._replace(lemma="given", deprel="odd")
            words.append(word._replace(**dict.fromkeys(blank)))
        found = parser.parse(with_words(english.parse(forms), words))
        assert is_tree(heads_of(found))
        for given, word in zip(words, found, strict=True):
            assert all(old in (None, new) for old, new in zip(given[:8], word[:8], strict=True))
            assert word.upos and word.lemma and word.deprel
            assert (word.confidence == 1) == (given.head is not None)
            assert (word.label_confidence is None) == (given.deprel is not None)
            assert (word.tag_confidence is None) == (given.upos is not None)
    assert len(teacher.scored) > 50


def test_a_given_upos_gets_the_teachers_best_features_for_it(teacher):
    parser = pydfs.load(refine="all")
    word = parser.parse(SAW.split(), upos=["PRON", "NOUN", "VERB", "PUNCT"])[2]
    assert (word.lemma, word.upos, word.xpos, word.feats) == ("duck", *SAW_ROWS[2][2])
    assert parser.parse(SAW.split(), upos=["PRON", "VERB", "ODD", "PUNCT"])[2].upos == "ODD"


def test_a_whole_analysis_that_is_kept_costs_nothing(teacher, english):
    sentence = english.parse(SAW.split())
    assert pydfs.load(refine="all", keep_heads=True).parse(sentence).words == sentence.words
    assert teacher.scored == []
    retagged = pydfs.load(refine="all", keep_heads=True, retag=True).parse(sentence)
    assert heads_of(retagged) == heads_of(sentence) and retagged[1].lemma == "saw"


def test_doubt_is_expected_errors_for_each_subword(teacher):
    text = varied_text(40)
    fast = pydfs.load(confidence=True)(text)
    doubtful, everything = (
        pydfs.load(refine=r, confidence=True)(text) for r in ("doubtful", "all")
    )
    outcomes = Counter()
    for plain, found, refined in zip(fast, doubtful, everything, strict=True):
        errors = sum(1 - w.confidence * w.label_confidence * w.tag_confidence for w in plain)
        doubt = errors / teacher.cost([word.form for word in plain])
        if abs(doubt - 0.1) > 0.003:  # The confidences shown are rounded.
            assert found.words == (refined if doubt > 0.1 else plain).words != ()
            outcomes[doubt > 0.1] += plain.words != refined.words
    assert min(outcomes[True], outcomes[False]) >= 3


@pytest.mark.parametrize("refine", ["doubtful", "all"])
def test_batches_and_threads_change_nothing(teacher, command, tmp_path, refine):
    text = varied_text(200)
    (tmp_path / "in.txt").write_text(text, "utf-8")
    outputs = {
        command("parse", tmp_path / "in.txt", "--refine", refine, "--threads", n) for n in (1, 3)
    }
    assert len(outputs) == 1
    (tmp_path / "out.conllu").write_text(outputs.pop(), "utf-8")
    wanted = [[word[:8] for word in one] for one in pydfs.read_conllu(tmp_path / "out.conllu")]
    parser = pydfs.load("en", refine=refine)
    piped = [one for doc in parser.pipe(text.split("\n\n"), threads=2) for one in doc]
    alone = [parser.parse([word[1] for word in words]) for words in wanted]
    for found in (parser(text), piped, alone):
        assert [[word[:8] for word in one] for one in found] == wanted


@pytest.mark.parametrize("length", [300, 301, 1000])
def test_a_long_sentence_goes_in_windows(teacher, english, length):
    forms = random.Random(0).choices(WORDS, k=length)
    refined, fast = pydfs.load(refine="all", confidence=True).parse(forms), english.parse(forms)
    assert is_tree(heads_of(refined)) and refined.deprels.count("root") == 1
    assert max(map(len, teacher.scored)) <= 301
    assert sum(map(len, teacher.scored)) == length + len(teacher.scored) - 1
    assert heads_of(refined)[-50:] != heads_of(fast)[-50:]
    # With one head to keep, it is parsed whole.
    words = [w._replace(head=1 if w.id == length else None, deprel=None) for w in fast]
    kept = pydfs.load(refine="all", keep_heads=True).parse(with_words(fast, words))
    assert is_tree(heads_of(kept)) and kept[-1].head == 1


def test_the_teacher_gets_the_threads_of_the_call_and_pytorch_none(teacher, monkeypatch):
    import torch

    def score(*arguments):
        torch_threads.add(torch.get_num_threads())
        return FakeTeacher.score(teacher, *arguments)

    torch_threads, before, teacher._seconds = set(), torch.get_num_threads(), 0.02
    monkeypatch.setattr(teacher, "score", score)
    parser, texts = pydfs.load(refine="all"), [TEXT] * 12
    torch.set_num_threads(2)
    try:
        parser("".join(texts))
        assert teacher.most_at_once == 1
        list(parser.pipe(texts, threads=3))
        assert teacher.most_at_once == 3
        assert torch_threads == {1} and torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(before)


def test_pipe_reads_only_a_little_ahead(teacher):
    texts = iter([TEXT] * 10_000)
    next(pydfs.load(refine="all").pipe(texts, threads=1))
    assert len(list(texts)) > 9900


def test_a_failing_teacher_raises_and_leaves_the_parser_usable(teacher, monkeypatch):
    parser = pydfs.load(refine="all")
    wanted = parser(TEXT).to_conllu()
    with monkeypatch.context() as patch:
        patch.setattr(teacher, "score", lambda *arguments: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            list(parser.pipe([TEXT], threads=2))
    with monkeypatch.context() as patch:
        patch.setattr("fake_teacher.log_softmax", lambda scores: scores * np.nan)
        with pytest.raises(pydfs.ModelError, match="damaged teacher"):
            parser(TEXT)
    assert parser(TEXT).to_conllu() == wanted


def test_each_command_uses_the_new_analysis(command, saw_file, tmp_path):
    refine = ("--refine", "all")
    assert "saw" in command("search", "{lemma:duck} >nsubj {}", saw_file, *refine)
    assert not command("search", "{lemma:duck} >nsubj {}", saw_file)
    assert "saw" in command("search", "{ner:PER} <nsubj {}", saw_file, *refine)
    assert ",saw,duck," in command("triples", saw_file, *refine)
    assert "nsubj,saw,1," in command("collocations", "duck", saw_file, "--min-count", 1, *refine)
    gold, stats = tmp_path / "gold.conllu", tmp_path / "stats.json"
    command("parse", saw_file, "-o", gold, "--stats", stats, *refine)
    assert json.loads(stats.read_text())["refined_words"] == 4
    for flags, is_right in ((refine, True), ((), False)):
        scores = json.loads(command("eval", gold, "-m", "en", "--json", *flags))
        assert (scores["raw_text"]["LAS"] == scores["gold_tokens"]["LAS"] == 100) == is_right
    assert b"needs a model" in run("eval", gold, gold, *refine, status=2).stderr


def test_resume_knows_the_refinement_and_the_teacher(command, teacher, saw_file, tmp_path):
    def is_parsed(*flags):
        out, stats = tmp_path / "out.conllu", tmp_path / "stats.json"
        command("parse", saw_file, "-o", out, "--stats", stats, "--resume", *flags)
        return json.loads(stats.read_text())["up_to_date"] == 0

    assert is_parsed() and is_parsed("--refine", "all") and not is_parsed("--refine", "all")
    teacher.id = "another"
    assert is_parsed("--refine", "all")


@pytest.mark.parametrize("model", [None, "en"])
def test_a_pickle_refines_without_holding_the_teacher(teacher, model):
    pickled = pickle.dumps(pydfs.load(model, refine="all"))
    assert pickle.loads(pickled)(SAW).sentences[0][1].lemma == "saw"
    assert b"FakeTeacher" not in pickled


@pytest.mark.spacy
def test_spacy_refines_and_saves_the_setting(teacher, tmp_path):
    import spacy

    import pydfs.spacy  # noqa: F401

    nlp = spacy.blank("en")
    nlp.add_pipe("pydfs", config={"refine": "all"})
    nlp.to_disk(tmp_path)
    for one in (nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert [token.dep_ for token in one(SAW)][:2] == ["nmod:poss", "nsubj"]


@pytest.mark.spark
def test_a_spark_worker_refines(teacher):
    import pyarrow as pa

    from pydfs._integrations.spark_worker import parse_batches

    pickled, batch = pickle.dumps(pydfs.load(refine="all")), pa.record_batch({"text": [SAW]})
    (parsed,) = parse_batches("refining", pickled, 0, None, [batch])
    assert [w["head"] for w in parsed["sentences"][0].as_py()[0]["words"]] == [2, 3, 0, 3]


@pytest.mark.serve
def test_the_server_refines_only_if_it_was_started_so(teacher):
    from pydfs._serve.models import Models
    from pydfs._serve.process import process

    fields = {"data": SAW, "tokenizer": "", "tagger": "", "parser": "", "enhanced": "1"}
    assert "\t3:nsubj\t" in process(Models(["en"], refine="all").default, fields)
    assert "\t3:nsubj\t" not in process(Models(["en"]).default, fields | {"refine": "all"})


def start_slow_command(*arguments, **streams):
    command = [sys.executable, ROOT / "tests" / "fake_teacher.py", *map(str, arguments)]
    return subprocess.Popen([*command, "--refine", "all"], stderr=subprocess.PIPE, **streams)


def assert_stops_at_once(process, seconds):
    process.send_signal(signal.SIGINT)
    try:
        assert process.wait(seconds) == 130
    finally:
        process.kill()


def test_output_streams_and_ctrl_c_stops_it(tmp_path):
    """The whole run would take many minutes."""
    (tmp_path / "in.txt").write_text(f"{TEXT}\n" * 60_000, "utf-8")
    arguments = ("parse", tmp_path / "in.txt", "--threads", 2)
    with (
        (tmp_path / "out").open("wb") as out,
        start_slow_command(*arguments, stdout=out) as process,
    ):
        while not (tmp_path / "out").stat().st_size and process.poll() is None:
            time.sleep(0.05)
        assert_stops_at_once(process, 20)
        assert process.stderr.read() == b""
    assert 0 < (tmp_path / "out").read_text("utf-8").count("puffin?") < 1000


def with_changed_card(parser, language=None, **changes):
    card = dataclasses.replace(read_card(parser._archive), **changes)
    return pydfs.Parser(with_card(parser._archive, card, language))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"language": "tlh"}, "has not learned its language, tlh"),
        ({"credits": (), "credit": None}, "a treebank of its own, and the teacher follows en_ewt"),
        ({"credits": [Credit("Treebanks", "UD English-Atis 2.16")]}, "a treebank of its own"),
        ({"credits": [Credit("First weights", "UD English-EWT 2.16")]}, "a treebank of its own"),
    ],
)
def test_a_model_with_other_conventions_is_refused(teacher, english, tmp_path, changes, cause):
    with_changed_card(english, **changes).save(tmp_path / "own.pydfs")
    with pytest.raises(pydfs.ModelError, match=f"own.pydfs: this model has no teacher.*{cause}"):
        pydfs.load(tmp_path / "own.pydfs", refine="doubtful")


def test_the_command_says_why_a_model_has_no_teacher():
    error = run("parse", EXAMPLE, "-m", DATA / "format-1.pydfs", "--refine", "all", status=1).stderr
    assert b"no teacher" in error and b"treebank of its own" in error and error.count(b"\n") == 1


def test_a_wrong_refinement_is_refused():
    with pytest.raises(ValueError, match="choose 'doubtful', 'all' or None"):
        pydfs.load(refine=True)


def test_every_shipped_model_has_a_treebank_and_a_calibration():
    for code in shipped_codes():
        treebank = refining.treebank_of(pydfs.load(code)._archive)
        assert treebank == load_language(code).data.treebank
        assert refining.read_calibration(treebank).weights.keys() == set(KINDS)


def test_plain_parsing_imports_nothing_of_the_teacher():
    code = (
        "import sys; from pydfs.cli import main; main(sys.argv[1:]); "
        "assert not {'torch', 'numpy', 'huggingface_hub', 'transformers'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", code, "parse", EXAMPLE_TEXT]
    subprocess.run(command, check=True, capture_output=True, cwd=ROOT / "tests")
