"""A language file's [tokenizer], trained with tiny treebanks. The answers are model-labelled."""

import collections
import random
import re
import unicodedata

import numpy as np
import pytest
from helpers import tokens_of
from language_build.data import gold_file

import pydfs
from pydfs import _core
from pydfs._base.sentence import sentence_from_columns
from pydfs._eval.conditions import raw_text_of
from pydfs._models.archives import as_archive
from pydfs._models.languages import language_codes, load_language
from pydfs._models.tokenizer_rules import AmbiguousToken, Clitics, TokenizerRules
from pydfs._train.text.model import train_text_model
from pydfs._train.text.rules import normalization

PLAIN = ["Ana|vio|montañas|.", "La|casa|es|un’|amarilla|.", "Hoy|las|3|nubes|,|no|lloverán|."] * 20


def write_treebank(path, sentences, space=" "):
    """Each sentence has bars between its tokens. A full stop or comma follows with no space."""
    with path.open("w", encoding="utf-8") as file:
        for sentence in sentences:
            forms = sentence.split("|")
            print("# text =", re.sub(" ([.,])", r"\1", space.join(forms)), file=file)
            for at, form in enumerate(forms, 1):
                tree = (1, "dep") if at > 1 else (0, "root")
                print(at, form, form, "NOUN", "_", "_", *tree, "_", "_", sep="\t", file=file)
            print(file=file)
    return path


def with_network(code, files, **options):
    return pydfs.Parser(pydfs.load(code)._archive | train_text_model(files, **options))


def train(folder, code, sentences=PLAIN, lexicon="", raw="", rules=None):
    """``lexicon`` has items such as "dio/dar/VERB", and the raw text gets each form."""
    entries = [item.split("/") for item in lexicon.split()]
    (folder / "lexicon").write_text("".join("\t".join(e) + "\n" for e in entries), "utf-8")
    (folder / "raw").write_text(" ".join(["Y", *(e[0] for e in entries)]) + ".\n\n" + raw, "utf-8")
    return with_network(
        code,
        [write_treebank(folder / "train", sentences)],
        lexicon=[folder / "lexicon"] * bool(entries),
        raw_text=[folder / "raw"],
        rules=rules or load_language(code).tokenizer,
    )


def words(parser, text):
    return "|".join(word.form for sentence in parser(text) for word in sentence)


CLITICS = {
    "es": (
        """regalar/regalar/VERB dar/dar/VERB sentamos/sentar/VERB ayudar/ayudar/VERB
        ayuda/ayuda/NOUN hablar/hablar/VERB hablad/hablar/VERB mirando/mirar/VERB
        par/par/NOUN ver/ver/VERB verte/ver/VERB partir/partir/VERB""",
        """regalarte=regalar|te Dámelo=Da|me|lo Ayúdame=Ayuda|me mirándonos=mirando|nos
        sentámonos=sentamos|nos regalaros=regalar|os hablaos=hablad|os verte=ver|te
        hablados hablante Regalala parte comprarlo""",
    ),
    "it": (
        """portare/portare/VERB dire/dire/VERB arrivare/arrivare/VERB arrivati/arrivare/VERB
        regalare/regalare/VERB regale/regale/ADJ portale/portale/NOUN""",
        """portarti=portar|ti Portamelo=Porta|me|lo portatelo=portate|lo dirglielo=dir|glie|lo
        portartelo=portar|te|lo sull’=su|l’ arrivati portale""",
    ),
    "fr": (
        "asseyez/asseoir/VERB donner/donner/VERB donne/donne/NOUN viendra/venir/VERB",
        """Asseyez-vous=Asseyez|-vous Donne-le-moi=Donne|-le|-moi viendra-t-elle=viendra|-t-elle
        auxquels=à|lesquels""",
    ),
    "pt": (
        "enviarei/enviar/VERB vender/vender/VERB venderia/vender/VERB diga/dizer/VERB",
        """Enviar-lhe-ei=Enviarei|lhe vendê-lo=vendê|lo vendê-lo-ia=venderia|lo Diga-me=Diga|me
        naquelas=em|aquelas a\u0300queles=a|aqueles""",
    ),
}


