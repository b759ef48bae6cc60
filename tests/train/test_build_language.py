import dataclasses

import pytest
from helpers import invent_treebank, is_tree, to_conllu, tokens_of
from language_build import data
from language_build.former_copulas import with_verbs_as_heads
from language_build.loose_affixes import with_loose_affixes

import pydfs
from pydfs._models.languages import DataRecipe, load_language


@pytest.fixture
def command(tmp_path, server, shipped_teacher):
    raw = pydfs.read_conllu(invent_treebank(tmp_path / "raw", 200, 3))
    (tmp_path / "data/raw-text/languages").mkdir(parents=True)
    text = "\n".join(" ".join(tokens_of(sentence)) for sentence in raw)
    (tmp_path / "data/raw-text/languages/xx.txt").write_text(text)
    command = ["xx", "--treebank", "Invented-Small", "--fetch", "--source", server.url]
    command += ["--data", tmp_path / "data", "--work", tmp_path]
    return [*map(str, command), "--device", "cpu", "--threads", "1"]


@pytest.mark.neural
def test_one_command_builds_a_language_and_resumes(tmp_path, command, monkeypatch):
    import build_language

    from pydfs._teacher import inference
    from pydfs._train import teacher

    def interrupt(*arguments, **keywords):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(inference, "parse", interrupt)
        build_language.main(command)
    monkeypatch.delattr(teacher, "fit")  # The teacher is not trained again.
    assert build_language.main([*command, "--labels-only"]) == 0
    labelled = list(pydfs.read_conllu(tmp_path / "xx/labels/model-labelled.conllu.xz"))
    assert len(labelled) > 150 and all(is_tree(s.heads) and s[0].upos for s in labelled)
    assert build_language.main(command) == 0
    model, gold = pydfs.load(tmp_path / "xx.pydfs"), tmp_path / "data/ud/xx_small/test.conllu"
    assert pydfs.evaluate(gold, model.parse_all(pydfs.read_conllu(gold))).uas > 60
    assert model.info()["language"] == "xx" and model.info()["model_labelled_words"] > 1000
    assert "Model-labelled text: the teacher of pydfs" in model.info()["credit"]

    graft = ["--graft", str(tmp_path / "xx.pydfs"), "-o", str(tmp_path / "grafted.pydfs")]
    assert build_language.main([*command, *graft]) == 0
    grafted = pydfs.load(tmp_path / "grafted.pydfs")
    assert grafted.info()["credits"] == model.info()["credits"]
    parses = (parser.parse_all(pydfs.read_conllu(gold)) for parser in (model, grafted))
    assert all(old.heads == new.heads for old, new in zip(*parses, strict=True))


@pytest.mark.neural
def test_the_teacher_labels_only_what_is_not_labelled_yet(tmp_path, command):
    import build_language

    def forms(path):
        return {tuple(tokens_of(sentence)) for sentence in pydfs.read_conllu(path)}

    output, first = tmp_path / "xx/labels/model-labelled.conllu.xz", tmp_path / "first.conllu.xz"
    assert build_language.main([*command, "--labels-only", "--words", "300"]) == 0
    output.rename(first)
    more = ["--labels-only", "--model-labelled", str(first), "--words", "300"]
    assert build_language.main([*command, *more]) == 0
    assert len(forms(output)) > 10 and not forms(output) & forms(first)


@pytest.mark.neural
def test_only_a_treebank_that_the_teacher_knows_needs_no_adapting(command, capsys):
    import build_language

    assert build_language.main([*command, "--unadapted"]) == 1
    assert "has not learned xx_small" in capsys.readouterr().err


def test_nothing_from_the_test_file_or_the_held_out_part_is_learned(tmp_path):
    (tmp_path / "ud/xx_a").mkdir(parents=True)
    dev = list(pydfs.read_conllu(invent_treebank(tmp_path / "ud/xx_a/dev.conllu", 100, 1)))
    data.write_sentences(tmp_path / "ud/xx_a/test.conllu", dev[::7])
    language = data.language_of_treebank("xx", "Invented-A", "2.18")
    recipe = dataclasses.replace(language.data, hold_out=5)
    data.write_gold(tmp_path, dataclasses.replace(language, data=recipe), tmp_path)
    train, held = (set(pydfs.read_conllu(tmp_path / f"{x}.conllu")) for x in ("train", "dev"))
    assert train | held == set(dev) - set(dev[::7])
    assert not train & held and 3 * len(held) < len(train) < 5 * len(held)


