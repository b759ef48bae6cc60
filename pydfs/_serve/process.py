"""Read the fields of a request to UDPipe's ``/process``, and hand it to the core."""

import re
from collections.abc import Collection, Mapping

from pydfs._base.errors import InputError
from pydfs._serve.models import Model

_TEXT_INPUTS = ("tokenizer", "generic_tokenizer")
_INPUTS = ("conllu", "horizontal", "vertical", *_TEXT_INPUTS)
_OUTPUTS = ("conllu", "horizontal", "vertical", "plaintext")


def required_data(fields: Mapping[str, str]) -> str:
    if "data" not in fields:
        raise InputError("the field data is missing; it holds the text or the sentences")
    return fields["data"]


def _input_format(fields: Mapping[str, str]) -> tuple[str, set[str]]:
    given = f"tokenizer={fields['tokenizer']}" if "tokenizer" in fields else fields.get("input")
    return _format("input", given, _INPUTS)


def input_kind(fields: Mapping[str, str]) -> str:
    """The input's format, by the name that the command line has for it."""
    name = _input_format(fields)[0]
    return "text" if name in _TEXT_INPUTS else name


def process(model: Model, fields: Mapping[str, str]) -> str:
    data = required_data(fields)
    input_format, input_options = _input_format(fields)
    output_format, output_options = _format("output", fields.get("output"), _OUTPUTS)
    if output_format == "conllu" and "v1" in output_options:
        raise InputError("output conllu=v1 is not supported, only CoNLL-U of version 2")
    if input_format in _TEXT_INPUTS:
        input_format = "tokenizer"
        model.parser._check_language([data])
    else:
        data = re.sub(r"\r\n?", "\n", data.removeprefix("\ufeff"))
    tag, parse = (fields.get(step, "none") != "none" for step in ("tagger", "parser"))
    enhanced = fields.get("enhanced", "none").lower() not in ("none", "false", "0")
    if enhanced and not parse:
        raise InputError("the field enhanced needs the field parser too")
    parser = model.enhanced_parser if enhanced else model.parser
    return parser._engine.process(
        data, input_format, input_options, tag, parse, output_format, output_options
    )


def _format(field: str, value: str | None, known: Collection[str]) -> tuple[str, set[str]]:
    """Split ``NAME=OPTION;OPTION`` into the name and the options."""
    name, _, options = (value or "conllu").partition("=")
    if name not in known:
        raise InputError(f"no {field} format {name!r:.80}; there are {', '.join(known)}")
    return name, {option.partition("=")[0].strip() for option in options.split(";")}
