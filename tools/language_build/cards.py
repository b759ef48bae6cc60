"""The credits and notes that go into each model file, and onto its card."""

import json
from pathlib import Path

import pydfs
from language_build.recipes import RECIPES, Recipe
from language_build.treebanks import TREEBANKS
from pydfs._eval.conditions import raw_text_of
from pydfs._models.archives import as_archive
from pydfs._models.info import read_card
from pydfs._models.registry import NAMES

_BY_SA = "CC BY-SA 4.0"
_ENCODERS = {"FacebookAI/xlm-roberta-base": "XLM-RoBERTa base (MIT), by Conneau and others"}
_EVERYWHERE = ("Tatoeba", "NTREX", "FLORES", "Common Voice")

# Each source of raw text, with its makers and terms.
_SOURCES = {
    "Tatoeba": "Tatoeba contributors (CC BY 2.0 FR)",
    "NTREX": f"NTREX ({_BY_SA})",
    "FLORES": f"FLORES ({_BY_SA})",
    "Common Voice": "Common Voice (CC0)",
    "Wikipedia": "Wikipedia contributors (CC BY-SA)",
    "Wikinews": "Wikinews contributors (CC BY 2.5)",
    "TICO-19": "TICO-19 (CC0)",
    "XQuAD": f"XQuAD ({_BY_SA})",
    "Europarl": "the European Parliament, by way of Europarl (free reuse)",
    "EXAMS": f"EXAMS ({_BY_SA})",
    "DBpediaRelations": "Wikipedia contributors, by way of DBpediaRelations (CC BY-SA)",
    "Belgian Chamber": "the Belgian Chamber of Representatives (CC0)",
    "NEREL": "Wikinews contributors, by way of NEREL (CC BY 2.5)",
    "CMRC": f"CMRC 2018 ({_BY_SA})",
    "JSQuAD": f"JSQuAD ({_BY_SA})",
    "ParlaMint": "ParlaMint-ES (CC BY 4.0)",
    "Assemblée": "the Assemblée nationale (CC0)",
    "Framabook": "Framabook (CC0)",
    "Riksdag": "the Swedish Parliament (its open data terms)",
    "SweFAQ": "SweFAQ (CC BY 4.0)",
    "NorQuAD": "NorQuAD (CC0; its Wikipedia text CC BY-SA)",
    "Norwegian government": "the Norwegian government, by way of GiellaLT (public domain)",
    "FactRuEval": "FactRuEval (MIT)",
    "DaNetQA": "DaNetQA (CC0; its Wikipedia text CC BY-SA)",
    "TyDi QA": "TyDi QA (Apache-2.0; its Wikipedia text CC BY-SA)",
    "GAP": "the GAP data set (Apache-2.0; its Wikipedia text CC BY-SA)",
    "OneStop": f"OneStopEnglish, by Vajjala and Lučić ({_BY_SA})",
    "OANC": "the Open American National Corpus and MASC (open terms of their makers)",
    "US government": "State of the Union addresses and the 18F blog (public domain)",
}
_RAW_TEXT = {
    "de": ("Wikipedia", "Europarl", "XQuAD", *_EVERYWHERE),
    "en": ("Wikipedia", "GAP", "OneStop", "OANC", "US government"),
    "es": ("Wikipedia", "ParlaMint", "XQuAD", *_EVERYWHERE),
    "fr": (
        "Belgian Chamber",
        "Europarl",
        "Wikinews",
        "Assemblée",
        "TICO-19",
        "Framabook",
        *_EVERYWHERE,
    ),
    "it": ("EXAMS", "Europarl", *_EVERYWHERE),
    "ja": ("Wikipedia", "Wikinews", "JSQuAD", *_EVERYWHERE),
    "ko": ("Wikipedia", *_EVERYWHERE),
    "nb": ("Norwegian government", "NorQuAD", *_EVERYWHERE),
    "nl": ("Belgian Chamber", "Europarl", *_EVERYWHERE),
    "pt": ("EXAMS", "DBpediaRelations", "Europarl", "TICO-19", *_EVERYWHERE),
    "ru": ("NEREL", "DaNetQA", "FactRuEval", "TyDi QA", "TICO-19", "XQuAD", *_EVERYWHERE),
    "sv": ("Riksdag", "Europarl", "SweFAQ", *_EVERYWHERE),
    "zh": ("Wikipedia", "CMRC", "TICO-19", "XQuAD", *_EVERYWHERE),
}
_COPIES = (
    "Most of the Wikipedia or Wikinews text came from third parties' copies that state no licence."
)
_DOUBTS = {
    **dict.fromkeys(
        ("Wikipedia", "Wikinews", "DBpediaRelations", "NEREL", "NorQuAD", "DaNetQA", "TyDi QA"),
        _COPIES,
    ),
    "Tatoeba": (
        "The Tatoeba sentences are the Tatoeba Challenge's test sets, which their data card puts "
        "under Tatoeba's licence, though the Challenge's README marks its whole release CC "
        "BY-NC-SA 4.0."
    ),
    "Europarl": (
        "Europarl has no formal licence; the Parliament allows reuse with the source named."
    ),
    "Riksdag": (
        "The Swedish Parliament's terms allow commercial use, but the copy used states no licence."
    ),
    "Norwegian government": (
        "Official documents have no copyright in Norway, but the corpus names no licence, and the "
        "law may not cover every press release or speech."
    ),
    "OANC": (
        "The Open American National Corpus came from third parties' copies, and its licence text "
        "was not seen; MASC's repository has no licence file."
    ),
}
_TERMS = {
    "de": (
        "It starts from the Dutch model, so the LGPL 2.1 of the Alpino repository applies to it "
        "too."
    ),
    "fr": (
        "Sequoia is under the LGPL for Linguistic Resources, whose terms also apply to this model."
    ),
    "nl": "The Alpino repository is under LGPL 2.1, whose terms also apply to this model.",
}
_WEAK_SPOTS = {
    "de": (
        "There was very little gold data: 10,000 words of the treebank's dev file, with 2,500 more "
        "held out. Expect errors in case, gender, lemmas and rare relations."
    ),
    "en": (
        "Weak spots: names against common nouns, above all in lower case or titles; prepositional "
        "attachment, coordination and run-on clauses; sentence ends without punctuation; emoji. "
        "The raw text is mostly edited and American, so informal text gains least."
    ),
    "es": (
        "There was little gold data: 31,000 words of the treebank's dev file, with 6,000 more held "
        "out. Expect errors in the lemmas of irregular verbs, in pronouns joined to verbs and in "
        "rare relations."
    ),
    "fr": (
        "The gold data is 86,000 words. Much of the raw text is parliamentary, and little is "
        "informal. Whether du and des are one word or two takes context, and is sometimes wrong."
    ),
    "it": (
        "There was little gold data: 27,000 words of sentences picked for their marked word order, "
        "and 27,000 words of tweets. Expect errors in lemmas and in pronouns joined to verbs. The "
        "lemma of a punctuation mark is the mark itself, where MarkIT has [PUNCT]."
    ),
    "ja": (
        "Words are the treebank's short units, and a wrong word boundary also costs the arcs "
        "around it. The text learned from is mostly Wikipedia and news, and little is informal."
    ),
    "ko": (
        "A word is what stands between spaces, and its lemma lists its morphemes with + between "
        "them; the lemmas of unseen words are often wrong. Sentences without a final stop may be "
        "run together. Nearly all the raw text is Wikipedia."
    ),
    "nb": (
        "It is for Bokmål, not Nynorsk, and learned from about five sixths of the treebank's "
        "training file. The raw text is mostly government prose. Headlines without a final stop "
        "may join the next sentence."
    ),
    "nl": (
        "The training file lacks the official one's Lassy Small news, which the dev and test files "
        "come from. Much of the raw text is parliamentary, and little is informal."
    ),
    "pt": (
        "The treebank is Brazilian and European news, and little of the raw text is informal. "
        "There is no XPOS."
    ),
    "ru": (
        "The gold data is 62,000 words, mostly social media and poetry from an early release of "
        "Taiga. Expect errors in case, in the lemmas of unseen words and at sentence ends without "
        "punctuation. There is no XPOS."
    ),
    "sv": (
        "The treebank is 67,000 words of informative prose, and the FEATS of its training file "
        "were inferred from tags and lemmas. Much of the raw text is parliamentary. There were "
        "under 1,000 entities to learn from, so they are the least reliable output."
    ),
    "zh": (
        "It learned from simplified characters only, and does worse on traditional ones: convert "
        "such text first. A wrong word boundary also costs the arcs around it. There is no XPOS."
    ),
}
# Test LAS from raw text, as UDPipe 1 and Stanza publish it.
_PEERS = {
    "de": (72.7, None),
    "en": (77.0, 86.8),
    "es": (82.0, None),
    "fr": (82.1, 91.6),
    "it": (None, 80.6),
    "ja": (73.7, 89.3),
    "ko": (61.5, 82.5),
    "nb": (84.4, 91.9),
    "nl": (78.2, 88.7),
    "pt": (81.9, 87.8),
    "ru": (57.7, 78.5),
    "sv": (78.6, 87.9),
    "zh": (58.7, 70.7),
}


