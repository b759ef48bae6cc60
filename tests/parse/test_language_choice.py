"""`-m auto`: each text goes to the model of its language."""

import csv
import json
import logging
import pickle
import random
import re
import select
import subprocess
import sys
import unicodedata

import pytest
from helpers import as_jsonl, comments, run

import pydfs
from pydfs._models.languages import load_language
from pydfs._models.registry import shipped_codes
from pydfs._parse.language_choice import identify

TEXTS = {code: load_language(code).sample for code in shipped_codes()}
POLISH = (
    "Wczoraj wieczorem pojechaliśmy pociągiem do miasta, ponieważ samochód nie chciał zapalić. "
    "Na autobus było już za późno, a taksówka kosztowała zbyt dużo."
)
FOREIGN = {
    "Polish": POLISH,
    "Icelandic": "Í gærkvöldi fórum við með lest til borgarinnar því að bíllinn fór ekki í gang.",
    "Catalan": "Ahir al vespre vam anar amb tren a la ciutat perquè el cotxe no s'engegava.",
    "Afrikaans": "Gisteraand het ons met die trein stad toe gery, want die kar wou nie vat nie.",
    "Georgian": "გუშინ საღამოს ქალაქში მატარებლით წავედით, რადგან მანქანა არ დაიქოქა.",
    # The identifier has never seen these three.
    "Yiddish": "נעכטן אין אָוונט זענען מיר געפֿאָרן מיט דער באַן אין שטאָט, ווײַל דער אויטאָ האָט "
    "ניט געוואָלט גיין. פֿאַר אַן אויטאָבוס איז שוין געווען צו שפּעט, און אַ טאַקסי וואָלט אונדז "
    "געקאָסט צו פֿיל געלט. אונדזערע קינדער זענען געבליבן בײַ זייער באָבען, וועלכע האָט זיי "
    "דערציילט מעשׂיות ביז זיי זענען אַנטשלאָפֿן געוואָרן. אינדערפֿרי האָבן מיר זיך אומגעקערט אַהיים.",
    "Esperanto": "Hieraŭ vespere ni veturis per trajno al la urbo, ĉar la aŭto ne volis ekiri. "
    "Por la buso estis jam tro malfrue, kaj taksio kostis tro multe por ni ĉiuj.",
    "Cherokee": "ᏒᎯ ᎤᏒᎢ ᎠᏥᎳ ᏓᏆᎴᎳ ᎣᎦᏣᏅᎩ ᎦᏚᎲ ᏬᎩᎷᏨᎩ ᎠᏎᏃ ᎥᏝ ᏱᎦᎵᏉᎨ ᎣᎦᏤᎵ ᏗᎦᏆᏙᏗ ᏃᎴ ᎤᏙᎯᏳ ᎣᏂ ᎨᏒᎩ ᎾᎯᏳ ᎢᎦ ᎠᎴ",
}


@pytest.fixture(scope="module")
def auto():
    return pydfs.load()


def languages_of(sentences):
    """One for each run of sentences in the same language."""
    codes = [sentence.lang for sentence in sentences]
    return [code for code, before in zip(codes, [None, *codes], strict=False) if code != before]


def parsed(*arguments, **how):
    lines = run("parse", *arguments, "--to", "jsonl", **how).stdout.splitlines()
    return list(map(json.loads, lines))


@pytest.mark.parametrize("code", sorted(TEXTS))
def test_a_text_gets_what_its_own_model_gives(auto, code):
    wanted = pydfs.load(code)(TEXTS[code])
    assert auto(TEXTS[code]) == wanted == next(auto.pipe([TEXTS[code]]))
    assert languages_of(wanted) == [code]
    assert set(comments(wanted.to_conllu(), "lang")) == {code} - {"en"}
    for spelling in (TEXTS[code].upper(), unicodedata.normalize("NFD", TEXTS[code])):
        assert identify(spelling).code == code


@pytest.mark.parametrize(
    "text",
    [
        "",
        "12 34 %% :-)",
        "OK",
        "We met Anna Berg in London.",
        "α β γ δ",
        "∑ x² + y² = z²",
        "asdf qwer zxcv uiop hjkl",
        "Acetaminophen ibuprofen naproxen diclofenac ketorolac celecoxib",
        "Ludwig van der Rohe stayed with Juan de la Cruz in Los Angeles.",
        TEXTS["en"] + " He said: das ist nicht so.",
        "The capital (Chinese: 北京市) lies in the north of the country.",
        "https://example.de/das-ist-nicht-der-weg-nach-hause @der_hund",
        "Ｗｅ ｓｏｌｄ ｔｈｅ ｂｏａｔ ｌａｓｔ ｙｅａｒ.",
        "word " * 500,
    ],
)
def test_names_figures_and_quotations_are_english(text):
    assert identify(text).code == "en"


