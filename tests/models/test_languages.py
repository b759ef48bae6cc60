import json
import logging
import shutil

import pytest
from helpers import run

import pydfs
from pydfs._base.sentence import sentence_from_columns
from pydfs._models import registry
from pydfs._models.languages import load_language
from pydfs._models.registry import shipped_codes
from pydfs.cli import main

TEXTS = {code: load_language(code).sample for code in shipped_codes()}
ALL = sorted(TEXTS)


@pytest.fixture(scope="module")
def swedish_file(folder, train_file):
    """It only claims to be Swedish."""
    assert main(["train", str(train_file), "--language", "sv-FI", "-o", str(folder / "sv")]) == 0
    return folder / "sv"


@pytest.fixture
def shipped(tmp_path, monkeypatch, swedish_file):
    (tmp_path / "models").mkdir()
    for code in ("de", "sv"):
        shutil.copy(swedish_file, tmp_path / "models" / f"{code}.pydfs")
    monkeypatch.setattr(registry, "MODELS", tmp_path / "models")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_code_loads_its_model_unless_a_file_has_that_name(shipped, model_file):
    (shipped / "sv").mkdir()
    assert pydfs.load("sv").info()["language"] == "sv-FI"
    shutil.copy(model_file, shipped / "de")
    assert not pydfs.load("de").info().get("language")


@pytest.mark.usefixtures("shipped")
@pytest.mark.parametrize("name", ["xx", "DE", "pt-BR", "German"])
def test_an_unknown_code_lists_the_known_ones(name):
    with pytest.raises(pydfs.ModelError, match=rf"^{name}: .* de \(German\), sv \(Swedish\)$"):
        pydfs.load(name)


def test_a_bad_language_is_refused_before_training(tmp_path, train_file):
    result = run("train", train_file, "--language", "Low German", "-o", tmp_path / "m", status=2)
    assert b"not a language code" in result.stderr
    with pytest.raises(ValueError, match="not a language code"):
        pydfs.train(train_file, language="")


def test_the_list_describes_each_shipped_model():
    listed = json.loads(run("languages", "--json").stdout)
    assert listed == list(pydfs.languages().values()) and "en" in pydfs.languages()
    rows = run("languages").stdout.decode().splitlines()[1:]
    for model, row in zip(listed, rows, strict=False):
        assert model["bytes"] == registry.shipped_path(model["code"]).stat().st_size
        assert model["licence"].startswith("CC BY-SA 4.0") and row.endswith(model["licence"])
        assert row.startswith(model["code"]) and model["name"] in row
        assert model["id"] == pydfs.load(model["code"]).info()["id"]
        lemmas = "-" if model["code"] == "th" else f"{model['test']['lemmas']:.1f}"
        figures = f"{model['test']['las']:.1f}", lemmas
        assert {*figures, f"{model['gold_words']:,}"} <= set(row.split())


@pytest.mark.parametrize("kind", ["txt", "conllu"])
def test_the_command_says_it_once_and_parses_all_the_same(shipped, capsys, kind):
    for code in ("sv", "de", "fr"):
        rows = sentence_from_columns(TEXTS[code].split()).to_conllu()
        (shipped / f"{code}.{kind}").write_text(TEXTS[code] if kind == "txt" else rows, "utf-8")

    def notes(*codes):
        assert main(["parse", "-m", "sv", *(f"{code}.{kind}" for code in codes), "-o", "out"]) == 0
        return capsys.readouterr().err

    assert notes("sv") == ""
    assert notes("sv", "de", "de", "fr") == (
        "pydfs: the text looks like German, but the model is for Swedish; try -m de\n"
    )
    assert "\tAbend\t" in (shipped / "out").read_text("utf-8")
    assert "no shipped one fits" in notes("fr")


@pytest.mark.usefixtures("shipped")
@pytest.mark.parametrize(
    "use",
    [
        lambda parser, text: parser(text),
        lambda parser, text: list(parser.pipe([text] * 3)),
        lambda parser, text: parser.parse(text.split()),
        lambda parser, text: list(parser.parse_all([sentence_from_columns(text.split())])),
    ],
)
def test_python_logs_it_once(caplog, use):
    parser = pydfs.load("sv")
    with caplog.at_level(logging.WARNING, "pydfs"):
        for code in ("sv", "de", "de"):
            use(parser, TEXTS[code])
    (message,) = caplog.messages
    assert message.endswith('try pydfs.load("de")')
