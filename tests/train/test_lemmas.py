"""The lemmatizer, learned from small invented treebanks and lexicons."""

import itertools
import random

import pytest

import pydfs
from pydfs import _core
from pydfs._base.sentence import sentence_from_columns
from pydfs._base.word import Word
from pydfs._models.archives import as_archive
from pydfs._models.validator_rules import ValidatorRules
from pydfs._train.text.model import train_text_model

STEMS = ["".join(letters) for letters in itertools.product("bdfglmp", "aiou", "lmnrst", "bdgk")]
random.Random(0).shuffle(STEMS)
SEEN, UNSEEN = STEMS[:120], STEMS[120:300]
INFINITIVE, FINITE, SINGULAR, PLURAL = "VerbForm=Inf", "VerbForm=Fin", "Number=Sing", "Number=Plur"


def train(folder, words, lexicon=(), xpos=None):
    """Each word is a form, a lemma, a UPOS and features, and is a sentence of its own."""
    rows = (
        f"1\t{form}\t{lemma}\t{upos}\t{(xpos or {}).get(feats, '_')}\t{feats}\t0\troot\t_\t_\n\n"
        for form, lemma, upos, feats in words
    )
    (folder / "train.conllu").write_text("".join(rows), "utf-8")
    (folder / "lexicon.tsv").write_text("".join("\t".join(e) + "\n" for e in lexicon), "utf-8")
    paths = [folder / "lexicon.tsv"] if lexicon else []
    return train_text_model([folder / "train.conllu"], lexicon=paths)


def on_english_network(english, text_model):
    archive = english._archive.without("dictionary").without("lemmas")
    return pydfs.Parser(archive | text_model, "none")


def lemmas(parser, forms, upos, feats):
    columns = {"upos": [upos], "feats": [feats]}
    sentences = (sentence_from_columns([form], **columns) for form in forms.split())
    return " ".join(sentence[0].lemma for sentence in parser.parse_all(sentences))


def conjugation(stem):
    """Half the verbs end in -ar and half in -ir, and most of their forms do not show which."""
    infinitive = stem + ("ar" if STEMS.index(stem) % 2 else "ir")
    forms = [infinitive, stem + "o", stem + "este", stem + "iamos"]
    return [(form, infinitive, "VERB") for form in forms]


def treebank():
    for stem in SEEN:
        infinitive, first_person, *_ = conjugation(stem)
        yield (*infinitive, INFINITIVE) if STEMS.index(stem) % 4 < 2 else (*first_person, FINITE)
        yield f"{stem}ena", f"{stem}ena", "NOUN", SINGULAR
        yield f"{stem.title()}y", f"{stem.title()}y", "PROPN", SINGULAR
    for stem, ending in zip(SEEN, itertools.cycle(["en", "er", "s"])):
        yield f"{stem}ul{ending}", f"{stem}ul", "NOUN", PLURAL
    yield from [("tramposo", "tramposar", "VERB", FINITE)] * 20
    yield from ((f"{number},500", f"{number}500", "NUM", "_") for number in range(1, 9))
    yield from ((f"{number},000,000", f"{number}000000", "NUM", "_") for number in range(1, 9))
    yield "thru", "through", "ADP", "Abbr=Yes"
    yield "to", "to", "ADP", "_"
    yield "fuo", "fuor", "VERB", FINITE  # an error in the treebank
    yield "rainso", "rainsa", "NOUN", SINGULAR  # another, in a word that is its own lemma
    yield f"{UNSEEN[1]}este", "tramposar", "VERB", FINITE  # and one whose lemma is a word


def lexicon():
    for stem in SEEN + UNSEEN:
        yield from conjugation(stem)
        yield from ((f"{stem}ul{end}", f"{stem}ul", "NOUN") for end in ("", "en", "er", "s"))
        yield from ((f"{stem}en{end}", f"{stem}eno", "NOUN") for end in "ao")
    yield from ((form, "esir", "VERB") for form in ("esir", "fuo", "soy"))
    yield from [("walks", "walk", "NOUN"), ("rainso", "rainso", "NOUN")]
    yield from ((form, "tramposar", "VERB") for form in ("tramposar", "tramposo"))
    yield "rains", "rain", "VERB"


