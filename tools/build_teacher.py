"""Build the teacher of many languages, from the treebanks that a recipe lists.

Run the same command again to resume a stopped build. docs/languages.md describes the data folder.
"""

import argparse
import dataclasses
import json
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from language_build.running import run_build
from language_build.teacher_data import RECIPE, TeacherRecipe, read_shares

from pydfs._models.languages import read_recipe
from pydfs._teacher import layout, shipped
from pydfs._teacher.devices import choose_device
from pydfs._teacher.folder import quantized, read_tensors, write_tensors
from pydfs._teacher.segmenter import Reader
from pydfs._train.joint import Share, train_jointly
from pydfs._train.segmenter import train_segmenter
from pydfs._train.teacher import TeacherConfig


def _command_line() -> argparse.ArgumentParser:
    cli = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    add = cli.add_argument
    add("--data", type=Path, required=True, help="Folder of treebanks and named entities.")
    add("--work", type=Path, required=True, help="Folder for checkpoints and unrounded weights.")
    add("-o", "--output", type=Path, default=shipped.FOLDER, help="Folder for the teacher.")
    add("--recipe", type=Path, default=RECIPE, help="Recipe to follow (default: teacher.toml).")
    add("--scale", type=float, default=1, help="Factor for every treebank's budget of words.")
    add("--device", help="PyTorch device, such as cpu or cuda:1 (default: a GPU if there is one).")
    add("--threads", type=int, help="Number of CPU threads (default: all cores).")
    return cli


def _train_segmenter(
    recipe: TeacherRecipe, shares: Mapping[str, Share], work: Path, device: torch.device
) -> None:
    gold = {name: [example.words for example in shares[name].train] for name in recipe.segmented}
    checkpoint = work / f"segmenter-{layout.CHECKPOINT}"
    reader = Reader(recipe.encoder, device)
    segmenter = train_segmenter(gold, reader, recipe.segmenter_epochs, checkpoint)
    write_tensors(work / layout.SEGMENTER, segmenter.state_dict())
    checkpoint.unlink()


def _export(recipe: TeacherRecipe, work: Path, output: Path) -> None:
    """The credits come last, since they mark a finished folder."""
    output.mkdir(parents=True, exist_ok=True)
    for name in (layout.CREDITS, layout.SEGMENTER):
        (output / name).unlink(missing_ok=True)
    shutil.copyfile(work / layout.DESCRIPTION, output / layout.DESCRIPTION)
    for name in (layout.WEIGHTS, layout.SEGMENTER) if recipe.segmented else (layout.WEIGHTS,):
        write_tensors(output / name, quantized(read_tensors(work / name)))
    credits = list(map(dataclasses.asdict, recipe.all_credits()))
    text = json.dumps({"licence": recipe.licence, "credits": credits}, ensure_ascii=False, indent=1)
    (output / layout.CREDITS).write_text(f"{text}\n", "utf-8")


def _build(options: argparse.Namespace) -> None:
    recipe, device = read_recipe(options.recipe, TeacherRecipe), choose_device(options.device)
    shares = {
        name: share._replace(words=max(round(options.scale * share.words), 1))
        for name, share in read_shares(options.data, recipe)
    }
    config = TeacherConfig(encoder=recipe.encoder, epochs=recipe.epochs)
    train_jointly(shares, config, options.work, device)
    if recipe.segmented and not (options.work / layout.SEGMENTER).exists():
        _train_segmenter(recipe, shares, options.work, device)
    _export(recipe, options.work, options.output)
    print(f"wrote {options.output}", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    cli = _command_line()
    options = cli.parse_args(arguments)
    if not options.scale > 0 or (options.threads is not None and options.threads < 1):
        cli.error("--scale and --threads must be above 0")
    if options.work.resolve() == options.output.resolve():
        cli.error("--work and --output must be different folders")
    return run_build(lambda: _build(options), options.threads)


if __name__ == "__main__":
    sys.exit(main())