@pytest.mark.parametrize("code", CLITICS)
def test_clitics_leave_a_known_verb(tmp_path, code):
    lexicon, cases = CLITICS[code]
    parser = train(tmp_path, code, lexicon=lexicon)
    wanted = {case.partition("=")[0]: case.rpartition("=")[2] for case in cases.split()}
    assert {token: words(parser, token) for token in wanted} == wanted


def test_an_unknown_verb_is_split_if_it_ends_as_many_others_do(tmp_path):
    verbs = [f"{letter}alizar" for letter in "bcdfghjklmnprst"]
    parser = train(tmp_path, "es", lexicon=" ".join(f"{verb}/{verb}/VERB" for verb in verbs))
    assert words(parser, "viralizarlo estandarte") == "viralizar|lo|estandarte"


def test_a_treebank_overrides_a_listed_contraction(tmp_path):
    parser = train(tmp_path, "de", [*PLAIN, "Ana|geht|aufs|Dach|."])
    assert words(parser, "aufs übers") == "aufs|über|das"


def test_stand_ins_in_raw_text_teach_an_ambiguous_contraction(tmp_path):
    rules = TokenizerRules(
        contractions="des=de+les", ambiguous={"des": AmbiguousToken(("une",), ("de la",))}
    )
    raw = "Ana mange une casa. Ana parle de la casa.\n\n" * 100
    parser = train(tmp_path, "fr", raw=raw, rules=rules)
    assert words(parser, "Ana mange des casa") == "Ana|mange|des|casa"
    assert words(parser, "Ana parle des casa") == "Ana|parle|de|les|casa"


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("es", "Vino el Ing. Robles con la pág. 3 del libro."),
        ("en", "bring food, e.g. bread."),
        ("de", "Es gilt inkl. Versand in der Goethestr. 12 heute."),
        ("ru", "Дом на ул. Ленина."),
        ("it", "Piove. |Restiamo. |«Non torno.» |Chiuse."),
        ("ko", "비가 온다.|우산을 챙겨라."),
    ],
)
def test_sentences_end_at_the_bars(tmp_path, code, marked):
    text = marked.replace("|", "")
    gold = [*PLAIN, "눈이|많이|왔다|."] * 3
    doc = train(tmp_path, code, gold, "piove/piovere/VERB restiamo/restare/VERB")(text)
    got = [text[sentence[0].start_char : sentence[-1].end_char] for sentence in doc]
    assert got == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(("gold", "wanted"), [("12 500", "45 000"), ("12|500", "45|000")])
def test_digit_groups_follow_the_treebank(tmp_path, gold, wanted):
    parser = train(tmp_path, "fr", PLAIN * 3 + [f"Ana|vio|{gold}|casas|."] * 3)
    assert words(parser, "Ana vio 45 000 casas") == f"Ana|vio|{wanted}|casas"
    assert words(parser, "Ana vio 2018 250 casas") == "Ana|vio|2018|250|casas"


def test_the_normal_form_agrees_with_unicode():
    normalize = _core.Normalizer(normalization(TokenizerRules()))
    rng = random.Random(1)
    letters = [*"ａＺ９ﬁｶｷﾊｰéñüがパ한글⼈x", "ｶﾞ", "ﾊﾟ"]
    for _ in range(500):
        word = "".join(rng.choices(letters, k=rng.randint(1, 6)))
        written = unicodedata.normalize(rng.choice(["NFC", "NFD"]), word)
        assert normalize(written) == unicodedata.normalize("NFKC", word)


def test_a_languages_tables_keep_capitals():
    rules = TokenizerRules(variants={"ё": "е", "ß": "ss"}, script={"學": "学"})
    normalize = _core.Normalizer(normalization(rules))
    written = ["Ёлка", "ве\u0308л", "мо\u0301ре", "чай", "Maß", "大學"]
    assert list(map(normalize, written)) == ["Елка", "вел", "море", "чай", "Mass", "大学"]