@pytest.fixture(scope="module")
def text_model(tmp_path_factory):
    return train(tmp_path_factory.mktemp("lemmas"), treebank(), list(lexicon()))


@pytest.fixture(scope="module")
def parser(english, text_model):
    return on_english_network(english, text_model)


def test_every_verb_of_the_lexicon_gets_its_lemma_from_few_exceptions(parser, text_model):
    forms, wanted, _ = zip(*(e for stem in UNSEEN for e in conjugation(stem)), strict=True)
    for feats in (FINITE, INFINITIVE):  # The dictionary outweighs a wrong tag.
        assert lemmas(parser, " ".join(forms), "VERB", feats).split() == list(wanted)
    assert lemmas(parser, "soy Soy", "VERB", FINITE) == "esir esir"
    assert text_model.array("dictionary.exceptions").nbytes < 100


def test_the_treebank_wins_on_a_convention_and_loses_on_an_error(parser):
    assert lemmas(parser, f"{UNSEEN[0]}ena", "NOUN", SINGULAR) == f"{UNSEEN[0]}ena"
    assert lemmas(parser, "fuo", "VERB", FINITE) == "esir"
    assert lemmas(parser, "rainso", "NOUN", SINGULAR) == "rainso"
    assert lemmas(parser, f"{UNSEEN[1]}este", "VERB", FINITE) == conjugation(UNSEEN[1])[0][1]


def test_a_new_verb_gets_an_ending_that_verbs_have(parser):
    for lemma in lemmas(parser, "zwobeste zwobiamos", "VERB", INFINITIVE).split():
        assert lemma in ("zwobar", "zwobir")


def test_a_misplaced_accent_is_overlooked(parser):
    assert lemmas(parser, f"{UNSEEN[0]}èste", "VERB", FINITE) == conjugation(UNSEEN[0])[0][1]


def test_a_slip_in_a_frequent_word_is_overlooked(parser):
    assert set(
        lemmas(parser, "trapmoso trammposo tramploso tramposooo", "VERB", FINITE).split()
    ) == {"tramposar"}
    assert lemmas(parser, "stramposo", "VERB", FINITE) != "tramposar"


def test_a_number_loses_its_separators_as_in_the_treebank(parser):
    assert lemmas(parser, "12,345,678 1,5", "NUM", None) == "12345678 1,5"


def test_a_form_that_is_never_a_lemma_needs_no_particular_features(parser):
    assert lemmas(parser, "thru to", "ADP", None) == "through to"


def test_an_unknown_name_keeps_its_ending(parser):
    assert lemmas(parser, "Zwobulen zwobulen", "NOUN", PLURAL) == "Zwobulen zwobul"


def test_the_dictionary_settles_a_tag_that_is_in_doubt(english, parser):
    def tags(model):
        sentences = (sentence_from_columns(text.split()) for text in ("sometimes rains", "the dog"))
        return [(s[1].upos, s[1].xpos) for s in model.parse_all(sentences)]

    assert tags(english) == [("NOUN", "NNS"), ("NOUN", "NN")]
    assert tags(parser) == [("VERB", "VBZ"), ("NOUN", "NN")]


def test_the_dictionary_reweighs_a_teachers_two_tags(text_model):
    from pydfs._train.distill.dictionary_tags import TagCorrector

    def corrected(form, misc):
        word = Word(1, form, None, "NOUN", "N", SINGULAR, 0, "root", None, misc)
        word = TagCorrector(text_model)(word)
        return word.upos, word.feats, word.misc

    verb, odds = f"{UNSEEN[0]}este", 2.718 ** _core.LemmaModel(text_model).cost_of_tag("zz", "NOUN")
    assert odds > 50
    share = round(100 * 90 / (90 + 10 * odds))
    assert corrected(verb, "RivalUpos=VERB:10") == ("VERB", None, f"RivalUpos=NOUN:{share}")
    for form, misc in [
        (verb, None),
        (verb, "RivalUpos=PROPN:40"),
        (verb, "RivalUpos=VERB:0"),
        ("walks", "RivalUpos=VERB:40"),
    ]:
        assert corrected(form, misc) == ("NOUN", SINGULAR, misc)


