"""A lexicon's features: from a table of endings, through corrected labels, into a student."""

import pytest
from helpers import invent_treebank, to_conllu
from language_build.conjugation import Conjugation

import pydfs
from pydfs._base.word import Word
from pydfs._models.languages import load_language

PARADIGMS = {
    "de": {
        "schlafen": "schlafe schläfst schläft schlief schliefst schliefen",
        "nehmen": "nehme nimmst nimmt nimm nahm nahmen",
        "sagen": "sage sagst sagte sagtest",
    },
    "es": {"hablar": "hablaba hablabas hablaste", "tener": "tengo tenga tienes tiene tuviste tuvo"},
    "fr": {"parler": "parlâmes parlèrent", "pouvoir": "peux peut pourrai pourrez"},
    "it": {"dormire": "dormivi dormì", "prendere": "presi prese presero"},
    "pt": {"falar": "falaste falassem", "fazer": "fizeste fizemos"},
    "ru": {"читать": "читаешь читаю читайте читала"},
}


def short(feats):
    """Write Mood=Ind|Number=Sing|Person=2|VerbForm=Fin as IndSing2."""
    return "".join(one.partition("=")[2] for one in feats.split("|") if one != "VerbForm=Fin")


@pytest.mark.parametrize(
    ("code", "form", "wanted"),
    [
        # Endings do not show which tense a changed stem is for.
        ("de", "schläfst", "IndSing2Past IndSing2Pres SubSing2Past"),
        ("de", "nimm", "ImpSing2"),
        ("de", "sagtest", "IndSing2Past SubSing2Past"),
        ("es", "hablaba", "IndSing1Imp IndSing3Imp"),
        ("es", "tienes", "IndSing2Pres"),
        ("es", "tuviste", "IndSing2Past"),
        ("fr", "parlâmes", "IndPlur1Past"),
        ("fr", "peux", "IndSing1Pres IndSing2Pres"),
        ("it", "dormivi", "IndSing2Imp"),
        ("it", "presero", "IndPlur3Past"),
        ("pt", "falassem", "SubPlur3Imp"),
        ("pt", "fizeste", "IndSing2Past"),
        ("ru", "читайте", "ImpPlur2"),
        ("ru", "читала", "FemIndSingPast"),
    ],
)
def test_a_languages_endings_give_each_form_its_analyses(code, form, wanted):
    paradigms = {(lemma, "VERB"): set(forms.split()) for lemma, forms in PARADIGMS[code].items()}
    (lemma,) = (lemma for (lemma, _), forms in paradigms.items() if form in forms)
    conjugation = Conjugation(load_language(code).lexicon.conjugation, paradigms)
    assert " ".join(map(short, conjugation.analyses(form, lemma))) == wanted


def test_a_row_with_too_few_endings_is_refused():
    with pytest.raises(pydfs.InputError, match=r"'ar: o as' must have .* one ending or 6"):
        Conjugation({"Mood=Ind": ["ar: o as"]}, {})


def finite(person, mood="Ind", more=""):
    return f"Mood={mood}|Person={person}|VerbForm=Fin{more}"


def word(form, xpos, feats, upos="VERB", number=1, head=0, deprel="root"):
    return Word(number, form, None, upos, xpos, feats, head, deprel, None, None)


@pytest.fixture
def correct():
    from pydfs._train.distill.lexicon_features import FeatureCorrector

    inflections = [("gehst", "VERB", finite(2)), ("nimm", "VERB", finite(2, "Imp"))]
    inflections += [("ging", "VERB", finite(person)) for person in (1, 3)]
    inflections += [("weiß", "VERB", finite(2, "Imp"))]
    gold = [word("weiß", "FIN", finite(3)), word("sage", "FIN", finite(1))]
    return FeatureCorrector(inflections, [[*gold, word("sag", "IMP", finite(2, "Imp"))]])


@pytest.mark.neural
def test_contradicted_features_give_way_and_the_xpos_follows(correct):
    def corrected(form, feats, upos="VERB"):
        return correct([word(form, "FIN", feats, upos)])[0][4:6]

    active = "|Voice=Act"
    assert corrected("gehst", finite(3, more=active)) == ("FIN", finite(2, more=active))
    assert corrected("Nimm", finite(3)) == ("IMP", finite(2, "Imp"))
    assert corrected("gehst", finite(3), "AUX") == (None, finite(2))
    for form, feats in [("ging", finite(1)), ("weiß", finite(3)), ("gehst", "VerbForm=Part")]:
        assert corrected(form, feats) == ("FIN", feats)


@pytest.mark.neural
@pytest.mark.parametrize(("person", "wanted"), [(1, 1), (2, 3), (3, 3)])
def test_a_pronoun_subject_chooses_among_the_persons_that_a_form_has(correct, person, wanted):
    subject = word("x", None, f"Person={person}", "PRON", 1, 3, "nsubj")
    auxiliary = word("ging", None, finite(3), "AUX", 2, 3, "aux")
    corrected = correct([subject, auxiliary, word("ging", None, finite(3), number=3)])
    assert [one.feats for one in corrected[1:]] == [finite(wanted)] * 2


@pytest.mark.neural
def test_a_student_learns_a_person_that_its_treebank_and_teacher_lack(tmp_path):
    from pydfs._train.distill.pipeline import DistillConfig, distill
    from pydfs._train.options import TrainOptions

    def third_person(row):
        return (*row[:3], finite(3), *row[4:]) if row[1] == "VERB" else row

    gold = invent_treebank(tmp_path / "gold", 24, 1, change=third_person)
    stems = [first + second for first in "bdfgklmn" for second in ("al", "on", "ir")]
    forms = [stem + ending for stem in stems for ending in ("st", "e")]
    labelled = [[(form, "VERB", "VE", finite(3), 0, "root")] for form in forms[4:] * 20]
    (tmp_path / "labelled").write_text(to_conllu(labelled))
    (tmp_path / "lexicon").write_text("".join(f"{s}st\t{s}\tVERB\t{finite(2)}\n" for s in stems))
    files = {"model_labelled": (tmp_path / "labelled",), "lexicon": (tmp_path / "lexicon",)}
    parser = distill(TrainOptions(files=(gold,), passes=5, device="cpu", **files), DistillConfig())
    assert [parser.parse([form])[0].feats for form in forms[:4]] == [finite(2), finite(3)] * 2
