"""Small texts of the kinds that parsers get wrong. Their answers are model-labelled."""

import functools
import itertools

import pytest
from text_cases import holds, read_cases

import pydfs
from pydfs._models.languages import load_language
from pydfs._models.registry import shipped_codes

load = functools.cache(pydfs.load)


@pytest.mark.parametrize(("name", "share"), [("cases", 152 / 159), ("more", 0.88)])
def test_nearly_all_cases_hold(english, name, share):
    cases = read_cases(name)
    failed = [case for case in cases if not holds(english(case["text"]), case)]
    assert len(cases) - len(failed) >= share * len(cases) - 1e-9, failed
    assert name == "more" or not [case for case in failed if case.get("counter")]


KNOWN_FAILURES = {"da": 1, "el": 1, "ja": 1, "ko": 1}


@pytest.mark.parametrize("code", sorted({*shipped_codes()} - {"en"}))
def test_the_cases_of_each_other_language_hold(code):
    parser, cases = pydfs.load(code), [c for c in read_cases("languages") if c["lang"] == code]
    failed = [case for case in cases if not holds(parser(case["text"]), case)]
    assert cases and len(failed) <= KNOWN_FAILURES.get(code, 0), failed


def test_italian_imperatives_of_one_syllable_are_verbs():
    doc = pydfs.load("it")("Dammi quel libro! Dimmi la verità. Fammi vedere. Vattene subito.")
    assert [(sentence[0].lemma, sentence[0].upos) for sentence in doc] == [
        (lemma, "VERB") for lemma in ("dare", "dire", "fare", "andare")
    ]


def test_norwegian_auxiliaries_keep_their_tense():
    doc = pydfs.load("nb")("Han er glad. Hun har gått. Hun hadde gått.")
    assert ["Tense=Pres" in sentence[1].feats for sentence in doc] == [True, True, False]


MARKED = '«{0} {1}», ({0} {1}). "{1}", [{0} {1}]; {0}! “{0} {1}.” ({1} {0}!) {0}'


@pytest.mark.parametrize("code", sorted({*shipped_codes()} - {"ja", "th", "zh"}))
def test_quotes_and_brackets_are_tokens_of_their_own(code):
    words = [word for word in load_language(code).sample.split() if word[-1] not in ",،.।"]
    for pair in itertools.pairwise(word for word in words if len(word) > 2):
        forms = [word.form for sentence in load(code)(MARKED.format(*pair)) for word in sentence]
        assert [form for form in forms if set(form) & set('«»()[]"“”!,;')] == list(
            '«»,()"",[];!“”(!)'
        )


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("en", "Nice|:)|see|:-(|you"),
        ("fr", "Le|patient|traité(e)|va|bien"),
        ("he", 'חייל|צה"ל|חזר'),
    ],
)
def test_marks_stay_in_emoticons_and_inside_words(code, marked):
    doc = load(code)(marked.replace("|", " "))
    assert "|".join(word.form for sentence in doc for word in sentence) == marked


@pytest.mark.parametrize("code", ["ar", "en", "fa", "hi", "id"])
def test_an_ellipsis_is_one_token(code):
    text = "{}... {}".format(*load_language(code).sample.split()[1:3])
    assert "..." in [word.form for sentence in load(code)(text) for word in sentence]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("ko", "B-52, MiG-25, M26, U-19, 1080p24, F, G 등이 있다."),
        ("cs", "Vitamíny B, C, D a 5 °C, 3 m, 2 km."),
    ],
)
def test_a_comma_before_a_space_is_a_token(code, text):
    forms = [word.form for sentence in load(code)(text) for word in sentence]
    assert forms.count(",") == text.count(",")


@pytest.mark.parametrize(
    ("code", "text", "form", "lemma"),
    [
        ("cs", "Trať je dlouhá 12 km a vede lesem.", "km", "km"),
        ("de", "Das Brett ist 40 cm breit.", "cm", "cm"),
        ("de", "Er hat zwei SMS geschrieben.", "SMS", "sms"),
        ("de", "Er hat zwei CDs gekauft.", "CDs", "cd"),
        ("uk", "Додайте 200 мл молока.", "мл", "мл"),
        ("sl", "Poznamo več vrst ptic.", "vrst", "vrsta"),
        ("en", "We ship two SDKs today.", "SDKs", "sdk"),
        ("en", "I dont know.", "nt", "not"),
    ],
)
def test_an_abbreviation_without_a_vowel_is_not_inflected(code, text, form, lemma):
    [sentence] = load(code)(text)
    assert [word.lemma.lower() for word in sentence if word.form == form] == [lemma]


@pytest.mark.parametrize(
    ("code", "text", "form", "lemma"),
    [
        ("hr", "Razgovarao sam o njoj s tobom.", "njoj", "on"),
        ("hr", "Razgovarao sam o njoj s tobom.", "tobom", "ti"),
        ("hr", "Vidim čovjeka na ulici.", "Vidim", "vidjeti"),
        ("sr", "Видим човека на улици.", "Видим", "видети"),
        ("sl", "Pismo je bilo namenjeno njemu.", "njemu", "on"),
        ("cs", "Jdeme s vámi domů.", "vámi", "ty"),
        ("de", "Ich sehe dich und helfe dir.", "dich", "du"),
        ("es", "Yo no sé si os gusta.", "sé", "saber"),
        ("es", "Yo no sé si os gusta.", "os", "tú"),
        ("uk", "Я бачу тебе і твого брата.", "тебе", "ти"),
        ("uk", "Я бачу тебе і твого брата.", "твого", "твій"),
        ("sk", "Vo vašom dome je zima.", "vašom", "váš"),
    ],
)
def test_forms_that_the_treebank_may_lack_get_their_lemmas(code, text, form, lemma):
    [sentence] = load(code)(text)
    assert [word.lemma for word in sentence if word.form == form] == [lemma]


def test_latvian_become_heads_its_clause():
    [sentence] = load("lv")("Viņš kļuva par skolotāju.")
    assert sentence.deprels == ["nsubj", "root", "case", "xcomp", "punct"]


def test_hebrew_can_is_an_auxiliary():
    [sentence] = load("he")("הוא יכול לבוא מחר.")
    assert (sentence[1].upos, sentence[1].lemma, sentence[1].deprel) == ("AUX", "יכל", "aux")


def test_persian_affixes_that_are_typed_apart_hang_on_their_stems():
    [sentence] = load("fa")("او کتاب ها را می خواند.")
    affixes = [(word.id, word.head) for word in sentence if word.upos == "PART"]
    assert affixes == [(3, 2), (5, 6)]
    assert (sentence.root.lemma, sentence[1].deprel) == ("خواند", "obj")