@pytest.mark.neural
def test_refining_takes_no_inflected_verb_for_an_infinitive(english, tmp_path, monkeypatch):
    from fake_teacher import FakeTeacher

    from pydfs._teacher import shipped

    infinitive, inflected = (form for form, _, _ in conjugation(UNSEEN[0])[:2])
    teacher, tag = FakeTeacher(), ("VERB", "VB", INFINITIVE)
    teacher.known = {(form,): [(0, "root", tag, "O")] for form in (infinitive, inflected)}
    monkeypatch.setattr(shipped, "load", lambda: teacher)
    text_model = train(tmp_path, treebank(), list(lexicon()), {INFINITIVE: "VB"})
    on_english_network(english, text_model).save(tmp_path / "model")
    parser = pydfs.load(tmp_path / "model", refine="all")
    assert parser.parse([infinitive])[0][3:6] == tag
    word = parser.parse([inflected])[0]
    assert (word.upos, word.lemma) == ("VERB", infinitive) and word.feats != INFINITIVE


def test_only_the_flags_of_uninflected_tags_have_their_value_in_the_table_of_endings(tmp_path):
    """An absent key can find another's value, so a common one would flag the wrong tags."""
    words = [(f"{stem}er", stem, "NOUN", PLURAL) for stem in SEEN]
    words += [(f"{stem}o", f"{stem}ar", "VERB", FINITE) for stem in SEEN]
    words += [(stem, stem, "NOUN", SINGULAR) for stem in SEEN]
    values = [slot & 0xFFFFF for slot in train(tmp_path, words).numbers("lemmas.endings")]
    assert values.count(1) == 1 and len(set(values)) > 3


def test_compounds_are_looked_up_by_their_last_part_and_marked(english, tmp_path):
    nouns, verbs = [f"{stem}ul" for stem in SEEN], [f"{stem}en" for stem in SEEN]
    words = [(noun, noun, "NOUN", SINGULAR) for noun in nouns]
    words += [(a + b, f"{a}_{b}", "NOUN", SINGULAR) for a, b in itertools.pairwise(nouns)]
    for verb in verbs[:60]:
        words += [(form, f"op_{verb}", "VERB", INFINITIVE) for form in (f"op{verb}", verb)]
    entries = [(noun + ending, noun, "NOUN") for noun in nouns for ending in ("", "er")]
    entries += [(verb, verb, "VERB") for verb in verbs]
    parser = on_english_network(english, train(tmp_path, words, entries))
    head, tail, verb = nouns[5], nouns[50], verbs[0]
    assert lemmas(parser, f"{head}{tail}er {tail}er", "NOUN", PLURAL) == f"{head}_{tail} {tail}"
    assert lemmas(parser, f"op{verbs[99]} {verb}", "VERB", INFINITIVE) == f"op_{verbs[99]} {verb}"

    parser.save(tmp_path / "model")
    keeping = pydfs.load(tmp_path / "model", keep_heads=True)

    def with_particle(particle, lemma="_"):
        rows = f"1\t{verb}\t{lemma}\tVERB\t_\t{INFINITIVE}\t0\troot\t_\t_\n"
        rows += f"2\t{particle}\t{lemma}\tADP\t_\t_\t1\tcompound:prt\t_\t_\n"
        return next(iter(keeping.parse_all([pydfs.Sentence(rows)])))[0].lemma

    assert [with_particle("op"), with_particle("zo")] == [f"op_{verb}", verb]
    assert with_particle("op", lemma="given") == "given"


