"""Language files, model cards and model ids."""

import json
import pickle
import re
import subprocess
import sys

import pytest
from helpers import DATA, run
from language_build import cards

import pydfs
from pydfs._models.archives import as_archive
from pydfs._models.card import inherited_credits, read_card
from pydfs._models.languages import (
    FOLDER,
    language_codes,
    load_language,
    read_language,
)
from pydfs._models.registry import shipped_codes, shipped_path
from pydfs.cli import main

CODES = shipped_codes()


def info(capsys, *arguments):
    assert main(["info", *map(str, arguments)]) == 0
    return capsys.readouterr().out


def unwrapped(text):
    return " ".join(text.split())


def test_each_shipped_model_has_a_language_file():
    assert set(language_codes()) >= set(CODES) and len(CODES) == 33


@pytest.mark.parametrize("code", language_codes())
def test_a_language_file_uses_only_free_data_and_no_test_file(code):
    language = load_language(code)
    data = language.data
    assert not any(part.endswith("/test") for part in data.extra)
    licences = " ".join(credit.licence for credit in cards.credits_of(language))
    assert not re.search(r"-NC|\bGPL", licences)
    assert ("LGPL" in licences) == ("LGPL" in cards.licence_of(language))
    assert ("ODbL" in licences) == ("ODbL" in cards.licence_of(language))
    assert ("LGPL" in language.licence) == ("LGPL" in language.card.licence_note)
    assert bool(language.lexicon.sources) == bool(language.lexicon.credits)


