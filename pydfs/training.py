"""`pydfs.train`, which passes its options to the trainer for the kind of model they select."""

from typing import Any

from pydfs._base.extras import require_extra
from pydfs._io.input import StrPath
from pydfs._parse.parser import Parser
from pydfs._train.options import Files, TrainOptions, listed


def train(
    files: Files,
    *,
    dev: StrPath | None = None,
    raw_text: Files | None = None,
    model_labelled: Files | None = None,
    lexicon: Files | None = None,
    entities: Files | None = None,
    init: StrPath | None = None,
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
        files: One or more CoNLL-U files with gold trees.
        dev: A CoNLL-U file that is used to tune the model, but not to train it. Parts of the
            training files are held out too, as needed.
        raw_text: Plain text in the same language, for word classes and a better tagger.
        model_labelled: CoNLL-U files that a slower, more accurate parser has labelled.
        lexicon: Files whose lines hold a form, its lemma and its UPOS, separated by tabs.
        entities: IOB2 files with named entities, which a dense model learns to recognize.
        init: A dense model to fine-tune, as a file or a shipped model's code, such as "de".
        scorer: "sparse" (the default) for a linear model of hashed features, or "dense" for a
            neural network, which needs the neural extra and much model-labelled text.
        passes: The number of epochs for a dense model. The default depends on the amount of text.
        device: The PyTorch device for a dense model. The default is a GPU if there is one.
        order: 1 scores each arc alone, and 2 also scores pairs of siblings.
        trees: "projective", "non-projective", or "auto" for whichever is more accurate.
        templates: A sparse model's feature templates: "default", "mst" or a template file.
        rank: Whether to reorder and regroup the templates for this treebank first.
        learner: The learning algorithm for a sparse model's arc scores: "softmax", or one of
            Wang's, which are "local-margin", "boosting", "semi-convex" and "lexical".
        imitation: The imitation learning algorithm for the classifier that
            ``selection="winners"`` uses: "dagger" or "coaching".
        multiple_roots: Whether to accept sentences with several roots.
        seed: The seed for random numbers.
        threads: The number of threads. The default is one for each core.
        encoding: The encoding of the files, if it is not UTF-8 or UTF-16.
        language: A language code, such as "de". The model then notices text in other languages.
        credit: Who made the data and under what licence, for the model card.
        notes: Any other text for the model card, such as known weaknesses.
    """
    options = TrainOptions(
        files=listed(files),
        dev=dev,
        raw_text=listed(raw_text),
        model_labelled=listed(model_labelled),
        lexicon=listed(lexicon),
        entities=listed(entities),
        init=init,
        scorer=scorer,
        passes=passes,
        device=device,
        order=order,
        trees=trees,
        templates=templates,
        rank=rank,
        learner=learner,
        imitation=imitation,
        multiple_roots=multiple_roots,
        seed=seed,
        threads=threads,
        encoding=encoding,
        language=language,
        credit=credit,
        notes=notes,
    )
    return train_model(options)


def train_model(options: TrainOptions) -> Parser:
    """Each trainer is imported only when it is chosen, because each needs optional libraries."""
    if options.model_kind("sparse") == "dense":
        require_extra("neural", "training a dense model")
        from pydfs._train.distill.pipeline import DistillConfig, distill

        return distill(options, DistillConfig())

    require_extra("train", "training")
    from pydfs._train.sparse.pipeline import train_sparse

    if options.learner == "softmax":
        return train_sparse(options)

    from pydfs._methods.wang.learners import arc_learner

    return train_sparse(options, arc_learner(options.learner))