def _treebanks(parts: tuple[str, ...]) -> str:
    found = (TREEBANKS[name] for name in dict.fromkeys(part.partition("/")[0] for part in parts))
    return "; ".join(f"UD {t.name} {t.release} ({t.licence}), by {t.makers}" for t in found)


def _ancestry(recipe: Recipe) -> str:
    if not recipe.start:
        return ""
    parent = RECIPES[recipe.start]
    own = f"those of the {NAMES[recipe.start]} model, from {_treebanks((parent.treebank,))}"
    return "; before that, ".join(filter(None, (own, _ancestry(parent))))


def licence(code: str) -> str:
    return _BY_SA + {"fr": " and LGPL-LR", "nl": " and LGPL 2.1", "de": " and LGPL 2.1"}.get(
        code, ""
    )


def credit(code: str, recipe: Recipe, for_teacher: tuple[str, ...]) -> str:
    own = (recipe.treebank, *recipe.extra)
    names = {part.partition("/")[0] for part in own}
    others = tuple(part for part in for_teacher if part.partition("/")[0] not in names)
    parts = {
        "Licence": licence(code),
        "Treebanks": _treebanks(own),
        "For the teacher alone": _treebanks(others),
        "First weights": _ancestry(recipe),
        "Entities": f"Universal NER 1 ({_BY_SA}), by Mayhew and others" * recipe.entities,
        "Raw text": "; ".join(_SOURCES[source] for source in _RAW_TEXT[code]),
        "Lemmas": "WordNet 3.0, copyright 2006 by Princeton University" * bool(recipe.lexicons),
        "Encoder": _ENCODERS.get(recipe.encoder, recipe.encoder),
    }
    return " ".join(f"{name}: {text}." for name, text in parts.items() if text)


