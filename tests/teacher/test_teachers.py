"""What a teacher learns beside trees, what it writes for a student, and which encoders it takes."""

import random
import re
import shutil
import tarfile

import pytest
from helpers import DATA, invent_treebank, is_tree

import pydfs
from pydfs.cli import main

pytestmark = pytest.mark.neural


def neural(*arguments):
    return main(["neural", *map(str, arguments), "--device", "cpu", "--threads", "1"])


def names_of(sentence):
    """In the invented language, a noun is a place."""
    return ["B-LOC" if word.upos == "NOUN" else "O" for word in sentence]


@pytest.fixture(scope="module")
def network(folder, train_file):
    import torch

    from pydfs._teacher.folder import load

    rows = (
        "".join(f"{w.id}\t{w.form}\t{tag}\n" for w, tag in zip(s, names_of(s), strict=True))
        for s in pydfs.read_conllu(train_file)
    )
    (folder / "names.iob2").write_text("\n".join(rows))
    few = invent_treebank(folder / "few.conllu", 30, 7)
    related = invent_treebank(
        folder / "related.conllu", 300, 8, change=lambda w: (*w[:2], "X9", "A=B", w[4], f"{w[5]}:x")
    )
    flags = ("--related", related, "--entities", folder / "names.iob2", "--passes", 8)
    assert neural("train", few, "-o", folder / "mixed", *flags) == 0
    return load(folder / "mixed", torch.device("cpu"))


def test_related_treebanks_teach_trees_and_add_no_tags(network, test_file):
    from pydfs._teacher.inference import parse

    assert not re.search("X9|A=B|:x", str([network.vocabulary.tags, network.vocabulary.labels]))
    scores = pydfs.evaluate(test_file, parse(network, pydfs.read_conllu(test_file), retag=True))
    assert scores.las > 80 and scores.upos > 95


def test_entities_are_learned_and_replace_those_of_the_input(network, test_file):
    from pydfs._io.iob2 import entity_f1
    from pydfs._teacher.inference import parse

    gold = list(pydfs.read_conllu(test_file))
    parsed = list(parse(network, gold))
    found = [[(word.misc or "NE=O")[3:] for word in sentence] for sentence in parsed]
    assert entity_f1(zip(map(names_of, gold), found, strict=True)) > 90
    assert list(parse(network, parsed)) == parsed


def test_rivals_differ_from_the_choice(network):
    from pydfs._base.sentence import sentence_from_columns
    from pydfs._teacher.inference import parse

    rng = random.Random(0)
    noise = [sentence_from_columns(rng.choices(["xq", "zzk", "w", "Qj"], k=9)) for _ in range(30)]
    seen = set()
    for word in (
        word for sentence in parse(network, noise, soft_targets=True) for word in sentence
    ):
        chosen = {"Rival": str(word.head), "RivalUpos": word.upos, "RivalLabel": word.deprel}
        for key, rival, percent in re.findall(r"(Rival\w*)=([^|]+):(\d+)", word.misc or ""):
            assert rival not in (chosen[key], "_")
            assert 2 <= int(percent) <= (100 if key == "Rival" else 50)
            seen.add(key)
    assert seen == {"Rival", "RivalUpos", "RivalLabel"}


def test_spans_are_scored_whole():
    from pydfs._io.iob2 import entity_f1, well_formed

    assert well_formed(["I-A", "I-A", "I-B", "O", "I-B"]) == ["B-A", "I-A", "B-B", "O", "B-B"]
    assert entity_f1([(["B-A", "I-A", "O", "B-B"], ["B-A", "O", "O", "B-B"])]) == 50


@pytest.mark.parametrize(
    ("version", "name"),
    [(1, "biaffine"), (1, "pretrained"), (1, "graph"), (1, "transition"), (2, "adapters")],
)
def test_a_stored_model_of_each_format_gives_the_same_output(tmp_path, monkeypatch, version, name):
    """The stored weights repeat a short random pattern, which keeps the archive tiny."""
    from pydfs._teacher import adapted_encoder, network

    monkeypatch.setattr(network, "has_bfloat16", lambda device: False)
    monkeypatch.setattr(adapted_encoder, "has_int8", lambda device: False)
    with tarfile.open(DATA / f"teachers-format-{version}.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (tmp_path / member.name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / member.name).write_bytes(archive.extractfile(member).read())
    flags = ("-m", tmp_path / name, "--retag", "-o", tmp_path / "out.conllu")
    assert neural("parse", tmp_path / "input.conllu", *flags) == 0
    assert (tmp_path / "out.conllu").read_text() == (tmp_path / f"{name}.conllu").read_text()


def save_encoder(path, tiny_encoder, name, **sizes):
    import transformers

    config = transformers.AutoConfig.for_model(name, **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(path)
    transformers.AutoTokenizer.from_pretrained(tiny_encoder).save_pretrained(path)
    return path


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("xlnet", {"n_layer": 2, "n_head": 2, "d_inner": 32}),
        ("t5", {"num_layers": 2, "num_heads": 2, "d_ff": 32, "d_kv": 8}),
    ],
)
def test_encoders_without_a_longest_input_work(tmp_path, tiny_encoder, name, sizes):
    encoder = save_encoder(tmp_path / name, tiny_encoder, name, vocab_size=40, d_model=16, **sizes)
    few, model, out = invent_treebank(tmp_path / "few", 20, 1), tmp_path / "model", tmp_path / "out"
    assert neural("train", few, "-o", model, "--encoder", encoder, "--passes", 1) == 0
    shutil.rmtree(encoder)
    assert neural("parse", few, "-m", model, "-o", out) == 0
    assert [is_tree(sentence.heads) for sentence in pydfs.read_conllu(out)] == [True] * 20


def test_a_model_that_reads_no_text_is_refused_by_name(tmp_path, tiny_encoder, test_file, capsys):
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    encoder = save_encoder(tmp_path / "images", tiny_encoder, "vit", **sizes)
    assert neural("train", test_file, "-o", tmp_path / "model", "--encoder", encoder) == 1
    assert "a model of type vit cannot be the encoder" in capsys.readouterr().err


@pytest.mark.parametrize("native", [False, True])
def test_emulated_bfloat16_is_not_chosen(monkeypatch, native):
    import torch

    from pydfs._teacher.devices import has_bfloat16

    def supported(including_emulation=True):
        return native or including_emulation

    monkeypatch.setattr(torch.cuda, "is_bf16_supported", supported)
    assert has_bfloat16(torch.device("cuda")) == native
