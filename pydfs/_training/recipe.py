"""Training from start to finish; docs/training.md gives the reasons for each step."""

import json
from typing import Any

from pydfs._base.threads import thread_count
from pydfs._io.input import StrPath
from pydfs._models.registry import check_code
from pydfs._models.templates import format_groups, load_groups
from pydfs._parse.parser import Parser
from pydfs._training.data import read_treebank
from pydfs._training.front_end import train_front_end
from pydfs._training.job import Job
from pydfs._training.progress import Progress
from pydfs._training.ranking import rank_groups
from pydfs._training.scorers import as_archive, train_scorers
from pydfs._training.settings import TREES, Files, file_names, listed, scorer_for
from pydfs._training.tuner import Tuner
from pydfs._training.wang import recipe as wang
from pydfs._training.winners import train_winners


def train(
    files: Files,
    *,
    dev: StrPath | None = None,
    raw_text: Files | None = None,
    model_labelled: Files | None = None,
    lexicon: Files | None = None,
    entities: Files | None = None,
    scorer: str | None = None,
    passes: int | None = None,
    device: Any = None,
    order: int = 1,
    trees: str = "auto",
    templates: StrPath = "default",
    rank: bool = False,
    learner: str = "softmax",
    imitation: str = "dagger",
    multiple_roots: bool = False,
    seed: int = 0,
    threads: int | None = None,
    encoding: str | None = None,
    language: str | None = None,
    credit: str | None = None,
    notes: str | None = None,
) -> Parser:
    """Train a tokenizer, tagger and parser on CoNLL-U. The same data and seed give the same model.

    Args:
        dev: sentences to tune on; parts of the training files are held out too, as needed.
        raw_text: unlabelled text, for word classes and a better tagger.
        model_labelled: CoNLL-U that a slower, better parser has labelled.
        lexicon: lines of a form, its lemma and its UPOS, with tabs, for lemmas and tokens.
        entities: names in IOB2, for a dense model to learn too.
        scorer: sparse (the default) for hashed templates, or dense for a network, which needs the
            neural extra and much model-labelled text.
        passes, device: for a dense model; by default, enough passes for the amount of text, on
            a GPU if there is one.
        order: 2 also scores pairs of siblings.
        trees: auto, projective or non-projective.
        templates: default, mst or a template file.
        rank: order and group the templates for this treebank first.
        learner: of a sparse model's arcs: softmax, or one of Wang's, which are local-margin,
            boosting, semi-convex and lexical.
        imitation: how the classifier of ``selection="winners"`` learns: dagger or coaching.
        multiple_roots: accept sentences with several roots.
        language: its code, such as de; the model then notices text in another language.
        credit: who made the data and under what licence, for ``pydfs info`` to show.
        notes: the rest of the model card, such as figures and weak spots.
    """
    settings = dict(locals())
    paths = listed(files)
    if not paths:
        raise ValueError("there are no training files")
    if language is not None:
        check_code(language)
    if scorer_for(settings, "sparse") == "dense":
        from pydfs._student.recipe import train_dense

        return train_dense(paths, settings)
    raw_paths, labelled_paths = listed(raw_text), listed(model_labelled)
    groups = (
        load_groups(templates, order)
        if learner == "softmax"
        else wang.groups_for(learner, templates)
    )
    treebank = read_treebank(paths, dev, not multiple_roots, encoding)
    for path in labelled_paths:
        treebank.add_model_labelled(path, encoding)
    job = Job(treebank, seed, Progress(thread_count(threads)))
    front_end = train_front_end(job, format_groups(groups), raw_paths, listed(lexicon), encoding)

    splits = treebank.splits()
    if rank:
        richest = max(splits, key=lambda split: treebank.count_words(split.held_out))
        groups = rank_groups(job, richest, groups)
    gold = [split.train for split in splits]
    if learner == "softmax":
        models = train_scorers(job, gold, groups)
    else:
        models = wang.train_arcs(learner, wang.make_tasks(job, front_end, gold, groups))
    second_order = order == 2 or learner == "lexical"
    tuner = Tuner(job, models, [split.held_out for split in splits])
    tuner.choose_style(TREES[trees], (True, False) if multiple_roots else (True,))
    trials = tuner.trials(slice(0, None, 2))
    tuner.apply(train_winners(trials, second_order, job.progress, imitation == "coaching"))
    card = {
        "trained_on": file_names(paths),
        "sentences": len(treebank.train),
        "words": treebank.count_words(treebank.train),
        "raw_text": file_names(raw_paths),
        "model_labelled": file_names(labelled_paths),
        "model_labelled_words": treebank.count_words(treebank.model_labelled),
        "lexicon": file_names(listed(lexicon)),
        "learner": learner,
        "imitation": imitation,
        "seed": seed,
        "credit": credit,
        "notes": notes,
        **tuner.calibrate(second_order),
    }
    extras = {"card": json.dumps(card).encode()}
    if language:
        extras["language"] = language.encode()
    return Parser(front_end.archive | tuner.models[0].archive | as_archive(extras))
