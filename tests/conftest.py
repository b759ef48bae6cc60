import os
from pathlib import Path

import pytest
from helpers import ROOT, invent_treebank

import pydfs


@pytest.fixture(scope="session")
def english():
    return pydfs.load()


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("invented")


@pytest.fixture(scope="session")
def train_file(folder):
    return invent_treebank(folder / "train.conllu", 500, seed=1)


@pytest.fixture(scope="session")
def test_file(folder):
    return invent_treebank(folder / "test.conllu", 200, seed=2)


@pytest.fixture(scope="session", params=[1, 2], ids=["order1", "order2"])
def model_file(request, folder, train_file):
    path = folder / f"order{request.param}.pydfs"
    pydfs.train(train_file, order=request.param, trees="projective").save(path)
    return path


@pytest.fixture(scope="session")
def treebanks():
    return Path(os.environ.get("PYDFS_TREEBANKS", ROOT.parent / "shared" / "treebanks"))
