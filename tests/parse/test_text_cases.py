"""Small texts of the kinds that parsers get wrong. Their answers are model-labelled."""

import pytest
from text_cases import holds, read_cases

import pydfs
from pydfs._models.registry import shipped_codes


@pytest.mark.parametrize(("name", "share"), [("cases", 152 / 159), ("more", 0.88)])
def test_nearly_all_cases_hold(english, name, share):
    cases = read_cases(name)
    failed = [case for case in cases if not holds(english(case["text"]), case)]
    assert len(cases) - len(failed) >= share * len(cases) - 1e-9, failed
    assert name == "more" or not [case for case in failed if case.get("counter")]


KNOWN_FAILURES = {"da": 1, "it": 1, "ja": 1, "ko": 1}


@pytest.mark.parametrize("code", sorted({*shipped_codes()} - {"en"}))
def test_the_cases_of_each_other_language_hold(code):
    parser, cases = pydfs.load(code), [c for c in read_cases("languages") if c["lang"] == code]
    failed = [case for case in cases if not holds(parser(case["text"]), case)]
    assert cases and len(failed) <= KNOWN_FAILURES.get(code, 0), failed


def test_norwegian_auxiliaries_keep_their_tense():
    doc = pydfs.load("nb")("Han er glad. Hun har gått. Hun hadde gått.")
    assert ["Tense=Pres" in sentence[1].feats for sentence in doc] == [True, True, False]