@pytest.mark.parametrize(
    "text",
    [
        "Не могу да нађем кључеве од кола.",
        "Да ли ова улица води до станице?",
        "Име града који се налази на реци",
        "Ne mogu da nađem ključeve od kola, a uvek su bili ovde.",
    ],
)
def test_serbian_is_known_in_both_alphabets(text):
    assert identify(text).code == "sr"


def test_a_sentence_of_rare_words_is_no_jumble():
    assert identify("Vaarini korjasi soutuveneensa airot illansuussa").code == "fi"
    assert identify("Sammakot kurnuttivat lammikossa aamuvarhaisella.").code == "fi"


def test_english_that_quotes_another_language_stays_with_its_document(auto):
    quoting = (
        "Her grandmother kept reading «Voyage au bout de la nuit et autres récits des années "
        "de guerre, avec une préface de l'auteur» until winter."
    )
    assert identify(quoting).code == "fr"
    assert languages_of(auto(f"{TEXTS['en']}\n\n" * 8 + f"{quoting}\n\n{TEXTS['de']}")) == [
        "en",
        "de",
    ]
    assert languages_of(auto(f"{TEXTS['fr']}\n\n" * 8 + quoting)) == ["fr"]


def test_a_chosen_model_has_the_benefit_of_the_doubt(caplog):
    """This sentence is as good Dutch as it is English."""
    with caplog.at_level(logging.WARNING):
        pydfs.load("en")("Ludwig van der Rohe met Juan de la Cruz in Los Angeles.")
        assert not caplog.messages
        pydfs.load("en")(TEXTS["nl"])
    assert "looks like Dutch" in caplog.text


def test_headings_names_and_code_stay_with_their_document(tmp_path, auto):
    others = ["Introduction", "The Lord of the Rings", "for item in items: print(item.name)", "42"]
    text = "".join(f"{other}\n\n{TEXTS['de']}\n\n" for other in others) + "John Smith\n"
    (tmp_path / "buch.txt").write_text(text, "utf-8")
    assert {sentence["lang"] for sentence in parsed(tmp_path / "buch.txt")} == {"de"}
    assert auto(text) == pydfs.load("de")(text)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_paragraphs_differ_in_language_and_keep_their_places(tmp_path, auto, newline):
    codes = ["en", "de", "ja", "und", "fr", "ru", "en"]
    text = "\n \n".join(TEXTS.get(code, POLISH) for code in codes).replace("\n", newline)
    document = auto(text)
    assert languages_of(document) == codes
    assert [sentence.id for sentence in document] == [str(n + 1) for n in range(len(document))]
    assert document.to_conllu().count("# newpar") == len(codes)
    for sentence in document:
        assert text[sentence[0].start_char : sentence[-1].end_char] == sentence.text
        assert all((word.head is None) == (sentence.lang == "und") for word in sentence)
    result = run("parse", stdin=text.encode())
    assert result.stdout.decode() == document.to_conllu()
    assert b"1 paragraph is in no shipped language" in result.stderr


def test_each_line_has_a_language_if_lines_end_sentences():
    text = "\n".join(TEXTS[code] for code in ("en", "de", "es"))
    assert languages_of(pydfs.load(lines="end")(text)) == ["en", "de", "es"]


def test_an_error_after_a_change_of_language_names_its_line(tmp_path):
    (tmp_path / "x.txt").write_bytes(f"{TEXTS['en']}\n\n{TEXTS['de']}\n".encode() + b"gr\xfcn\n")
    assert b"x.txt:4: not UTF-8" in run("parse", tmp_path / "x.txt", status=1).stderr


@pytest.mark.parametrize("kind", ["txt", "jsonl", "conllu"])
def test_threads_do_not_change_the_output(tmp_path, auto, kind):
    rng = random.Random(1)
    pieces = [TEXTS["en"], TEXTS["de"], TEXTS["sv"], POLISH, "Hotel", "Berlin", "2.", "Super!"]
    texts = rng.choices(pieces, [1, 1, 1, 1, 6, 6, 6, 6], k=3000)
    contents = as_jsonl({"text": text} for text in texts) if kind == "jsonl" else "\n\n".join(texts)
    if kind == "conllu":
        contents = re.sub("# lang = .*\n", "", auto(contents).to_conllu())
    (path := tmp_path / f"mixed.{kind}").write_text(contents, "utf-8")
    one, three = (run("parse", path, "--threads", threads) for threads in (1, 3))
    assert one.stdout == three.stdout and one.stderr == three.stderr
    assert set(comments(one.stdout.decode(), "lang")) >= {"de", "sv", "und"}


