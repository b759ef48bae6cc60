import argparse
import contextlib
import signal
import sys
from collections.abc import Callable, Iterator
from typing import Any

import pydfs
from pydfs._io.output import open_atomically
from pydfs._training.settings import CHOICES
from pydfs.cli import _options


def add_arguments(cli: argparse.ArgumentParser, needs_raw_text: bool = False) -> None:
    cli.add_argument("files", nargs="+", metavar="FILE", help="CoNLL-U with trees")
    cli.add_argument("-o", "--output", required=True, metavar="MODEL")
    cli.add_argument("--dev", metavar="FILE", help="held-out sentences to tune on")
    cli.add_argument(
        "--raw-text",
        required=needs_raw_text,
        nargs="+",
        action="extend",
        metavar="FILE",
        help="unlabelled text, for word classes and a better tagger",
    )
    cli.add_argument(
        "--model-labelled",
        nargs="+",
        action="extend",
        metavar="FILE",
        help="CoNLL-U from a slower, better parser",
    )
    cli.add_argument(
        "--lexicon",
        nargs="+",
        action="extend",
        metavar="FILE",
        help="lines of a form, its lemma and its UPOS, with tabs between them",
    )
    cli.add_argument(
        "--entities", nargs="+", action="extend", metavar="FILE", help="names in IOB2, to learn too"
    )
    cli.add_argument(
        "--scorer",
        choices=("sparse", "dense"),
        help="hashed templates, or a network (needs PyTorch)",
    )
    cli.add_argument("--passes", type=_options.positive, metavar="N", help="of a dense model")
    _options.add_device(cli)
    cli.add_argument(
        "--order", type=int, choices=CHOICES["order"], default=1, help="2 also scores siblings"
    )
    cli.add_argument("--trees", choices=CHOICES["trees"], default="auto")
    cli.add_argument("--templates", default="default", metavar="default|mst|FILE")
    cli.add_argument("--rank", action="store_true", help="order and group the templates anew")
    cli.add_argument(
        "--learner",
        choices=CHOICES["learner"],
        default="softmax",
        help="of a sparse model's arcs",
    )
    cli.add_argument(
        "--imitation",
        choices=CHOICES["imitation"],
        default="dagger",
        help="how the classifier of --selection winners learns",
    )
    cli.add_argument("--multiple-roots", action="store_true", help="accept several roots")
    cli.add_argument("--seed", type=int, default=0)
    cli.add_argument(
        "--language",
        type=_options.language_code,
        metavar="CODE",
        help="lets the model notice other languages",
    )
    cli.add_argument("--credit", metavar="TEXT", help="the data's makers and licence, to be stored")
    cli.add_argument("--notes", metavar="TEXT", help="the rest of the model card")
    _options.add_threads(cli)
    _options.add_encoding(cli)


def run(options: argparse.Namespace) -> None:
    if choose_scorer(options, "sparse") == "dense":
        options.device = _options.start_torch(options)
    write_model(options, lambda settings: pydfs.train(options.files, **settings))


def choose_scorer(options: argparse.Namespace, default: str) -> str:
    from pydfs._training.settings import scorer_for

    try:
        options.scorer = scorer_for(vars(options), default)
    except ValueError as error:
        options.refuse(str(error))
    return str(options.scorer)


@contextlib.contextmanager
def _instant_interrupt() -> Iterator[None]:
    """Python would hear Ctrl-C only between library calls, some of which take many seconds."""
    handler = signal.getsignal(signal.SIGINT)
    if handler is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def write_model(
    options: argparse.Namespace, make: Callable[[dict[str, Any]], pydfs.Parser]
) -> None:
    """Call ``make`` with the flags that `pydfs.train` has keywords for."""
    _options.show_progress()
    keywords = pydfs.train.__kwdefaults__ or {}
    # Opened first, so that a wrong path fails before the work.
    with open_atomically(options.output) as output, _instant_interrupt():
        parser = make({name: getattr(options, name) for name in keywords})
        output.write(parser._archive.to_bytes())
    held_out = parser.info()["held_out"]
    summary = (
        "; UAS {uas:.1f} and LAS {las:.1f} on {words:,} held-out words with gold tags, "
        "and LAS {las_predicted_tags:.1f} with its own tags"
    ).format(**held_out)
    print(f"wrote {options.output}{summary if held_out['words'] else ''}", file=sys.stderr)
