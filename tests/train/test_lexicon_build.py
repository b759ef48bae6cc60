"""How the language build turns its sources into a lexicon."""

import collections
import dataclasses

import pytest
from language_build import lexicon, lexicon_sources
from language_build.data import language_of_treebank
from language_build.lexicon_tags import tag_paradigms

import pydfs
from pydfs._base.sentence import sentence_from_columns
from pydfs._io.lexicon import read_lexicon
from pydfs._models.languages import LexiconRecipe

AFFIXES = """\
SFX X Y 2
SFX X ar aste ar +P=2,N=s,T=pp
SFX X ar a-me ar +P=3,N=s,T=p
SFX D ar ador ar +CAT=nc
"""
WORDS = "3\npassar/XD\t[CAT=v,T=inf]\nouço\t[$ouvir$CAT=v,T=inf]\nde\t[CAT=prep]\n"


def write_from_jspell(folder, **recipe):
    (folder / "xx.aff").write_text(AFFIXES, "utf-8")
    (folder / "xx.dic").write_text(WORDS, "utf-8")
    (folder / "raw.txt").write_text("Passaste.", "utf-8")
    (folder / "train.conllu").write_text("1\ta\ta\tX\t_\t_\t0\troot\t_\t_\n\n")
    language = language_of_treebank("xx", "Invented-A", "2.18")
    language = dataclasses.replace(language, lexicon=LexiconRecipe(**recipe))
    return {
        entry[:2] for entry in read_lexicon(lexicon.write_lexicon(language, folder, folder), None)
    }


def test_a_hunspell_dictionary_gives_inflected_forms_and_their_other_spellings(tmp_path):
    wanted = {("passar", "passar"), ("passaste", "passar"), ("ouço", "ouvir"), ("ouvir", "ouvir")}
    assert write_from_jspell(tmp_path, sources=("jspell:xx",)) == wanted
    respelled = write_from_jspell(tmp_path, sources=("jspell:xx",), spellings={"ç": "c"})
    assert respelled == wanted | {("ouco", "ouvir")}


def test_a_language_files_own_words_override_the_sources(tmp_path):
    words = {"VERB": {"escutar": "ouço"}, "PRON": {"tu": "te ti"}}
    entries = write_from_jspell(tmp_path, sources=("jspell:xx",), words=words)
    assert entries >= {("ouço", "escutar"), ("te", "tu"), ("ti", "tu"), ("passaste", "passar")}
    assert ("ouço", "ouvir") not in entries


def test_words_may_have_combining_marks_and_non_joiners():
    entries = [("किताबें", "किताब", "NOUN"), ("کتاب\u200cها", "کتاب", "NOUN"), ("b2", "b", "NOUN")]
    paradigms = lexicon._paradigms_of(entries, [])
    assert paradigms == {(lemma, upos): {form} for form, lemma, upos in entries[:2]}


def test_an_unknown_source_is_an_error(tmp_path):
    with pytest.raises(pydfs.InputError, match="webster:xx: unknown lexicon source"):
        list(lexicon_sources.read_source("webster:xx", lexicon_sources.Material(tmp_path, [], [])))


def test_lemmas_without_tags_get_those_of_lemmas_with_the_same_endings():
    stems = [first + second for first in "bdfgklm" for second in ("an", "il", "os")]
    untagged = {f"{stem}ar": {f"{stem}ar", f"{stem}aste"} for stem in stems}
    untagged |= {f"{stem}ilar": {f"{stem}ilar", f"{stem}ilares"} for stem in stems}
    known = [f"{stem}{ending}" for stem in stems[:12] for ending in ("ar", "ilar")]
    gold = [sentence_from_columns(known, lemmas=known, upos=["VERB", "NOUN"] * 12)]
    wanted = {(f"{s}ar", "VERB") for s in stems} | {(f"{s}ilar", "NOUN") for s in stems}
    assert tag_paradigms(untagged, gold).keys() == wanted


def test_a_pronoun_of_the_treebank_keeps_its_paradigm():
    untagged = {"on": {"njoj"}, "dva": {"dvaju"}, "ići": {"idem"}, "kuća": {"kuće"}, "uz": {"uza"}}
    known = list(untagged)
    gold = [sentence_from_columns(known, lemmas=known, upos=["PRON", "NUM", "VERB", "NOUN", "ADP"])]
    closed = {
        k: v for k, v in tag_paradigms(untagged, gold).items() if k[1] not in ("VERB", "NOUN")
    }
    assert closed == {("on", "PRON"): {"njoj"}, ("on", "DET"): {"njoj"}, ("dva", "NUM"): {"dvaju"}}


def test_a_lemma_gives_way_only_to_a_spelling_that_is_listed():
    entries = [("vidi", "videti", ""), ("vidio", "vidjeti", ""), ("uzeo", "uzeti", "")]
    respelled = lexicon._with_preferred_lemmas(entries, {"eti$": "jeti ijeti"})
    assert [lemma for _, lemma, _ in respelled] == ["vidjeti", "vidjeti", "uzeti"]


def test_errors_of_compiled_tables_are_dropped_or_repaired():
    verbs = {(f"{'x' * length}en", "VERB"): {f"{'x' * length}t"} for length in range(1, 300)}
    verbs["essen", "VERB"] = {"isst"}
    verbs |= {("eren", "VERB"): {"eert"}, ("evalueren", "VERB"): {"geëvalueerd"}}
    errors = {("weiteressen", "VERB"): {"gegessen"}, ("lucha", "VERB"): {"lucha"}}
    errors["miligramo", "NOUN"] = {"mg"}
    repaired = verbs | {("essen", "VERB"): {"isst", "gegessen"}}
    assert lexicon.without_errors(verbs | errors) == repaired


def test_a_full_lexicon_keeps_the_forms_in_use_and_prefers_verbs(monkeypatch):
    monkeypatch.setattr(lexicon, "_MAX_LEMMAS", 2)
    paradigms = {("a", "NOUN"): {"as"}, ("bb", "VERB"): {"bbo"}, ("ccc", "NOUN"): {"cccs"}}
    kept = lexicon.most_useful(paradigms, collections.Counter(["cccs"]))
    assert [form for form, _, _ in kept] == ["ccc", "cccs", "bb", "bbo"]
