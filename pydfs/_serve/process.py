"""What a request to UDPipe's ``/process`` asks for."""

import functools
import io
import re
from collections.abc import Collection, Iterator, Mapping

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._base.sentence import Sentence
from pydfs._io.conllu import read_stream
from pydfs._serve.models import Model
from pydfs._serve.tables import MISC, OUTPUTS, TAGS, TREE, Table, misc_items, write

_TEXT_INPUTS = ("tokenizer", "generic_tokenizer")
_INPUTS = ("conllu", "horizontal", "vertical", *_TEXT_INPUTS)
_EXACT_SPACES = ("SpacesBefore=", "SpacesAfter=", "SpacesInToken=")


def required_data(fields: Mapping[str, str]) -> str:
    if "data" not in fields:
        raise InputError("the field data is missing; it holds the text or the sentences")
    return fields["data"]


def process(model: Model, fields: Mapping[str, str]) -> str:
    data = required_data(fields)
    given = f"tokenizer={fields['tokenizer']}" if "tokenizer" in fields else fields.get("input")
    kind, options = _format("input", given, _INPUTS)
    output, output_options = _format("output", fields.get("output"), OUTPUTS)
    if output == "conllu" and "v1" in output_options:
        raise InputError("output conllu=v1 is not supported, only CoNLL-U of version 2")
    steps = (("tagger", TAGS), ("parser", TREE))
    # The other outputs show no tag and no tree.
    asked = [cells for name, cells in steps if fields.get(name, "none") != "none"]
    asked *= output == "conllu"

    if kind not in _TEXT_INPUTS:
        return write(_annotated(model, _sentences(data, kind), asked), output, output_options)
    document = (model.by_line if "presegmented" in options else model.parser)(data)
    if len(asked) == len(steps) and not options & {"ranges", "normalized_spaces"}:
        return document.to_conllu()
    unasked = [cells for _, cells in steps if cells not in asked]
    tables = (_tokenized(sentence, options, unasked) for sentence in document)
    return write(tables, output, output_options)


def _format(field: str, value: str | None, known: Collection[str]) -> tuple[str, set[str]]:
    """The name and the options in ``NAME=OPTION;OPTION``."""
    name, _, options = (value or "conllu").partition("=")
    if name not in known:
        raise InputError(f"no {field} format {name!r:.80}; there are {', '.join(known)}")
    return name, {option.partition("=")[0].strip() for option in options.split(";")}


def _tokenized(sentence: Sentence, options: set[str], unasked: list[slice]) -> Table:
    table = Table(sentence)
    for cells in unasked:
        for row in table.words:
            row[cells] = "_" * (cells.stop - cells.start)
    for row, first in table.tokens():
        items = misc_items(row)
        if "normalized_spaces" in options:
            items = [item for item in items if not item.startswith(_EXACT_SPACES)]
        if "ranges" in options:
            items.append(f"TokenRange={sentence[first].start_char}:{sentence[first].end_char}")
        row[MISC] = "|".join(items) or "_"
    return table


def _annotated(model: Model, sentences: list[Sentence], asked: list[slice]) -> Iterator[Table]:
    """The columns that were not asked for stay as they came."""
    parser = model.retagging if TAGS in asked else model.parser
    parsed = parser.parse_all(sentences, threads=1) if asked else sentences
    for old, new in zip(map(Table, sentences), map(Table, parsed), strict=True):
        for old_row, new_row in zip(old.words, new.words, strict=True):
            for cells in (TAGS, TREE):
                if cells not in asked:
                    new_row[cells] = old_row[cells]
        yield new


def _sentences(data: str, kind: str) -> list[Sentence]:
    text = re.sub(r"\r\n?", "\n", data.removeprefix("\ufeff"))
    conllu = io.BytesIO((text if kind == "conllu" else _as_conllu(text, kind)).encode())
    return list(read_stream(functools.partial(conllu.read, _core.READ_BYTES), "data"))


def _as_conllu(text: str, kind: str) -> str:
    """By UDPipe's rules, which differ from those of ``parse --from`` in spaces and columns."""
    lines = []
    number = 0
    sentence_end = "\n" if kind == "horizontal" else "\n\n"
    paragraphs = re.sub(r"(?m)^[ \t]+", "", text).strip("\n").split(sentence_end + "\n")
    for paragraph in paragraphs:
        for place, sentence in enumerate(filter(None, paragraph.strip("\n").split(sentence_end))):
            if kind == "horizontal":
                forms = [form.replace("\xa0", " ") for form in re.findall(r"[^ \t]+", sentence)]
            else:
                forms = [line.partition("\t")[0].rstrip(" ") for line in sentence.split("\n")]
            number += 1
            if len(forms) > _core.MAX_WORDS:
                raise InputError(f"data: sentence {number} has more than {_core.MAX_WORDS} words")
            lines += ["# newpar"] * (place == 0 and len(paragraphs) > 1)
            lines += [f"# sent_id = {number}", f"# text = {' '.join(forms)}"]
            lines += [f"{at}\t{form}" + "\t_" * 8 for at, form in enumerate(forms, 1)]
            lines.append("")
    return "".join(line + "\n" for line in lines)