@pytest.mark.parametrize(
    "rows", [[300, 97], [301, 97, 0, 300, 97, 0], [300, 0xD800, 0], [97, 98, 0]]
)
def test_a_damaged_table_is_refused(rows):
    damaged = as_archive({"normalization.script": np.array(rows, np.int32)})
    with pytest.raises(pydfs.ModelError, match="not a table of characters"):
        _core.Normalizer(normalization(TokenizerRules()) | damaged)


def test_another_script_is_parsed_alike_and_lemmas_keep_it(tmp_path):
    gold = write_treebank(tmp_path / "train", ["我们|喜欢|学习|音乐|。", "学习|很|难|。"] * 30, "")
    rules = TokenizerRules(script=dict(zip("們歡學習樂", "们欢学习乐", strict=True)))
    parser = with_network("zh", [gold], rules=rules)
    (simple,), (traditional,) = parser("我们喜欢学习音乐。"), parser("我們喜歡學習音樂。")
    assert tokens_of(traditional) == ["我們", "喜歡", "學習", "音樂", "。"]
    assert [word.lemma for word in traditional] == tokens_of(traditional)
    assert [word[3:8] for word in traditional] == [word[3:8] for word in simple]


def lemmas_in(code, folder, pairs, forms):
    """Train on nouns, each written as "form/lemma", with the language's own rules."""
    nouns = [pair.split("/") for pair in pairs.split()] * 3
    rows = (f"1\t{form}\t{lemma}\tNOUN\t_\t_\t0\troot\t_\t_\n\n" for form, lemma in nouns)
    (folder / "train").write_text("".join(rows), "utf-8")
    parser = with_network("en", [folder / "train"], rules=load_language(code).tokenizer)
    sentences = (sentence_from_columns([form], upos=["NOUN"]) for form in forms.split())
    return " ".join(sentence[0].lemma for sentence in parser.parse_all(sentences))


def test_turkish_lemmas_keep_dotted_and_dotless_i_apart_in_any_case(tmp_path):
    pairs = """ışıklar/ışık Işıklar/ışık IRMAKLAR/ırmak insanlar/insan İnsanlar/insan ağzı/ağız
        kapılar/kapı KAPILAR/kapı karanlığa/karanlık İSİMLER/isim"""
    forms = "Işıklar IŞIKLAR Irmaklar İNSANLAR KAPILAR ağzı AĞZI karanlığa İSİMLER"
    wanted = "ışık ışık ırmak insan kapı ağız ağız karanlık isim"
    assert lemmas_in("tr", tmp_path, pairs, forms) == wanted


def test_a_serbian_lemma_is_in_the_alphabet_of_its_form(tmp_path):
    pairs, forms = "knjige/knjiga ljudi/čovek džepovi/džep", "књиге knjige људи џепови"
    assert lemmas_in("sr", tmp_path, pairs, forms) == "књига knjiga човек џеп"


def test_persian_lemmas_keep_the_non_joiner_and_not_an_arabic_keyboards_letters(tmp_path):
    book, psychologist, joined_plural = "کتاب", "روان\u200cشناس", "\u200cها"
    pairs = f"{book}{joined_plural}/{book} {psychologist}ان/{psychologist}"
    forms = f"{book.replace('ک', 'ك')}{joined_plural} {psychologist}ان"
    assert lemmas_in("fa", tmp_path, pairs, forms) == f"{book} {psychologist}"


def test_a_persian_lemma_does_not_end_in_a_non_joiner(tmp_path):
    house, nouns, ezafe = "خانه", ["کتاب", "دست", "مرد"], "ی"
    pairs = " ".join(f"{word}{ezafe}/{word}" for word in nouns)
    forms = f"{house}\u200c{ezafe} {house}\u200c"
    assert lemmas_in("fa", tmp_path, pairs, forms) == f"{house} {house}"


