import bz2
import csv
import gzip
import io
import lzma
import random
import re
import sys

import pytest
from helpers import EXAMPLE, run

import pydfs

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

CLEAN = EXAMPLE.read_text("utf-8")
ROW = "{}\tword\t_\tNOUN\t_\t_\t_\t_\t_\t_\n"


def each_row(change):
    return "".join(change(row) + "\n" for row in CLEAN.splitlines())


def read(tmp_path, content, **options):
    path = tmp_path / "in.conllu"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(pydfs.read_conllu(path, **options))


def exported(**dialect):
    """As a spreadsheet saves it, with every row padded to ten cells."""
    sheet = io.StringIO()
    rows = (row.split("\t") for row in CLEAN.splitlines())
    csv.writer(sheet, **dialect).writerows(row + [""] * (10 - len(row)) for row in rows)
    return sheet.getvalue()


SAME_TEXT = {
    "sheet with tabs": exported(delimiter="\t"),
    "sheet with commas": exported(),
    "sheet with semicolons": exported(delimiter=";"),
    "sheet with all cells quoted": exported(delimiter="\t", quoting=csv.QUOTE_ALL)
    .replace('""\t', "\t")
    .replace('\t""\r', "\t\r"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "marks after cat": "\ufeff" + CLEAN.replace("\n\n#", "\n\n\ufeff#"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 unmarked": CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "gzip": gzip.compress(CLEAN[:100].encode()) + gzip.compress(CLEAN[100:].encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode("utf-16")),
    "no final newline": CLEAN.rstrip(),
    "extra blank lines": "\n \n" + CLEAN.replace("\n\n", "\n\t\t\n\n \n"),
    "no blank lines": CLEAN.replace("\n\n", "\n"),
    "spaces": each_row(lambda row: row.replace("\t", "   ")),
    "trailing tabs": each_row(lambda row: row + "\t\t" * row[:1].isdigit()),
}


@pytest.mark.parametrize("name", SAME_TEXT)
def test_files_as_people_save_them(tmp_path, name):
    assert "".join(s.to_conllu() for s in read(tmp_path, SAME_TEXT[name])) == CLEAN


@pytest.mark.parametrize(
    "content",
    [
        each_row(lambda row: "\t".join(row.split("\t")[:8])),
        each_row(lambda row: row.replace("\t", " \t")),
        CLEAN.replace("\t_", "\t"),
    ],
    ids=["eight columns", "padded cells", "empty cells"],
)
def test_untidy_cells_give_the_same_trees(tmp_path, english, content):
    wanted = [(s.heads, s.deprels) for s in english.parse_all(pydfs.read_conllu(EXAMPLE))]
    assert [(s.heads, s.deprels) for s in english.parse_all(read(tmp_path, content))] == wanted


def test_a_named_encoding(tmp_path):
    sentences = read(tmp_path, CLEAN.encode("cp1252"), encoding="cp1252")
    assert "".join(s.to_conllu() for s in sentences) == CLEAN
    with pytest.raises(pydfs.InputError, match=r"in.conllu:3: not cp1252"):
        read(tmp_path, b"# a\n# b\n# \x81\n", encoding="cp1252")


ERRORS = [
    (ROW.format(1) + "2\tword _\tNOUN\t_\t_\t_\t_\t_\t_\n", "2: 9 columns, expected 10"),
    (ROW.format(1) + ROW.format(3), "2: ID 3 follows ID 1"),
    ("# c\n" + ROW.format(2), "2: ID 2 starts a sentence"),
    (ROW.format("one"), "1: ID is 'one'"),
    (ROW.format("1-3") + ROW.format(1), "1: the multiword token ends after"),
    (ROW.format(1) + ROW.format("4.1"), "2: ID 4.1 follows ID 1"),
    ("1\t\t_\tX\t_\t_\t_\t_\t_\t_\n", "1: FORM is empty"),
    ("1\ta\t_\tX\t_\t_\t-1\t_\t_\t_\n", "1: HEAD is '-1'"),
    ("Dogs bark.\n", "1: 1 column, expected 10"),
    ('"# text = a, b\n', "1: a comment starts with a quotation mark"),
    ("# global.columns = ID UPOS\n1\ta\n", "1: the columns must include ID and FORM"),
    ("# global.columns = ID FORM\n1\ta\tb\n", "2: 3 columns, but 2 are declared"),
    (ROW.format(1).replace("\n", "\tmore\n"), "1: 11 columns, expected 10"),
    (b"# ok\n# caf\xe9\n", "2: not UTF-8"),
    (b"# \xed\xa0\x80\n", "1: not UTF-8"),
    (b"# \xc0\x80\n", "1: not UTF-8"),
    (gzip.compress(CLEAN.encode())[:-30], "1: cannot read on"),
    ((ROW.format(1) + "\n") * 20_000 + ROW.format(5), "40001: ID 5 starts"),
    ("".join(map(ROW.format, range(1, 100_002))), "100001: the sentence has over 100000 words"),
    ("x" * (17 << 20), "1: no blank line in the next 16 MiB"),
]


@pytest.mark.parametrize(("content", "message"), ERRORS, ids=range(len(ERRORS)))
def test_errors_name_the_line_and_cause(tmp_path, content, message):
    with pytest.raises(pydfs.InputError, match=re.escape(f"in.conllu:{message}")):
        read(tmp_path, content)


def test_words_expose_their_columns(tmp_path):
    (sentence,) = read(
        tmp_path, ROW.format("1-2") + "1\t_\tl\tU\tX\tF=1\t0\troot\t0:root\tM\n" + ROW.format(2)
    )
    assert sentence[0] == (1, "_", "l", "U", "X", "F=1", 0, "root", "0:root", "M", None, None)
    assert (sentence.heads, sentence.deprels, len(sentence)) == ([0, None], ["root", None], 2)


def random_valid_sentence(rng):
    def value():
        return "".join(
            rng.choices(['"', '"', '""', ",", ";", "x", "#", "=", "a b"], k=rng.randint(1, 4))
        )

    forms = [value() for _ in range(rng.randint(1, 3))]
    ends = ["", "," * 9, ";" * 9, "\t" * 9, ",", "\t", " ", '"']
    lines = [f"# note = {value()}{rng.choice(ends)}" for _ in range(rng.randint(0, 2))]
    if rng.random() < 0.5:
        lines.append(f"# text = {' '.join(forms)}")
    if len(forms) > 1 and rng.random() < 0.3:
        lines.append(f"1-2\t{value()}" + "\t_" * 7 + f"\t{value()}")
    for number, form in enumerate(forms, 1):
        lines.append(f"{number}\t{form}\t{value()}\tX\t{value()}\tA=b,c\t0\troot\t_\t{value()}")
    return "".join(line + "\n" for line in lines) + "\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_valid_conllu_is_never_repaired(tmp_path, line_end):
    rng = random.Random(1)
    sentences = [random_valid_sentence(rng) for _ in range(5000)]
    found = read(tmp_path, "".join(sentences).replace("\n", line_end))
    assert [sentence.to_conllu() for sentence in found] == sentences


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_a_sheet_without_comments_is_known_by_its_blank_rows(tmp_path, separator):
    sheet = io.StringIO()
    row = ROW.format(1).replace("word", '"').rstrip().split("\t")
    csv.writer(sheet, delimiter=separator).writerows([row, [""] * 10] * 60_000 + [row])
    assert {word.form for sentence in read(tmp_path, sheet.getvalue()) for word in sentence} == {
        '"'
    }


def test_conllx_loses_its_projective_columns(tmp_path):
    (sentence,) = read(tmp_path, "1\tRain\train\tN\tNN\t_\t0\tROOT\t0\tROOT\n")
    assert sentence[0][6:10] == (0, "ROOT", None, None)


@pytest.mark.parametrize("order", [1, -1])
def test_one_output_never_has_rows_of_two_widths(tmp_path, order):
    (tmp_path / "plus").write_text("# global.columns = ID FORM X:Y\n1\tRain\ta\n\n")
    files = [tmp_path / "plus", EXAMPLE][::order]
    assert b"the extra columns X:Y" in run("parse", *files, status=1).stderr
    assert run("parse", files[0], files[0]).stdout == run("parse", files[0]).stdout * 2


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd.compress])
def test_damage_to_any_stream_is_noticed(tmp_path, compress):
    stream = compress(CLEAN.encode())
    assert len(read(tmp_path, stream * 3 + b"\0" * 4)) == 9
    for damaged in (b"XXXX" + stream[4:] + stream, stream[:3], stream[:-5]):
        with pytest.raises(pydfs.InputError, match="cut or damaged"):
            read(tmp_path, stream + damaged)


