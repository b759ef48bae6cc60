"""Train tiny models of invented languages, which together have every kind of array.

The archive has each model, a text, and the model's analysis of it. Run this when a release adds a
kind of array, and keep the earlier archives: python write_models.py models-N.tar.xz
"""

import itertools
import random
import sys
import tarfile
import tempfile
from pathlib import Path

import pydfs
from pydfs._models.tokenizer_rules import Clitics, TokenizerRules
from pydfs._models.validator_rules import ValidatorRules
from pydfs._train.distill.pipeline import DistillConfig, distill
from pydfs._train.options import TrainOptions
from pydfs._train.student.network import Shape
from pydfs._train.student.training import StudentConfig

SHAPE = Shape(embedding=32, vector=64, key=16, label=32, entity=32, layers=(32, 32))
SEEN = 90  # The treebank has so many stems. The text for the tests has others too.

# A sentence is a list of tokens, a token is a list of words, and a word has these fields.
FORM, LEMMA, UPOS, FEATS, DEPREL = range(5)
FULL_STOP = [(".", ".", "PUNCT", "_", "punct")]


class Inflected:
    """It has a dictionary, compounds, particles, clitics, an auxiliary and a second script."""

    letters = "bdfglmp", "aiou", "lmnrst", "bdgk"
    tokenizer = TokenizerRules(
        variants={"ŝ": "s"},
        script={"б": "b", "д": "d", "у": "u", "л": "l"},
        titles="Dr.",
        clitics=(Clitics(pronouns=("lo",)),),
        hosts={"ar": "ar"},
    )
    validator = ValidatorRules("sar", "sar", {"zar": "sar"})
    extra_text = "Dr. Bulgy so бaлдулer, pimkarlo paŝbul."

    def lexicon(self, stem):
        yield from ((stem + ending, f"{stem}ul", "NOUN") for ending in ("ul", "uler"))
        yield from ((stem + ending, f"{stem}ar", "VERB") for ending in ("ar", "o", "este"))

    def sentence(self, rng, stems):
        name, verb, noun, head = rng.choices(stems, k=4)
        name = f"{name.title()}y"
        prefix, particle = rng.choice([("", ""), ("", ""), ("op", ""), ("", "op")])
        infinitive = f"{prefix}{particle}_{verb}ar".lstrip("_")
        ending, feats = rng.choice([("ar", "VerbForm=Inf"), ("o", "Person=1|VerbForm=Fin")])
        head = rng.choice(["", f"{head}ul"])
        plural, number = rng.choice([("", "Sing"), ("er", "Plur")])
        lemma = f"{head}_{noun}ul".lstrip("_")
        return [
            [(name, name, "PROPN", "Number=Sing", "nsubj")],
            [("so", "zar", "AUX", "_", "aux")],
            [(prefix + verb + ending, infinitive, "VERB", feats, "root")],
            [(f"{head}{noun}ul{plural}", lemma, "NOUN", f"Case=Acc|Number={number}", "obj")],
            *([[(particle, particle, "ADP", "_", "compound:prt")]] if particle else []),
            FULL_STOP,
        ]


class Morphemes:
    """Its lemmas are chains of morphemes, as in Korean."""

    letters = ([chr(0xAC00 + 28 * number) for number in range(12)],) * 3
    tokenizer, validator = TokenizerRules(sentence_endings="다"), ValidatorRules()
    extra_text = "가개갸를 개가갸랐다.갸갸개랐다."

    def lexicon(self, stem):
        return [(f"{stem}를", f"{stem}+를", "NOUN"), (f"{stem}르다", f"{stem}르+다", "VERB")]

    def sentence(self, rng, stems):
        first, second, verb = rng.choices(stems, k=3)
        return [
            [(f"{first}{second}를", f"{first}+{second}+를", "NOUN", "_", "obj")],
            [(f"{verb}랐다", f"{verb}르+았+다", "VERB", "_", "root")],
            FULL_STOP,
        ]


