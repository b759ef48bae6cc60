"""An invented language with a known grammar, and checks that many tests share."""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
EXAMPLE = ROOT / "docs" / "example.conllu"
EXAMPLE_TEXT = ROOT / "docs" / "example.txt"
SELECTIONS = ("dynamic", "winners", "vine", "none")


def read_pyproject():
    return tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))


def invent_sentence(rng, crossing=0.0):
    """Rows of (form, upos, xpos, feats, head, deprel). Only its form says where a PP attaches."""
    words = []

    def add(stem, choices, upos, head, deprel, feats="_"):
        words.append(
            [f"{stem}{chr(97 + rng.choice(choices))}", upos, upos[:2], feats, head, deprel]
        )

    def phrase(name, head, deprel, case):
        if rng.random() < 0.7:
            add("de", range(3), "DET", name, "det")
        for _ in range(rng.choice([0, 0, 1, 2])):
            add("aj", range(20), "ADJ", name, "amod")
        add("no", range(26), "NOUN", head, deprel, f"Case={case}")
        places[name] = len(words)

    places = {None: 0}
    phrase("subject", "verb", "nsubj", "Nom")
    add("ve", range(15), "VERB", None, "root")
    places["verb"] = len(words)
    phrase(0, "verb", "obj", "Acc")
    for number in range(1, rng.choice([1, 2, 2, 3, 5])):
        on_verb = rng.random() < 0.5
        add("pr", range(3) if on_verb else range(3, 6), "ADP", number, "case")
        on_verb ^= rng.random() < 0.1  # noise, so that some arcs are really in doubt
        phrase(number, "verb" if on_verb else number - 1, "obl" if on_verb else "nmod", "Dat")
    if rng.random() < crossing:
        add("re", range(2), "PRON", "subject", "acl")
    add("pu", range(2), "PUNCT", "verb", "punct")
    return [(*word[:4], places[word[4]], word[5]) for word in words]


def to_conllu(sentences):
    return "".join(
        "".join(
            f"{number}\t{form}\t_\t{upos}\t{xpos}\t{feats}\t{head}\t{deprel}\t_\t_\n"
            for number, (form, upos, xpos, feats, head, deprel) in enumerate(sentence, 1)
        )
        + "\n"
        for sentence in sentences
    )


def invent_treebank(path, count, seed, crossing=0.0, change=lambda word: word):
    rng = random.Random(seed)
    sentences = [invent_sentence(rng, crossing) for _ in range(count)]
    path.write_text(to_conllu([map(change, sentence) for sentence in sentences]), "utf-8")
    return path


def tokens_of(sentence):
    """The forms as the text has them, with multiword tokens whole."""
    forms, covered = [], 0
    for row in sentence.to_conllu().split("\n"):
        if row[:1].isdigit():
            numbers, form = row.split("\t")[:2]
            first, _, last = numbers.partition("-")
            if first.isdigit() and int(first) > covered:
                forms.append(form)
                covered = int(last or first)
    return forms


def without_ids(conllu):
    return re.sub(rb"(?m)^# (newdoc id|sent_id) = .*\n", b"", conllu)


def comments(conllu, key):
    return re.findall(rf"^# {key} = (.*)$", conllu, re.MULTILINE)


def as_jsonl(records, **how):
    return "".join(json.dumps(record, **how) + "\n" for record in records)


def is_tree(heads, single_root=True):
    above = [0, *heads]
    for _ in range(len(above).bit_length()):
        above = [above[head] for head in above]
    return not any(above) and (not single_root or list(heads).count(0) == 1)


def is_projective(heads):
    spans = [sorted((head, word)) for word, head in enumerate(heads, 1)]
    return not any(a < c < b < d for a, b in spans for c, d in spans)


def run(*arguments, stdin=b"", status=0, **environment):
    """Run the command, and check its status and that it shows no traceback."""
    result = subprocess.run(
        [sys.executable, "-m", "pydfs", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env=os.environ | environment,
        cwd=ROOT / "tests",
        check=False,
    )
    assert result.returncode == status, result.stderr
    assert b"Traceback" not in result.stderr
    return result
