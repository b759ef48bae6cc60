import random
import re
import tarfile

import numpy as np
import pytest
import safetensors.numpy
from helpers import DATA, SELECTIONS, is_tree

import pydfs
from pydfs import _core
from pydfs._models.archives import as_archive
from pydfs._models.registry import MODELS

RELEASED = DATA / "format-1.pydfs"


@pytest.mark.parametrize("selection", SELECTIONS)
def test_a_released_model_gives_the_trees_that_it_gave_then(selection):
    path = DATA / f"format-1.{selection}.conllu"
    parser = pydfs.load(RELEASED, selection=selection, max_loss=1, confidence=True)
    parsed = [sentence.to_conllu() for sentence in parser.parse_all(pydfs.read_conllu(path))]
    # Its own release gave no confidences for labels.
    without_new, added = re.subn(r"ConfidenceLabel=[\d.]+\|", "", "".join(parsed))
    assert len(parsed) == 8 and added > 0 and without_new == path.read_text("utf-8")
    assert parser.info()["order"] == 2


def test_a_converted_model_keeps_its_lemma_rules():
    words = pydfs.load(RELEASED).parse(["dea", "noas", "vea", "nobs", "pua"])
    assert [word.lemma for word in words] == ["dea", "noa", "vea", "nob", "pua"]


def test_the_abbreviations_of_format_1_are_converted(tmp_path):
    arrays = safetensors.numpy.load_file(RELEASED)
    abbreviation_mark = 1 << 20
    arrays["classes"] = _core.hash_table({int(_core.form_keys(["noa"])[0]): abbreviation_mark})
    safetensors.numpy.save_file(arrays, tmp_path / "marked")
    for form in ("noa.", "Noa.", "NOA."):
        text = f"dea {form} vea nob."
        assert f"\n2\t{form}\t" in pydfs.load(tmp_path / "marked")(text).to_conllu()
        assert f"\n2\t{form}\t" not in pydfs.load(RELEASED)(text).to_conllu()


def test_a_released_model_reads_raw_text_as_it_did_then():
    saved = (DATA / "format-1.text.conllu").read_text("utf-8")
    text = " ".join(re.findall("# text = (.*)", saved))
    assert "-" in saved and pydfs.load(RELEASED)(text).to_conllu() == saved


@pytest.mark.parametrize("kind", ["sparse", "dense", "lexical"])
def test_each_kind_of_model_in_format_2_gives_what_it_gave(kind):
    saved = (DATA / f"format-2.{kind}.conllu").read_text("utf-8")
    parser = pydfs.load(DATA / f"format-2.{kind}.pydfs", confidence=True, entities=kind == "dense")
    conllu = parser(" ".join(re.findall("# text = (.*)", saved))).to_conllu()
    assert conllu.replace("# lang = xx\n", "") == saved
    assert (parser.info()["format_version"], parser.info()["scorer"]) == (2, kind)


@pytest.fixture(scope="module")
def stored_models(tmp_path_factory):
    """A folder of the models that stored/write_models.py wrote, with their texts and analyses."""
    folder = tmp_path_factory.mktemp("models")
    with tarfile.open(DATA / "stored" / "models-1.tar.xz") as archive:
        for entry in archive:
            (folder / entry.name).write_bytes(archive.extractfile(entry).read())
    return folder


@pytest.mark.parametrize("name", ["inflected", "morphemes", "proclitics"])
def test_a_stored_model_with_optional_arrays_gives_what_it_gave(stored_models, name):
    parser = pydfs.load(
        stored_models / f"{name}.pydfs", confidence=True, entities=name == "inflected"
    )
    parsed = parser((stored_models / f"{name}.txt").read_text("utf-8")).to_conllu()
    assert parsed == (stored_models / f"{name}.conllu").read_text("utf-8")


def test_a_stored_model_has_each_kind_of_array_that_a_shipped_one_has(stored_models):
    def kinds(*folders):
        paths = (path for folder in folders for path in folder.glob("*.pydfs"))
        names = (name for path in paths for name in safetensors.numpy.load_file(path))
        return {re.sub(r"\d+", "N", name) for name in names}

    stored = kinds(DATA, stored_models)
    unpacked = {name.removesuffix(":packed") for name in kinds(MODELS) - stored}
    assert unpacked - stored == {"dense.encoder", "dense.projection"}  # Parsing reads neither.
    assert "dense.rows.weights:packed" in stored


