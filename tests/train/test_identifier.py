"""The language identifier's training, on languages that the test makes up."""

import random

import pytest
from language_build.scripts import in_other_alphabet

from pydfs import _core
from pydfs._models.archives import as_archive
from pydfs._models.languages import load_language

SERBIAN = load_language("sr").tokenizer.script


def test_a_pair_of_letters_is_one_in_the_other_alphabet():
    lines = ["Njegova ljubav, 3 džepa.", "LJUBAV i Đak"]
    assert in_other_alphabet(lines, SERBIAN) == ["Његова љубав, 3 џепа.", "ЉУБАВ и Ђак"]


@pytest.mark.neural
def test_a_trained_identifier_knows_its_languages_in_each_alphabet(tmp_path):
    from language_build import identifier_training

    rng = random.Random(0)

    def sentences(letters):
        words = ["".join(rng.choices(letters, k=4)) for _ in range(200)]
        return [" ".join(rng.choices(words, k=8)) + f" {word.title()}." for word in words]

    lines = {"en": sentences("aethw"), "sr": sentences("aoikvz"), "ru": sentences("аыэкв")}
    cyrillic = in_other_alphabet(lines["sr"], SERBIAN)
    texts = {code: identifier_training.encode(lines[code][10:]) for code in ("en", "ru")}
    texts["sr"] = identifier_training.encode(lines["sr"][10:] + cyrillic[10:], alphabets=2)
    table = "".join(f"{code}\t{code}\n" for code in texts).encode()
    arrays = {**identifier_training.train(texts, 40), "identifier.languages": table}
    (tmp_path / "identifier").write_bytes(as_archive(arrays).to_bytes())

    identifier = _core.LanguageIdentifier(str(tmp_path / "identifier"))
    chooser = _core.LanguageChooser(identifier, list(texts))
    for code, text in [*lines.items(), ("sr", cyrillic)]:
        assert {chooser.identify(line)[0] for line in text[:10]} == {code}
