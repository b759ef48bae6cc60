"""Small English texts of the kinds that parsers get wrong. Their answers are model-labelled."""

import pytest
from text_cases import holds, read_cases


@pytest.mark.parametrize(("name", "share"), [("cases", 152 / 159), ("more", 0.88)])
def test_nearly_all_cases_hold(english, name, share):
    cases = read_cases(name)
    failed = [case for case in cases if not holds(english(case["text"]), case)]
    assert len(cases) - len(failed) >= share * len(cases) - 1e-9, failed
    assert name == "more" or not [case for case in failed if case.get("counter")]
