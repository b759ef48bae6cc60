"""One self-contained page that steps through a parse."""

import json
from pathlib import Path

from pydfs import _core
from pydfs._base.errors import InputError
from pydfs._base.sentence import Sentence
from pydfs._base.svg import Canvas, escape
from pydfs._parse.parser import Parser

_MAX_WORDS = 300  # The page holds every template's weight on every arc.
_FOLDER = Path(__file__).parent


def explain(parser: Parser, sentence: Sentence) -> str:
    if len(sentence) > _MAX_WORDS:
        raise InputError(
            f"{sentence._source}:{sentence._line}: the sentence has {len(sentence)} words, "
            f"and explain draws at most {_MAX_WORDS}"
        )
    trace = parser._engine.trace(sentence._columns, sentence._index)
    canvas = Canvas(sentence)
    heights = [_height(head, word) for head, word in trace["arcs"]]
    arcs = []
    for number, (head, word) in enumerate(trace["arcs"]):
        label = trace["labels"][word - 1] if trace["heads"][word - 1] == head else ""
        drawing = canvas.arc(head, word, heights[number], label)
        arcs.append(f'<g class="arc" data-arc="{number}">{drawing}</g>')
    trace |= {
        "words": ["ROOT", *(word.form for word in sentence)],
        "unit": _core.SCORE_UNIT,
        "dense": "dense" in parser._archive.sections(),
        "siblings": parser.info()["order"] == 2,
    }
    page, style, script = (
        (_FOLDER / f"explain.{suffix}").read_text("utf-8") for suffix in ("html", "css", "js")
    )
    return page.format(
        title=escape(" ".join(word.form for word in sentence)),
        picture=canvas.svg(arcs, max(heights)),
        trace=json.dumps(trace, separators=(",", ":")).replace("<", "\\u003c"),
        style=style,
        script=script,
    )


def _height(head: int, word: int) -> float:
    """Longer arcs are higher, and the two directions between a pair of words stay apart."""
    return float(26 * abs(head - word) ** 0.8 + (6 if head > word else 0))
