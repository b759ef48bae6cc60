"""Train a sparse model from start to finish. docs/training.md gives the reason for each step."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pydfs import _core
from pydfs._base.threads import thread_count
from pydfs._models.archives import with_card
from pydfs._models.card import ModelCard
from pydfs._models.templates import Group, format_groups, load_groups
from pydfs._parse.parser import Parser
from pydfs._train.calibration.tuner import Tuner
from pydfs._train.calibration.winners import train_winners
from pydfs._train.job import Job
from pydfs._train.options import TREES, TrainOptions, file_names
from pydfs._train.progress import Progress
from pydfs._train.sparse.front_end import FrontEnd, train_front_end
from pydfs._train.sparse.ranking import rank_groups
from pydfs._train.sparse.scorers import train_scorers
from pydfs._train.treebank import Ids, read_treebank


class ArcLearner(NamedTuple):
    """A learning algorithm for arc scores. All other steps are the same for every learner."""

    # Returns the groups of feature templates that the model will have.
    groups: Callable[[TrainOptions], list[Group]]
    # Returns one model for each set of gold sentences.
    train: Callable[[Job, FrontEnd, Sequence[Ids], list[Group]], list[_core.Model]]
    always_scores_siblings: bool = False


SOFTMAX = ArcLearner(
    groups=lambda options: load_groups(options.templates, options.order),
    train=lambda job, _, gold, groups: train_scorers(job, gold, groups),
)


def train_sparse(options: TrainOptions, learner: ArcLearner = SOFTMAX) -> Parser:
    groups = learner.groups(options)
    single_root, encoding = not options.multiple_roots, options.encoding
    treebank = read_treebank(options.files, options.dev, single_root, encoding)
    for path in options.model_labelled:
        treebank.add_model_labelled(path, encoding)
    job = Job(treebank, options.seed, Progress(thread_count(options.threads)))
    front_end = train_front_end(
        job,
        format_groups(groups),
        options.raw_text,
        options.lexicon,
        encoding,
        rules=options.tokenizer_rules,
        segmented_text=options.segmented_text,
    )

    splits = treebank.splits()
    if options.rank:
        largest = max(splits, key=lambda split: treebank.count_words(split.held_out))
        groups = rank_groups(job, largest, groups)
    models = learner.train(job, front_end, [split.train for split in splits], groups)

    second_order = options.order == 2 or learner.always_scores_siblings
    tuner = Tuner(job, models, [split.held_out for split in splits])
    tuner.choose_style(TREES[options.trees], (True,) if single_root else (True, False))
    trials = tuner.trials(slice(0, None, 2))
    tuner.apply(train_winners(trials, second_order, job.progress, options.imitation == "coaching"))
    card = ModelCard(
        trained_on=file_names(options.files),
        sentences=len(treebank.train),
        words=treebank.count_words(treebank.train),
        raw_text=file_names(options.raw_text),
        model_labelled=file_names(options.model_labelled),
        model_labelled_words=treebank.count_words(treebank.model_labelled),
        lexicon=file_names(options.lexicon),
        learner=options.learner,
        imitation=options.imitation,
        seed=options.seed,
        credit=options.credit,
        notes=options.notes,
        **tuner.calibrate(second_order),
    )
    return Parser(with_card(front_end.archive | tuner.models[0].archive, card, options.language))
