"""Raw text, with the shipped model."""

import json
import random
import unicodedata

import pytest
from helpers import EXAMPLE, EXAMPLE_TEXT, is_tree, run, tokens_of
from official import validate

import pydfs

ODD_PIECES = [
    *[
        "The",
        "dogs",
        "don't",
        "can’t",
        "U.S.",
        "3.5",
        "a@b.org",
        "http://x.io/(a",
        "www.",
        "_",
        "#",
    ],
    *[
        ".",
        ". ",
        "...",
        "!",
        '"',
        "\\",
        "-",
        "@",
        ":",
        "//",
        "=",
        "|",
        "e\u0301",
        "\u0301",
        "日本",
        "İ",
    ],
    *[
        "👩\u200d🌾",
        "🇺🇳",
        "1\ufe0f\u20e3",
        "\u200d",
        "\u00ad",
        "\u200b",
        "\ufeff",
        "\x00",
        "\x1c",
        "\x7f",
    ],
    *[" ", " ", " ", "\t", "\n", "\r\n", "\n\n", "\r", "\x85", "\u2028", "\u2029", "\u00a0", "\f"],
]


def visible(text):
    return "".join(char for char in text if unicodedata.category(char)[0] not in "CZ")


def tokens(document):
    return [form for sentence in document for form in tokens_of(sentence)]


def test_text_becomes_full_conllu(english):
    first, second = english("The dogs barked. Cats don't.").sentences
    assert [word[1:8] for word in first[:3]] == [
        ("The", "the", "DET", "DT", "Definite=Def|PronType=Art", 2, "det"),
        ("dogs", "dog", "NOUN", "NNS", "Number=Plur", 3, "nsubj"),
        (
            "barked",
            "bark",
            "VERB",
            "VBD",
            "Mood=Ind|Number=Plur|Person=3|Tense=Past|VerbForm=Fin",
            0,
            "root",
        ),
    ]
    assert first.to_conllu().startswith("# newpar\n# sent_id = 1\n# text = The dogs barked.\n")
    assert "\n2-3\tdon't" + "\t_" * 7 + "\tSpaceAfter=No\n2\tdo\t" in second.to_conllu()
    assert [(word.start_char, word.end_char) for word in second] == [
        (17, 21),
        (22, 27),
        (22, 27),
        (27, 28),
    ]


@pytest.mark.parametrize(
    "token",
    [
        *[
            "https://example.com/a_(b)?c=1&d=2#e",
            "www.example.co.uk",
            "example.org/a-b",
            "ftp://h:21/x",
        ],
        *["first.last+tag@mail.example.org", "1,234,567.89", "3.14", "10:30"],
        *["e.g.", "U.S.", "p.m.", "Dr.", "Mrs.", "Prof.", "Inc.", "etc."],
        *[
            "👩\u200d👩\u200d👧",
            "👍🏽",
            "🇺🇳",
            "1\ufe0f\u20e3",
            "#\ufe0f\u20e3",
            "🏳\ufe0f\u200d🌈",
            "cafe\u0301",
            "co\u00adop",
        ],
    ],
)
def test_what_belongs_together_stays_whole(english, token):
    assert token in tokens(english(f"We saw {token} and left."))
    assert token in tokens(english(f"We saw it ({token}), and left."))


@pytest.mark.parametrize("inset", ["炯比捍非", "곗꽥궤 관낸", "مرحبا بك", "👨\u200d💻 ✅", "№ ℃"])
def test_other_scripts_neither_end_a_sentence_nor_fall_apart(english, inset):
    (sentence,) = english(f"Its keeper sells {inset} and postcards.")
    assert tokens_of(sentence)[3:-3] == inset.split()


def test_neighbouring_emoji_and_final_stops_come_apart(english):
    assert tokens(english("Go🇺🇳🇸🇪👍🏽 to http://a.io/b.")) == [
        "Go",
        "🇺🇳",
        "🇸🇪",
        "👍🏽",
        "to",
        "http://a.io/b",
        ".",
    ]


def test_a_blank_line_is_a_paragraph_and_a_line_break_a_space(english):
    (broken,), (plain,) = map(
        english, ("The old dog\nbarked  at\r\nus.", "The old dog barked at us.")
    )
    assert [word[:9] for word in broken] == [word[:9] for word in plain]
    assert broken.text == plain.text
    parsed = english("the old\n \t\ndog barked. It was loud.")
    assert [s.to_conllu().startswith("# newpar") for s in parsed] == [True, True, False]


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        ("auto", ["Weather", "It rained all day, and so we ran home.", "We slept."]),
        ("wrap", ["Weather It rained all day, and so we ran home.", "We slept."]),
        ("end", ["Weather", "It rained all day, and so we", "ran home.", "We slept."]),
        ("sentence", ["Weather", "It rained all day, and so we", "ran home. We slept."]),
    ],
)
def test_lines_says_what_a_line_break_means(lines, wanted):
    text = "Weather\nIt rained all day, and so we\nran home. We slept."
    found = [sentence.text for sentence in pydfs.load(lines=lines)(text)]
    # Without its line break, the heading may or may not be told from the sentence.
    assert found == wanted or (lines == "wrap" and " ".join(found[:2]) == wanted[0])


