import os
import signal
from pathlib import Path

import pytest
from helpers import ROOT, invent_treebank, tokens_of

import pydfs

# PyTorch's threads would spin while they wait, which is very slow beside other work.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def english():
    return pydfs.load("en")


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("invented")


@pytest.fixture(scope="session")
def train_file(folder):
    return invent_treebank(folder / "train.conllu", 500, seed=1)


@pytest.fixture(scope="session")
def test_file(folder):
    return invent_treebank(folder / "test.conllu", 200, seed=2)


@pytest.fixture(scope="session")
def raw_file(folder, train_file):
    lines = (" ".join(tokens_of(sentence)) for sentence in pydfs.read_conllu(train_file))
    (folder / "raw.txt").write_text("\n\n".join(lines))
    return folder / "raw.txt"


@pytest.fixture(scope="session", params=[1, 2], ids=["order1", "order2"])
def model_file(request, folder, train_file):
    path = folder / f"order{request.param}.pydfs"
    pydfs.train(train_file, order=request.param, trees="projective").save(path)
    return path


@pytest.fixture(scope="session")
def treebanks():
    return Path(os.environ.get("PYDFS_TREEBANKS", ROOT.parent / "shared" / "treebanks"))


@pytest.fixture(scope="session")
def tiny_encoder(folder):
    """A random BERT whose window holds 12 pieces, fewer than most sentences have."""
    import transformers

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "a", "de", "aj", "no", "ve", "pr", "pu"]
    pieces += [f"##{chr(letter)}" for letter in range(97, 123)]
    path = folder / "encoder"
    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "intermediate_size": 64,
    }
    transformers.set_seed(0)
    transformers.BertModel(
        transformers.BertConfig(vocab_size=len(pieces), max_position_embeddings=16, **sizes)
    ).save_pretrained(path)
    (path / "vocab.txt").write_text("\n".join(pieces))
    return path


@pytest.fixture(scope="session")
def teacher_build(folder, tiny_encoder):
    """A folder with the data, the work and the result of tools/build_teacher.py."""
    import build_teacher
    from tiny_teacher import write_data

    build = folder / "teacher-build"
    flags = ["--recipe", write_data(build / "data", tiny_encoder), "--data", build / "data"]
    flags += ["--work", build / "work", "-o", build / "teacher", "--device", "cpu", "--threads", 1]
    assert build_teacher.main(list(map(str, flags))) == 0
    return build


@pytest.fixture
def shipped_teacher(teacher_build, tiny_encoder, monkeypatch):
    """The tiny teacher and encoder take the place of the real ones."""
    monkeypatch.setenv("PYDFS_TEACHER", str(teacher_build / "teacher"))
    monkeypatch.setenv("PYDFS_ENCODER", str(tiny_encoder))
    return teacher_build / "teacher"
