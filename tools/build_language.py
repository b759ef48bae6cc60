"""Build a language's model: adapt the teacher, label raw text, and distil a dense model.

Run the same command again to resume a stopped build. docs/languages.md describes the data folder.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from language_build import cards, fetch
from language_build.build import Build
from language_build.data import gold_file, language_of_treebank
from language_build.graft import graft
from language_build.running import run_build

import pydfs
from pydfs._models.card import inherited_credits, read_card
from pydfs._models.languages import language_codes, load_language
from pydfs._teacher import shipped
from pydfs._teacher.devices import choose_device


def _command_line() -> argparse.ArgumentParser:
    cli = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = cli.add_argument
    add("code", metavar="CODE", help="Code of a file in languages/, or any code with --treebank.")
    add("--data", type=Path, required=True, help="Folder of treebanks and raw text.")
    add("--work", type=Path, required=True, help="Folder for intermediate files and checkpoints.")
    add("-o", "--output", type=Path, help="Model file to write (default: WORK/CODE.pydfs).")
    add("--treebank", help="UD treebank to use without a language file, such as Irish-IDT.")
    add("--release", default=fetch.RELEASE, help="UD release of --treebank (default: %(default)s).")
    add("--fetch", action="store_true", help="Download the treebanks that DATA lacks.")
    add("--source", default=fetch.SOURCE, metavar="URL", help="Mirror for --fetch to use.")
    add("--words", type=int, help="Number of words for the teacher to label (default: a million).")
    add("--unadapted", action="store_true", help="Use the teacher as it is shipped.")
    add(
        "--model-labelled",
        type=Path,
        nargs="+",
        default=(),
        help="CoNLL-U to learn from. The teacher then labels more text only with --words.",
    )
    add("--start", type=Path, metavar="MODEL", help="Dense model for the student to start from.")
    add("--seed", type=int, default=0, help="Seed, which also draws the text to label.")
    add("--device", help="PyTorch device, such as cpu or cuda:1 (default: a GPU if there is one).")
    add("--threads", type=int, help="Number of CPU threads (default: all cores).")
    add("--graft", metavar="MODEL", help="Keep this model's network, and train only the rest.")
    add = cli.add_mutually_exclusive_group().add_argument
    add("--labels-only", action="store_true", help="Stop after the teacher has labelled the text.")
    add("--no-teacher", action="store_true", help="Train the model on gold data alone.")
    return cli


def _build(options: argparse.Namespace) -> None:
    code, data = options.code, options.data
    if options.treebank:
        language = language_of_treebank(code, options.treebank, options.release)
    else:
        language = load_language(code)
    if options.fetch:
        for part in (language.data.treebank, *language.data.extra):
            fetch.fetch(data, part.partition("/")[0], language.treebank(part), options.source)

    labelled = options.model_labelled
    skips_teacher = options.no_teacher or options.graft or (labelled and not options.words)
    credits = [] if skips_teacher else [shipped.credit()]
    if options.start:
        credits += inherited_credits(read_card(pydfs.load(options.start)._archive))
    if options.graft:  # The network keeps the credits of all that it learned from.
        credits += read_card(pydfs.load(options.graft)._archive).credits
    device = choose_device(options.device)
    build = Build(language, data, options.work / code, labelled, device, options.seed)
    output = options.output or options.work / f"{code}.pydfs"
    if not output.parent.is_dir():
        raise pydfs.InputError(f"{output.parent}: no such folder")
    labelling = None if skips_teacher else build.labelling(options.words, not options.unadapted)
    if labelling and options.labels_only:
        output = build.label(labelling)
    else:
        if options.graft:
            model = graft(options.graft, language, build.options)
        else:
            model = build.train_model(labelling, options.start)
        test = gold_file(data, language, f"{language.data.treebank}/test")
        cards.complete_card(model, language, test, credits).save(output)
    print(f"wrote {output}", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    cli = _command_line()
    options = cli.parse_args(arguments)
    if not options.treebank and options.code not in language_codes():
        cli.error(f"there is no languages/{options.code}.toml; write one, or give --treebank")
    if options.graft and options.labels_only:
        cli.error("--graft trains no teacher, so it cannot go with --labels-only")
    if options.model_labelled and options.no_teacher:
        cli.error("--no-teacher uses gold data alone, so it cannot go with --model-labelled")
    if options.model_labelled and options.labels_only and not options.words:
        cli.error("--labels-only needs --words when it goes with --model-labelled")
    if any(number is not None and number < 1 for number in (options.words, options.threads)):
        cli.error("--words and --threads must be at least 1")
    return run_build(lambda: _build(options), options.threads)


if __name__ == "__main__":
    sys.exit(main())
