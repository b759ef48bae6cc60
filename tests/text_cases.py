"""Read and judge the cases in data/text-cases. Their answers are model-labelled."""

import collections
import json
import unicodedata

from helpers import DATA

COLUMNS = {"lemmas": "lemma", "upos": "upos", "deprels": "deprel"}


def read_cases(name):
    return list(map(json.loads, (DATA / "text-cases" / f"{name}.jsonl").read_bytes().splitlines()))


def visible(text):
    return " ".join("".join(c for c in text if unicodedata.category(c) != "Cf").split())


def holds(doc, case):
    words = [(sentence, word) for sentence in doc for word in sentence]
    if "sentences" in case:
        spans = (doc.text[s[0].start_char : s[-1].end_char] for s in doc)
        return list(map(visible, spans)) == case["sentences"]
    if "tokens" in case:
        forms = "\t".join(["", *(visible(word.form) for _, word in words), ""])
        return "\t".join(["", *case["tokens"], ""]) in forms
    if "at_most_one" in case:
        counts = collections.Counter(
            (id(sentence), word.head)
            for sentence, word in words
            if word.deprel.partition(":")[0] in case["at_most_one"] and ":outer" not in word.deprel
        )
        return max(counts.values(), default=0) < 2
    (key,) = case.keys() & {"heads", *COLUMNS}

    def value(sentence, word):
        if key != "heads":
            return getattr(word, COLUMNS[key])
        return visible(sentence.parent(word).form) if word.head else "ROOT"

    return all(
        {value(s, word) for s, word in words if visible(word.form) == visible(form)} == {right}
        for form, right in case[key].items()
    )