@pytest.mark.parametrize(
    ("code", "form", "lemma", "expected"),
    [
        ("it", ",", "[PUNCT]", ","),
        ("cs", "#", "&camount;", "#"),
        ("tr", "yüzü", "yüz(II)", "yüz"),
        ("tr", "yüzü", "yüz", "yüz"),
        ("tr", "yüzü", "_", None),
    ],
)
def test_a_treebanks_marks_are_removed_from_its_lemmas(tmp_path, code, form, lemma, expected):
    language = load_language(code)
    recipe = dataclasses.replace(language.data, extra=(), hold_out=0)
    folder = tmp_path / "ud" / recipe.treebank
    folder.mkdir(parents=True)
    for part in ("train", "dev", "test"):
        (folder / f"{part}.conllu").write_text(
            f"1\t{form}\t{lemma}\tX\t_\t_\t0\troot\t_\t_\n\n", "utf-8"
        )
    data.write_gold(tmp_path, dataclasses.replace(language, data=recipe), tmp_path)
    (sentence,) = pydfs.read_conllu(tmp_path / "train.conllu")
    assert sentence[0].lemma == expected


def test_the_timing_text_is_set_aside_evenly(tmp_path):
    for name in "ab":
        (tmp_path / name).write_text("".join(f"{name} line {n}\n" for n in range(100)) * 2)
    data.write_raw_text([tmp_path / "a", tmp_path / "b"], 150, (), tmp_path)
    timing, raw = (
        (tmp_path / f"{x}.txt").read_text().split("\n\n")[:-1] for x in ("timing", "raw")
    )
    assert len({*timing, *raw}) == len(timing) + len(raw) == 200
    assert [sum(line[0] == name for line in timing) for name in "ab"] == [25, 25]


def test_the_timing_text_has_no_sentence_that_is_already_labelled(tmp_path):
    sentences = [f"Boat {n} didn't reach the harbour, as far as we know." for n in range(100)]
    (tmp_path / "raw").write_text("".join(f"It was late. {one}\n" for one in sentences))
    tokens = (one.replace("n't", " n't").replace(",", " ,").split() for one in sentences[::2])
    rows = ([(form, "X", "X", "_", 0, "root") for form in forms] for forms in tokens)
    (tmp_path / "labelled.conllu").write_text(to_conllu(rows))
    data.write_raw_text([tmp_path / "raw"], 350, [tmp_path / "labelled.conllu"], tmp_path)
    numbers = [
        int(word) for word in (tmp_path / "timing.txt").read_text().split() if word.isdigit()
    ]
    assert len(numbers) == 25 and all(number % 2 == 1 for number in numbers)


def test_a_loose_affix_is_a_particle_below_its_stem():
    recipe = DataRecipe("fa_perdt", "", loose_prefixes="mi", loose_suffixes="ha")
    joined = """1 ketab^ha ketab NOUN N Number=Plur 3 obj _ _
        2 ham^raz ham^raz ADV A _ 3 advmod _ _
        3 mi^xanam xand VERB V Person=1 0 root _ SpaceAfter=No
        4 . . PUNCT P _ 3 punct _ _"""
    apart = """1 ketab ketab NOUN N Number=Plur 5 obj _ _
        2 ha ha PART PART _ 1 dep _ _
        3 ham^raz ham^raz ADV A _ 5 advmod _ _
        4 mi mi PART PART _ 5 dep _ _
        5 xanam xand VERB V Person=1 0 root _ SpaceAfter=No
        6 . . PUNCT P _ 5 punct _ _"""

    def sentence(rows):
        lines = ("\t".join(row.split()) for row in rows.replace("^", "\u200c").splitlines())
        return pydfs.Sentence("\n".join(lines) + "\n\n")

    [copy] = with_loose_affixes([sentence(joined), sentence(apart)], recipe)
    assert copy.words == sentence(apart).words
    assert copy.text == "ketab ha ham\u200craz mi xanam."


def test_a_former_copula_takes_the_place_of_its_predicate():
    arcs = "then/5/advmod she/5/nsubj became/5/cop very/5/advmod rich/0/root and/7/cc left/5/conj"
    words = []
    for number, arc in enumerate([*arcs.split(), "./5/punct"], 1):
        form, head, deprel = arc.split("/")
        upos = "VERB" if form == "left" else "X"
        words.append(
            pydfs.Word(number, form, form, upos, None, None, int(head), deprel, None, None)
        )
    assert with_verbs_as_heads(words, ["stayed"]) == words
    tree = with_verbs_as_heads(words, ["became"])
    assert [word.head for word in tree] == [3, 3, 0, 5, 3, 7, 3, 3]
    assert (tree[2].upos, tree[2].deprel, tree[4].deprel) == ("VERB", "root", "xcomp")
