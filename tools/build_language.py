"""Build a language's model: fetch, train a teacher, label raw text, and train the student.

Run the same command again to go on after a stop. docs/languages.md describes the data folder.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from language_build import cards, fetch
from language_build.data import find, treebank_stem
from language_build.recipes import RECIPES, Recipe, shared_treebanks
from language_build.treebanks import TREEBANKS

import pydfs
from pydfs._io.output import open_atomically
from pydfs._models.languages import Treebank, load_language
from pydfs.cli import _options

_PASSES = 14  # for a language without a recipe
_HOLD_OUT = 10


def _command_line() -> argparse.ArgumentParser:
    cli = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    cli.add_argument("code", metavar="CODE", help=f"{' '.join(RECIPES)}, or any with --treebank")
    cli.add_argument("--data", type=Path, required=True, metavar="DIR")
    cli.add_argument("--work", type=Path, required=True, metavar="DIR", help="gets a folder CODE")
    cli.add_argument("-o", "--output", type=Path, help="(default: WORK/CODE.pydfs)")
    cli.add_argument("--treebank", metavar="NAME", help="such as Finnish-TDT, in place of a recipe")
    cli.add_argument(
        "--release", default=fetch.RELEASE, help="of --treebank (default: %(default)s)"
    )
    cli.add_argument("--fetch", action="store_true", help="download the treebanks that DIR lacks")
    cli.add_argument("--source", default=fetch.SOURCE, metavar="URL", help="a mirror to fetch from")
    cli.add_argument("--encoder", metavar="NAME", help="another Hugging Face name or folder")
    cli.add_argument("--passes", type=_options.positive, help="of the teacher")
    labels = cli.add_mutually_exclusive_group()
    labels.add_argument("--labels-only", action="store_true", help="stop before the student")
    labels.add_argument("--no-teacher", action="store_true", help="learn from gold data alone")
    labels.add_argument(
        "--model-labelled", type=Path, nargs="+", metavar="FILE", help="in place of a teacher's"
    )
    cli.add_argument(
        "--quick-teacher",
        action="store_true",
        help="one that suits a CPU; to --model-labelled text, it adds only names",
    )
    _options.add_device(cli)
    _options.add_threads(cli)
    cli.set_defaults(refuse=cli.error)
    return cli


def _shipped_recipe(options: argparse.Namespace) -> Recipe:
    recipe = RECIPES[options.code]
    if options.fetch:
        parts = (recipe.treebank, *recipe.extra, *recipe.related)
        parts += shared_treebanks() * options.quick_teacher
        for name in dict.fromkeys(part.partition("/")[0] for part in parts):
            fetch.fetch(options.data, name, TREEBANKS[name], options.source)
    return recipe


def _new_recipe(options: argparse.Namespace) -> Recipe:
    name = f"{options.code}_{options.treebank.rpartition('-')[2].lower()}"
    if options.fetch:
        treebank = Treebank(options.treebank, options.release, makers="", licence="")
        fetch.fetch(options.data, name, treebank, options.source)
    if any(treebank_stem(options.data, f"{name}/dev").parent.glob("dev.conllu*")):
        return Recipe(name, _PASSES)
    return Recipe(name, _PASSES, hold_out=_HOLD_OUT, divided="train")


def _build(options: argparse.Namespace) -> None:
    device = _options.start_torch(options)
    from language_build import names
    from language_build.steps import Build

    code = options.code
    recipe = _new_recipe(options) if options.treebank else _shipped_recipe(options)
    recipe = recipe._replace(
        encoder=options.encoder or recipe.encoder, passes=options.passes or recipe.passes
    )
    if options.quick_teacher and options.model_labelled and not recipe.entities:
        options.refuse(f"to --model-labelled, --quick-teacher adds only names, and {code} has none")
    build = Build(code, recipe, options.data, options.work / code, device)
    build.gather()
    has_teacher = not (options.no_teacher or options.quick_teacher or options.model_labelled)
    labelled = [build.label()] if has_teacher else options.model_labelled or []
    passes, earlier = recipe.student_passes if labelled else recipe.gold_passes, None
    if options.quick_teacher:
        earlier, passes = build.first_model(labelled, passes), recipe.quick_passes
        labelled = labelled or [build.label_quickly(earlier)]
    if options.labels_only:
        return
    own = f"Treebank: UD {options.treebank}, under the licence in its README."
    credit, notes = f"{own} First weights: pydfs's English model (CC BY-SA 4.0).", None
    output = options.output or options.work / f"{code}.pydfs"
    # Opened first, so that a wrong path fails before the work.
    with open_atomically(output) as file:
        if earlier and options.model_labelled:
            model = names.credited(build.add_names(earlier, labelled), credit, notes)
        else:
            model = build.compile(labelled, passes, credit, notes, earlier)
        if not options.treebank:
            test = find(treebank_stem(options.data, f"{recipe.treebank}/test"))
            model = cards.complete_card(model, load_language(code), test, bool(labelled))
        file.write(model._archive.to_bytes())
    print(f"wrote {output}", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    cli = _command_line()
    options = cli.parse_args(arguments)
    if not options.treebank and options.code not in RECIPES:
        cli.error(
            f"no recipe for {options.code!r}; choose {', '.join(RECIPES)}, or give --treebank"
        )
    if options.quick_teacher and options.no_teacher:
        cli.error("--quick-teacher and --no-teacher exclude each other")
    try:
        _build(options)
    except (pydfs.InputError, pydfs.ModelError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