def test_records_are_judged_alone_and_whole(tmp_path, auto):
    long_one = f"{TEXTS['en']}\n\n" + f"{TEXTS['nl']}\n\n" * 1500
    texts = [TEXTS["de"], "Hotel", POLISH, long_one, TEXTS["it"]]
    codes = ["de", "en", "und", "nl", "it"]
    (tmp_path / "x.jsonl").write_text(as_jsonl({"text": text} for text in texts))
    result = run("parse", tmp_path / "x.jsonl", "--to", "csv", "--stats", tmp_path / "stats")
    rows = csv.DictReader(result.stdout.decode().splitlines())
    assert [*{(row["doc_id"], row["lang"]): 0 for row in rows}] == [
        *zip("12345", codes, strict=True)
    ]
    assert b"1 record is in no shipped language" in result.stderr
    stats = json.loads((tmp_path / "stats").read_text())
    used = [pydfs.load(code).info()["id"] for code in ("en", "de", "it", "nl")]
    assert (stats["models"], stats["unparsed_texts"]) == (used, 1)
    assert [languages_of(document) for document in auto.pipe(texts)] == [[code] for code in codes]


def test_a_field_states_the_language(tmp_path):
    stated = ["de", "SV-fi", "fra", "Italian", "pl", "klingon", "", "und", None]
    codes = ["de", "sv", "fr", "it", "und", "und", "en", "en", "en"]
    (path := tmp_path / "x.jsonl").write_text(as_jsonl({"text": "Hotel", "l": v} for v in stated))
    assert [sentence["lang"] for sentence in parsed(path, "--language-field", "l")] == codes
    documents = pydfs.load(language_field="l").pipe(pydfs.read(path))
    assert [document.sentences[0].lang for document in documents] == codes
    assert b"field 'lg'" in run("parse", path, "--language-field", "lg", status=1).stderr
    assert b"with -m" in run("parse", path, "--language-field", "l", "-m", "de", status=2).stderr


def test_conllu_is_identified_unless_it_states_its_language(tmp_path, auto):
    plain = re.sub("# lang = .*\n", "", pydfs.load("de")(f"Titel\n\n{TEXTS['de']}").to_conllu())
    stated = "# lang = fr-CA\n1\tHotel\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
    (path := tmp_path / "x.conllu").write_text(plain + stated + plain, "utf-8")
    sentences = list(auto.parse_all(pydfs.read_conllu(path)))
    assert languages_of(sentences) == ["de", "fr", "de"]
    output = run("parse", path).stdout
    assert output.decode() == "".join(sentence.to_conllu() for sentence in sentences)
    assert comments(output.decode(), "lang").count("fr-CA") == 1
    assert run("parse", stdin=output).stdout == output


def test_a_later_parse_replaces_the_mark_of_no_language(auto):
    _, foreign = auto.pipe([TEXTS["en"], POLISH])
    for code in ("en", "ru"):
        again = pydfs.load(code).parse(foreign.sentences[0])
        assert again.lang == code and comments(again.to_conllu(), "lang") == [code] * (code != "en")


@pytest.mark.parametrize("name", FOREIGN)
def test_a_text_in_no_shipped_language_is_refused(tmp_path, auto, name):
    with pytest.raises(pydfs.InputError, match=r"no model; .*compile.*pydfs\.load") as caught:
        auto(FOREIGN[name])
    assert name in str(caught.value) or name in ("Yiddish", "Esperanto", "Cherokee")
    (tmp_path / "x.txt").write_text(f"1.\n\n{FOREIGN[name]}\n\nAnna\n", "utf-8")
    result = run("parse", tmp_path / "x.txt", status=1)
    assert not result.stdout and b"x.txt: " in result.stderr and b"-m CODE" in result.stderr


def test_the_users_choice_stands_and_given_trees_need_no_model(tmp_path):
    result = run("parse", "-m", "ru", stdin=POLISH.encode())
    assert b"\troot\t" in result.stdout and b"another language" in result.stderr
    (tmp_path / "x.conllu").write_bytes(re.sub(b"# lang = ru\n", b"", result.stdout))
    assert b"Wczoraj" in run("search", "{form:Wczoraj}", tmp_path / "x.conllu").stdout
    for command in ("parse", "eval", "audit", "explain"):
        assert b"looks like Polish" in run(command, tmp_path / "x.conllu", status=1).stderr