def test_chains_of_morphemes_learn_their_stems_from_the_lexicon(english, tmp_path):
    rng = random.Random(0)
    syllables = [chr(0xAC00 + 28 * number) for number in range(40)]
    stems = sorted({"".join(rng.choices(syllables, k=rng.choice((2, 3)))) for _ in range(400)})
    rng.shuffle(stems)

    def inflect(stem, other):
        yield f"{stem}{other}를", f"{stem}+{other}+를", "NOUN"
        yield f"{stem}랐다", f"{stem}르+았+다", "VERB"
        yield stem, stem, "NOUN"

    words = [(*e, "_") for pair in itertools.pairwise(stems[:200]) for e in inflect(*pair)]
    analyses = [(f"{stem}를", f"{stem}+를", "NOUN") for stem in stems]
    analyses += [(f"{stem}르다", f"{stem}르+다", "VERB") for stem in stems]
    parser = on_english_network(english, train(tmp_path, words, analyses))
    new = [entry for pair in itertools.pairwise(stems[200:]) for entry in inflect(*pair)]
    right = sum(lemmas(parser, form, upos, None) == lemma for form, lemma, upos in new)
    assert right > 0.97 * len(new)
    assert lemmas(parser, "가" * 100, "NOUN", None) == "가" * 100


def test_only_registered_lemmas_are_auxiliaries_and_copulas(english):
    def analyses(rules):
        parser = pydfs.Parser(english._archive | as_archive(rules.arrays()))
        sentences = parser("She is happy. We CAN go. They will go.").sentences
        return [(s[1].lemma, s[1].upos == "AUX", s[1].deprel == "cop") for s in sentences]

    usual = [("be", True, True), ("can", True, False), ("will", True, False)]
    assert analyses(ValidatorRules("be can will", "be")) == usual
    other = [("be", True, False), ("may", True, False), ("will", False, False)]
    assert analyses(ValidatorRules("be may", "may", {"can": "may"})) == other


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("@maria love this song", "vocative"),
        ("@anna Looks great!", "vocative"),
        ("@tom is a great guy", "nsubj"),
        ("@anna was late again", "nsubj"),
        ("@tom is it true?", "vocative"),
    ],
)
def test_a_leading_user_name_is_addressed(english, text, label):
    assert english(text).sentences[0][0].deprel == label


def test_a_model_without_vocatives_makes_the_user_name_parataxis():
    assert pydfs.load("es")("@ana vamos mañana.").sentences[0][0].deprel == "parataxis"


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"auxiliaries.lemmas": b"be\n", "auxiliaries.copulas": b""}, "auxiliaries"),
        ({"dictionary.rewritings": b""}, "dictionary.choices"),
        ({"morphemes.rules": b"x"}, "morphemes"),
    ],
)
def test_a_damaged_lemmatizer_is_refused(text_model, arrays, message):
    with pytest.raises(pydfs.ModelError, match=message):
        _core.LemmaModel(text_model | as_archive(arrays))


def test_a_noun_keeps_its_capital_when_its_first_vowel_changes(tmp_path, english):
    nouns = [(f"{stem.title()}e", stem.title(), "NOUN", PLURAL) for stem in SEEN]
    entries = [("Äpfel", "Apfel", "NOUN"), ("Öfen", "Ofen", "NOUN")]
    parser = on_english_network(english, train(tmp_path, nouns, entries))
    assert lemmas(parser, "Äpfel Öfen", "NOUN", PLURAL) == "Apfel Ofen"


def test_a_lemma_that_keeps_its_capitals_has_its_new_ending_in_capitals(tmp_path, english):
    words = [(f"{stem.title()}o", f"{stem.title()}ar", "VERB", FINITE) for stem in SEEN]
    parser = on_english_network(english, train(tmp_path, words))
    stem = UNSEEN[0]
    assert lemmas(parser, f"{stem.title()}o", "VERB", FINITE) == f"{stem.title()}ar"
    assert lemmas(parser, f"{stem.upper()}O", "VERB", FINITE) == f"{stem.upper()}AR"


def test_a_word_of_two_capitals_has_its_new_ending_in_capitals(tmp_path, english):
    words = [(form, f"{form}be", "VERB", FINITE) for form in ("Se", *map(str.title, SEEN))]
    parser = on_english_network(english, train(tmp_path, words))
    assert lemmas(parser, "Se SE", "VERB", FINITE) == "Sebe SEBE"