def test_zstandard_with_a_long_window_is_read_and_zstandard_is_written(tmp_path):
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    assert len(read(tmp_path, compressor.compress(CLEAN.encode()) + compressor.flush())) == 3
    run("parse", EXAMPLE, "-o", tmp_path / "out.zst")
    assert zstd.decompress((tmp_path / "out.zst").read_bytes()) == run("parse", EXAMPLE).stdout


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_the_encoding_error_suggests_no_encoding(parse, name):
    content = "text\nКошка спит.\n".encode("cp1251")
    assert parse(name, content, status=1).endswith("that it has with --encoding\n")
    assert "Кошка спит." in parse(name, content, "--encoding", "cp1251")


@pytest.mark.parametrize("header", ["# global.columns = ID NER UPOS FORM", "ID\tNER\tUPOS\tFORM"])
def test_declared_columns_are_put_in_order_and_extra_ones_kept(tmp_path, english, header):
    sentences = read(tmp_path, header + "\n" + "1\tB-PER\tPROPN\tAnna\n2\tO\tVERB\tleft\n\n" * 9000)
    parsed = "".join(sentence.to_conllu() for sentence in english.parse_all(sentences))
    assert parsed.encode() == run("parse", tmp_path / "in.conllu", "--threads", 2).stdout
    assert parsed.startswith(
        "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC NER\n"
    )
    assert parsed.count("\t2\tnsubj\t_\t_\tB-PER\n") == 9000
    assert run("parse", stdin=parsed.encode()).stdout == parsed.encode()


def test_conll_2009_keeps_its_other_columns_in_misc(tmp_path):
    rows = "1 Dogs _ dog NNS NN _ _ 2 2 SBJ SBJ _ _ A0\n"
    rows += "2 bark bark bark VERB VERB _ _ 0 1 ROOT ROOT Y bark.01 _\n"
    (sentence,) = read(tmp_path, rows.replace(" ", "\t"))
    assert [word[2:10] for word in sentence] == [
        ("dog", None, "NNS", None, 2, "SBJ", None, "PPOS=NN|APRED1=A0"),
        ("bark", "VERB", None, None, 0, "ROOT", None, "PHEAD=1|FILLPRED=Y|PRED=bark.01"),
    ]
