"""Score the shipped models from the raw text of their test files, for `pydfs languages`.

usage: python tools/score_models.py DATA, with the data folder of docs/languages.md
"""

import json
import sys
from pathlib import Path
from typing import Any

from language_build.data import gold_file, has_lemmas

import pydfs
from pydfs._eval.conditions import raw_text_of
from pydfs._models.identity import shipped_id
from pydfs._models.languages import load_language
from pydfs._models.registry import SCORES, shipped_codes


def _score(data: Path, code: str) -> dict[str, Any]:
    language = load_language(code)
    treebank = language.data.treebank
    gold = list(pydfs.read_conllu(gold_file(data, language, f"{treebank}/test")))
    scores = pydfs.evaluate(gold, pydfs.load(code)(raw_text_of(gold)))
    lemmas = round(scores.lemmas, 2) if has_lemmas(gold) else None
    return {"treebank": treebank, "las": round(scores.las, 2), "lemmas": lemmas}


def main(data: Path) -> None:
    rows = (f'  "{shipped_id(code)}": {json.dumps(_score(data, code))}' for code in shipped_codes())
    SCORES.write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
