"""Flags that several commands share."""

import argparse
import math
from collections.abc import Sequence
from typing import Any

from pydfs._base.extras import require_extra
from pydfs._base.sentence import find_surrogate
from pydfs._base.threads import thread_count
from pydfs._io.formats import FORMATS, format_by_suffix
from pydfs._io.input import check_encoding, source_name
from pydfs._models.registry import check_code
from pydfs._parse.settings import DEFAULT_MAX_LOSS, LINES, REFINEMENTS, SELECTIONS


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _points(text: str) -> float:
    try:
        points = float(text)
    except ValueError:
        points = math.nan
    if not 0 <= points < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 up")
    return points


def _encoding(text: str) -> str:
    try:
        return check_encoding(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _field_name(text: str) -> str:
    if not text or find_surrogate(text) is not None:
        raise argparse.ArgumentTypeError(f"{text!r} is not the name of a metadata field")
    return text


def _condition(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not key or not equals or find_surrogate(text) is not None:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE, such as party=Labour")
    return key, value


def language_code(text: str) -> str:
    try:
        return check_code(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_model(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "-m",
        "--model",
        help="Model file to use, or a language code from `pydfs languages` (default: auto, which "
        "identifies the language of the text).",
    )


def add_encoding(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "--encoding",
        type=_encoding,
        help="Character encoding of the input files. UTF-8 and UTF-16 need not be named.",
    )


def add_threads(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "--threads", type=positive, metavar="N", help="Number of threads (default: all cores)."
    )


def add_selection(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "--selection",
        choices=SELECTIONS,
        default="dynamic",
        help="Rule that decides which arcs need no further scoring (default: %(default)s).",
    )
    cli.add_argument(
        "--max-loss",
        type=_points,
        default=DEFAULT_MAX_LOSS,
        metavar="POINTS",
        help="Points of UAS that may be given up for speed, compared with --selection none "
        "(default: %(default)s).",
    )


def add_lexicon(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "--lexicon",
        nargs="+",
        action="extend",
        metavar="FILE",
        help="Files of your own lemmas, which replace the model's. Each line has a form, its "
        "lemma and its UPOS, separated by tabs.",
    )


def add_refine(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "--refine",
        choices=REFINEMENTS,
        help="Analyse the sentences in doubt again, or all of them, with the teacher: a far slower "
        "and more accurate transformer. It needs the neural extra, and downloads its encoder once.",
    )


def add_device(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "--device",
        help="PyTorch device to run on, such as cpu or cuda:1 (default: a GPU if there is one).",
    )


def add_where(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "--where",
        action="append",
        type=_condition,
        metavar="KEY=VALUE",
        help="Use only the records whose metadata field KEY has this value. Repeat the option to "
        "allow several values of one field, or to require several fields.",
    )


def add_run_arguments(cli: argparse.ArgumentParser) -> None:
    """Those of `parse` that `search` takes too."""
    add_model(cli)
    _add_input_arguments(cli)
    _add_analysis_arguments(cli)
    _add_output_arguments(cli)
    add_threads(cli)


def _add_input_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="Text, CoNLL-U, a corpus, a document, or a folder or archive of such files "
        "(default: standard input).",
    )
    cli.add_argument(
        "--from",
        dest="format",
        choices=FORMATS,
        default="auto",
        help="Format of the input (default: auto, which goes by its name and first lines).",
    )
    add_encoding(cli)
    cli.add_argument(
        "--text-field",
        metavar="NAME",
        help="Field of JSON lines or column of a table that holds the text (default: text).",
    )
    cli.add_argument(
        "--id-field",
        metavar="NAME",
        help="Field or column that holds each record's ID (default: id, where there is one).",
    )
    cli.add_argument(
        "--language-field",
        type=_field_name,
        metavar="NAME",
        help="Field or column that states each record's language, such as de, deu or German "
        "(default: the language is identified from the text).",
    )
    cli.add_argument(
        "--quoting",
        choices=("auto", "csv", "none"),
        default="auto",
        help="Whether quotation marks in a table enclose cells (csv) or are part of the text "
        "(none). The default, auto, works it out from the file.",
    )


def _add_analysis_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "--lines",
        choices=LINES,
        default="auto",
        help="Meaning of a single line break in running text: a hint that a sentence ends (auto, "
        "the default), a space (wrap), a sure end (end), or the only kind of end (sentence).",
    )
    cli.add_argument(
        "--abbreviations",
        metavar="FILE",
        help='File of extra abbreviations, one per line (for example "Bldg.").',
    )
    add_lexicon(cli)
    cli.add_argument(
        "--retag", action="store_true", help="Replace the lemmas and tags that the input has."
    )
    cli.add_argument(
        "--keep-heads",
        action="store_true",
        help="Keep the heads and labels that the input has, and complete each tree around them.",
    )
    cli.add_argument(
        "--entities",
        action="store_true",
        help="Recognise named entities, and mark them in MISC (for example NE=B-PER).",
    )
    cli.add_argument(
        "--enhanced",
        action="store_true",
        help="Fill DEPS with the enhanced dependency graph. A search then follows its arcs.",
    )
    cli.add_argument(
        "--confidence",
        action="store_true",
        help="Add to MISC the probabilities that each head, label and tag is right.",
    )
    add_selection(cli)
    add_refine(cli)


def _add_output_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="File to write (default: standard output). With {} in its name, each input gets "
        "a file of its own.",
    )
    cli.add_argument(
        "--meta",
        action="extend",
        nargs="+",
        type=_field_name,
        metavar="NAME",
        help="Write only these metadata fields. A table gets a column meta.NAME for each, and "
        "has no metadata without this option. Give the input files first.",
    )
    cli.add_argument(
        "--resume",
        action="store_true",
        help="Skip each input whose output an earlier run made from the same text, model "
        "and options.",
    )
    cli.add_argument(
        "--on-error",
        choices=("stop", "skip"),
        default="stop",
        help="What to do at a bad sentence, record or file: stop (the default), or skip it and "
        "save it in OUT.skipped.",
    )
    cli.add_argument(
        "--stats", metavar="FILE.json", help="Write the run's counts and times to this JSON file."
    )


def format_of_output(options: argparse.Namespace, formats: Sequence[str]) -> str | None:
    """The format that the suffix of -o names. One that the command cannot write is refused."""
    named = format_by_suffix(options.output or "")
    if named and named not in formats:
        advice = ", or name the format with --to" if hasattr(options, "to") else ""
        options.refuse(
            f"{source_name(options.output)}: this command cannot write {named}, only "
            f"{', '.join(formats)}; change the suffix{advice}"
        )
    return named


def show_progress() -> None:
    import logging

    logging.basicConfig(format="%(message)s")
    logging.getLogger("pydfs").setLevel(logging.INFO)


def start_torch(options: argparse.Namespace) -> Any:
    """Set PyTorch up as the flags say, and return its device."""
    require_extra("neural", "this command")
    import torch

    from pydfs._teacher.devices import choose_device

    show_progress()
    torch.set_num_threads(thread_count(options.threads))
    return choose_device(options.device)