class Proclitics:
    """Short words are written on the front of the next, as in Hebrew."""

    letters = ([chr(code) for code in range(0x5D0, 0x5EB, 3)],) * 4
    tokenizer, validator = TokenizerRules(), ValidatorRules()
    extra_text = ""

    def lexicon(self, stem):
        return []

    def sentence(self, rng, stems):
        def with_proclitics(noun):
            chain = rng.choice(["", "ה", "ב", "וה", "וב"])
            return [*((c, c, "ADP", "_", "case") for c in chain), (noun, noun, "NOUN", "_", "obl")]

        verb, *nouns = rng.choices(stems, k=5)
        return [[(verb, verb, "VERB", "_", "root")], *map(with_proclitics, nouns), FULL_STOP]


def text_of(tokens):
    return " ".join("".join(word[FORM] for word in token) for token in tokens).replace(" .", ".")


def conllu_of(tokens):
    """A case marker depends on the end of its token, and any other word on the root."""
    words = [word for token in tokens for word in token]
    root = 1 + [word[DEPREL] for word in words].index("root")
    lines, number = [f"# text = {text_of(tokens)}"], 0
    for token in tokens:
        last = number + len(token)
        if len(token) > 1:
            lines.append("\t".join([f"{number + 1}-{last}", text_of([token]), *"________"]))
        for form, lemma, upos, feats, deprel in token:
            number += 1
            head = {"root": 0, "case": last}.get(deprel, root)
            cells = number, form, lemma, upos, "_", feats, head, deprel, "_", "_"
            lines.append("\t".join(map(str, cells)))
    return "\n".join(lines) + "\n\n"


def iob2_of(tokens):
    words = enumerate((word for token in tokens for word in token), 1)
    tags = {"PROPN": "B-PER"}
    return "".join(f"{n}\t{word[FORM]}\t{tags.get(word[UPOS], 'O')}\n" for n, word in words) + "\n"


def write_model(language, folder):
    rng = random.Random(0)
    stems = rng.sample(list(map("".join, itertools.product(*language.letters))), 2 * SEEN)
    treebank, raw_text, lexicon = folder / "train.conllu", folder / "raw.txt", folder / "words.tsv"
    gold = [language.sentence(rng, stems[:SEEN]) for _ in range(600)]
    treebank.write_text("".join(map(conllu_of, gold)), "utf-8")
    has_entities, entities = isinstance(language, Inflected), folder / "train.iob2"
    entities.write_text("".join(map(iob2_of, gold)), "utf-8")
    lines = [text_of(language.sentence(rng, stems)) for _ in range(2000)]
    raw_text.write_text("\n\n".join(lines[12:]), "utf-8")
    entries = ["\t".join(entry) + "\n" for stem in stems for entry in language.lexicon(stem)]
    lexicon.write_text("".join(entries), "utf-8")
    options = TrainOptions(
        files=(treebank,),
        raw_text=(raw_text,),
        lexicon=(lexicon,) if entries else (),
        entities=(entities,) if has_entities else (),
        passes=200,  # A shorter run is not pruned.
        device="cpu",
        tokenizer_rules=language.tokenizer,
        validator_rules=language.validator,
    )
    name = type(language).__name__.lower()
    model, text, parsed = (folder / f"{name}.{suffix}" for suffix in ("pydfs", "txt", "conllu"))
    distill(options, DistillConfig(student=StudentConfig(SHAPE, embeddings=300))).save(model)
    text.write_text(" ".join([*lines[:12], language.extra_text]), "utf-8")
    parser = pydfs.load(model, confidence=True, entities=has_entities)
    parsed.write_text(parser(text.read_text("utf-8")).to_conllu(), "utf-8")
    return model, text, parsed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work, tarfile.open(sys.argv[1], "w:xz") as archive:
        for language in (Inflected(), Morphemes(), Proclitics()):
            for path in write_model(language, Path(work)):
                entry = tarfile.TarInfo(path.name)
                entry.size = path.stat().st_size
                with path.open("rb") as file:
                    archive.addfile(entry, file)