def test_listed_abbreviations_keep_their_stops(tmp_path):
    (tmp_path / "list").write_text("\ufeffhouse.\r\n")
    text = "See the house. Rules for more."
    assert len(pydfs.load()(text)) == 2
    for listed in (["house."], tmp_path / "list"):
        assert "house." in tokens(pydfs.load(abbreviations=listed)(text))


def test_accents_and_quotes_in_other_spellings_give_the_same_tree(english):
    text = "The café's naïve owner didn't say \"résumé\"."
    (plain,) = english(text)
    for variant in (
        unicodedata.normalize("NFD", text),
        text.replace("'", "’").replace('"', "“", 1).replace('"', "”"),
    ):
        (other,) = english(variant)
        assert [word[3:8] for word in other] == [word[3:8] for word in plain]


@pytest.mark.parametrize("name", ["Deë Fâfâ-Daçvürü", "Émile Čapek", "Nguyễn Йорк"])
def test_decomposed_lemmas_score_as_composed_ones_do(name):
    parser = pydfs.load(confidence=True)
    text = f"Its keeper sells {name} coffee and postcards."
    (composed,), (decomposed,) = (parser(unicodedata.normalize(f, text)) for f in ("NFC", "NFD"))
    assert [(w.head, w.deprel, w.confidence) for w in decomposed] == [
        (w.head, w.deprel, w.confidence) for w in composed
    ]


def test_any_text_is_kept_with_true_offsets_and_valid_trees(english):
    rng = random.Random(0)
    texts = ["".join(rng.choices(ODD_PIECES, k=rng.randrange(40))) for _ in range(1500)]
    for text, document in zip(texts, english.pipe(texts, threads=2), strict=True):
        spans = dict.fromkeys((w.start_char, w.end_char) for sentence in document for w in sentence)
        assert [text[start:end] for start, end in spans] == tokens(document)
        assert visible("".join(tokens(document))) == visible(text)
        assert all(is_tree(sentence.heads) for sentence in document)
        assert len(document.to_conllu().splitlines()) == document.to_conllu().count("\n")


def test_texts_parsed_together_come_out_as_each_does_alone(english):
    pieces = [
        "",
        "Dogs bark.",
        " \n",
        "I can't go.\n\nWhy not? Café",
        EXAMPLE_TEXT.read_text("utf-8") * 9,
    ]
    alone = {text: english(text) for text in pieces}
    texts = random.Random(2).choices(pieces, k=900)
    for text, document in zip(texts, english.pipe(texts, threads=1), strict=True):
        assert document.to_conllu() == alone[text].to_conllu()
        assert [w.start_char for s in document for w in s] == [
            w.start_char for s in alone[text] for w in s
        ]


def test_output_passes_the_official_validator(tmp_path):
    rng = random.Random(1)
    odd = "".join(rng.choices([piece for piece in ODD_PIECES if "\u0301" not in piece], k=3000))
    (tmp_path / "odd.txt").write_bytes(f"Odd. {odd}".encode())
    run("parse", EXAMPLE_TEXT, tmp_path / "odd.txt", EXAMPLE_TEXT, "-o", tmp_path / "out.conllu")
    validate(tmp_path / "out.conllu")


@pytest.mark.parametrize("text", ["", " \n\n\t", "\ufeff"])
def test_empty_text_gives_an_empty_result(english, text):
    assert english(text).sentences == [] and run("parse", stdin=text.encode()).stdout == b""


@pytest.mark.parametrize("separator", ["\n\n", "\n", " "])
def test_long_text_is_the_same_on_any_thread_count_and_in_python(english, separator):
    rng = random.Random(2)
    sentences = [
        f"The {rng.choice(['naïve', 'old'])} dog saw {n} small birds." for n in range(9000)
    ]
    text = separator.join(sentences)
    once = run("parse", "--threads", 1, stdin=text.encode()).stdout
    assert (
        run("parse", "--threads", 3, stdin=text.encode(), PYDFS_INSTRUCTIONS="portable").stdout
        == once
    )
    document = english(text)
    assert document.to_conllu().encode() == once and len(document) == 9000
    assert once.count(b"# newpar") == (9000 if separator == "\n\n" else 1)
    assert b"# sent_id = 9000\n" in once and document.sentences[-1][-1].end_char == len(text)


def test_text_that_runs_on_is_cut_and_nothing_is_lost(english):
    text = "and the dog " * 1000 + "é" * 100_000
    document = english(text)
    assert max(map(len, document)) <= 500 and "".join(tokens(document)) == text.replace(" ", "")


