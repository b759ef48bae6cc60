import argparse
import heapq
import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

import pydfs
from pydfs._base.sentence import Sentence
from pydfs.cli import _options
from pydfs.cli._one_model import for_sentences

_SENTENCES_AT_ONCE = 1000
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def add_arguments(cli: argparse.ArgumentParser) -> None:
    cli.add_argument("file", metavar="FILE", help="CoNLL-U file with the trees or tags to check.")
    _options.add_model(cli)
    cli.add_argument(
        "--limit",
        type=_options.positive,
        default=100,
        metavar="N",
        help="Number of disputes to list (default: %(default)s).",
    )
    cli.add_argument("--json", action="store_true", help="Print the list as JSON.")
    _options.add_encoding(cli)


def run(options: argparse.Namespace) -> None:
    sentences = pydfs.read_conllu(options.file, encoding=options.encoding)
    disputes = _disputes(pydfs.load(options.model), filter(len, sentences))
    worst = heapq.nlargest(options.limit, disputes, key=lambda dispute: dispute["lead"])
    if options.json:
        print(json.dumps(worst, indent=2))
        return
    for dispute in worst:
        line = (
            "{file}:{line}: {column} of {form!r} (word {id}) is {given}; "
            "the model prefers {model}, by {lead:.1f}".format(**dispute)
        )
        print(_CONTROLS.sub(" ", line))


def _disputes(parser: pydfs.Parser, sentences: Iterator[Sentence]) -> Iterator[dict[str, Any]]:
    while some := list(itertools.islice(sentences, _SENTENCES_AT_ONCE)):
        parser = for_sentences(parser, some, some[0]._source)
        parser._check_language(" ".join(word.form for word in sentence) for sentence in some)
        found = parser._engine.disputes([(s._columns, s._index) for s in some])
        for number, word_id, column, lead, head, name in found:
            sentence = some[number]
            word = sentence[word_id - 1]
            if column == "tag":
                column = "upos" if word.upos else "xpos"
            yield {
                "file": sentence._source,
                "line": _line_of(sentence, word_id),
                "sent_id": sentence.id,
                "id": word_id,
                "form": word.form,
                "column": column,
                "given": getattr(word, column),
                "model": head if column == "head" else name,
                "lead": round(lead, 2),
                "text": sentence.text,
            }


def _line_of(sentence: Sentence, word_id: int) -> int:
    rows = sentence.to_conllu().split("\n")
    return sentence._line + next(n for n, row in enumerate(rows) if row.startswith(f"{word_id}\t"))
