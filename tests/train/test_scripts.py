"""What the tokenizer must learn for Hebrew, Arabic and Thai, on invented words in their scripts."""

import random
import re

import pytest

import pydfs
from pydfs._train.text.model import train_text_model

HEBREW = [chr(code) for code in range(0x5D0, 0x5EB)]
CHAINS = [[], [], [], ["ה"], ["ה"], ["ב"], ["ו"], ["ל"], ["ו", "ה"], ["ו", "ב"], ["ש", "ה"]]


def invent_words(rng, letters, count, lengths):
    return sorted({"".join(rng.choices(letters, k=rng.choice(lengths))) for _ in range(count)})


def write_treebank(path, sentences, space):
    """A token is a list of words. Every sentence ends with SpaceAfter=No, as in some treebanks."""
    lines = []
    for tokens in sentences:
        number = 0
        for at, words in enumerate(tokens):
            is_glued = not space or at + 1 == len(tokens) or tokens[at + 1] == ["."]
            misc = "SpaceAfter=No" if is_glued else "_"
            if len(words) > 1:
                span = f"{number + 1}-{number + len(words)}"
                lines.append("\t".join([span, "".join(words), *"_______", misc]))
            for word in words:
                number += 1
                tree = ["1", "dep"] if number > 1 else ["0", "root"]
                own_misc = misc if len(words) == 1 else "_"
                lines.append("\t".join([str(number), word, word, "X", *"__", *tree, "_", own_misc]))
        lines.append("")
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def parser_of(english, treebank, **options):
    return pydfs.Parser(
        english._archive.without("language") | train_text_model([treebank], **options)
    )


@pytest.fixture(scope="module")
def hebrew(tmp_path_factory, english):
    """Return a parser, and words that only its raw text has."""
    folder, rng = tmp_path_factory.mktemp("hebrew"), random.Random(1)
    words = invent_words(rng, HEBREW, 700, [4, 5, 6])
    rng.shuffle(words)

    def sentence(vocabulary):
        return [*([*rng.choice(CHAINS), word] for word in rng.choices(vocabulary, k=8)), ["."]]

    treebank = write_treebank(folder / "train", [sentence(words[:500]) for _ in range(300)], " ")
    raw = (" ".join(map("".join, sentence(words)[:-1])) + ".\n\n" for _ in range(2000))
    (folder / "raw").write_text("".join(raw), "utf-8")
    return parser_of(english, treebank, raw_text=[folder / "raw"]), words[500:]


def test_proclitics_come_off_words_that_the_treebank_lacks(hebrew):
    parser, unseen = hebrew
    tokens = [[*chain, word] for word in unseen for chain in CHAINS[2:]]
    assert sum(word[0] in "הבול" for word in unseen) > 10  # These only seem to have one.
    documents = parser.pipe(map("".join, tokens))
    right = [
        [word.form for word in document.sentences[0]] == words
        for document, words in zip(documents, tokens, strict=True)
    ]
    assert sum(right) > 0.98 * len(right)


def test_vowel_marks_change_no_analysis_and_stay_in_the_forms(hebrew):
    parser, unseen = hebrew
    plain = f"וה{unseen[0]} ב{unseen[1]}."
    pointed = "".join(letter + "\u05b8" * letter.isalpha() for letter in plain)
    (wanted,), (found,) = parser(plain), parser(pointed)
    assert [word.form.replace("\u05b8", "") for word in found] == [word.form for word in wanted]
    assert len(found) == 6 and found[0].form == "ו\u05b8" and found.text == pointed
    assert [word[3:8] for word in found] == [word[3:8] for word in wanted]


def test_sentences_end_at_a_space_though_the_treebank_marks_none_after_any(hebrew):
    parser, unseen = hebrew
    assert len(parser(" ".join(f"{' '.join(unseen[at : at + 8])}." for at in range(5)))) == 5


def test_sentences_end_inside_a_paragraph_though_each_of_the_treebanks_is_one(tmp_path, english):
    rng = random.Random(3)
    words = invent_words(rng, HEBREW, 40, [4, 5])
    sentences = [[*([word] for word in rng.choices(words, k=9)), ["."]] for _ in range(200)]
    path = write_treebank(tmp_path / "train", sentences, " ")
    path.write_text(re.sub("(?m)^1\t", "# newpar\n1\t", path.read_text("utf-8")), "utf-8")
    text = " ".join(f"{' '.join(words[at : at + 3])}." for at in range(5))
    assert len(parser_of(english, path)(text)) == 5


def test_labels_with_no_record_of_spacing_do_not_unteach_the_cuts_inside_words(tmp_path, english):
    """Arabic PUD writes a clitic as a token with no space after it."""
    rng, clitic = random.Random(4), "و"
    words = invent_words(rng, [clitic, *map(chr, range(0x62A, 0x633))], 600, [4, 5])
    rng.shuffle(words)

    def write(name, vocabulary, count):
        tokens = (
            [
                [form]
                for word in rng.choices(vocabulary, k=8)
                for form in rng.choice([[word], [clitic, word]])
            ]
            for _ in range(count)
        )
        return write_treebank(tmp_path / name, ([*one, ["."]] for one in tokens), " ")

    gold, labelled = write("gold", words[:200], 100), write("labelled", words[:500], 3000)
    glued = re.sub(rf"(?m)^(\d+\t{clitic}\t.*)_$", r"\1SpaceAfter=No", gold.read_text("utf-8"))
    gold.write_text(glued, "utf-8")
    labelled.write_text(labelled.read_text("utf-8").replace("SpaceAfter=No", "_"), "utf-8")
    parser = parser_of(english, gold, model_labelled=[labelled])
    unseen = [word for word in words[500:] if not word.startswith(clitic)]
    documents = parser.pipe(f"{words[0]} {clitic}{word}." for word in unseen)
    cut = [document.sentences[0][1].form == clitic for document in documents]
    assert sum(cut) > 0.7 * len(cut)


def test_a_space_ends_a_thai_sentence(tmp_path, english):
    rng = random.Random(2)
    words = invent_words(rng, [chr(code) for code in range(0xE01, 0xE2F)], 40, [3, 4])
    sentences = [[[word] for word in rng.choices(words, k=6)] for _ in range(310)]
    parser = parser_of(english, write_treebank(tmp_path / "train", sentences[10:], ""))
    document = parser(" ".join("".join(word for (word,) in one) for one in sentences[:10]))
    assert [[[word.form] for word in sentence] for sentence in document] == sentences[:10]


def test_labelled_text_whose_sentences_run_on_does_not_unteach_thai_ends(tmp_path, english):
    rng = random.Random(2)
    words = invent_words(rng, [chr(code) for code in range(0xE01, 0xE2F)], 40, [3, 4])
    sentences = [[[word] for word in rng.choices(words, k=6)] for _ in range(110)]
    run_on = [[[word] for word in rng.choices(words, k=24)] for _ in range(2000)]
    labelled = write_treebank(tmp_path / "labelled", run_on, "")
    spaced = re.sub(r"(?m)^((6|12|18)\t.*)SpaceAfter=No", r"\1_", labelled.read_text("utf-8"))
    labelled.write_text(spaced, "utf-8")
    treebank = write_treebank(tmp_path / "train", sentences[10:], "")
    parser = parser_of(english, treebank, model_labelled=[labelled])
    document = parser(" ".join("".join(word for (word,) in one) for one in sentences[:10]))
    assert len(document.sentences) == 10
