"""The dataset's masks and soft targets, augmentation, and the selection of raw sentences."""

import math
import re
import unicodedata

import pytest
from helpers import is_tree, to_conllu

import pydfs
from pydfs._base.sentence import sentence_from_columns

pytestmark = pytest.mark.neural


def sentence(text, misc=()):
    """The first word is the root, and the others are proper nouns."""
    rows = [(form, "PROPN", "P", "A=B", 1, "flat:name") for form in text.split()]
    rows[0] = (rows[0][0], "VERB", "V", "_", 0, "root")
    lines = to_conllu([rows]).split("\n")
    for at, item in enumerate(misc):
        lines[at] = lines[at][:-1] + item
    return pydfs.Sentence("\n".join(lines))


def targets_of(examples, more=(), **options):
    import torch

    from pydfs._train.data import Dataset
    from pydfs._train.examples import vocabulary_of

    dataset = Dataset(vocabulary_of(examples))
    numbers = dataset.add(more or examples, **options)
    return dataset.vocabulary, dataset.batch(numbers, torch.device("cpu")).targets


def test_entities_are_taught_only_where_annotated_and_on_every_repeat(tmp_path):
    from pydfs._train.examples import merge_entities, read_entities

    annotated = [("see Oslo", "O B-LOC"), ("ask Ford", "O B-PER"), ("ask Ford", "O B-ORG")]
    annotated += [("see it", "O O"), ("see New-York", "O B-LOC")]
    blocks = (zip(words.split(), tags.split(), strict=True) for words, tags in annotated)
    iob2 = "\n".join("".join(f"1\t{form}\t{tag}\n" for form, tag in block) for block in blocks)
    (tmp_path / "iob2").write_text(iob2)
    texts = ["see Oslo", "see Oslo", "ask Ford", "ask Ford", "see it", "see New - York"]
    treebank = [*map(sentence, texts), sentence("see Rome", ["_", "SpaceAfter=No|NE=B-LOC"])]
    examples = merge_entities(treebank, read_entities([tmp_path / "iob2"], None))
    vocabulary, targets = targets_of(examples)
    taught = [
        " ".join(vocabulary.entities[tag] for tag in tags[mask])
        for tags, mask in zip(targets.entity.best, targets.entity.mask, strict=True)
    ]
    assert taught == ["O B-LOC", "O B-LOC", "O B-PER", "O B-ORG", "O O", "", "O B-LOC", "O B-LOC"]
    # The last sentence is in the IOB2 file alone, so it teaches nothing but entities.
    assert [bool(target.mask[-1].any()) for target in targets] == [False] * 4 + [True]


def test_model_labelled_files_teach_entities_only_if_they_mark_some(tmp_path):
    from pydfs._train.distill.pipeline import _silver_examples
    from pydfs._train.options import TrainOptions

    plain, marked = sentence("see it"), sentence("see Oslo", ["_", "NE=B-LOC"])
    (tmp_path / "with").write_text(plain.to_conllu() + marked.to_conllu())
    (tmp_path / "without").write_text(sentence("see Oslo").to_conllu())
    options = TrainOptions(files=("x",), model_labelled=(tmp_path / "with", tmp_path / "without"))
    found = [example.entities for example in _silver_examples(options, lambda word: word, [])]
    assert found == [["O", "O"], ["O", "B-LOC"], None]


def test_a_related_language_teaches_heads_labels_and_upos_but_no_morphology():
    from pydfs._train.examples import Example

    words = sentence("see Oslo").words
    own = Example([words[0], words[1]._replace(deprel="flat")])
    vocabulary, targets = targets_of([own], [Example(words)], related=True)
    assert [vocabulary.labels[label] for label in targets.label.best[0]] == ["root", "flat"]
    assert targets.label.mask.all() and targets.coarse_tag.mask.all()
    assert not targets.full_tag.mask.any()


def test_second_choices_become_soft_targets_and_padding_has_no_loss():
    import torch

    from pydfs._train.data import soft_cross_entropy
    from pydfs._train.examples import Example

    misc = ["Rival=9:40", "Rival=3:25|RivalUpos=VERB:10|RivalLabel=root:5"]
    _, targets = targets_of([Example(sentence("a b c", misc).words), Example(sentence("a").words)])
    shares = [float(target.second_share[0, 1]) for target in targets[:3]]
    assert shares == pytest.approx([0.25, 0.05, 0.1])
    scores = torch.tensor([0.1, 0.2, 0.3, 0.4]).log().expand(2, 3, 4)
    soft = 0.75 * math.log(0.2) + 0.25 * math.log(0.4)
    wanted = [math.log(0.1), soft, math.log(0.2), math.log(0.1), 0, 0]
    assert (-soft_cross_entropy(scores, targets.head)).flatten().tolist() == pytest.approx(wanted)


def test_augmentation_keeps_trees_and_invents_no_words_or_endings(english):
    from pydfs._train.data import Dataset
    from pydfs._train.examples import Example, vocabulary_of
    from pydfs._train.student.augmentation import Augmentation

    text = "Oh, Maria paid $5 for 2 cups [3] :) in Oslo."
    words = [w._replace(upos="SYM") if w.form == "$" else w for w in english(text).sentences[0]]
    words[0], words[1] = words[0]._replace(deprel="discourse"), words[1]._replace(deprel="dep")
    examples = [Example(words)] * 3000
    dataset = Dataset(vocabulary_of(examples))
    dataset.add(examples)
    own = list(dataset.forms)
    copies = Augmentation(dataset, 0).add_copies(1)
    assert all(is_tree([row.head for row in dataset.rows(copy)]) for copy in copies)

    new = dataset.forms[len(own) :]
    mentions = [form for form in new if form[0] in "@#"]
    known = "|".join(form for form in own if form.isalpha())
    assert len(mentions) > 30
    assert all(re.fullmatch(rf"[@#](_?({known}))+\d*", form, re.IGNORECASE) for form in mentions)
    rows = (row for copy in copies for row in dataset.rows(copy))
    tag = dataset.rows(0)[[word.form for word in words].index("$")].tag
    currencies = {dataset.forms[row.form] for row in rows if row.tag == tag}
    assert len(currencies) > 20 and set(map(unicodedata.category, currencies)) == {"Sc"}


def raw(*texts):
    from pydfs._train.distill.selection import RawSentence

    return [RawSentence(tuple(text.split()), b"") for text in texts]


def test_repeats_and_very_long_sentences_are_not_selected():
    from pydfs._train.distill.selection import select_sentences

    sentences = raw(*("a " * length for length in (2, 80, 81, 2, 1)))
    selected = select_sentences(sentences, [sentence_from_columns(["a"])], 1000, 0)
    assert sorted(len(one.forms) for one in selected) == [1, 2, 80]


def test_selection_prefers_the_treebanks_words_and_only_grows_at_the_end():
    from pydfs._train.distill.selection import select_sentences

    sentences = raw(*(f"{word} " * 9 + str(n) for word in ("near", "far") for n in range(200)))
    gold = [sentence_from_columns(["Near"])]
    few, more = (select_sentences(sentences, gold, words, 0) for words in (1000, 2000))
    assert (len(few), len(more)) == (100, 200) and more[:100] == few
    assert sum(one.forms[0] == "near" for one in few) > 85
