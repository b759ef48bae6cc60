import pytest
from language_build import fetch

import pydfs
from pydfs._models.languages import Treebank


def sentence(*forms):
    rows = (f"{n}\t{form}\t_\tX\t_\t_\t{n - 1}\tdep\t_\t_\n" for n, form in enumerate(forms, 1))
    return ("".join(rows) + "\n").encode()


@pytest.fixture
def get(tmp_path, server):
    def get(repository, name="xx_small", release="2.18"):
        treebank = Treebank(repository, release, "", "")
        return fetch.fetch(tmp_path / "data", name, treebank, server.url)

    return get


def first_words(tmp_path, part, name="xx_small"):
    return [s[0].form for s in pydfs.read_conllu(tmp_path / f"data/ud/{name}/{part}.conllu")]


def test_a_treebank_is_downloaded_once(tmp_path, server, get):
    assert get("Invented-Small") == get("Invented-Small") == ["train", "test"]
    assert server.asked == ["/UD_Invented-Small/archive/refs/tags/r2.18.tar.gz"]
    assert len(first_words(tmp_path, "train")) == 200


def test_a_failed_download_leaves_nothing(tmp_path, server, get):
    server.cut_short = True
    with pytest.raises(pydfs.InputError, match="cannot download"):
        get("Invented-Small")
    server.cut_short = False
    with pytest.raises(pydfs.InputError, match=r"release 2\.1 has no treebank Invented-Small"):
        get("Invented-Small", release="2.1")
    archive = server.publish("Cut", {"xx_small-ud-train.conllu": sentence("a")})
    archive.write_bytes(archive.read_bytes()[:-5])
    with pytest.raises(pydfs.InputError, match=r"not a whole tar\.gz"):
        get("Cut")
    assert not (tmp_path / "data").exists()


def test_an_interrupted_fetch_is_completed(tmp_path, get, monkeypatch):
    opened, open_atomically = [], fetch.open_atomically

    def fail_on_the_second_file(path):
        opened.append(path)
        if len(opened) == 2:
            raise KeyboardInterrupt
        return open_atomically(path)

    monkeypatch.setattr(fetch, "open_atomically", fail_on_the_second_file)
    with pytest.raises(KeyboardInterrupt):
        get("Invented-Small")
    assert get("Invented-Small") == ["train", "test"] and len(opened) == 3


@pytest.mark.parametrize(
    "suffixes", [("a", "b", "c"), ("a-1", "a-2", "b-1"), ("ca", "lt", "va")], ids="+".join
)
def test_split_training_files_are_joined_in_order(tmp_path, server, get, suffixes):
    # The files lack their last blank line, so plain concatenation would merge sentences.
    files = {f"xx_big-ud-train-{s}.conllu": sentence(s)[:-1] for s in reversed(suffixes)}
    files["xx_big-ud-dev.conllu"] = sentence("dev")
    files["not-to-release/xx_big-ud-train.conllu"] = sentence("draft")
    server.publish("Invented-Big", files)
    assert get("Invented-Big") == ["train", "dev"]
    assert first_words(tmp_path, "train") == list(suffixes)


def test_the_files_need_not_start_with_the_languages_code(tmp_path, server, get):
    server.publish("Norwegian-Nynorsk", {"no_nynorsk-ud-train.conllu": sentence("ikkje")})
    assert get("Norwegian-Nynorsk", "nn_nynorsk") == ["train"]
    assert first_words(tmp_path, "train", "nn_nynorsk") == ["ikkje"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"xx-ud-train.conllu": sentence("_", "_", ".")}, "train.conllu: 2 of 3 words are missing"),
        ({"xx-ud-train.conllu": b""}, "train.conllu: the file has no sentences"),
        ({"xx-ud-train.conllu": b"<html>\n"}, "train.conllu:1: "),
        ({"README.md": b"Soon."}, "no train, dev or test file"),
    ],
)
def test_a_treebank_without_words_is_refused(tmp_path, server, get, files, cause):
    server.publish("Invented-Empty", files)
    with pytest.raises(pydfs.InputError, match=cause):
        get("Invented-Empty")
    assert not (tmp_path / "data").exists()


def test_an_occasional_underscore_is_a_word(server, get):
    server.publish("Invented-Web", {"xx-ud-test.conllu": sentence("a", "_", "b")})
    assert get("Invented-Web") == ["test"]