def test_a_treebank_whose_text_has_a_space_before_every_comma_teaches_ordinary_text(tmp_path):
    gold = write_treebank(tmp_path / "train", PLAIN)
    gold.write_text(re.sub(r"(?<=\w)([.,])", r" \1", gold.read_text("utf-8")), "utf-8")
    parser = with_network("es", [gold])
    assert words(parser, "Hoy las nubes, no lloverán.") == "Hoy|las|nubes|,|no|lloverán|."


def test_segmented_text_teaches_words_that_the_treebank_lacks(tmp_path):
    rng = random.Random(1)
    letters = [chr(0x4E00 + at) for at in range(150)]
    known = ["".join(rng.choices(letters, k=rng.choice([1, 2, 2, 3]))) for _ in range(400)]

    def sentences(count, vocabulary):
        return ["|".join([*rng.choices(vocabulary, k=8), "。"]) for _ in range(count)]

    gold = write_treebank(tmp_path / "train", sentences(100, known[:100]), "")
    test = list(pydfs.read_conllu(write_treebank(tmp_path / "test", sentences(50, known), "")))
    (tmp_path / "cut").write_text("\n".join(sentences(1000, known)).replace("|", " "), "utf-8")
    without, with_text = (
        pydfs.evaluate(test, with_network("zh", [gold], segmented_text=files)(raw_text_of(test)))
        for files in ([], [tmp_path / "cut"])
    )
    assert without.words < 75 and with_text.words > 93


@pytest.mark.parametrize(
    ("space", "content", "cause"),
    [
        (
            " ",
            "我们 学习".encode(),
            "cut: segmented text is only for a treebank that has no spaces",
        ),
        ("", b" \n", "cut:1: the segmented text has no words"),
        ("", "我们\n".encode() + b"\xff\n", "cut:2: not UTF-8"),
    ],
)
def test_unfit_segmented_text_is_refused(tmp_path, space, content, cause):
    gold = write_treebank(tmp_path / "train", PLAIN if space else ["我们|学习|。"] * 5, space)
    (tmp_path / "cut").write_bytes(content)
    with pytest.raises(pydfs.InputError, match=cause):
        train_text_model([gold], segmented_text=[tmp_path / "cut"])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: TokenizerRules(variants={"Ё": "е"}), "one lower-case character"),
        (lambda: TokenizerRules(script={"学": "abc"}), "at most two printable"),
        (lambda: TokenizerRules(contractions="du=de"), "wrong item for 'du'"),
        (lambda: TokenizerRules(ambiguous={"du": AmbiguousToken((), ())}), "contractions lacks"),
        (lambda: TokenizerRules(clitics=(Clitics(("me",)),)), "needs hosts"),
        (lambda: Clitics(("me", "")), "an empty list"),
        (lambda: Clitics(("me",), separator="'"), "separator"),
    ],
)
def test_wrong_rules_name_their_key(make, cause):
    with pytest.raises(ValueError, match=rf"tokenizer\..*{cause}"):
        make()


@pytest.mark.treebank
@pytest.mark.parametrize("code", language_codes())
def test_no_rule_overrides_what_the_treebank_keeps_whole(treebanks, code):
    language = load_language(code)
    path = gold_file(treebanks.parent, language, f"{language.data.treebank}/dev")
    gold = list(pydfs.read_conllu(path))
    doc = with_network(code, [path], rules=language.tokenizer)(raw_text_of(gold))

    def count(sentences):
        """Count the tokens with a full stop or a space after a letter or digit."""
        forms = (re.sub(r"\d+", "0", word.form) for sentence in sentences for word in sentence)
        return collections.Counter(form for form in forms if re.search(r"\w[. ]", form))

    wanted, got = count(gold), count(doc)
    assert not {form: uses for form, uses in wanted.items() if uses >= 3 and 2 * got[form] < uses}
