"""Write the files that users store with the installed pydfs, as one archive for the tests.

Run it with each release, from outside the source tree: python write.py MODEL COMMIT.tar.xz
"""

import json
import os
import pickle
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import spacy

import pydfs

TEXT = "dea  noas vea nob prax nocs. nod veb Zoë."


def annotations(doc):
    return [[t.text, t.lemma_, t.pos_, t.head.i, t.dep_] for t in doc]


def write_files():
    parser = pydfs.load("model", selection="winners", max_loss=0.5, confidence=True, retag=True)
    document = parser(TEXT)
    sentence = document.sentences[0]
    objects = {
        "parser": parser,
        "document": document,
        "sentence": sentence,
        "word": sentence[1],
        "arrays": pydfs.to_arrays(document),
        "scores": pydfs.evaluate(document, document, by="relation"),
        "errors": [pydfs.InputError("bad input"), pydfs.ModelError("bad model")],
        "functions": [pydfs.load, pydfs.read_conllu, pydfs.to_arrays, pydfs.evaluate],
    }
    if hasattr(pydfs, "search"):
        objects |= {
            "span": sentence.noun_chunks[0],
            "match": next(pydfs.search("{}=verb >nsubj {}=subject", sentence)),
            "more-functions": [pydfs.search, pydfs.languages, pydfs.to_arrow],
            "default-parser": pydfs.load(max_loss=0.5),
            "sv-parser": pydfs.load("sv", entities=True, lines="end", abbreviations=["Byggn."]),
        }
        nlp = spacy.blank("xx")
        nlp.add_pipe("pydfs", config={"model": "sv", "entities": True})
        Path("unused-sv-pipeline.pickle").write_bytes(pickle.dumps(nlp))
        nlp("Hej.")
        objects["sv-pipeline"] = nlp

    nlp = spacy.blank("xx")
    nlp.add_pipe("pydfs")
    objects["unused-default-pipeline"] = nlp

    nlp = spacy.blank("en")
    nlp.add_pipe("pydfs", config={"model": "model", "selection": "winners", "max_loss": 0.5})
    doc = nlp(TEXT)
    objects |= {"pipeline": nlp, "spacy-doc": doc}
    nlp.to_disk("pipeline")
    Path("pipeline.bytes").write_bytes(nlp.to_bytes())

    for name, value in objects.items():
        Path(f"{name}.pickle").write_bytes(pickle.dumps(value))
    expected = {"text": TEXT, "conllu": document.to_conllu(), "spacy": annotations(doc)}
    expected["words"] = [list(word) for one in document for word in one]
    Path("expected.json").write_text(json.dumps(expected))


def anonymous(entry):
    entry.uid = entry.gid = entry.mtime = 0
    entry.uname = entry.gname = ""
    return entry


if __name__ == "__main__":
    model, target = (Path(name).resolve() for name in sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder, tarfile.open(target, "w:xz") as archive:
        os.chdir(folder)
        shutil.copy(model, "model")
        write_files()
        Path("model").unlink()
        for path in sorted(Path().iterdir()):
            archive.add(path, filter=anonymous)