def weak_spots(code: str) -> str:
    return _WEAK_SPOTS[code]


def doubts(code: str) -> list[str]:
    """What a user who must be sure of the licences should know."""
    found = [_TERMS.get(code), *map(_DOUBTS.get, _RAW_TEXT[code])]
    return list(dict.fromkeys(filter(None, found)))


def notes(code: str, model_labelled: bool) -> str:
    origin = (
        "It learned from model-labelled text too; no person checked those labels."
        if model_labelled
        else "It had no teacher: raw text gave it only its vocabulary, tokens and lemmas."
    )
    return " ".join([origin, weak_spots(code), *doubts(code)])


def with_figures(model: pydfs.Parser, code: str, test: Path) -> pydfs.Parser:
    """The same model, with its accuracy on the test file at the start of its notes."""
    gold = list(pydfs.read_conllu(test))
    las = pydfs.evaluate(gold, model(raw_text_of(gold))).las
    peers = zip(("UDPipe 1", "Stanza"), _PEERS[code], strict=True)
    published = " and ".join(f"{score} by {name}" for name, score in peers if score)
    card = read_card(model._archive)
    card["notes"] = (
        f"From raw text, its LAS on the treebank's test file is {las:.1f}. Published figures, on "
        f"other releases and at times from more data: {published}. {card['notes']}"
    )
    return pydfs.Parser(model._archive | as_archive({"card": json.dumps(card).encode()}))
