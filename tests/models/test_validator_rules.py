"""The language files agree with the validator of Universal Dependencies."""

import pytest
from udtools.data import Data

import pydfs
from pydfs._models.languages import language_codes, load_language
from pydfs._models.registry import shipped_codes
from pydfs._models.validator_rules import ValidatorRules


@pytest.fixture(scope="module")
def registry():
    return Data()


def registered_code(code):
    return {"nb": "no"}.get(code, code)


def test_auxiliaries_and_copulas_are_registered(registry):
    for code in language_codes():
        rules = load_language(code).validator
        auxiliaries, copulas = registry.get_auxcop_for_language(registered_code(code))
        assert set(rules.spellings().values()) <= set(auxiliaries), code
        assert set(rules.copulas.split()) <= set(copulas), code
        # The validator knows an auxiliary by its lemma, and Thai has no lemmas.
        assert rules.auxiliaries or code not in shipped_codes() or code == "th"


@pytest.mark.parametrize("code", shipped_codes())
def test_features_are_registered(registry, code):
    features = registry.get_feats_for_language(registered_code(code))
    for tag in pydfs.load(code)._archive.text("dense.tags").decode().splitlines():
        upos, _, feats = tag.split("\t")
        for feature in filter(None, feats.split("|")):
            name, values = feature.split("=")
            assert all(features[name]["byupos"][upos][value] for value in values.split(","))


def test_an_auxiliary_may_be_several_syllables():
    assert ValidatorRules("có_thể là", "là").spellings() == {"có thể": "có thể", "là": "là"}


def test_a_respelling_must_lead_to_an_auxiliary():
    with pytest.raises(ValueError, match="one of the auxiliaries"):
        ValidatorRules("be", "be", {"has": "have"})
    with pytest.raises(ValueError, match="both auxiliaries and copulas"):
        ValidatorRules("be")


@pytest.mark.parametrize(
    ("gold", "system", "upos", "score"),
    [
        ("する", "為る", "AUX", 100),
        ("있+다", "있", "AUX", 100),
        ("する", "為る", "VERB", 0),
        ("する", "だ", "AUX", 0),
    ],
)
def test_a_registered_lemma_scores_as_its_old_spelling(gold, system, upos, score):
    sides = ([pydfs.Sentence(f"1\tx\t{x}\t{upos}\t_\t_\t0\troot\t_\t_")] for x in (gold, system))
    scores = pydfs.evaluate(*sides)
    assert scores.lemmas == scores.blex == score