def test_a_pipe_is_answered_a_paragraph_at_a_time():
    german = "Am Abend fuhren wir mit dem Zug in die Stadt, weil das Auto nicht ansprang. " * 3
    command = [sys.executable, "-m", "pydfs", "parse", "--to", "jsonl", "--lines", "sentence"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for text, code in ((POLISH[:88], "und"), (german, "de"), ("Hotel", "de")):
            process.stdin.write(f"{text}\n\n".encode())
            process.stdin.flush()
            assert select.select([process.stdout], [], [], 60)[0]
            assert json.loads(process.stdout.readline())["lang"] == code
        process.stdin.close()
        assert process.wait() == 0


def test_whole_input_commands_choose_one_model(tmp_path):
    conllu = re.sub("# lang = .*\n", "", pydfs.load("sv")(TEXTS["sv"]).to_conllu())
    (path := tmp_path / "x.conllu").write_text(conllu, "utf-8")
    for command in ("eval", "audit", "explain"):
        chosen, swedish, english = (
            run(command, path, *m) for m in ([], ["-m", "sv"], ["-m", "en"])
        )
        assert chosen.stdout == swedish.stdout != english.stdout and not chosen.stderr


def test_a_search_refuses_only_what_no_shipped_model_gives(tmp_path, auto):
    text = f"{TEXTS['en']}\n\n{POLISH}\n\nDer Mann gibt dem Kind einen Apfel.\n"
    assert b"Kind" in run("search", "{upos:NOUN;Case:Dat}", stdin=text.encode()).stdout
    assert b"'obj'" in run("search", "{} >dobj {}", stdin=text.encode(), status=2).stderr
    assert [m.words[0].form for m in pydfs.search("{upos:NOUN;Case:Dat}", auto(text))] == ["Kind"]
    with pytest.raises(pydfs.InputError, match="never gives"):
        list(pydfs.search("{} >dobj {}", auto(text)))
    rows = csv.DictReader(run("triples", stdin=text.encode()).stdout.decode().splitlines())
    assert {row["lang"] for row in rows} == {"en", "de"}
    assert {s.lang for s in auto(text) if s.triples} == {"en", "de"}


@pytest.mark.parametrize("code", shipped_codes())
def test_every_shipped_model_has_entities(code):
    """With the language chosen for each text, nothing else would say that one lacks them."""
    assert pydfs.languages()[code]["entities"]


def test_each_language_of_a_mixed_input_gets_its_entities():
    texts = [
        "We met Anna Berg in London.",
        "Wir haben Anna Berg gestern in München getroffen.",
        "Ayer vimos a Ana López en Sevilla con sus hijos.",
        "Вчера мы встретили Анну Петрову в Москве.",
    ]
    for document in pydfs.load(entities=True).pipe(texts):
        assert [span.label for span in document.sentences[0].entities] == ["PER", "LOC"]


def test_pickles_keep_the_languages_and_hold_no_model(auto):
    assert len(pickle.dumps(auto)) < 2000
    document = pickle.loads(pickle.dumps(auto))(f"{TEXTS['en']}\n\n{TEXTS['ko']}")
    assert languages_of(pickle.loads(pickle.dumps(document))) == ["en", "ko"]
    assert languages_of(pickle.loads(pickle.dumps(document.sentences))) == ["en", "ko"]
    assert auto.info() == pydfs.load("en").info()


def test_a_model_is_opened_only_when_it_is_needed(monkeypatch, tmp_path):
    from pydfs._models import registry

    (tmp_path / "de.pydfs").write_bytes(registry.shipped_path("de").read_bytes())
    (tmp_path / "en.pydfs").write_bytes(b"damaged")
    monkeypatch.setattr(registry, "MODELS", tmp_path)
    parser = pydfs.load()
    assert languages_of(parser(TEXTS["de"])) == ["de"]
    with pytest.raises(pydfs.ModelError, match=r"en\.pydfs: not a pydfs model"):
        parser(TEXTS["en"])
    with pytest.raises(ValueError, match="selection"):
        pydfs.load(selection="fast")


@pytest.mark.spacy
def test_a_pipeline_of_no_language_chooses_for_each_doc_and_still_does_when_saved(tmp_path):
    import spacy

    def roots(nlp):
        docs = nlp.pipe([TEXTS["de"], POLISH, TEXTS["ru"]])
        return [[token.lemma_ for token in doc if token.dep_ == "ROOT"][:1] for doc in docs]

    def pipeline():
        nlp = spacy.blank("xx")
        nlp.add_pipe("pydfs")
        return nlp

    nlp = pipeline()
    german, russian = ([pydfs.load(c)(TEXTS[c]).sentences[0].root.lemma] for c in ("de", "ru"))
    assert roots(nlp) == [german, [], russian]
    with pytest.raises(pydfs.InputError, match="looks like Polish"):
        nlp(POLISH)
    nlp.to_disk(tmp_path)
    copies = spacy.load(tmp_path), pipeline().from_bytes(nlp.to_bytes())
    for copy in (*copies, pickle.loads(pickle.dumps(nlp))):
        assert roots(copy) == roots(nlp)