def test_bad_text_is_refused(english):
    assert b"<stdin>:3: not UTF-8" in run("parse", stdin=b"Fine.\n\nCaf\xe9.", status=1).stderr
    with pytest.raises(pydfs.InputError, match="surrogate at character 2"):
        english("a \ud800")
    with pytest.raises(TypeError, match="must be a string"):
        list(english.pipe(["Fine.", None]))
    with pytest.raises(TypeError, match="many texts"):
        english.pipe("Fine.")


@pytest.mark.parametrize(
    ("kind", "text", "wanted"),
    [
        (
            "horizontal",
            "I don't  know.\r\n\nYes .\tNo 1\u00a0000",
            [["I", "don't", "know."], ["Yes", ".", "No", "1\u00a0000"]],
        ),
        ("vertical", "\ufeffNew York \r\ndon't\n\n \n#\n", [["New York", "don't"], ["#"]]),
    ],
)
def test_given_tokens_and_sentences_are_kept(kind, text, wanted):
    lines = run("parse", "--from", kind, "--to", "jsonl", stdin=text.encode()).stdout.splitlines()
    sentences = [json.loads(line)["words"] for line in lines]
    assert [[word["form"] for word in words] for words in sentences] == wanted
    assert all(
        text[w["start_char"] : w["end_char"]] == w["form"] and w["upos"]
        for s in sentences
        for w in s
    )


def test_given_tokens_past_the_limits_are_refused():
    assert b":2: a tab" in run("parse", "--from", "vertical", stdin=b"a\nb\tNN\n", status=1).stderr
    assert (
        b":2: the sentence has over"
        in run("parse", "--from", "horizontal", stdin=b"a\n" + b"a " * 100_001, status=1).stderr
    )


def test_json_lines_hold_all_that_conllu_does(english):
    text = 'She said "don\'t" \\ twice.\n\nCafé au lait.'
    lines = run("parse", "-m", "en", "--to", "jsonl", stdin=text.encode()).stdout.splitlines()
    records = [json.loads(line) for line in lines]
    assert [record["words"] for record in records] == [
        [w._asdict() for w in s] for s in english(text)
    ]
    assert (records[1]["id"], records[1]["text"]) == ("2", "Café au lait.")
    assert (
        records[0]["multiword_tokens"][0]["id"] == "4-5" and records[0]["comments"][0] == "# newpar"
    )


ROWS = "".join(row for row in EXAMPLE.read_text("utf-8").splitlines(True) if row[0] != "#")
DAMAGED = {
    "a stray first line": "Exported today\n" + ROWS,
    "commas, with a cell lost": ROWS.replace("\t", ",").replace(",_", "", 1),
    "two columns": "".join("\t".join(row.split("\t")[:2]) + "\n" for row in ROWS.splitlines()),
    "no IDs": "".join(row.partition("\t")[2] + "\n" for row in ROWS.splitlines()),
    "one line": ROWS.replace("\n", " "),
    "cut at the start": ROWS[9:],
    "comments alone": "# sent_id = 1\nDogs bark.\n",
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damaged_conllu_is_never_taken_for_text(name):
    assert run("parse", stdin=DAMAGED[name].encode(), status=1).stderr.startswith(b"<stdin>:")


@pytest.mark.parametrize(
    "text",
    [
        "# Title\n\nDogs bark.",
        "1\tBuy some milk\n2\tGo home\n",
        "10 men came to the town 3 days ago today",
    ],
)
def test_text_that_resembles_conllu_is_text(text):
    assert run("parse", stdin=text.encode()).stdout.startswith(b"# newpar")


def test_the_name_or_the_flag_settles_the_format(tmp_path):
    (tmp_path / "a.conllu").write_text("We left.")
    assert b"--from text" in run("parse", tmp_path / "a.conllu", status=1).stderr
    assert b"\tnsubj\t" in run("parse", tmp_path / "a.conllu", "--from", "text").stdout


def test_missing_columns_are_predicted_and_given_ones_kept(english):
    words = ["They", "saw", "ducks"]
    assert [w.upos for w in english.parse(words)] == ["PRON", "VERB", "NOUN"]
    assert english.parse(words, upos=[None, "NOUN", None])[1][2:6] == (
        "saw",
        "NOUN",
        "NN",
        "Number=Sing",
    )
    assert english.parse(words, xpos=["PRP", "VBD", "VBZ"])[2][2:5] == ("duck", "VERB", "VBZ")
    given = english.parse(
        words,
        upos=["X", "ODD", "X"],
        xpos=["a", "b", "c"],
        feats=["A=1", None, None],
        lemmas=["x", None, "z"],
    )
    assert [w[2:6] for w in given] == [
        ("x", "X", "a", "A=1"),
        (None, "ODD", "b", None),
        ("z", "X", "c", None),
    ]
    assert pydfs.load(retag=True).parse(given) == english.parse(words)
