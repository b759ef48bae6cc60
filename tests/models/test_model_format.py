"""Format 2: sections, packed tables, and files that other programs have touched."""

import json
import random
import shutil

import numpy as np
import pytest
import safetensors
import safetensors.numpy
from helpers import DATA, EXAMPLE

import pydfs
from pydfs import _core
from pydfs._models.archives import as_archive
from pydfs._models.registry import shipped_path

RELEASED = DATA / "format-1.pydfs"


def trees(path):
    return [one.words for one in pydfs.load(path).parse_all(pydfs.read_conllu(EXAMPLE))]


def saved(path, **arrays):
    path.write_bytes((pydfs.load(RELEASED)._archive | as_archive(arrays)).to_bytes())
    return path


def with_manifest(path, change):
    arrays = safetensors.numpy.load_file(path)
    arrays["manifest"] = np.frombuffer(change(arrays["manifest"].tobytes()), np.uint8)
    safetensors.numpy.save_file(arrays, path)
    return path


@pytest.fixture
def swedish(tmp_path):
    return saved(tmp_path / "sv", language=b"sv")


def test_saving_writes_the_current_format_and_keeps_the_language(swedish):
    assert pydfs.load(RELEASED).info()["format_version"] == 1
    for path, wanted in ((RELEASED, (2, None)), (swedish, (2, "sv"))):
        pydfs.load(path).save(swedish.with_name("again"))
        info = pydfs.load(swedish.with_name("again")).info()
        assert (info["format_version"], info["language"]) == wanted
    assert trees(swedish) == trees(RELEASED)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("metadata", ["kept", "dropped", "replaced"])
def test_a_file_that_safetensors_saved_again_opens(tmp_path, swedish, version, metadata):
    path = swedish if version == 2 else RELEASED
    note = {"note": 'a "quoted" \\ é'}
    with safetensors.safe_open(path, "np") as file:
        kinds = {"kept": file.metadata() | note, "dropped": None, "replaced": {"format": "pt"}}
    safetensors.numpy.save_file(safetensors.numpy.load_file(path), tmp_path / "x", kinds[metadata])
    assert trees(tmp_path / "x") == trees(path)
    assert pydfs.load(tmp_path / "x")._archive.checksum() == pydfs.load(path)._archive.checksum()


def test_a_header_may_be_any_json(swedish):
    data = swedish.read_bytes()
    size = int.from_bytes(data[:8], "little")
    header = json.dumps(json.loads(data[8 : 8 + size]), indent=1, sort_keys=True).encode()
    swedish.write_bytes(len(header).to_bytes(8, "little") + header + data[8 + size :])
    assert trees(swedish) == trees(RELEASED)


def test_other_safetensors_are_not_models(tmp_path):
    safetensors.numpy.save_file({"weight": np.zeros((3, 2), np.float32)}, tmp_path / "x")
    with pytest.raises(pydfs.ModelError, match="not a pydfs model"):
        pydfs.load(tmp_path / "x")


def test_a_newer_format_is_named_even_without_metadata(swedish):
    with pytest.raises(pydfs.ModelError, match=r"format 3, newer than format 2.*upgrade"):
        pydfs.load(with_manifest(swedish, lambda text: text.replace(b"version 2", b"version 3")))


def test_an_unknown_section_is_refused_unless_the_file_lets_it_be_ignored(tmp_path):
    path = saved(tmp_path / "later", **{"rhymes.words": b"moon"})
    with pytest.raises(pydfs.ModelError, match=r"needs the section 'rhymes'.*upgrade"):
        pydfs.load(path)
    pydfs.load(with_manifest(path, lambda text: text + b"ignorable rhymes\n")).save(path)
    assert trees(path) == trees(RELEASED)
    assert pydfs.load(path)._archive.text("rhymes.words") == b"moon"


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.int32])
@pytest.mark.parametrize("share", [0, 1e-5, 0.01, 0.1, 0.4, 1])
def test_sparse_tables_are_packed_without_loss(dtype, share):
    rng = np.random.default_rng(0)
    values = rng.integers(0, 256, 400_000, np.uint8) * (rng.random(400_000) < share)
    values[[0, -1]] = 128 * (share > 0)
    data = as_archive({"weights.x": values.view(dtype)}).to_bytes()
    back = _core.Archive.from_bytes(data).array("weights.x")
    assert back.dtype == dtype and back.tobytes() == values.tobytes()
    assert len(data) < 500 + values.size * min(1, 4 * share)


@pytest.mark.neural
def test_rounded_embeddings_take_four_bits_and_come_back_the_same():
    from pydfs._train.student.export import with_four_bit_embeddings

    name, rng = "dense.rows.weights", np.random.default_rng(0)
    peaks = np.arange(128).repeat(8)[:, None]
    values = rng.integers(-peaks, peaks + 1, (len(peaks), 32)).astype(np.int8)
    exact = as_archive({name: values.ravel().view(np.uint8)})
    rounded = with_four_bit_embeddings(exact)
    errors = rounded.array(name).view(np.int8).reshape(values.shape).astype(int) - values
    assert (abs(errors) <= peaks / 14 + 0.5).all()
    data = rounded.to_bytes()
    assert len(data) < 0.55 * len(exact.to_bytes())
    for archive in (exact, rounded):
        assert _core.Archive.from_bytes(archive.to_bytes()).text(name) == archive.text(name)

    # The array's header ends in its encoding, and each block starts with its largest magnitude.
    start = data.index(values.size.to_bytes(4, "little") + bytes([0, 0, 0, 0, 1, 0, 0, 1]))
    for at, byte in [(start, 32), (start + 11, 2), (start + 12, 128), (start + 13000, 255)]:
        with pytest.raises(pydfs.ModelError):
            _core.Archive.from_bytes(data[:at] + bytes([byte]) + data[at + 1 :])


def test_damage_to_a_packed_file_is_refused_or_changes_nothing(swedish):
    data, rng = swedish.read_bytes(), random.Random(0)
    assert b":packed" in data
    refused = 0
    for _ in range(1000):
        at = rng.randrange(rng.choice([data.index(b"]}}"), len(data)]))
        flipped = data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]
        try:
            assert _core.Archive.from_bytes(flipped).to_bytes() == data
        except pydfs.ModelError:
            refused += 1
    assert refused > 990


def test_copying_over_a_model_in_use_is_harmless(tmp_path):
    path = shutil.copy(shipped_path("en"), tmp_path / "model")
    parser = pydfs.load(path)
    shutil.copyfile(RELEASED, path)
    assert parser("Dogs bark.").to_conllu() == pydfs.load()("Dogs bark.").to_conllu()


@pytest.mark.treebank
def test_a_model_of_five_thousand_words_is_small(tmp_path, treebanks):
    with (tmp_path / "few.conllu").open("w", encoding="utf-8") as few:
        words = 0
        for sentence in pydfs.read_conllu(treebanks / "en_ewt" / "train.conllu.gz"):
            few.write(sentence.to_conllu())
            if (words := words + len(sentence)) >= 5000:
                break
    pydfs.train(tmp_path / "few.conllu").save(tmp_path / "model")
    assert (tmp_path / "model").stat().st_size <= 3_000_000