@pytest.mark.parametrize("code", CODES)
def test_a_shipped_card_agrees_with_its_language_file(code):
    language, card = load_language(code), read_card(pydfs.load(code)._archive)
    assert card.licence == cards.licence_of(language)
    assert card.published_las == language.card.published_las
    assert 0 <= card.test_las - language.floors["las"] < 0.5
    stored = {(credit.source, credit.makers) for credit in card.credits}
    for credit in cards.credits_of(language):
        assert (credit.source, credit.makers) in stored
        assert (credit.note or "") in " ".join(card.all_licence_notes())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("hold_out", "holdout", "unknown key data.holdout; the keys are treebank, "),
        ("\nepochs =", '\nepochs = "7" #', "student.epochs must be of type int, but is '7'"),
        ("\nepochs =", "\nepochs = true #", "student.epochs must be of type int"),
        ('release = "2.16"', "release = 2.16", "treebanks.de_gsd.release must be of type str"),
        ("hold_out =", "extra = [7]\nhold_out =", "data.extra must be of type str"),
        ('name = "German"', "", "the key name is missing"),
        ("[floors]", "[floors", r".*line \d+"),
    ],
)
def test_an_error_in_a_language_file_names_the_key(tmp_path, old, new, cause):
    path = tmp_path / "de.toml"
    path.write_text((FOLDER / "de.toml").read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(pydfs.InputError, match=rf"de\.toml: {cause}"):
        read_language(path)


def test_parsing_reads_no_language_file_or_card():
    code = (
        "import sys, pydfs.cli; pydfs.cli.main(['parse', '-m', 'sv']); "
        "assert not {'tomllib', 'tomli', 'pydfs._models.card'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], input=b"Hej.", capture_output=True, check=True)


@pytest.mark.parametrize("code", CODES)
def test_info_fits_a_screen_and_the_credits_are_whole_on_request(capsys, code):
    lines = info(capsys, code).splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 100
    stored = json.loads(pydfs.load(code)._archive.text("card"))
    shown = set(re.findall(r"\w+", info(capsys, code, "--credits")))
    described = json.loads(info(capsys, code, "--json"))
    assert described["weak_spots"] in unwrapped(" ".join(lines))
    credited = " ".join(f"{c['source']} {c['makers'] or ''}" for c in stored["credits"])
    del stored["credit"], stored["notes"]  # The paragraphs are made from the other keys.
    assert set() < set(re.findall(r"\w+", credited)) <= shown
    assert {key: described[key] for key in stored} == stored


def with_stored_card(card):
    model = pydfs.load(DATA / "format-2.sparse.pydfs")._archive
    stored = json.loads(model.text("card")) | card
    return pydfs.Parser(model | as_archive({"card": json.dumps(stored).encode()}))


def test_the_prose_card_of_a_model_that_an_earlier_release_shipped_gets_its_keys():
    credit = (
        "Licence: CC BY-SA 4.0 and LGPL-LR. Treebanks: UD French-Sequoia 2.16 (LGPL-LR), by "
        "Candito and Seddah. Encoder: XLM-RoBERTa base (MIT), by Conneau and others."
    )
    notes = (
        "From raw text, its LAS on the treebank's test file is 90.5. Published figures, on other "
        "releases: 82.1 by UDPipe 1 and 91.6 by Stanza. It learned from model-labelled text too. "
        "Little is informal. Sequoia is under the LGPL for Linguistic Resources."
    )
    card = with_stored_card({"credit": credit, "notes": notes}).info()
    assert (card["licence"], card["test_las"]) == ("CC BY-SA 4.0 and LGPL-LR", 90.5)
    assert card["published_las"] == {"UDPipe 1": 82.1, "Stanza": 91.6}
    assert card["weak_spots"] == "Little is informal."
    assert card["licence_notes"] == "Sequoia is under the LGPL for Linguistic Resources."
    assert [(one["role"], one["source"], one["makers"]) for one in card["credits"]] == [
        ("Treebanks", "UD French-Sequoia 2.16", "Candito and Seddah"),
        ("Encoder", "XLM-RoBERTa base", "Conneau and others"),
    ]


def test_a_users_own_credit_and_notes_are_shown(tmp_path, capsys):
    credit = "Licence: MIT. Made by " + ", ".join(f"Person {n}" for n in range(80))
    card = {"credit": credit, "notes": "For tweets only.", "key_of_a_later_release": 1}
    with_stored_card(card).save(tmp_path / "model")
    summary = info(capsys, tmp_path / "model")
    assert "Person 1," in summary and "Person 79" not in summary and "For tweets only." in summary
    assert info(capsys, tmp_path / "model", "--credits") == credit + "\n"


@pytest.mark.parametrize("path", sorted(DATA.glob("format-*.pydfs")), ids=lambda path: path.stem)
def test_models_of_earlier_releases_show_their_cards(capsys, path):
    stored = json.loads(pydfs.load(path)._archive.text("card"))
    assert f"{stored['sentences']:,} sentences, {stored['words']:,} words" in info(capsys, path)


@pytest.mark.parametrize("card", [{"credits": [1]}, {"credits": 1}, {"credit": 1}])
def test_a_damaged_card_is_a_model_error(card):
    with pytest.raises(pydfs.ModelError, match="its card cannot be read"):
        with_stored_card(card).info()


def test_a_built_model_credits_each_source_of_the_model_that_it_started_from_once(english):
    inherited = inherited_credits(read_card(pydfs.load("it")._archive))
    built = cards.complete_card(english, load_language("sv"), None, inherited * 2)
    credits = [(credit.role, credit.source) for credit in read_card(built._archive).credits]
    assert ("First weights", "UD Italian-MarkIT 2.17") in credits
    assert credits.count(("Encoder", "XLM-RoBERTa base")) == 1 and len(set(credits)) == len(credits)


def test_a_built_model_stores_a_structured_card(tmp_path, capsys, english):
    test = tmp_path / "test.conllu"
    test.write_text(english("We sold the boat.").to_conllu(), "utf-8")
    cards.complete_card(english, load_language("de"), test, []).save(tmp_path / "model")
    model = pydfs.load(tmp_path / "model")
    stored = json.loads(model._archive.text("card"))
    assert stored["credit"] is None and stored["test_las"] == 100
    assert [c["source"] for c in stored["credits"] if c["role"] == "Treebanks"] == [
        "UD German-GSD 2.16"
    ]
    assert model.info()["credit"].startswith(
        "Licence: CC BY-SA 4.0 and LGPL 2.1 and ODbL 1.0. Treebanks: UD"
    )
    assert "very little gold data" in model.info()["notes"]
    credits = unwrapped(info(capsys, tmp_path / "model", "--credits"))
    assert "Europarl has no formal licence" in credits and "Dutch model" in credits
    assert "Afrikaans" not in credits


def test_each_shipped_model_has_its_own_id():
    ids = {code: model["id"] for code, model in pydfs.languages().items()}
    assert all(re.fullmatch(rf"{code}-[0-9a-f]{{8}}", one) for code, one in ids.items())
    assert len({one[3:] for one in ids.values()}) == len(CODES)
    assert ids["de"] in run("info", "de").stdout.decode()


def test_the_id_of_a_stored_model_never_changes():
    assert pydfs.load(DATA / "format-2.sparse.pydfs").info()["id"] == "xx-ccde4c15"


@pytest.mark.parametrize(
    "path", [shipped_path("de"), *sorted(DATA.glob("format-*.pydfs"))], ids=lambda path: path.stem
)
def test_the_id_survives_saving_pickling_and_other_settings(tmp_path, path):
    parser = pydfs.load(path)
    parser.save(tmp_path / "copy")
    others = pydfs.load(tmp_path / "copy", selection="none"), pickle.loads(pickle.dumps(parser))
    assert [other.info()["id"] for other in others] == [parser.info()["id"]] * 2


def test_one_changed_weight_changes_the_id():
    parser = pydfs.load(DATA / "format-2.sparse.pydfs")
    weights = parser._archive.array("weights.arcs.0")
    same = pydfs.Parser(parser._archive | as_archive({"weights.arcs.0": weights}))
    weights[0] ^= 1
    changed = pydfs.Parser(parser._archive | as_archive({"weights.arcs.0": weights}))
    assert same.info()["id"] == parser.info()["id"] != changed.info()["id"]