def test_saving_loses_nothing_even_over_the_open_file(tmp_path):
    pydfs.load(RELEASED).save(tmp_path / "copy")
    parser = pydfs.load(tmp_path / "copy")
    parser.save(tmp_path / "copy")
    saved = (DATA / "format-1.text.conllu").read_text("utf-8")
    text = " ".join(re.findall("# text = (.*)", saved))
    assert parser(text).to_conllu() == pydfs.load(tmp_path / "copy")(text).to_conllu() == saved


def test_the_file_is_safetensors():
    arrays = safetensors.numpy.load_file(RELEASED)
    assert (arrays["weights.arcs.0"] == pydfs.load(RELEASED)._archive.array("weights.arcs.0")).all()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "the file is empty"),
        (lambda data: b"1\tDogs\t_\n" * 50, "not a pydfs model"),
        (lambda data: data[:200], "cut short"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data + b"\n", "checksum"),
        (lambda data: data[:9000] + bytes([data[9000] ^ 1]) + data[9001:], "checksum"),
        (lambda data: data.replace(b'"version":"1"', b'"version":"9"'), "upgrade pydfs"),
    ],
)
def test_each_kind_of_bad_file_is_named(tmp_path, damage, message):
    (tmp_path / "bad").write_bytes(damage(RELEASED.read_bytes()))
    with pytest.raises(pydfs.ModelError, match=f"{re.escape(str(tmp_path))}.bad: .*{message}"):
        pydfs.load(tmp_path / "bad")


def test_missing_files_and_folders(tmp_path):
    with pytest.raises(pydfs.ModelError, match="No such file"):
        pydfs.load(tmp_path / "absent")
    with pytest.raises(pydfs.ModelError, match="not a regular file"):
        pydfs.load(tmp_path)


def test_a_thousand_damaged_copies_are_refused(tmp_path):
    data = RELEASED.read_bytes()
    rng = random.Random(0)
    for _ in range(1000):
        at = rng.randrange(rng.choice([data.index(b"]}}"), len(data)]))
        flipped = bytes([data[at] ^ 1 << rng.randrange(8)])
        middle, rest = rng.choice(
            [(flipped, at + 1), (b"", at + 1), (b"", len(data)), (flipped * 9, at)]
        )
        (tmp_path / "bad").write_bytes(data[:at] + middle + data[rest:])
        with pytest.raises(pydfs.ModelError):
            pydfs.load(tmp_path / "bad")


@pytest.mark.parametrize("kind", ["1", "2.dense", "2.lexical"])
def test_wrong_contents_under_a_right_checksum_are_refused_or_harmless(kind):
    path = DATA / f"format-{kind}.pydfs"
    model = pydfs.load(path)._archive
    rng = np.random.default_rng(0)
    refused = 0
    for stored in sorted(safetensors.numpy.load(model.to_bytes()).keys() - {"manifest"}):
        array = model.array(name := stored.removesuffix(":packed"))
        limits = np.iinfo(array.dtype)
        noise = rng.integers(limits.min, limits.max, array.shape, array.dtype)
        for wrong in (array[:-1], array[:0], noise, np.full_like(array, limits.min)):
            try:
                changed = model | as_archive({name: wrong})
                pydfs.Parser(changed)._with(entities=kind == "2.dense")
            except pydfs.ModelError:
                refused += 1
                continue
            for selection in SELECTIONS:
                sentence = pydfs.Parser(changed, selection, 1e9, True).parse(list("abcdefghij"))
                assert is_tree(sentence.heads, single_root=False)
            for sentence in pydfs.Parser(changed)._with(entities=kind == "2.dense")(
                "dea noas prax nob, vea. É 1"
            ):
                assert is_tree(sentence.heads, single_root=False)
    assert refused > 40


def test_the_shipped_model_carries_its_credit(english):
    assert "CC BY-SA 4.0" in english.info()["credit"] and english.info()["words"] == 204_577
